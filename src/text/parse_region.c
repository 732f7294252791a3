// Regions and blocks, and the names of values and blocks in them.
#include "ir/describe.h"
#include "ir/signature.h"
#include "text/decimal.h"
#include "text/reader.h"

// One use of a name that has no value yet.
struct ForwardUse {
    Value value; // Stands in: an argument of no block.
    Str name;
    uint32_t number; // After the `#`.
    Value *definition;
    ForwardUse *next; // Of the same name.
};

struct ValueName {
    Str text;
    Value *values; // NULL while the name is not visible.
    uint32_t count;
    ForwardUse *forward_uses;
};

typedef struct {
    Str text;
    Block *block; // In no region until it is defined.
} Label;

struct RegionScope {
    Region *region;
    Str entry_label;
    HashSet labels;
    ARRAY(Label *) forward_labels;
};

static ValueName *value_named(Reader *reader, Str text) {
    // Most names are numbers, which index a table as long as they are dense enough.
    enum { NUMBERS_PER_NAME = 8, FIRST_NUMBERS = 1024 };
    size_t number = SIZE_MAX;
    if (is_digit(text.bytes[1]) && text.length <= WORD_DIGITS &&
        (text.bytes[1] != '0' || text.length == 2))
        number = digits_value(text.bytes + 1, text.length - 1);
    if (number > FIRST_NUMBERS + reader->text.length / NUMBERS_PER_NAME)
        return record_named(&reader->arena, &reader->value_names, text, sizeof(ValueName));
    ValueName **name = TABLE_AT(&reader->arena, reader->numbered_values, number);
    if (!*name)
        *name = ARENA_NEW(&reader->arena, ValueName, 1);
    return *name;
}

static Value *numbered_value(Context *ctx, const ValueName *name, Str text, uint32_t number) {
    if (number >= name->count)
        fail_at(ctx, text.bytes, "'%.*s' names %u value%s, so it has no #%u", SHORT_ARGS(text),
                name->count, name->count == 1 ? "" : "s", number);
    return &name->values[number];
}

static _Noreturn void fail_type(Reader *reader, const char *at, const Type *used,
                                const Type *defined) {
    Context *ctx = reader->parser.ctx;
    Str name = str_between(at, sigil_name_end(&reader->parser, at));
    fail_at(ctx, at, "'%.*s' is used as %s, but it is %s", SHORT_ARGS(name), type_text(ctx, used),
            type_text(ctx, defined));
}

void define_values(Reader *reader, Str text, Value *values, uint32_t count) {
    Context *ctx = reader->parser.ctx;
    ValueName *name = value_named(reader, text);
    if (name->values)
        fail_at(ctx, text.bytes, "'%.*s' is already defined", SHORT_ARGS(text));
    name->values = values;
    name->count = count;
    ARRAY_PUSH(&reader->arena, reader->visible_values, name);
    for (ForwardUse *use = name->forward_uses; use; use = use->next) {
        use->definition = numbered_value(ctx, name, use->name, use->number);
        if (use->value.type && use->value.type != use->definition->type)
            fail_type(reader, use->name.bytes, use->value.type, use->definition->type);
        value_replace(&use->value, use->definition);
    }
    name->forward_uses = NULL;
}

static uint32_t parse_value_number(Parser *parser) {
    if (parser->next != '#' || !is_digit(byte_at(parser, parser->at + 1)))
        return 0;
    expect(parser, "#");
    int64_t number = parse_integer(parser);
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

void parse_operand(Parser *parser, OperandList *operands) {
    Reader *reader = reader_of(parser);
    Str text = parse_sigil_name(parser, '%', "a value");
    uint32_t number = parse_value_number(parser);
    ValueName *name = value_named(reader, text);
    Operand operand = {.at = text.bytes};
    if (name->values) {
        operand.value = numbered_value(parser->ctx, name, text, number);
    } else {
        ForwardUse use = {
            .value.is_argument = true, .name = text, .number = number, .next = name->forward_uses};
        name->forward_uses = ARENA_COPY(&reader->arena, &use, 1);
        ARRAY_PUSH(&reader->arena, reader->forward_uses, name->forward_uses);
        operand.value = &name->forward_uses->value;
    }
    LIST_PUSH(parser, *operands, operand);
}

static _Noreturn void fail_undefined(Context *ctx, const ForwardUse *use) {
    fail_at(ctx, use->name.bytes, "'%.*s' is not defined", SHORT_ARGS(use->name));
}

Value *resolve_operand(Reader *reader, Operand operand, const Type *type) {
    Value *value = operand.value;
    if (value->is_argument && !value->block) {
        ForwardUse *use = (ForwardUse *)value;
        if (use->definition)
            value = use->definition;
        else if (!value->type)
            value->type = type;
        if (!value->type)
            fail_undefined(reader->parser.ctx, use);
    }
    if (type && value->type != type)
        fail_type(reader, operand.at, type, value->type);
    return value;
}

void check_forward_uses(const Reader *reader) {
    FOR_EACH (use, reader->forward_uses)
        if (!(*use)->definition)
            fail_undefined(reader->parser.ctx, *use);
}

ParsedArgument parse_argument_name(Parser *parser) {
    Str name = parse_sigil_name(parser, '%', "an argument");
    return (ParsedArgument){.name = name, .loc = {name.bytes, parse_trailing_location(parser)}};
}

void parse_argument_tail(Parser *parser, ParsedArgument *argument, bool with_attrs) {
    argument->type = parse_type(parser);
    if (with_attrs && parser->next == '{')
        argument->attrs = parse_dictionary(parser);
    argument->loc.attr = parse_trailing_location(parser);
}

ParsedArgument parse_argument(Parser *parser, bool with_attrs) {
    ParsedArgument argument = parse_argument_name(parser);
    expect(parser, ":");
    parse_argument_tail(parser, &argument, with_attrs);
    return argument;
}

// Appends a block to the region. It is `block` if that is not NULL, since branches refer to it.
static Block *start_block(Reader *reader, Block *block, const ArgumentList *arguments) {
    Block *fresh = block_new(reader->parser.ctx, arguments->count, (Loc){0});
    if (block)
        *block = *fresh;
    else
        block = fresh;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const ParsedArgument *argument = &arguments->items[i];
        block->args[i].block = block;
        block->args[i].type = argument->type;
        block->arg_locs[i] = argument->loc;
        if (argument->name.length)
            define_values(reader, argument->name, &block->args[i], 1);
    }
    region_append(reader->region->region, block);
    return block;
}

