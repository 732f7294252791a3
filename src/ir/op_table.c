#include "ir/op_table.h"

#include "ir/op.h"
#include "ir/signature.h"

#include <stdatomic.h>

// The ops of another dialect that have one name and the same traits.
typedef struct Foreign {
    OpInfo info;
    struct Foreign *next; // With other traits. The first has those of the name.
} Foreign;

struct OpTable {
    const Dialect *const *dialects;
    _Atomic(const OpInfo *) *by_kind; // NULL until the row is compiled.
    ARRAY(Foreign *) foreign;         // By the id of the name.
};

static const OpDef unregistered_def = {.props = "properties?: any"};

void op_table_init(Context *ctx, const Dialect *const *dialects) {
    uint32_t kind_count = 1;
    for (const Dialect *const *dialect = dialects; *dialect; dialect++)
        kind_count += (*dialect)->op_count;
    OpTable *table = ARENA_NEW(&ctx->arena, OpTable, 1);
    table->dialects = dialects;
    table->by_kind = ARENA_NEW(&ctx->arena, _Atomic(const OpInfo *), kind_count);
    ctx->ops = table;
}

static const OpInfo *compile(Context *ctx, const OpDef *def, Str name) {
    const Signature *signature = signature_compile(ctx, def);
    const Attr **defaults = ARENA_NEW(&ctx->arena, const Attr *, signature->prop_count);
    for (uint32_t i = 0; i < signature->prop_count; i++)
        if (!signature->props[i].is_optional)
            defaults[i] = signature->props[i].fallback;
    bool accesses = def->reads || def->writes || def->frees;
    OpInfo info = {.name = attr_string(ctx, name),
                   .def = def,
                   .prop_defaults = defaults,
                   .signature = signature,
                   .traits = def->traits | (accesses ? TRAIT_ACCESSES : 0),
                   .kind = def->kind,
                   .prop_count = signature->prop_count};
    return ARENA_COPY(&ctx->arena, &info, 1);
}

const OpInfo *op_info(Context *ctx, unsigned kind) {
    OpTable *table = ctx->ops;
    const OpInfo *known = table->by_kind[kind];
    if (known)
        return known;
    const Dialect *const *dialect = table->dialects;
    uint32_t row = kind - 1;
    for (; row >= (*dialect)->op_count; dialect++)
        row -= (*dialect)->op_count;
    const OpDef *def = &(*dialect)->ops[row];
    const OpInfo *compiled = compile(ctx, def, str_of(def->name));
    // Threads may compile one row at once. All then use the result of the first.
    return atomic_compare_exchange_strong(&table->by_kind[kind], &known, compiled) ? compiled
                                                                                   : known;
}

bool op_table_has_met(const Context *ctx, unsigned kind) {
    return ctx->ops->by_kind[kind] != NULL;
}

const OpInfo *op_info_named(Context *ctx, Str name) {
    const Dialect *dialect = dialect_named(ctx, dialect_prefix(name));
    if (dialect && !str_is(name, dialect->name)) {
        for (uint32_t i = 0; i < dialect->op_count; i++)
            if (str_is(name, dialect->ops[i].name))
                return op_info(ctx, dialect->ops[i].kind);
        return NULL;
    }
    const Attr *key = attr_string(ctx, name);
    Foreign **first = TABLE_AT(&ctx->arena, ctx->ops->foreign, key->id);
    if (!*first) {
        const TraitHook *hook = &ctx->trait_hook;
        Foreign foreign = {.info = *compile(ctx, &unregistered_def, name)};
        foreign.info.traits =
            hook->choose ? hook->choose(hook->data, key->text) : TRAIT_GRAPH | TRAIT_NO_TERMINATOR;
        *first = ARENA_COPY(&ctx->arena, &foreign, 1);
    }
    return &(*first)->info;
}

const OpInfo *op_info_with_traits(Context *ctx, const OpInfo *info, OpTraits traits) {
    Foreign *foreign = ctx->ops->foreign.items[info->name->id];
    for (; foreign->info.traits != traits; foreign = foreign->next) {
        if (!foreign->next) {
            foreign->next = ARENA_COPY(&ctx->arena, foreign, 1);
            foreign->next->info.traits = traits;
        }
    }
    return &foreign->info;
}

