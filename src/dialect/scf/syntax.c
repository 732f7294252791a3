// The custom forms of the scf dialect.
#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "dialect/scf/scf.h"
#include "text/printer.h"

// scf.for unsigned %i = %a to %b step %c iter_args(%x = %y) -> (f32) : i32 {...}
void parse_scf_for(Parser *parser, OpState *state) {
    if (accept(parser, "unsigned"))
        state->props[FOR_IS_UNSIGNED] = attr_unit(parser->ctx);
    ArgumentList arguments = {0};
    ParsedArgument variable = parse_argument_name(parser);
    LIST_PUSH(parser, arguments, variable);
    expect(parser, "=");
    parse_operand(parser, &state->operands[LOOP_LOWER]);
    expect(parser, "to");
    parse_operand(parser, &state->operands[LOOP_UPPER]);
    expect(parser, "step");
    parse_operand(parser, &state->operands[LOOP_STEP]);
    parse_carried_values(parser, state, "iter_args", LOOP_INITS, &arguments);
    const Type *type = accept(parser, ":") ? parse_type(parser) : type_index(parser->ctx);
    arguments.items[0].type = type;
    LIST_PUSH(parser, state->operand_types[LOOP_LOWER], type);
    parse_region(parser, state, &arguments);
    parse_attrs(parser, state);
}

void print_scf_for(Printer *printer, const Op *op) {
    print_text(printer, for_is_unsigned(op) ? " unsigned " : " ");
    print_induction_variables(printer, op, 1);
    print_text(printer, " = ");
    print_value(printer, op_operand(op, LOOP_LOWER));
    print_text(printer, " to ");
    print_value(printer, op_operand(op, LOOP_UPPER));
    print_text(printer, " step ");
    print_value(printer, op_operand(op, LOOP_STEP));
    print_carried_values(printer, op, "iter_args");
    const Type *type = op_operand(op, LOOP_LOWER)->type;
    if (type->kind != TYPE_INDEX) {
        print_text(printer, "  : ");
        print_type(printer, type);
    }
    print_body(printer, op, 0);
    print_attrs(printer, op, ALL_PROPS);
}

void parse_scf_if(Parser *parser, OpState *state) {
    parse_operand(parser, &state->operands[0]);
    parse_arrow_results(parser, state);
    parse_branches(parser, state);
}

void print_scf_if(Printer *printer, const Op *op) {
    print_text(printer, " ");
    print_value(printer, op_operand(op, 0));
    print_result_list(printer, op);
    print_branches(printer, op);
}

// scf.while (%x = %y) : (i32) -> f32 {...} do {...}
void parse_scf_while(Parser *parser, OpState *state) {
    ArgumentList arguments = {0};
    if (next_is(parser, "("))
        parse_assignments(parser, &arguments, &state->operands[0]);
    expect(parser, ":");
    state_set_signature(parser, state, 0, parse_function_type(parser));
    type_assignments(parser, &arguments, &state->operands[0], &state->operand_types[0]);
    parse_region(parser, state, &arguments);
    expect(parser, "do");
    parse_region(parser, state, NULL);
    parse_attrs_with_keyword(parser, state);
}

void print_scf_while(Printer *printer, const Op *op) {
    if (op->operand_count) {
        print_text(printer, " ");
        print_assignments(printer, op, op->operand_count);
    }
    print_text(printer, " : ");
    print_signature(printer, op, all_operands(op), all_results(op));
    print_text(printer, " ");
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGUMENTS);
    print_text(printer, " do ");
    print_region(printer, op_region(op, 1), REGION_WHOLE);
    print_attrs_with_keyword(printer, op, 0);
}

void parse_scf_execute_region(Parser *parser, OpState *state) {
    parse_arrow_results(parser, state);
    if (accept(parser, "no_inline"))
        state->props[EXECUTE_NO_INLINE] = attr_unit(parser->ctx);
    parse_region(parser, state, NULL);
    parse_attrs(parser, state);
}

