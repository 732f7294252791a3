// A row's operands, results, properties, regions and successors, compiled. ir/op_table.h gives the
// notation.
#ifndef PLEAT_IR_SIGNATURE_H
#define PLEAT_IR_SIGNATURE_H

#include "ir/op_table.h"

typedef enum { ARITY_ONE, ARITY_OPTIONAL, ARITY_MANY } Arity;

typedef enum {
    FIELD_NONE,
    FIELD_OPERAND,
    FIELD_RESULT,
    FIELD_PROP,
    FIELD_REGION,
    FIELD_SUCCESSOR,
} FieldKind;

// One of the things that a row names.
typedef struct {
    uint8_t kind; // A FieldKind.
    uint8_t position;
} Field;

// For each TypeKind, the classes of scalar that a type of this kind may be or hold.
typedef struct {
    uint32_t accepts[TYPE_OPAQUE + 1];
} TypeConstraint;

// Of operands, results, regions or successors.
typedef struct {
    Str name;
    Str constraint_text;
    Arity arity;
    OperandRole role; // Of operands.
    bool names_values;
    bool needs_block, allows_blocks; // Of a region: at least one, and more than one.
    TypeConstraint constraint;
    const Type *only_type; // If the constraint leaves no choice.
    Field source;          // What the group's type follows from, if anything,
    const TypeRule *rule;  // and how; NULL if it is the same type.
    Str source_name;
} Group;

typedef struct {
    Group *items;
    uint8_t count;
    uint8_t variable_count; // Of groups whose arity is not ARITY_ONE.
} Groups;

typedef enum {
    PROP_ANY,
    PROP_UNIT,
    PROP_BOOL,
    PROP_I32,
    PROP_I64,
    PROP_INDEX,
    PROP_INTEGER,
    PROP_FLOAT,
    PROP_TYPED,
    PROP_ELEMENTS,
    PROP_STRING,
    PROP_SYMBOL_NAME,
    PROP_SYMBOL,
    PROP_SYMBOL_PATH,
    PROP_TYPE,
    PROP_FUNCTION_TYPE,
    PROP_MAP,
    PROP_SET,
    PROP_DICTIONARY,
    PROP_I64S,
    PROP_I32S,
    PROP_BOOLS,
    PROP_ENUM,
} PropKind;

typedef struct {
    const Attr *name; // A string.
    Str kind_text;
    PropKind kind; // Of each item, if `is_array`.
    bool is_array, is_optional;
    const EnumDef *enum_def;
    const Type *type;     // Of an integer or of a dense array's items, where the kind fixes it.
    const Attr *fallback; // The default, or NULL.
} Prop;

struct Signature {
    Groups operands, results, regions, successors;
    Prop *props;
    uint8_t prop_count;
    bool has_segments;                // As the last property.
    uint8_t props_by_name[MAX_PROPS]; // Their positions, in the order in which they print.
    Field ruled[2 * MAX_GROUPS];      // The groups that have a `source`.
    uint8_t ruled_count;
    ARRAY(const Attr *) parents; // Their names.
};

// Raises an error if the row is malformed.
const Signature *signature_compile(Context *ctx, const OpDef *def);

// Of kind FIELD_NONE if the row has no such name.
Field signature_field(const Signature *signature, Str name);

// The position of the property that the string `name` names, or -1.
int signature_prop(const Signature *signature, const Attr *name);

// How many of `total` values go to each group of variable size, where no sizes are recorded.
static inline uint32_t group_share(const Groups *groups, uint32_t total) {
    uint32_t rest = total - (uint32_t)(groups->count - groups->variable_count);
    return groups->variable_count > 1 ? rest / groups->variable_count : rest;
}

// The values of one such group.
static inline Span group_span(const Groups *groups, uint32_t group, uint32_t total) {
    if (!groups->variable_count)
        return (Span){group, 1};
    uint32_t share = group_share(groups, total);
    Span span = {0, 0};
    for (uint32_t i = 0; i <= group; i++)
        span = (Span){span.first + span.count, groups->items[i].arity == ARITY_ONE ? 1 : share};
    return span;
}

bool group_accepts(const Group *group, const Type *type);
bool prop_accepts(const Prop *prop, const Attr *attr);

// Whether the items of a list such as "scf.for, scf.if" include `item`.
bool list_includes(const char *list, Str item);

#endif