static Block *parse_block_header(Reader *reader) {
    Parser *parser = &reader->parser;
    RegionScope *scope = reader->region;
    Str text = parse_sigil_name(parser, '^', "a block");
    ArgumentList arguments = {0};
    if (parser->next == '(') {
        FOR_LIST (parser, "(", ")") {
            ParsedArgument argument = parse_argument(parser, false);
            LIST_PUSH(parser, arguments, argument);
        }
    }
    expect(parser, ":");
    if (!scope->region->first) {
        scope->entry_label = text;
        return start_block(reader, NULL, &arguments);
    }
    Label *label = record_named(&reader->arena, &scope->labels, text, sizeof *label);
    if ((label->block && label->block->region) || str_equal(text, scope->entry_label))
        fail_at(parser->ctx, text.bytes, "the block '%.*s' is already defined", SHORT_ARGS(text));
    label->block = start_block(reader, label->block, &arguments);
    return label->block;
}

void parse_successor(Parser *parser, OpState *state) {
    Reader *reader = reader_of(parser);
    RegionScope *scope = reader->region;
    Str text = parse_sigil_name(parser, '^', "a block");
    if (!scope || str_equal(text, scope->entry_label))
        fail_at(parser->ctx, text.bytes,
                "a branch needs a block of its region other than the entry");
    Label *label = record_named(&reader->arena, &scope->labels, text, sizeof *label);
    if (!label->block) {
        label->block = block_new(parser->ctx, 0, (Loc){0});
        ARRAY_PUSH(&reader->arena, scope->forward_labels, label);
    }
    LIST_PUSH(parser, state->successors, label->block);
}

static void parse_blocks(Reader *reader, const ArgumentList *arguments) {
    Parser *parser = &reader->parser;
    Block *block = NULL;
    if (arguments->count && parser->next == '^')
        fail_at(parser->ctx, parser->at,
                "the entry block has no label where its op names its arguments");
    if (arguments->count || (parser->next != '^' && parser->next != '}'))
        block = start_block(reader, NULL, arguments);
    while (parser->next != '}') {
        if (parser->next == '^')
            block = parse_block_header(reader);
        else
            parse_op(reader, block);
    }
    FOR_EACH (label, reader->region->forward_labels)
        if (!(*label)->block->region)
            fail_at(parser->ctx, (*label)->text.bytes, "the block '%.*s' is not in this region",
                    SHORT_ARGS((*label)->text));
}

Region *state_add_region(Parser *parser, OpState *state) {
    Region *region = ARENA_NEW(&parser->ctx->scratch, Region, 1);
    LIST_PUSH(parser, state->regions, region);
    return region;
}

Region *parse_exact_region(Parser *parser, OpState *state, const ArgumentList *arguments) {
    Reader *reader = reader_of(parser);
    RegionScope scope = {.region = state_add_region(parser, state)};
    RegionScope *outer = reader->region;
    const char *outer_dialect = reader->default_dialect;
    uint32_t visible = reader->visible_values.count;
    enter_nesting(reader);
    expect(parser, "{");
    reader->region = &scope;
    if (state->info->def->default_dialect)
        reader->default_dialect = state->info->def->default_dialect;
    parse_blocks(reader, arguments ? arguments : &(ArgumentList){0});
    expect(parser, "}");
    while (reader->visible_values.count > visible)
        ARRAY_POP(reader->visible_values)->values = NULL;
    reader->region = outer;
    reader->default_dialect = outer_dialect;
    leave_nesting(reader);
    return scope.region;
}

Region *parse_region(Parser *parser, OpState *state, const ArgumentList *arguments) {
    Context *ctx = parser->ctx;
    Region *region = parse_exact_region(parser, state, arguments);
    const Groups *groups = &state->info->signature->regions;
    uint32_t position = state->regions.count - 1;
    uint16_t terminator = state->info->def->terminator;
    bool needs_block = position < groups->count && groups->items[position].needs_block;
    if (!region->first && (terminator || needs_block))
        region_append(region, block_new(ctx, 0, state->loc));
    if (terminator && !(region->last->last && op_has(region->last->last, TRAIT_TERMINATOR))) {
        Builder builder = builder_at_end(ctx, region->last, state->loc);
        build_op(&builder, terminator, (OpCounts){0});
    }
    return region;
}
