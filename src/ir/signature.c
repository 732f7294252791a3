#include "ir/signature.h"

#include "ir/verify.h"

#include <stdlib.h>

// Each type is in exactly one class.
enum {
    CLASS_NONE = 1 << 0,
    CLASS_INDEX = 1 << 1,
    CLASS_I1 = 1 << 2,
    CLASS_I8 = 1 << 3,
    CLASS_I16 = 1 << 4,
    CLASS_I32 = 1 << 5,
    CLASS_I64 = 1 << 6,
    CLASS_OTHER_SIGNLESS = 1 << 7,
    CLASS_WITH_SIGN = 1 << 8,
    CLASS_F16 = 1 << 9,
    CLASS_BF16 = 1 << 10,
    CLASS_F32 = 1 << 11,
    CLASS_F64 = 1 << 12,
    CLASS_OTHER_FLOAT = 1 << 13,
    CLASS_COMPLEX_INTEGER = 1 << 14,
    CLASS_COMPLEX_FLOAT = 1 << 15,
    CLASS_VECTOR = 1 << 16,
    CLASS_TUPLE = 1 << 17,
    CLASS_FUNCTION = 1 << 18,
    CLASS_OPAQUE = 1 << 19,
    CLASS_OTHER = 1 << 20,

    CLASSES_SIGNLESS =
        CLASS_I1 | CLASS_I8 | CLASS_I16 | CLASS_I32 | CLASS_I64 | CLASS_OTHER_SIGNLESS,
    CLASSES_FLOAT = CLASS_F16 | CLASS_BF16 | CLASS_F32 | CLASS_F64 | CLASS_OTHER_FLOAT,
    CLASSES_ALL = 2 * CLASS_OTHER - 1,
};

// Sets of TypeKind.
enum {
    KINDS_VECTOR = 1 << TYPE_VECTOR,
    KINDS_TENSOR = 1 << TYPE_TENSOR | 1 << TYPE_UNRANKED_TENSOR,
    KINDS_MEMREF = 1 << TYPE_MEMREF | 1 << TYPE_UNRANKED_MEMREF,
    KINDS_SHAPED = KINDS_VECTOR | KINDS_TENSOR | KINDS_MEMREF,
    KINDS_SCALAR = ((2 << TYPE_OPAQUE) - 1) & ~KINDS_SHAPED,
};

static const struct {
    const char *name;
    uint32_t kinds, classes;
} constraint_words[] = {
    {"any", KINDS_SCALAR | KINDS_SHAPED, CLASSES_ALL},
    {"none", KINDS_SCALAR, CLASS_NONE},
    {"index", KINDS_SCALAR, CLASS_INDEX},
    {"i1", KINDS_SCALAR, CLASS_I1},
    {"i8", KINDS_SCALAR, CLASS_I8},
    {"i16", KINDS_SCALAR, CLASS_I16},
    {"i32", KINDS_SCALAR, CLASS_I32},
    {"i64", KINDS_SCALAR, CLASS_I64},
    {"f16", KINDS_SCALAR, CLASS_F16},
    {"bf16", KINDS_SCALAR, CLASS_BF16},
    {"f32", KINDS_SCALAR, CLASS_F32},
    {"f64", KINDS_SCALAR, CLASS_F64},
    {"signless", KINDS_SCALAR, CLASSES_SIGNLESS},
    {"integer", KINDS_SCALAR, CLASSES_SIGNLESS | CLASS_WITH_SIGN},
    {"float", KINDS_SCALAR, CLASSES_FLOAT},
    {"complex", KINDS_SCALAR, CLASS_COMPLEX_INTEGER | CLASS_COMPLEX_FLOAT},
    {"complex<float>", KINDS_SCALAR, CLASS_COMPLEX_FLOAT},
    {"tuple", KINDS_SCALAR, CLASS_TUPLE},
    {"function", KINDS_SCALAR, CLASS_FUNCTION},
    {"opaque", KINDS_SCALAR, CLASS_OPAQUE},
    {"vector", KINDS_VECTOR, CLASSES_ALL},
    {"tensor", KINDS_TENSOR, CLASSES_ALL},
    {"ranked_tensor", 1 << TYPE_TENSOR, CLASSES_ALL},
    {"memref", KINDS_MEMREF, CLASSES_ALL},
    {"ranked_memref", 1 << TYPE_MEMREF, CLASSES_ALL},
    {"shaped", KINDS_SHAPED, CLASSES_ALL},
    {"like", KINDS_SCALAR | KINDS_VECTOR | KINDS_TENSOR, CLASSES_ALL},
};

