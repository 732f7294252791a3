// One op, in custom or generic form: from its text to an OpState, and from that to an Op.
#include "ir/verify.h"
#include "text/format.h"
#include "text/reader.h"

void state_set_attr(Parser *parser, OpState *state, const Attr *name, const Attr *value) {
    int prop = state->info->kind ? signature_prop(state->info->signature, name) : -1;
    if (prop >= 0)
        state->props[prop] = value;
    else
        LIST_PUSH(parser, state->attrs, (NamedAttr){name, value});
}

void parse_attrs(Parser *parser, OpState *state) {
    if (parser->next != '{' || next_is(parser, "{-#"))
        return;
    const Attr *dictionary = parse_dictionary(parser);
    for (uint32_t i = 0; i < dictionary->count; i++)
        state_set_attr(parser, state, dictionary->entries[i].name, dictionary->entries[i].value);
}

void parse_attrs_with_keyword(Parser *parser, OpState *state) {
    if (!accept(parser, "attributes"))
        return;
    if (parser->next != '{')
        fail_expected(parser, "'{'");
    parse_attrs(parser, state);
}

void parse_operands(Parser *parser, OperandList *operands) {
    while (parser->next == '%') {
        parse_operand(parser, operands);
        const char *end = parser->token_end;
        if (!accept(parser, ","))
            return;
        if (parser->next != '%')
            parser_seek(parser, end);
    }
}

void parse_typed_operands(Parser *parser, OperandList *operands, TypeList *types) {
    if (parser->next != '%')
        return;
    parse_operands(parser, operands);
    expect(parser, ":");
    parse_types(parser, types);
}

const Attr *parse_mixed(Parser *parser, const char *open, const char *close,
                        OperandList *operands) {
    IntegerList constants = {0};
    FOR_LIST (parser, open, close) {
        int64_t constant = DYNAMIC;
        if (parser->next == '%')
            parse_operand(parser, operands);
        else
            constant = parse_static_integer(parser);
        LIST_PUSH(parser, constants, constant);
    }
    return attr_i64s(parser->ctx, constants.items, constants.count);
}

// The name of an op.

typedef struct {
    Str text;
    const OpInfo *info;
    const char *default_dialect; // Which the name took as its prefix, or NULL.
} OpName;

static const OpInfo *find_op(Reader *reader, Str text, const char *at, bool is_generic) {
    Context *ctx = reader->parser.ctx;
    OpName *name = record_named(&reader->arena, &reader->op_names, text, sizeof *name);
    const char *dialect = is_generic ? NULL : reader->default_dialect;
    if (name->info &&
        (name->default_dialect == dialect || (name->info->kind && !name->default_dialect)))
        return name->info;
    name->default_dialect = memchr(text.bytes, '.', text.length) ? NULL : dialect;
    if (name->default_dialect)
        text = str_of(arena_printf(&ctx->scratch, "%s.%.*s", dialect, SHORT_ARGS(text)));
    name->info = op_info_named(ctx, text);
    if (!name->info) {
        refuse_newer_syntax(reader, at);
        fail_unknown_op(ctx, at, name->text, text);
    }
    return name->info;
}

// Inferring the types that a custom form leaves out.

static TypeList *types_of(OpState *state, Field field) {
    return &(field.kind == FIELD_OPERAND ? state->operand_types
                                         : state->result_types)[field.position];
}

static const Group *group_of(const OpState *state, Field field) {
    const Signature *signature = state->info->signature;
    return &(field.kind == FIELD_OPERAND ? signature->operands : signature->results)
                .items[field.position];
}

// The type of the first of `kind`'s groups that is stated and that must equal the field's.
static const Type *type_of_follower(OpState *state, FieldKind kind, Field field) {
    const Signature *signature = state->info->signature;
    const Groups *groups = kind == FIELD_OPERAND ? &signature->operands : &signature->results;
    for (uint8_t g = 0; g < groups->count; g++) {
        const Group *group = &groups->items[g];
        const TypeList *types = types_of(state, (Field){kind, g});
        if (types->count && !group->rule && group->source.kind == field.kind &&
            group->source.position == field.position)
            return types->items[0];
    }
    return NULL;
}

// NULL if nothing tells. `steps` bounds the chain of rules, which may be a cycle.
static const Type *infer_type(Context *ctx, OpState *state, Field field, int steps) {
    if (field.kind == FIELD_PROP)
        return state->props[field.position] ? attr_value_type(state->props[field.position]) : NULL;
    if (types_of(state, field)->count)
        return types_of(state, field)->items[0];
    const Group *group = group_of(state, field);
    const Type *type = group->only_type;
    if (!type && group->source.kind != FIELD_NONE && steps) {
        type = infer_type(ctx, state, group->source, steps - 1);
        type = type && group->rule ? group->rule->apply(ctx, type) : type;
    }
    for (FieldKind kind = FIELD_OPERAND; !type && kind <= FIELD_RESULT; kind++)
        type = type_of_follower(state, kind, field);
    if (!type && field.kind == FIELD_OPERAND && state->operands[field.position].count)
        type = state->operands[field.position].items[0].value->type;
    return type;
}

