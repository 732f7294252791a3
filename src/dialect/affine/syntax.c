// The custom forms of the affine dialect.
#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "text/printer.h"

// A map or a set with its operands: #map(%i, %j)[%n]
static const Attr *parse_applied(Parser *parser, AttrKind kind, OperandList *operands) {
    const char *at = parser->at;
    const Attr *map = parse_attr(parser);
    if (map->kind != kind)
        fail_at(parser->ctx, at, "expected an affine %s, found %s",
                kind == ATTR_AFFINE_MAP ? "map" : "set", attr_to_text(parser->ctx, map));
    FOR_LIST (parser, "(", ")")
        parse_operand(parser, operands);
    uint32_t dim_count = operands->count;
    if (next_is(parser, "["))
        FOR_LIST (parser, "[", "]")
            parse_operand(parser, operands);
    if (dim_count != map->dim_count || operands->count != map_input_count(map))
        fail_at(parser->ctx, at, "this takes %u dims and %u symbols, but is given %u and %u",
                map->dim_count, map->symbol_count, dim_count, operands->count - dim_count);
    return map;
}

static void print_applied(Printer *printer, const Op *op, const Attr *map, uint32_t first) {
    print_attr(printer, map);
    print_text(printer, "(");
    print_operands(printer, op, (Span){first, map->dim_count});
    print_text(printer, ")");
    if (map->symbol_count) {
        print_text(printer, "[");
        print_operands(printer, op, (Span){first + map->dim_count, map->symbol_count});
        print_text(printer, "]");
    }
}

void parse_affine_apply(Parser *parser, OpState *state) {
    state->props[AFFINE_OP_MAP] = parse_applied(parser, ATTR_AFFINE_MAP, &state->operands[0]);
    parse_attrs(parser, state);
}

void print_affine_apply(Printer *printer, const Op *op) {
    print_text(printer, " ");
    print_applied(printer, op, affine_op_map(op), 0);
    print_attrs(printer, op, ALL_PROPS);
}

void parse_affine_if(Parser *parser, OpState *state) {
    state->props[AFFINE_IF_CONDITION] =
        parse_applied(parser, ATTR_INTEGER_SET, &state->operands[0]);
    parse_arrow_results(parser, state);
    parse_branches(parser, state);
}

void print_affine_if(Printer *printer, const Op *op) {
    print_text(printer, " ");
    print_applied(printer, op, affine_op_map(op), 0);
    print_arrow_results(printer, op);
    print_branches(printer, op);
}

// How several lower bounds, and several upper bounds, make one.
static const char *const extremes[] = {"max", "min"};

// A number, a symbol, or a map with its operands.
static const Attr *parse_bound(Parser *parser, OpState *state, uint32_t bound) {
    Context *ctx = parser->ctx;
    const char *at = parser->at;
    bool has_extreme = accept(parser, extremes[bound]);
    if (parser->next == '%') {
        parse_operand(parser, &state->operands[bound]);
        return attr_map(ctx, 0, 1, (const AffineExpr *[]){affine_symbol(ctx, 0)}, 1);
    }
    if (parser->next == '-' || (parser->next >= '0' && parser->next <= '9')) {
        const AffineExpr *constant = affine_constant(ctx, parse_integer(parser));
        return attr_map(ctx, 0, 0, &constant, 1);
    }
    const Attr *map = parse_applied(parser, ATTR_AFFINE_MAP, &state->operands[bound]);
    if (map->count > 1 && !has_extreme)
        fail_at(ctx, at, "a bound with %u results needs '%s' before it", map->count,
                extremes[bound]);
    return map;
}