// The classes that are one type each.
static const struct {
    uint32_t class, width;
} integer_classes[] = {
    {CLASS_I32, 32}, {CLASS_I1, 1}, {CLASS_I64, 64}, {CLASS_I8, 8}, {CLASS_I16, 16}};
static const struct {
    uint32_t class;
    FloatFormat format;
} float_classes[] = {{CLASS_F32, FLOAT_F32},
                     {CLASS_F16, FLOAT_F16},
                     {CLASS_BF16, FLOAT_BF16},
                     {CLASS_F64, FLOAT_F64}};

static const char *const prop_kind_names[PROP_ENUM] = {
    [PROP_ANY] = "any",
    [PROP_UNIT] = "unit",
    [PROP_BOOL] = "bool",
    [PROP_I32] = "i32",
    [PROP_I64] = "i64",
    [PROP_INDEX] = "index",
    [PROP_INTEGER] = "integer",
    [PROP_FLOAT] = "float",
    [PROP_TYPED] = "typed",
    [PROP_ELEMENTS] = "elements",
    [PROP_STRING] = "string",
    [PROP_SYMBOL_NAME] = "symbol_name",
    [PROP_SYMBOL] = "symbol",
    [PROP_SYMBOL_PATH] = "symbol_path",
    [PROP_TYPE] = "type",
    [PROP_FUNCTION_TYPE] = "function_type",
    [PROP_MAP] = "map",
    [PROP_SET] = "set",
    [PROP_DICTIONARY] = "dictionary",
    [PROP_I64S] = "i64s",
    [PROP_I32S] = "i32s",
    [PROP_BOOLS] = "bools",
};

static uint32_t class_of(const Type *type) {
    switch (type->kind) {
    case TYPE_NONE:
        return CLASS_NONE;
    case TYPE_INDEX:
        return CLASS_INDEX;
    case TYPE_INTEGER:
        if (type->signedness != SIGNLESS)
            return CLASS_WITH_SIGN;
        for (size_t i = 0; i < LENGTH_OF(integer_classes); i++)
            if (type->width == integer_classes[i].width)
                return integer_classes[i].class;
        return CLASS_OTHER_SIGNLESS;
    case TYPE_FLOAT:
        for (size_t i = 0; i < LENGTH_OF(float_classes); i++)
            if (type->format == float_classes[i].format)
                return float_classes[i].class;
        return CLASS_OTHER_FLOAT;
    case TYPE_COMPLEX:
        return type->element->kind == TYPE_FLOAT ? CLASS_COMPLEX_FLOAT : CLASS_COMPLEX_INTEGER;
    case TYPE_VECTOR:
        return CLASS_VECTOR;
    case TYPE_TUPLE:
        return CLASS_TUPLE;
    case TYPE_FUNCTION:
        return CLASS_FUNCTION;
    case TYPE_OPAQUE:
        return CLASS_OPAQUE;
    default:
        return CLASS_OTHER;
    }
}

bool group_accepts(const Group *group, const Type *type) {
    uint32_t classes = group->constraint.accepts[type->kind];
    return classes == CLASSES_ALL || (classes & class_of(type_scalar(type)));
}

static bool enum_has_value(const EnumDef *def, int64_t value) {
    int64_t all_flags = 0;
    for (const EnumCase *item = def->cases; item->name; item++) {
        if (item->value == value)
            return true;
        all_flags |= item->value;
    }
    return def->separator && !(value & ~all_flags);
}

