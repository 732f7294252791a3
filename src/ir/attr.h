// Attributes. They are interned and immutable: equal pointers are equal attributes.
#ifndef PLEAT_IR_ATTR_H
#define PLEAT_IR_ATTR_H

#include "ir/type.h"

typedef enum {
    ATTR_UNIT,
    ATTR_INTEGER,     // `type`, `integer`; wider than 64 bits, also `count` `words`.
    ATTR_FLOAT,       // `type`, `bits`; wider than 64 bits, also `count` `words`.
    ATTR_STRING,      // `count` bytes of `text`, and maybe a `type`.
    ATTR_TYPE,        // `type`.
    ATTR_ARRAY,       // `count` `items`.
    ATTR_DICTIONARY,  // `count` `entries`, sorted by name.
    ATTR_SYMBOL,      // `count` strings as `items`: the root, then the nested names.
    ATTR_DENSE_ARRAY, // array<type: ...>: `count` `integers`; for floats, their bits.
    ATTR_DENSE,       // dense<...> : `type`, with its elements in `blob`; see ir/dense.h.
    ATTR_DENSE_TEXT,  // dense<"..."> : `type`: `count` strings as `items`, or one for all.
    ATTR_RESOURCE,    // dense_resource<...> : `type`, with the elements in `resource`.
    ATTR_SPARSE,      // sparse<...> : `type`: the indices and the values as `items`.
    ATTR_STRIDED,     // `count` strides as `integers`, and the offset as `integer`.
    ATTR_AFFINE_MAP,  // `dim_count`, `symbol_count`, `count` `results`; see ir/affine.h.
    ATTR_INTEGER_SET, // The same, with a constraint as each result.
    ATTR_ENUM,        // A case or a set of flags of `enum_def`, as `integer`.
    ATTR_DISTINCT,    // distinct[`integer`]<...>, with the one attribute in `items`.
    ATTR_OPAQUE,      // Of a dialect: `count` bytes of `text` after the `#`, and maybe a `type`.
    ATTR_LOCATION,
} AttrKind;

typedef struct Blob Blob;
typedef struct EnumDef EnumDef;
typedef struct Resource Resource;

typedef struct {
    const Attr *name; // A string.
    const Attr *value;
} NamedAttr;

// Fields that a kind does not use are zero.
struct Attr {
    union {
        const char *text; // Ends in a NUL.
        const Attr *const *items;
        const NamedAttr *entries;
        const int64_t *integers;
        const uint64_t *words; // Least significant first.
        const AffineExpr *const *results;
    };
    uint32_t id;
    uint32_t count;
    AttrKind kind;
    uint32_t variant; // What the kind makes of it.
    union {
        const Type *type;
        const EnumDef *enum_def;
    };
    union {
        int64_t integer; // Zero-extended for i1 and unsigned types, else sign-extended.
        uint64_t bits;
        const Blob *blob;
        const Resource *resource;
        const void *origin;   // Location: as in a Loc.
        const Attr *mentions; // Opaque: as in a Type.
        struct {
            uint32_t dim_count, symbol_count;
        };
    };
};

// The one attribute equal to `attr`, whose tail is `count` items of `item_size` bytes.
const Attr *attr_intern(Context *ctx, const Attr *attr, size_t item_size);

const Attr *attr_unit(Context *ctx);
// Wraps `value` to an integer or index type, or sign-extends it to a wider one.
const Attr *attr_integer(Context *ctx, const Type *type, int64_t value);
const Attr *attr_index(Context *ctx, int64_t value);
const Attr *attr_i64(Context *ctx, int64_t value);
const Attr *attr_bool(Context *ctx, bool value);
// The type is at most 64 bits wide.
const Attr *attr_float_bits(Context *ctx, const Type *type, uint64_t bits);
const Attr *attr_string(Context *ctx, Str text);
const Attr *attr_type(Context *ctx, const Type *type);
const Attr *attr_array(Context *ctx, const Attr *const *items, uint32_t count);
// Sorts `entries` in place. Their names differ.
const Attr *attr_dictionary(Context *ctx, NamedAttr *entries, uint32_t count);
const Attr *attr_symbol(Context *ctx, const Attr *const *names, uint32_t count);
const Attr *attr_dense_array(Context *ctx, const Type *element, const int64_t *integers,
                             uint32_t count);
// array<i64: ...>
const Attr *attr_i64s(Context *ctx, const int64_t *integers, uint32_t count);
const Attr *attr_strided(Context *ctx, const int64_t *strides, uint32_t count, int64_t offset);
const Attr *attr_enum(Context *ctx, const EnumDef *def, int64_t value);

static inline Str attr_text(const Attr *attr) {
    return (Str){attr->text, attr->count};
}

// The value under `name`, or NULL. `dictionary` may be NULL.
const Attr *dictionary_get(const Attr *dictionary, Str name);

// `dictionary` with `value` under the string `name`, or with NULL, without that name. NULL stands
// for the empty dictionary, in the result too.
const Attr *dictionary_with(Context *ctx, const Attr *dictionary, const Attr *name,
                            const Attr *value);

#endif