static void print_bound(Printer *printer, const Op *op, uint32_t bound) {
    const Attr *map = op_props(op)[bound];
    uint32_t first = op_operand_group(op, bound).first;
    if (map->count > 1) {
        print_text(printer, extremes[bound]);
        print_text(printer, " ");
        print_applied(printer, op, map, first);
    } else if (map_input_count(map) == 0 && map->results[0]->kind == AFFINE_CONSTANT) {
        print_integer(printer, map->results[0]->value);
    } else if (map_input_count(map) == 1 && map->results[0]->kind == AFFINE_SYMBOL) {
        print_value(printer, op_operand(op, first));
    } else {
        print_applied(printer, op, map, first);
    }
}

// affine.for %i = 0 to min #map(%j)[%n] step 2 iter_args(%x = %y) -> (f32) {...}
void parse_affine_for(Parser *parser, OpState *state) {
    ArgumentList arguments = {0};
    ParsedArgument variable = parse_argument_name(parser);
    variable.type = type_index(parser->ctx);
    LIST_PUSH(parser, arguments, variable);
    expect(parser, "=");
    state->props[AFFINE_FOR_LOWER] = parse_bound(parser, state, AFFINE_FOR_LOWER);
    expect(parser, "to");
    state->props[AFFINE_FOR_UPPER] = parse_bound(parser, state, AFFINE_FOR_UPPER);
    int64_t step = accept(parser, "step") ? parse_integer(parser) : 1;
    state->props[AFFINE_FOR_STEP] = attr_index(parser->ctx, step);
    parse_carried_values(parser, state, "iter_args", AFFINE_FOR_INITS, &arguments);
    parse_region(parser, state, &arguments);
    parse_attrs(parser, state);
}

void print_affine_for(Printer *printer, const Op *op) {
    print_text(printer, " ");
    print_argument_name(printer, &op_body(op)->args[0]);
    print_text(printer, " = ");
    print_bound(printer, op, AFFINE_FOR_LOWER);
    print_text(printer, " to ");
    print_bound(printer, op, AFFINE_FOR_UPPER);
    int64_t step = op_props(op)[AFFINE_FOR_STEP]->integer;
    if (step != 1) {
        print_text(printer, " step ");
        print_integer(printer, step);
    }
    print_carried_values(printer, op, "iter_args");
    print_body(printer, op, 0);
    print_attrs(printer, op, ALL_PROPS);
}

// One side of the bounds of an affine.parallel, as one map in which no operand repeats.
typedef struct {
    OperandList dims, symbols;
    ARRAY(const AffineExpr *) results;
    ARRAY(int32_t) groups;
} BoundList;

// What each of `operands` becomes once it has joined `all`.
static const AffineExpr **merge_operands(Parser *parser, OperandList *all, const Operand *operands,
                                         Span span, const AffineExpr *input(Context *, uint32_t)) {
    const AffineExpr **inputs = ARENA_NEW(&parser->ctx->scratch, const AffineExpr *, span.count);
    for (uint32_t i = 0; i < span.count; i++) {
        uint32_t position = 0;
        while (position < all->count &&
               all->items[position].value != operands[span.first + i].value)
            position++;
        if (position == all->count)
            LIST_PUSH(parser, *all, operands[span.first + i]);
        inputs[i] = input(parser->ctx, position);
    }
    return inputs;
}

static const Attr *parse_single_bound(Parser *parser, OperandList *operands) {
    OperandList symbols = {0};
    const AffineExpr *expr = parse_affine_expr_of_operands(parser, operands, &symbols);
    const Attr *map = attr_map(parser->ctx, operands->count, symbols.count, &expr, 1);
    FOR_EACH (symbol, symbols)
        LIST_PUSH(parser, *operands, *symbol);
    return map;
}