static bool kind_accepts(const Prop *prop, const Attr *attr) {
    switch (prop->kind) {
    case PROP_ANY:
        return true;
    case PROP_UNIT:
        return attr->kind == ATTR_UNIT;
    case PROP_BOOL:
    case PROP_I32:
    case PROP_I64:
    case PROP_INDEX:
        return attr->kind == ATTR_INTEGER && attr->type == prop->type;
    case PROP_INTEGER:
        return attr->kind == ATTR_INTEGER;
    case PROP_FLOAT:
        return attr->kind == ATTR_FLOAT;
    case PROP_TYPED:
        return attr_value_type(attr) != NULL;
    case PROP_ELEMENTS:
        return attr->kind >= ATTR_DENSE && attr->kind <= ATTR_SPARSE;
    case PROP_STRING:
    case PROP_SYMBOL_NAME:
        return attr->kind == ATTR_STRING;
    case PROP_SYMBOL:
        return attr->kind == ATTR_SYMBOL && attr->count == 1;
    case PROP_SYMBOL_PATH:
        return attr->kind == ATTR_SYMBOL;
    case PROP_TYPE:
        return attr->kind == ATTR_TYPE;
    case PROP_FUNCTION_TYPE:
        return attr->kind == ATTR_TYPE && attr->type->kind == TYPE_FUNCTION;
    case PROP_MAP:
        return attr->kind == ATTR_AFFINE_MAP;
    case PROP_SET:
        return attr->kind == ATTR_INTEGER_SET;
    case PROP_DICTIONARY:
        return attr->kind == ATTR_DICTIONARY;
    case PROP_I64S:
    case PROP_I32S:
    case PROP_BOOLS:
        return attr->kind == ATTR_DENSE_ARRAY && attr->type == prop->type;
    case PROP_ENUM:
        break;
    }
    if (prop->enum_def->mnemonic)
        return attr->kind == ATTR_ENUM && attr->enum_def == prop->enum_def;
    return attr->kind == ATTR_INTEGER && attr->type == prop->type &&
           enum_has_value(prop->enum_def, attr->integer);
}

bool prop_accepts(const Prop *prop, const Attr *attr) {
    if (!prop->is_array)
        return kind_accepts(prop, attr);
    if (attr->kind != ATTR_ARRAY)
        return false;
    for (uint32_t i = 0; i < attr->count; i++)
        if (!kind_accepts(prop, attr->items[i]))
            return false;
    return true;
}

Field signature_field(const Signature *signature, Str name) {
    const Groups *lists[] = {[FIELD_OPERAND] = &signature->operands,
                             [FIELD_RESULT] = &signature->results,
                             [FIELD_REGION] = &signature->regions,
                             [FIELD_SUCCESSOR] = &signature->successors};
    for (size_t kind = 0; kind < LENGTH_OF(lists); kind++)
        for (uint8_t i = 0; lists[kind] && i < lists[kind]->count; i++)
            if (str_equal(lists[kind]->items[i].name, name))
                return (Field){(uint8_t)kind, i};
    for (uint8_t i = 0; i < signature->prop_count; i++)
        if (str_equal(attr_text(signature->props[i].name), name))
            return (Field){FIELD_PROP, i};
    return (Field){FIELD_NONE, 0};
}

int signature_prop(const Signature *signature, const Attr *name) {
    for (int i = 0; i < signature->prop_count; i++)
        if (signature->props[i].name == name)
            return i;
    return -1;
}

// Reading the notation.

typedef struct {
    Context *ctx;
    const OpDef *def;
} Row;

static _Noreturn void fail_row(Row row, const char *problem, Str text) {
    fail_at(row.ctx, NULL, "the row of '%s' has %s: '%.*s'", row.def->name, problem,
            STR_ARGS(text));
}

static Str trimmed(Str text) {
    while (text.length && text.bytes[0] == ' ')
        text = (Str){text.bytes + 1, text.length - 1};
    while (text.length && text.bytes[text.length - 1] == ' ')
        text.length--;
    return text;
}

// Takes what comes before the first `separator` outside <>, or all, off the front of `rest`.
static Str take_until(Str *rest, char separator) {
    size_t length = 0;
    for (int depth = 0; length < rest->length && (depth || rest->bytes[length] != separator);
         length++)
        depth += (rest->bytes[length] == '<') - (rest->bytes[length] == '>');
    Str taken = {rest->bytes, length};
    length += length < rest->length;
    *rest = trimmed((Str){rest->bytes + length, rest->length - length});
    return trimmed(taken);
}

static bool take_suffix(Str *text, char suffix) {
    bool found = text->length && text->bytes[text->length - 1] == suffix;
    text->length -= found;
    return found;
}

static Str list_of(const char *list) {
    return str_of(list ? list : "");
}

bool list_includes(const char *list, Str item) {
    for (Str rest = list_of(list); rest.length;)
        if (str_equal(take_until(&rest, ','), item))
            return true;
    return false;
}

static int constraint_word(Str name) {
    for (int i = 0; i < (int)LENGTH_OF(constraint_words); i++)
        if (str_is(name, constraint_words[i].name))
            return i;
    return -1;
}