static void infer_results(Parser *parser, OpState *state) {
    const Groups *groups = &state->info->signature->results;
    for (uint8_t g = 0; g < groups->count; g++) {
        if (state->result_types[g].count || groups->items[g].arity != ARITY_ONE)
            continue;
        const Type *type = infer_type(parser->ctx, state, (Field){FIELD_RESULT, g}, MAX_GROUPS);
        if (type)
            LIST_PUSH(parser, state->result_types[g], type);
    }
}

// The two forms.

static void parse_custom(Reader *reader, OpState *state) {
    Parser *parser = &reader->parser;
    const OpDef *def = state->info->def;
    if (!state->info->kind)
        fail_foreign_syntax(parser->ctx, state->loc.at, attr_text(state->info->name));
    if (def->format)
        parse_formatted(parser, state);
    else if (def->parse)
        def->parse(parser, state);
    else
        fail_at(parser->ctx, state->loc.at, "'%s' has only the generic form", def->name);
    infer_results(parser, state);
    if (def->infer) {
        def->infer(parser, state);
        infer_results(parser, state);
    }
}

static void set_properties(Parser *parser, OpState *state, const Attr *properties) {
    if (!state->info->kind) {
        state->props[UNKNOWN_OP_PROPS] = properties;
        return;
    }
    if (properties->kind != ATTR_DICTIONARY)
        fail_at(parser->ctx, state->loc.at, "the properties of '%s' are a dictionary",
                state->info->def->name);
    // MLIR, too, ignores a property that the op does not have. The maps of a DMA are attributes in
    // MLIR 22, and properties in later versions.
    for (uint32_t i = 0; i < properties->count; i++) {
        int prop = signature_prop(state->info->signature, properties->entries[i].name);
        if (prop >= 0)
            state->props[prop] = properties->entries[i].value;
        else if (list_includes("affine.dma_start, affine.dma_wait", attr_text(state->info->name)))
            LIST_PUSH(parser, state->attrs, properties->entries[i]);
    }
}

// Before LLVM 17 the segment sizes had another name.
static void adopt_old_segments(OpState *state) {
    FOR_EACH (entry, state->attrs) {
        if (str_is(attr_text(entry->name), "operand_segment_sizes")) {
            state->props[state->info->prop_count - 1] = entry->value;
            *entry = ARRAY_POP(state->attrs);
        }
    }
}

// All operands and results go to the first group.
static void parse_generic(Parser *parser, OpState *state) {
    FOR_LIST (parser, "(", ")")
        parse_operand(parser, &state->operands[0]);
    if (parser->next == '[')
        FOR_LIST (parser, "[", "]")
            parse_successor(parser, state);
    const Attr *properties = accept(parser, "<") ? parse_attr(parser) : NULL;
    if (properties)
        expect(parser, ">");
    if (parser->next == '(')
        FOR_LIST (parser, "(", ")")
            parse_exact_region(parser, state, NULL);
    parse_attrs(parser, state);
    if (properties)
        set_properties(parser, state, properties);
    if (state->info->signature->has_segments)
        adopt_old_segments(state);
    expect(parser, ":");
    const char *at = parser->at;
    parse_signature(parser, &state->operand_types[0], &state->result_types[0]);
    if (state->operands[0].count && !state->operand_types[0].count)
        fail_at(parser->ctx, at, "expected a type for each of the %u operands",
                state->operands[0].count);
}

// Making the op.

static void set_operands(Reader *reader, OpState *state, Op *op, uint32_t group_count) {
    Context *ctx = reader->parser.ctx;
    Use *use = op_uses(op);
    for (uint32_t g = 0; g < group_count; g++) {
        const OperandList *operands = &state->operands[g];
        const TypeList *types = &state->operand_types[g];
        if (types->count && types->count != operands->count)
            op_fail(ctx, op, "lists %u operand%s with %u type%s", operands->count,
                    operands->count == 1 ? "" : "s", types->count, types->count == 1 ? "" : "s");
        for (uint32_t i = 0; i < operands->count; i++) {
            const Type *type = types->count ? types->items[i] : NULL;
            // Where the value has a type, the verifier holds it to the row.
            if (!type && !operands->items[i].value->type)
                type = infer_type(ctx, state, (Field){FIELD_OPERAND, (uint8_t)g}, MAX_GROUPS);
            use_set(use++, resolve_operand(reader, operands->items[i], type));
        }
    }
}