bool op_table_has_met_foreign(const Context *ctx) {
    return ctx->ops->foreign.count != 0;
}

Str dialect_prefix(Str name) {
    const char *dot = memchr(name.bytes, '.', name.length);
    return dot ? (Str){name.bytes, (size_t)(dot - name.bytes)} : name;
}

#define FOR_DIALECTS(dialect, ctx)                                                                 \
    for (const Dialect *const *link = (ctx)->ops->dialects, *dialect; (dialect = *link); link++)

const Dialect *dialect_named(const Context *ctx, Str name) {
    FOR_DIALECTS (dialect, ctx)
        if (str_is(name, dialect->name))
            return dialect;
    return NULL;
}

const EnumDef *enum_named(const Context *ctx, Str name) {
    FOR_DIALECTS (dialect, ctx)
        for (const EnumDef *const *def = dialect->enums; def && *def; def++)
            if (str_is(name, (*def)->name) || ((*def)->mnemonic && str_is(name, (*def)->mnemonic)))
                return *def;
    return NULL;
}

const Directive *directive_named(const Context *ctx, Str name) {
    FOR_DIALECTS (dialect, ctx)
        for (const Directive *item = dialect->directives; item && item->name; item++)
            if (str_is(name, item->name))
                return item;
    return NULL;
}

static const Type *element_rule(Context *ctx, const Type *other) {
    (void)ctx;
    return other->element ? other->element : other;
}

static const Type *bool_rule(Context *ctx, const Type *other) {
    return type_with_element(ctx, other, type_bool(ctx));
}

static const TypeRule *find_rule(const TypeRule *rules, Str name) {
    for (; rules && rules->name; rules++)
        if (str_is(name, rules->name))
            return rules;
    return NULL;
}

const TypeRule *type_rule_named(const Context *ctx, Str name) {
    static const TypeRule common[] = {{"element", element_rule}, {"bool", bool_rule}, {0}};
    const TypeRule *rule = find_rule(common, name);
    FOR_DIALECTS (dialect, ctx)
        rule = rule ? rule : find_rule(dialect->rules, name);
    return rule;
}

const EnumCase *enum_case_named(const EnumDef *def, Str name) {
    for (const EnumCase *item = def->cases; item->name; item++)
        if (str_is(name, item->name))
            return item;
    return NULL;
}

const Attr *enum_attr(Context *ctx, const EnumDef *def, int64_t value) {
    if (def->mnemonic)
        return attr_enum(ctx, def, value);
    return attr_integer(ctx, type_integer(ctx, def->width, SIGNLESS), value);
}

Span op_operand_group(const Op *op, uint32_t group) {
    const Signature *signature = op->info->signature;
    if (!signature->has_segments)
        return group_span(&signature->operands, group, op->operand_count);
    const int64_t *sizes = op_props(op)[op->prop_count - 1]->integers;
    Span span = {0, (uint32_t)sizes[group]};
    for (uint32_t i = 0; i < group; i++)
        span.first += (uint32_t)sizes[i];
    return span;
}

Span op_result_group(const Op *op, uint32_t group) {
    return group_span(&op->info->signature->results, group, op->result_count);
}

void op_set_segments(Context *ctx, Op *op, const uint32_t *sizes) {
    const Signature *signature = op->info->signature;
    if (!signature->has_segments)
        return;
    int64_t wide[MAX_GROUPS];
    for (uint32_t i = 0; i < signature->operands.count; i++)
        wide[i] = sizes[i];
    uint32_t last = op->prop_count - 1U;
    op_props(op)[last] =
        attr_dense_array(ctx, signature->props[last].type, wide, signature->operands.count);
}

const Attr *op_attr(const Op *op, Str name) {
    const Attr *found = NULL;
    if (op->kind) {
        for (uint32_t i = 0; i < op->prop_count; i++)
            if (str_equal(attr_text(op->info->signature->props[i].name), name))
                return op_props(op)[i];
    } else if (op_props(op)[UNKNOWN_OP_PROPS] &&
               op_props(op)[UNKNOWN_OP_PROPS]->kind == ATTR_DICTIONARY) {
        found = dictionary_get(op_props(op)[UNKNOWN_OP_PROPS], name);
    }
    return found ? found : dictionary_get(op->attrs, name);
}