static TypeConstraint read_constraint(Row row, Str text) {
    TypeConstraint constraint = {{0}};
    while (text.length) {
        Str inner = take_until(&text, '|');
        int word = constraint_word(inner);
        uint32_t classes = CLASSES_ALL;
        if (word < 0 && take_suffix(&inner, '>')) {
            word = constraint_word(take_until(&inner, '<'));
            TypeConstraint element = read_constraint(row, inner);
            classes = element.accepts[TYPE_NONE];
            classes |= element.accepts[TYPE_VECTOR] ? CLASS_VECTOR : 0;
        }
        if (word < 0)
            fail_row(row, "an unknown constraint", inner);
        for (unsigned kind = 0; kind <= TYPE_OPAQUE; kind++)
            if ((constraint_words[word].kinds >> kind) & 1)
                constraint.accepts[kind] |= constraint_words[word].classes & classes;
    }
    return constraint;
}

// The type that this constraint names, or NULL if it allows several.
static const Type *only_type(Context *ctx, Str constraint) {
    int word = constraint_word(constraint);
    uint32_t class = word < 0 ? 0 : constraint_words[word].classes;
    if (class == CLASS_INDEX)
        return type_index(ctx);
    for (size_t i = 0; i < LENGTH_OF(integer_classes); i++)
        if (class == integer_classes[i].class)
            return type_integer(ctx, integer_classes[i].width, SIGNLESS);
    for (size_t i = 0; i < LENGTH_OF(float_classes); i++)
        if (class == float_classes[i].class)
            return type_float(ctx, float_classes[i].format);
    return NULL;
}

static uint8_t count_items(Row row, const char *list, uint8_t limit) {
    uint8_t count = 0;
    for (Str rest = list_of(list); rest.length; take_until(&rest, ','))
        if (++count > limit)
            fail_row(row, "too long a list", rest);
    return count;
}

// Reads all but what the constraints and rules mean.
static Groups read_groups(Row row, const char *list) {
    Groups groups = {.count = count_items(row, list, MAX_GROUPS)};
    groups.items = ARENA_NEW(&row.ctx->arena, Group, groups.count);
    Str rest = list_of(list);
    for (Group *group = groups.items; rest.length; group++) {
        Str item = take_until(&rest, ',');
        group->name = take_until(&item, ':');
        group->constraint_text = item;
        if (take_suffix(&group->name, '*'))
            group->arity = ARITY_MANY;
        else if (take_suffix(&group->name, '?'))
            group->arity = ARITY_OPTIONAL;
        groups.variable_count += group->arity != ARITY_ONE;
        group->names_values = group->name.bytes[0] == '%';
        if (group->names_values)
            take_until(&group->name, '%');
    }
    return groups;
}

static void read_types(Row row, Signature *signature, Group *group, Field field) {
    Str source = group->constraint_text;
    group->constraint_text = take_until(&source, '=');
    if (!group->constraint_text.length)
        fail_row(row, "no constraint for", group->name);
    group->constraint = read_constraint(row, group->constraint_text);
    group->only_type = only_type(row.ctx, group->constraint_text);
    if (take_suffix(&source, ')')) {
        Str name = take_until(&source, '(');
        group->rule = type_rule_named(row.ctx, name);
        if (!group->rule)
            fail_row(row, "an unknown rule", name);
    }
    if (source.length) {
        signature->ruled[signature->ruled_count++] = field;
        group->source_name = source;
        group->source = signature_field(signature, source);
        if (group->source.kind == FIELD_NONE || group->source.kind > FIELD_PROP)
            fail_row(row, "a rule whose source has no type", source);
    }
}

static const Type *type_of_prop(Context *ctx, const Prop *prop) {
    switch (prop->kind) {
    case PROP_BOOL:
    case PROP_BOOLS:
        return type_bool(ctx);
    case PROP_I32:
    case PROP_I32S:
        return type_integer(ctx, 32, SIGNLESS);
    case PROP_I64:
    case PROP_I64S:
        return type_i64(ctx);
    case PROP_INDEX:
        return type_index(ctx);
    case PROP_ENUM:
        return prop->enum_def->mnemonic ? NULL : type_integer(ctx, prop->enum_def->width, SIGNLESS);
    default:
        return NULL;
    }
}