static Op *make_op(Reader *reader, OpState *state, bool is_generic) {
    Context *ctx = reader->parser.ctx;
    const Signature *signature = state->info->signature;
    uint32_t operand_groups = is_generic ? 1 : signature->operands.count;
    uint32_t result_groups = is_generic ? 1 : signature->results.count;
    uint32_t least_regions = signature->regions.count - signature->regions.variable_count;
    OpCounts counts = {.regions = state->regions.count, .successors = state->successors.count};
    if (!is_generic && counts.regions < least_regions)
        counts.regions = least_regions;
    uint32_t segments[MAX_GROUPS];
    for (uint32_t g = 0; g < operand_groups; g++) {
        segments[g] = state->operands[g].count;
        counts.operands += segments[g];
    }
    for (uint32_t g = 0; g < result_groups; g++)
        counts.results += state->result_types[g].count;

    Op *op = op_new(ctx, state->info, state->loc, counts);
    set_operands(reader, state, op, operand_groups);
    Value *result = op->results;
    for (uint32_t g = 0; g < result_groups; g++)
        FOR_EACH (type, state->result_types[g])
            (result++)->type = *type;
    for (uint32_t i = 0; i < op->prop_count; i++)
        if (state->props[i])
            op_props(op)[i] = state->props[i];
    if (!is_generic)
        op_set_segments(ctx, op, segments);
    if (state->attrs.count)
        op->attrs = checked_dictionary(ctx, op->loc.at, state->attrs.items, state->attrs.count);
    for (uint32_t i = 0; i < state->regions.count; i++)
        region_take(op_region(op, i), state->regions.items[i]);
    for (uint32_t i = 0; i < state->successors.count; i++)
        op_successors(op)[i] = state->successors.items[i];
    return op;
}

typedef struct {
    Str name;
    uint32_t count;
} ResultName;

typedef ARRAY(ResultName) ResultNames;

// %a, %b:2 =
static void parse_result_names(Parser *parser, ResultNames *names) {
    do {
        ResultName name = {parse_sigil_name(parser, '%', "the name of a result"), 1};
        if (accept(parser, ":")) {
            int64_t count = parse_integer(parser);
            if (count < 1 || count > INT32_MAX)
                fail_at(parser->ctx, name.name.bytes, "a name cannot stand for %lld results",
                        (long long)count);
            name.count = (uint32_t)count;
        }
        LIST_PUSH(parser, *names, name);
    } while (accept(parser, ","));
    expect(parser, "=");
}

static void name_results(Reader *reader, Op *op, const ResultNames *names) {
    size_t total = 0;
    FOR_EACH (name, *names)
        total += name->count;
    if (names->count && total != op->result_count)
        op_fail(reader->parser.ctx, op, "has %u result%s, but %zu %s named", op->result_count,
                op->result_count == 1 ? "" : "s", total, total == 1 ? "is" : "are");
    Value *values = op->results;
    FOR_EACH (name, *names) {
        define_values(reader, name->name, values, name->count);
        values += name->count;
    }
}

static Str parse_op_name(Parser *parser) {
    const char *at = parser->at;
    if (parser->next != '"') {
        if (!is_letter(parser->next) && parser->next != '_')
            fail_expected(parser, reader_of(parser)->region ? "an op or '}'" : "an op");
        return parse_keyword(parser);
    }
    Str name = parse_string_bytes(parser);
    if (!name.length || memchr(name.bytes, '\0', name.length))
        fail_at(parser->ctx, at, "the name of an op cannot be empty or hold a NUL");
    // A name with escapes must outlast the scratch arena.
    return name.bytes == at + 1 ? name : attr_text(attr_string(parser->ctx, name));
}

// Room for the first items of each list, which are most often all.
typedef struct {
    Operand operands[MAX_GROUPS][4];
    const Type *operand_types[MAX_GROUPS][4], *result_types[MAX_GROUPS][2];
} FirstItems;

#define EMPTY_LIST(room)                                                                           \
    { room, 0, LENGTH_OF(room) }

static void start_state(OpState *state, FirstItems *room) {
#pragma GCC unroll 8
    for (uint32_t g = 0; g < MAX_GROUPS; g++) {
        state->operands[g] = (OperandList)EMPTY_LIST(room->operands[g]);
        state->operand_types[g] = (TypeList)EMPTY_LIST(room->operand_types[g]);
        state->result_types[g] = (TypeList)EMPTY_LIST(room->result_types[g]);
    }
    for (uint32_t i = 0; i < MAX_PROPS; i++)
        state->props[i] = NULL;
    memset(&state->attrs, 0, sizeof *state - offsetof(OpState, attrs));
}

void parse_op(Reader *reader, Block *block) {
    Parser *parser = &reader->parser;
    Context *ctx = parser->ctx;
    ArenaMark mark = arena_mark(&ctx->scratch);
    ResultName first_name[1];
    ResultNames names = EMPTY_LIST(first_name);
    if (parser->next == '%')
        parse_result_names(parser, &names);
    OpState state;
    FirstItems room;
    state.loc = (Loc){parser->at, NULL};
    bool is_generic = parser->next == '"';
    state.info = find_op(reader, parse_op_name(parser), state.loc.at, is_generic);
    start_state(&state, &room);
    reader->custom_op = is_generic ? NULL : state.info;
    if (is_generic)
        parse_generic(parser, &state);
    else
        parse_custom(reader, &state);
    reader->custom_op = is_generic ? NULL : state.info; // The ops in its regions have changed it.
    state.loc.attr = parse_trailing_location(parser);
    Op *op = make_op(reader, &state, is_generic);
    op_insert(block, NULL, op);
    if (op->info->def->upgrade) {
        Builder builder = builder_before(ctx, op);
        op = op->info->def->upgrade(&builder, op);
    }
    name_results(reader, op, &names);
    arena_release(&ctx->scratch, mark);
}