static void parse_bound_group(Parser *parser, BoundList *list, const char *extreme) {
    OperandList operands = {0};
    const Attr *map = accept(parser, extreme) ? parse_affine_operands(parser, "(", ")", &operands)
                                              : parse_single_bound(parser, &operands);
    const AffineExpr **dims =
        merge_operands(parser, &list->dims, operands.items, (Span){0, map->dim_count}, affine_dim);
    const AffineExpr **symbols =
        merge_operands(parser, &list->symbols, operands.items,
                       (Span){map->dim_count, map->symbol_count}, affine_symbol);
    for (uint32_t i = 0; i < map->count; i++) {
        const AffineExpr *result = affine_substitute(parser->ctx, map->results[i], dims, symbols);
        LIST_PUSH(parser, list->results, result);
    }
    LIST_PUSH(parser, list->groups, (int32_t)map->count);
}

// (0, max(%i, 3))
static void parse_bound_list(Parser *parser, OpState *state, uint32_t bound) {
    Context *ctx = parser->ctx;
    BoundList list = {0};
    FOR_LIST (parser, "(", ")")
        parse_bound_group(parser, &list, extremes[bound]);
    FOR_EACH (dim, list.dims)
        LIST_PUSH(parser, state->operands[0], *dim);
    FOR_EACH (symbol, list.symbols)
        LIST_PUSH(parser, state->operands[0], *symbol);
    state->props[bound] =
        attr_map(ctx, list.dims.count, list.symbols.count, list.results.items, list.results.count);
    int64_t count = list.groups.count;
    const Type *type = type_tensor(ctx, &count, 1, type_integer(ctx, 32, SIGNLESS), NULL);
    state->props[AFFINE_PARALLEL_LOWER_GROUPS + bound] =
        attr_dense(ctx, type, list.groups.items, list.groups.count * sizeof(int32_t));
}

static void print_bound_list(Printer *printer, const Op *op, uint32_t bound, uint32_t first) {
    const Attr *map = op_props(op)[bound];
    const AffineExpr *const *result = map->results;
    print_text(printer, "(");
    for (uint32_t loop = 0; loop < op_body(op)->arg_count; loop++) {
        int32_t size = affine_group_size(op_props(op)[AFFINE_PARALLEL_LOWER_GROUPS + bound], loop);
        print_comma(printer, loop);
        if (size > 1) {
            print_text(printer, extremes[bound]);
            print_text(printer, "(");
        }
        for (int32_t i = 0; i < size; i++) {
            print_comma(printer, (size_t)i);
            print_affine_expr_of_operands(printer, op, *result++, first, first + map->dim_count);
        }
        if (size > 1)
            print_text(printer, ")");
    }
    print_text(printer, ")");
}

static const Attr *parse_steps(Parser *parser, uint32_t rank) {
    AttrList steps = {0};
    if (accept(parser, "step")) {
        FOR_LIST (parser, "(", ")") {
            const Attr *step = attr_i64(parser->ctx, parse_integer(parser));
            LIST_PUSH(parser, steps, step);
        }
    } else {
        for (uint32_t i = 0; i < rank; i++)
            LIST_PUSH(parser, steps, attr_i64(parser->ctx, 1));
    }
    return attr_array(parser->ctx, steps.items, steps.count);
}

static const Attr *parse_reductions(Parser *parser) {
    AttrList kinds = {0};
    if (accept(parser, "reduce")) {
        FOR_LIST (parser, "(", ")") {
            const char *at = parser->at;
            const EnumCase *kind =
                enum_case_named(&atomic_kind_enum, attr_text(parse_string(parser)));
            if (!kind)
                fail_at(parser->ctx, at, "expected a reduction such as \"addf\" or \"maxs\"");
            LIST_PUSH(parser, kinds, attr_i64(parser->ctx, kind->value));
        }
    }
    return attr_array(parser->ctx, kinds.items, kinds.count);
}

// affine.parallel (%i) = (0) to (min(%n, 4)) step (2) reduce ("addf") -> (f32) {...}
void parse_affine_parallel(Parser *parser, OpState *state) {
    ArgumentList arguments = {0};
    parse_induction_variables(parser, &arguments);
    expect(parser, "=");
    parse_bound_list(parser, state, AFFINE_PARALLEL_LOWER);
    expect(parser, "to");
    parse_bound_list(parser, state, AFFINE_PARALLEL_UPPER);
    state->props[AFFINE_PARALLEL_STEPS] = parse_steps(parser, arguments.count);
    state->props[AFFINE_PARALLEL_REDUCTIONS] = parse_reductions(parser);
    parse_arrow_results(parser, state);
    parse_region(parser, state, &arguments);
    parse_attrs(parser, state);
}