void print_scf_execute_region(Printer *printer, const Op *op) {
    print_arrow_results(printer, op);
    print_text(printer, op_props(op)[EXECUTE_NO_INLINE] ? " no_inline " : " ");
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGUMENTS);
    print_attrs(printer, op, ALL_PROPS);
}

// scf.index_switch %i -> f32 case 2 {...} default {...}
void parse_scf_index_switch(Parser *parser, OpState *state) {
    parse_operand(parser, &state->operands[0]);
    parse_attrs(parser, state);
    if (accept(parser, "->"))
        parse_types(parser, &state->result_types[0]);
    Region *fallback = state_add_region(parser, state);
    IntegerList cases = {0};
    while (accept(parser, "case")) {
        int64_t value = parse_integer(parser);
        LIST_PUSH(parser, cases, value);
        parse_region(parser, state, NULL);
    }
    state->props[INDEX_SWITCH_CASES] = attr_i64s(parser->ctx, cases.items, cases.count);
    expect(parser, "default");
    region_take(fallback, parse_region(parser, state, NULL));
    state->regions.count--;
}

void print_scf_index_switch(Printer *printer, const Op *op) {
    print_text(printer, " ");
    print_value(printer, op_operand(op, 0));
    print_attrs(printer, op, ALL_PROPS);
    if (op->result_count) {
        print_text(printer, " -> ");
        print_result_types(printer, op, all_results(op));
    }
    print_text(printer, " ");
    const Attr *cases = index_switch_cases(op);
    for (uint32_t i = 0; i < cases->count; i++) {
        print_newline(printer);
        print_text(printer, "case ");
        print_integer(printer, cases->integers[i]);
        print_text(printer, " ");
        print_region(printer, op_region(op, i + 1), REGION_HIDE_ARGUMENTS);
    }
    print_newline(printer);
    print_text(printer, "default");
    print_body(printer, op, 0);
}

// What stands before the lower bounds, the upper bounds and the steps of a nest of loops.
static const char *const bound_keywords[] = {"=", "to", "step"};

