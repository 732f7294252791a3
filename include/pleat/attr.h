// Reading types, attributes and affine expressions. pleat/build.h makes them.
//
// They never change, and live as long as their context, as do the strings and arrays that describe
// them. Within a context, equal ones are equal pointers. A NULL handle, or a position past the end,
// gives NULL or a zeroed description.
#ifndef PLEAT_ATTR_H
#define PLEAT_ATTR_H

#include <pleat/pleat.h>
#include <pleat/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PleatType PleatType;
typedef struct PleatAttr PleatAttr;
typedef struct PleatExpr PleatExpr;

// Types

typedef enum {
    PLEAT_TYPE_NONE,
    PLEAT_TYPE_INDEX,
    PLEAT_TYPE_INTEGER,         // width, signedness
    PLEAT_TYPE_FLOAT,           // name
    PLEAT_TYPE_COMPLEX,         // element
    PLEAT_TYPE_VECTOR,          // rank, sizes, scalable, element
    PLEAT_TYPE_TENSOR,          // rank, sizes, element, encoding
    PLEAT_TYPE_MEMREF,          // rank, sizes, element, layout, space
    PLEAT_TYPE_UNRANKED_TENSOR, // element
    PLEAT_TYPE_UNRANKED_MEMREF, // element, space
    PLEAT_TYPE_TUPLE,           // member_count
    PLEAT_TYPE_FUNCTION,        // member_count, input_count: the inputs, and then the results
    PLEAT_TYPE_DIALECT,         // name: all that follows the `!`
} PleatTypeKind;

typedef enum { PLEAT_SIGNLESS, PLEAT_SIGNED, PLEAT_UNSIGNED } PleatSignedness;

// Each kind uses the fields that are listed beside it.
typedef struct {
    PleatTypeKind kind;
    PleatSignedness signedness;
    size_t width;     // In bits. It is also reported for floats and index.
    const char *name; // Such as "f32" or "f8E4M3FN".
    size_t rank;
    const int64_t *sizes; // Each may be PLEAT_DYNAMIC, except in a vector.
    uint64_t scalable;    // Bit d is set if dim d is scalable.
    const PleatType *element;
    const PleatAttr *encoding, *layout, *space; // NULL for the default.
    size_t member_count, input_count;
} PleatTypeInfo;

PleatTypeInfo pleat_type_info(const PleatType *type);

// Of a tuple or a function.
const PleatType *pleat_type_member(const PleatType *type, size_t position);

// Writes the type as MLIR text. It is not NULL.
PleatStatus pleat_type_print(PleatContext *context, const PleatType *type, PleatWrite *write,
                             void *user);

// Attributes

typedef enum {
    PLEAT_ATTR_OTHER, // pleat_attr_print() shows what it holds. Numbers over 64 bits are such.
    PLEAT_ATTR_UNIT,
    PLEAT_ATTR_INTEGER,    // type, integer. A boolean is an i1, and is 0 or 1.
    PLEAT_ATTR_FLOAT,      // type, real
    PLEAT_ATTR_STRING,     // count, text; type, which is usually NULL
    PLEAT_ATTR_TYPE,       // type
    PLEAT_ATTR_ARRAY,      // count; see pleat_attr_item()
    PLEAT_ATTR_DICTIONARY, // count; see pleat_attr_entry()
    PLEAT_ATTR_SYMBOL,     // text: its first name; count: the names, which are its items
    PLEAT_ATTR_INTEGERS,   // array<i64: ...>: type (of an item), count, integers
    // type, element_size; count: of the elements, or 1 if all are equal; name: of its resource, or
    // NULL; handle: that of a borrowed one. See pleat_attr_elements().
    PLEAT_ATTR_DENSE,
    PLEAT_ATTR_STRIDED, // count, integers: the strides; integer: the offset
    PLEAT_ATTR_MAP,     // dim_count, symbol_count, count; see pleat_map_result()
    PLEAT_ATTR_ENUM,    // name, integer, text: the case, or NULL for a mix of flags
    // A call site has a count of 2, and the callee and the caller as items. Inlining makes those.
    // handle: the origin that it stands for, or NULL.
    PLEAT_ATTR_LOCATION,
} PleatAttrKind;

// Each kind uses the fields that are listed beside it.
typedef struct {
    PleatAttrKind kind;
    const PleatType *type;
    int64_t integer;
    double real;
    size_t count;
    const char *text; // Ends in a NUL.
    const char *name; // Such as "linalg.iterator_type".
    const int64_t *integers;
    size_t element_size; // In bytes.
    size_t dim_count, symbol_count;
    const void *handle;
} PleatAttrInfo;

PleatAttrInfo pleat_attr_info(const PleatAttr *attr);

const PleatAttr *pleat_attr_item(const PleatAttr *array, size_t position);

typedef struct {
    const char *name;
    const PleatAttr *value;
} PleatNamedAttr;

// The entries are sorted by name.
PleatNamedAttr pleat_attr_entry(const PleatAttr *dictionary, size_t position);

// Copies `count` elements of a constant, from element `first` on, to `count * element_size` bytes
// at `out`. They lie in row-major order, little-endian. Returns false if the constant has no such
// elements, or if its data is absent.
bool pleat_attr_elements(const PleatAttr *dense, size_t first, size_t count, void *out);

// Writes the attribute as MLIR text. It is not NULL.
PleatStatus pleat_attr_print(PleatContext *context, const PleatAttr *attr, PleatWrite *write,
                             void *user);

// Affine expressions

typedef enum {
    PLEAT_EXPR_CONSTANT, // value
    PLEAT_EXPR_DIM,      // value: its position
    PLEAT_EXPR_SYMBOL,   // value: its position
    PLEAT_EXPR_ADD,      // left, right; and so for the rest
    PLEAT_EXPR_MUL,
    PLEAT_EXPR_MOD,
    PLEAT_EXPR_FLOORDIV,
    PLEAT_EXPR_CEILDIV,
} PleatExprKind;

typedef struct {
    PleatExprKind kind;
    int64_t value;
    const PleatExpr *left, *right;
} PleatExprInfo;

PleatExprInfo pleat_expr_info(const PleatExpr *expr);

const PleatExpr *pleat_map_result(const PleatAttr *map, size_t position);

#ifdef __cplusplus
}
#endif

#endif