static void print_steps(Printer *printer, const Attr *steps) {
    uint32_t ones = 0;
    while (ones < steps->count && steps->items[ones]->integer == 1)
        ones++;
    if (ones == steps->count)
        return;
    print_text(printer, " step (");
    for (uint32_t i = 0; i < steps->count; i++) {
        print_comma(printer, i);
        print_integer(printer, steps->items[i]->integer);
    }
    print_text(printer, ")");
}

void print_affine_parallel(Printer *printer, const Op *op) {
    const Attr **props = op_props(op);
    print_text(printer, " (");
    print_induction_variables(printer, op, op_body(op)->arg_count);
    print_text(printer, ") = ");
    print_bound_list(printer, op, AFFINE_PARALLEL_LOWER, 0);
    print_text(printer, " to ");
    print_bound_list(printer, op, AFFINE_PARALLEL_UPPER,
                     map_input_count(props[AFFINE_PARALLEL_LOWER]));
    print_steps(printer, props[AFFINE_PARALLEL_STEPS]);
    for (uint32_t i = 0; i < op->result_count; i++) {
        print_text(printer, i ? ", \"" : " reduce (\"");
        print_enum(printer, &atomic_kind_enum,
                   props[AFFINE_PARALLEL_REDUCTIONS]->items[i]->integer);
        print_text(printer, i + 1 < op->result_count ? "\"" : "\")");
    }
    print_result_list(printer, op);
    print_body(printer, op, 0);
    print_attrs(printer, op, ALL_PROPS);
}

// affine.dma_start %a[%i], %b[%j], %tag[0], %count : memref<4xf32>, memref<4xf32>, memref<1xi32>
void parse_affine_dma(Parser *parser, OpState *state) {
    Context *ctx = parser->ctx;
    OperandList *operands = &state->operands[0];
    IntegerList memrefs = {0};
    for (const char *const *name = affine_dma_maps(state->info->kind); *name; name++) {
        LIST_PUSH(parser, memrefs, operands->count);
        parse_operand(parser, operands);
        const Attr *map = parse_affine_operands(parser, "[", "]", operands);
        state_set_attr(parser, state, attr_string(ctx, str_of(*name)), map);
        expect(parser, ",");
    }
    parse_operands(parser, operands);
    if (state->info->kind == OP_AFFINE_DMA_START)
        accept(parser, ",");
    for (uint32_t i = 0; i < operands->count; i++)
        LIST_PUSH(parser, state->operand_types[0], type_index(ctx));
    for (uint32_t i = 0; i < memrefs.count; i++) {
        expect(parser, i ? "," : ":");
        state->operand_types[0].items[memrefs.items[i]] = parse_type(parser);
    }
}

void print_affine_dma(Printer *printer, const Op *op) {
    uint32_t at = 0;
    print_text(printer, " ");
    for (const char *const *name = affine_dma_maps(op->kind); *name; name++) {
        const Attr *map = dictionary_get(op->attrs, str_of(*name));
        print_value(printer, op_operand(op, at));
        print_text(printer, "[");
        print_affine_operands(printer, op, map, at + 1);
        print_text(printer, "], ");
        at += 1 + map_input_count(map);
    }
    print_operands(printer, op, (Span){at, op->operand_count - at});
    for (uint32_t i = 0; i < at; i++) {
        if (op_operand(op, i)->type->kind == TYPE_MEMREF) {
            print_text(printer, i ? ", " : " : ");
            print_type(printer, op_operand(op, i)->type);
        }
    }
}