static const Attr *repeated_i64(Context *ctx, int64_t value, uint32_t count) {
    int64_t *integers = ARENA_NEW(&ctx->scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        integers[i] = value;
    return attr_i64s(ctx, integers, count);
}

// The terminator that the text leaves out holds a region with an empty block.
static void complete_in_parallel(Context *ctx, Op *terminator) {
    if (terminator->kind != OP_SCF_FORALL_IN_PARALLEL || terminator->region_count)
        return;
    Builder builder = builder_before(ctx, terminator);
    Op *complete = build_op(&builder, OP_SCF_FORALL_IN_PARALLEL, (OpCounts){.regions = 1});
    region_append(op_region(complete, 0), block_new(ctx, 0, builder.loc));
    op_erase(terminator);
}

// scf.forall (%i) in (4) shared_outs(%x = %y) -> (tensor<4xf32>) {...}, or with all three bounds.
void parse_scf_forall(Parser *parser, OpState *state) {
    ArgumentList arguments = {0};
    parse_induction_variables(parser, &arguments);
    if (accept(parser, "in")) {
        state->props[FORALL_LOWER] = repeated_i64(parser->ctx, 0, arguments.count);
        state->props[FORALL_UPPER] = parse_mixed(parser, "(", ")", &state->operands[LOOP_UPPER]);
        state->props[FORALL_STEP] = repeated_i64(parser->ctx, 1, arguments.count);
    } else {
        for (uint32_t bound = LOOP_LOWER; bound <= LOOP_STEP; bound++) {
            expect(parser, bound_keywords[bound]);
            state->props[bound] = parse_mixed(parser, "(", ")", &state->operands[bound]);
        }
    }
    parse_carried_values(parser, state, "shared_outs", LOOP_INITS, &arguments);
    complete_in_parallel(parser->ctx, parse_region(parser, state, &arguments)->first->last);
    parse_attrs(parser, state);
}

static bool forall_bounds_are(const Op *op, uint32_t bound, int64_t wanted) {
    const Attr *constants = op_props(op)[bound];
    uint32_t operand = op_operand_group(op, bound).first;
    for (uint32_t i = 0; i < constants->count; i++) {
        int64_t value = constants->integers[i];
        if (value == DYNAMIC && !value_written_integer(op_operand(op, operand++), &value))
            return false;
        if (value != wanted)
            return false;
    }
    return true;
}

static void print_bounds(Printer *printer, const Op *op, const char *keyword, uint32_t bound) {
    print_text(printer, ") ");
    print_text(printer, keyword);
    print_text(printer, " (");
    if (op->kind == OP_SCF_FORALL)
        print_mixed(printer, op, op_props(op)[bound], op_operand_group(op, bound).first);
    else
        print_operands(printer, op, op_operand_group(op, bound));
}

static void print_loop_nest(Printer *printer, const Op *op, uint32_t rank, bool counts_from_zero) {
    print_text(printer, " (");
    print_induction_variables(printer, op, rank);
    if (counts_from_zero)
        print_bounds(printer, op, "in", LOOP_UPPER);
    else
        for (uint32_t bound = LOOP_LOWER; bound <= LOOP_STEP; bound++)
            print_bounds(printer, op, bound_keywords[bound], bound);
    print_text(printer, ")");
}

void print_scf_forall(Printer *printer, const Op *op) {
    print_loop_nest(printer, op, op_props(op)[FORALL_LOWER]->count,
                    forall_bounds_are(op, LOOP_LOWER, 0) && forall_bounds_are(op, LOOP_STEP, 1));
    print_carried_values(printer, op, "shared_outs");
    print_body(printer, op, 0);
    print_attrs(printer, op, PROP(LOOP_LOWER) | PROP(LOOP_UPPER) | PROP(LOOP_STEP));
}

static void parse_operands_in_parentheses(Parser *parser, OperandList *operands) {
    FOR_LIST (parser, "(", ")")
        parse_operand(parser, operands);
}

// scf.parallel (%i) = (%a) to (%b) step (%c) init (%x) -> f32 {...}
void parse_scf_parallel(Parser *parser, OpState *state) {
    ArgumentList arguments = {0};
    parse_induction_variables(parser, &arguments);
    for (uint32_t bound = LOOP_LOWER; bound <= LOOP_STEP; bound++) {
        expect(parser, bound_keywords[bound]);
        parse_operands_in_parentheses(parser, &state->operands[bound]);
    }
    if (accept(parser, "init"))
        parse_operands_in_parentheses(parser, &state->operands[LOOP_INITS]);
    parse_arrow_results(parser, state);
    state->operand_types[LOOP_INITS] = state->result_types[0];
    parse_region(parser, state, &arguments);
    parse_attrs(parser, state);
}

void print_scf_parallel(Printer *printer, const Op *op) {
    print_loop_nest(printer, op, op_body(op)->arg_count, false);
    if (op->result_count) {
        print_text(printer, " init (");
        print_operands(printer, op, op_operand_group(op, LOOP_INITS));
        print_text(printer, ")");
    }
    print_arrow_results(printer, op);
    print_text(printer, " ");
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGUMENTS);
    print_attrs(printer, op, 0);
}

// scf.reduce(%a, %b : f32, f32) {...}, {...}
void parse_scf_reduce(Parser *parser, OpState *state) {
    if (accept(parser, "(")) {
        parse_typed_operands(parser, &state->operands[0], &state->operand_types[0]);
        expect(parser, ")");
    }
    if (next_is(parser, "{")) {
        do
            parse_region(parser, state, NULL);
        while (accept(parser, ","));
    }
    parse_attrs(parser, state);
}

void print_scf_reduce(Printer *printer, const Op *op) {
    if (op->operand_count) {
        print_text(printer, "(");
        print_typed_operands(printer, op, all_operands(op));
        print_text(printer, ")");
    }
    print_text(printer, " ");
    for (uint32_t i = 0; i < op->region_count; i++) {
        print_comma(printer, i);
        print_region(printer, op_region(op, i), REGION_WHOLE);
    }
    print_attrs(printer, op, 0);
}
