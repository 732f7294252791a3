// Types. They are interned and immutable: two types are equal exactly when their pointers are.
#ifndef PLEAT_IR_TYPE_H
#define PLEAT_IR_TYPE_H

#include "ir/context.h"
#include "shape/shape.h"

typedef enum {
    TYPE_NONE,
    TYPE_INDEX,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_COMPLEX,
    TYPE_VECTOR,
    TYPE_TENSOR,
    TYPE_MEMREF,
    TYPE_UNRANKED_TENSOR,
    TYPE_UNRANKED_MEMREF,
    TYPE_TUPLE,
    TYPE_FUNCTION,
    TYPE_OPAQUE, // Of a dialect, kept as text.
} TypeKind;

typedef enum { SIGNLESS, SIGNED, UNSIGNED } Signedness;

typedef enum {
    FLOAT_F4E2M1FN,
    FLOAT_F6E2M3FN,
    FLOAT_F6E3M2FN,
    FLOAT_F8E3M4,
    FLOAT_F8E4M3,
    FLOAT_F8E4M3B11FNUZ,
    FLOAT_F8E4M3FN,
    FLOAT_F8E4M3FNUZ,
    FLOAT_F8E5M2,
    FLOAT_F8E5M2FNUZ,
    FLOAT_F8E8M0FNU,
    FLOAT_BF16,
    FLOAT_F16,
    FLOAT_TF32,
    FLOAT_F32,
    FLOAT_F64,
    FLOAT_F80,
    FLOAT_F128,
} FloatFormat;

// Fields that a kind does not use are zero.
struct Type {
    union {
        const int64_t *shape;       // Vector, tensor, memref: `rank` sizes, each maybe DYNAMIC.
        const Type *const *members; // Tuple. Function: the inputs, then the results.
        const char *text;           // Opaque: what follows the `!`.
    };
    uint32_t id;
    TypeKind kind;
    union {
        uint32_t rank;
        uint32_t count; // Of `members` or `text`.
    };
    union {
        uint32_t width; // Integer, float and index (64), in bits.
        uint32_t input_count;
    };
    union {
        Signedness signedness;
        FloatFormat format;
        DimSet scalable; // Vector.
    };
    const Type *element; // Shaped and complex.
    union {
        const Attr *encoding; // Tensor.
        const Attr *layout;   // Memref: strided, an affine map or a dialect's; NULL if identity.
        const Attr *mentions; // Opaque: the aliases and resources in the text, by name; or NULL.
    };
    const Attr *space; // Memref: NULL if default.
};

const Type *type_none(Context *ctx);
const Type *type_index(Context *ctx);
const Type *type_bool(Context *ctx);
const Type *type_i64(Context *ctx);
const Type *type_integer(Context *ctx, uint32_t width, Signedness signedness);
const Type *type_float(Context *ctx, FloatFormat format);
const Type *type_complex(Context *ctx, const Type *element);
const Type *type_vector(Context *ctx, const int64_t *shape, uint32_t rank, DimSet scalable,
                        const Type *element);
const Type *type_tensor(Context *ctx, const int64_t *shape, uint32_t rank, const Type *element,
                        const Attr *encoding);
// An identity map as `layout` and an integer 0 as `space` are stored as NULL.
const Type *type_memref(Context *ctx, const int64_t *shape, uint32_t rank, const Type *element,
                        const Attr *layout, const Attr *space);
const Type *type_unranked_tensor(Context *ctx, const Type *element);
const Type *type_unranked_memref(Context *ctx, const Type *element, const Attr *space);
const Type *type_tuple(Context *ctx, const Type *const *members, uint32_t count);
const Type *type_function(Context *ctx, const Type *const *inputs, uint32_t input_count,
                          const Type *const *results, uint32_t result_count);
const Type *type_opaque(Context *ctx, Str text, const Attr *mentions);

// A shaped type like `type` with other elements; for any other `type`, `element` itself.
const Type *type_with_element(Context *ctx, const Type *type, const Type *element);

// Whether the type has a `shape`.
static inline bool type_is_ranked(const Type *type) {
    return type->kind >= TYPE_VECTOR && type->kind <= TYPE_MEMREF;
}

static inline bool type_is_shaped(const Type *type) {
    return type->kind >= TYPE_VECTOR && type->kind <= TYPE_UNRANKED_MEMREF;
}

static inline bool type_is_tensor(const Type *type) {
    return type->kind == TYPE_TENSOR || type->kind == TYPE_UNRANKED_TENSOR;
}

static inline bool type_is_memref(const Type *type) {
    return type->kind == TYPE_MEMREF || type->kind == TYPE_UNRANKED_MEMREF;
}

// A ranked tensor with no encoding: the only kind whose shape a rewrite may change.
static inline bool type_is_plain_tensor(const Type *type) {
    return type->kind == TYPE_TENSOR && !type->encoding;
}

// The element of a shaped type; any other type itself.
static inline const Type *type_scalar(const Type *type) {
    return type_is_shaped(type) ? type->element : type;
}

// The dims of a ranked type whose size is DYNAMIC.
DimSet type_dynamic_dims(const Type *type);

// Counts the elements of a ranked type. Returns false if a size is dynamic or the count overflows.
bool type_element_count(const Type *type, int64_t *count);

#endif