typedef struct {
    const Op *op;
    const Op *makers[MAX_RANK]; // Of the operands mentioned so far that have a `#` in their names.
    uint32_t count;
} Mentions;

static bool repeats_name(Mentions *mentions, const AffineExpr *expr, uint32_t first_dim,
                         uint32_t first_symbol) {
    if (expr->right)
        return repeats_name(mentions, expr->left, first_dim, first_symbol) ||
               repeats_name(mentions, expr->right, first_dim, first_symbol);
    if (expr->kind == AFFINE_CONSTANT)
        return false;
    uint32_t first = expr->kind == AFFINE_DIM ? first_dim : first_symbol;
    const Op *maker = value_op(op_operand(mentions->op, first + (uint32_t)expr->value));
    if (!maker || maker->result_count == 1)
        return false;
    for (uint32_t i = 0; i < mentions->count; i++)
        if (mentions->makers[i] == maker)
            return true;
    mentions->makers[mentions->count++] = maker;
    return mentions->count == MAX_RANK;
}

static bool map_repeats_name(const Op *op, const Attr *map, uint32_t first) {
    Mentions mentions;
    mentions.op = op;
    mentions.count = 0;
    for (uint32_t i = 0; i < map->count; i++)
        if (repeats_name(&mentions, map->results[i], first, first + map->dim_count))
            return true;
    return false;
}

// In one list of indices MLIR reads `%0#1` only if it has not yet met `%0`.
bool affine_repeats_result_name(const Op *op) {
    if (op->kind == OP_AFFINE_PARALLEL) {
        const Attr *lower = op_props(op)[AFFINE_PARALLEL_LOWER];
        return map_repeats_name(op, lower, 0) ||
               map_repeats_name(op, op_props(op)[AFFINE_PARALLEL_UPPER], map_input_count(lower));
    }
    if (op->prop_count)
        return map_repeats_name(op, affine_op_map(op),
                                op->operand_count - map_input_count(affine_op_map(op)));
    uint32_t at = 0;
    for (const char *const *name = affine_dma_maps(op->kind); *name; name++) {
        const Attr *map = dictionary_get(op->attrs, str_of(*name));
        if (map_repeats_name(op, map, at + 1))
            return true;
        at += 1 + map_input_count(map);
    }
    return false;
}

// [%i + 1, symbol(%n)]
static void parse_indices(Parser *parser, OpState *state, const uint8_t *fields) {
    state->props[fields[1]] = parse_affine_operands(parser, "[", "]", &state->operands[fields[0]]);
}

static void print_indices(Printer *printer, const Op *op, const uint8_t *fields) {
    print_text(printer, "[");
    print_affine_operands(printer, op, op_props(op)[fields[1]],
                          op_operand_group(op, fields[0]).first);
    print_text(printer, "]");
}

// (4, %n)
static void parse_basis(Parser *parser, OpState *state, const uint8_t *fields) {
    state->props[fields[1]] = parse_mixed(parser, "(", ")", &state->operands[fields[0]]);
}

static void print_basis(Printer *printer, const Op *op, const uint8_t *fields) {
    print_text(printer, "(");
    print_mixed(printer, op, op_props(op)[fields[1]], op_operand_group(op, fields[0]).first);
    print_text(printer, ")");
}

static void parse_disjoint(Parser *parser, OpState *state, const uint8_t *fields) {
    if (accept(parser, "disjoint"))
        state->props[fields[0]] = attr_unit(parser->ctx);
}

static void print_disjoint(Printer *printer, const Op *op, const uint8_t *fields) {
    if (op_props(op)[fields[0]]->kind == ATTR_UNIT)
        print_text(printer, "disjoint ");
}

const Directive affine_directives[] = {
    {"affine_indices", parse_indices, print_indices},
    {"affine_basis", parse_basis, print_basis},
    {"affine_disjoint", parse_disjoint, print_disjoint},
    {0},
};