static const Attr *read_default(Row row, const Prop *prop, Str text) {
    Context *ctx = row.ctx;
    const EnumCase *item = prop->enum_def ? enum_case_named(prop->enum_def, text) : NULL;
    const Attr *value = NULL;
    if (str_is(text, "[]"))
        value =
            prop->is_array ? attr_array(ctx, NULL, 0) : attr_dense_array(ctx, prop->type, NULL, 0);
    else if (item)
        value = enum_attr(ctx, prop->enum_def, item->value);
    else if (str_is(text, "true") || str_is(text, "false"))
        value = attr_bool(ctx, str_is(text, "true"));
    else if (prop->type && !prop->enum_def)
        value = attr_integer(ctx, prop->type, strtoll(text.bytes, NULL, 10));
    if (!value || !prop_accepts(prop, value))
        fail_row(row, "a default of the wrong kind", text);
    return value;
}

static Prop read_prop(Row row, Str item) {
    Str name = take_until(&item, ':');
    Prop prop = {.is_optional = take_suffix(&name, '?'), .kind_text = take_until(&item, '=')};
    prop.name = attr_string(row.ctx, name);
    Str kind = str_is(prop.kind_text, "array") ? STR("array<any>") : prop.kind_text;
    prop.is_array = take_suffix(&kind, '>') && str_is(take_until(&kind, '<'), "array");
    while (prop.kind < PROP_ENUM && !str_is(kind, prop_kind_names[prop.kind]))
        prop.kind++;
    if (prop.kind == PROP_ENUM) {
        prop.enum_def = enum_named(row.ctx, kind);
        if (!prop.enum_def)
            fail_row(row, "an unknown kind of property", kind);
    }
    prop.is_optional |= prop.kind == PROP_UNIT;
    prop.type = type_of_prop(row.ctx, &prop);
    if (item.length)
        prop.fallback = read_default(row, &prop, item);
    return prop;
}

static void read_props(Row row, Signature *signature) {
    signature->has_segments = signature->operands.variable_count > 1;
    uint8_t stated = count_items(row, row.def->props, MAX_PROPS - signature->has_segments);
    signature->prop_count = stated + signature->has_segments;
    Prop *props = signature->props = ARENA_NEW(&row.ctx->arena, Prop, signature->prop_count);
    Str rest = list_of(row.def->props);
    uint8_t *order = signature->props_by_name;
    for (uint8_t i = 0; i < signature->prop_count; i++) {
        Str item = i < stated ? take_until(&rest, ',') : STR("operandSegmentSizes: i32s");
        props[i] = read_prop(row, item);
        Str name = attr_text(props[i].name);
        uint8_t place = i;
        for (; place && str_compare(attr_text(props[order[place - 1]].name), name) > 0; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

static void read_role(Row row, const Groups *operands, const char *names, OperandRole role) {
    for (Str rest = list_of(names); rest.length;) {
        Str name = take_until(&rest, ',');
        uint8_t at = 0;
        while (at < operands->count && !str_equal(operands->items[at].name, name))
            at++;
        if (at == operands->count)
            fail_row(row, "a role for an unknown operand", name);
        operands->items[at].role = role;
    }
}

const Signature *signature_compile(Context *ctx, const OpDef *def) {
    Row row = {ctx, def};
    Signature *signature = ARENA_NEW(&ctx->arena, Signature, 1);
    signature->operands = read_groups(row, def->operands);
    signature->results = read_groups(row, def->results);
    signature->regions = read_groups(row, def->regions);
    signature->successors = read_groups(row, def->successors);
    read_props(row, signature);
    read_role(row, &signature->operands, def->measures, OPERAND_MEASURED);
    read_role(row, &signature->operands, def->views, OPERAND_VIEWED);
    read_role(row, &signature->operands, def->reads, OPERAND_READ);
    read_role(row, &signature->operands, def->writes, OPERAND_WRITTEN);
    read_role(row, &signature->operands, def->frees, OPERAND_FREED);
    for (uint8_t i = 0; i < signature->operands.count; i++)
        read_types(row, signature, &signature->operands.items[i], (Field){FIELD_OPERAND, i});
    for (uint8_t i = 0; i < signature->results.count; i++)
        read_types(row, signature, &signature->results.items[i], (Field){FIELD_RESULT, i});
    for (Str rest = list_of(def->parents); rest.length;)
        ARRAY_PUSH(&ctx->arena, signature->parents, attr_string(ctx, take_until(&rest, ',')));
    for (uint32_t i = 0; i < signature->regions.count; i++) {
        Group *region = &signature->regions.items[i];
        if (!list_includes("any, block, optional_block", region->constraint_text))
            fail_row(row, "an unknown kind of region", region->constraint_text);
        region->needs_block = str_is(region->constraint_text, "block");
        region->allows_blocks = str_is(region->constraint_text, "any");
    }
    return signature;
}
