#include "dialect/common/flow.h"

#include "ir/describe.h"
#include "text/printer.h"

static const Type *type_at(const FlowEnd *end, uint32_t position) {
    if (end->operands)
        return end->operands[position].value->type;
    return end->values ? end->values[position].type : end->types[position];
}

void verify_flow(Context *ctx, const Op *op, FlowEnd from, FlowEnd to) {
    if (from.count != to.count)
        op_fail(ctx, op, "needs as many %s as %s, but has %u and %u", from.name, to.name,
                from.count, to.count);
    for (uint32_t i = 0; i < from.count; i++)
        if (type_at(&from, i) != type_at(&to, i))
            op_fail(ctx, op, "needs %s of the same types as the %s, but #%u is %s and not %s",
                    from.name, to.name, i, type_text(ctx, type_at(&from, i)),
                    type_text(ctx, type_at(&to, i)));
}

void verify_induction_variables(Context *ctx, const Op *op, const Block *block, uint32_t count,
                                const Type *type) {
    if (block->arg_count < count)
        op_fail(ctx, op, "needs a block argument for each of its %u loops, but has %u", count,
                block->arg_count);
    for (uint32_t i = 0; i < count; i++)
        if (block->args[i].type != type)
            op_fail(ctx, op, "needs induction variable #%u to be %s like its bounds, not %s", i,
                    type_text(ctx, type), type_text(ctx, block->args[i].type));
}

void verify_carried_values(Context *ctx, const Op *op, Span inits, uint32_t first_argument) {
    FlowEnd results = flow_results("results", op);
    verify_flow(ctx, op, flow_operands("inits", op, inits), results);
    verify_flow(ctx, op, flow_arguments("carried arguments", op_body(op), first_argument), results);
}

void verify_no_arguments(Context *ctx, const Op *op) {
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Block *entry = op_region(op, i)->first;
        if (entry && entry->arg_count)
            op_fail(ctx, op, "passes no arguments to region #%u, which takes %u", i,
                    entry->arg_count);
    }
}

Op *build_terminator(Builder *builder, unsigned kind, Value *const *values, uint32_t count) {
    Op *op = build_op(builder, kind, (OpCounts){.operands = count});
    for (uint32_t i = 0; i < count; i++)
        op_set_operand(op, i, values[i]);
    return op;
}

void move_ops_before(Block *block, Op *before) {
    FOR_OPS (op, block) {
        op_detach(op);
        op_insert(before->block, before, op);
    }
}

void replace_with_last_operands(Op *op, const Op *source) {
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i),
                      op_operand(source, source->operand_count - op->result_count + i));
    op_erase(op);
}

void replace_with_block(Op *op, Block *block) {
    Op *terminator = block->last;
    move_ops_before(block, op);
    replace_with_last_operands(op, terminator);
    op_erase(terminator);
}

void parse_induction_variables(Parser *parser, ArgumentList *arguments) {
    FOR_LIST (parser, "(", ")") {
        ParsedArgument variable = parse_argument_name(parser);
        variable.type = type_index(parser->ctx);
        LIST_PUSH(parser, *arguments, variable);
    }
}

void parse_assignments(Parser *parser, ArgumentList *arguments, OperandList *operands) {
    FOR_LIST (parser, "(", ")") {
        ParsedArgument argument = parse_argument_name(parser);
        LIST_PUSH(parser, *arguments, argument);
        expect(parser, "=");
        parse_operand(parser, operands);
    }
}

void type_assignments(Parser *parser, ArgumentList *arguments, const OperandList *operands,
                      const TypeList *types) {
    if (types->count != operands->count)
        fail_at(parser->ctx, parser->at, "the loop carries %u values, but gives types for %u",
                operands->count, types->count);
    for (uint32_t i = 0; i < types->count; i++)
        arguments->items[arguments->count - types->count + i].type = types->items[i];
}

void parse_carried_values(Parser *parser, OpState *state, const char *keyword, uint32_t group,
                          ArgumentList *arguments) {
    if (!accept(parser, keyword))
        return;
    parse_assignments(parser, arguments, &state->operands[group]);
    parse_arrow_results(parser, state);
    type_assignments(parser, arguments, &state->operands[group], &state->result_types[0]);
    state->operand_types[group] = state->result_types[0];
}

void state_set_signature(Parser *parser, OpState *state, uint32_t group, const Type *function) {
    for (uint32_t i = 0; i < function->count; i++) {
        bool is_input = i < function->input_count;
        TypeList *list = is_input ? &state->operand_types[group] : &state->result_types[0];
        LIST_PUSH(parser, *list, function->members[i]);
    }
}

void parse_arrow_results(Parser *parser, OpState *state) {
    if (accept(parser, "->"))
        parse_result_types(parser, &state->result_types[0]);
}

void print_induction_variables(Printer *printer, const Op *op, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        print_comma(printer, i);
        print_value(printer, &op_body(op)->args[i]);
    }
}

void print_assignments(Printer *printer, const Op *op, uint32_t count) {
    const Block *body = op_body(op);
    print_text(printer, "(");
    for (uint32_t i = 0; i < count; i++) {
        print_comma(printer, i);
        print_value(printer, &body->args[body->arg_count - count + i]);
        print_text(printer, " = ");
        print_value(printer, op_operand(op, op->operand_count - count + i));
    }
    print_text(printer, ")");
}

void print_result_list(Printer *printer, const Op *op) {
    if (!op->result_count)
        return;
    print_text(printer, " -> (");
    print_result_types(printer, op, all_results(op));
    print_text(printer, ")");
}

void print_carried_values(Printer *printer, const Op *op, const char *keyword) {
    if (!op->result_count)
        return;
    print_text(printer, " ");
    print_text(printer, keyword);
    print_assignments(printer, op, op->result_count);
    print_result_list(printer, op);
}

void print_body(Printer *printer, const Op *op, uint32_t region) {
    print_text(printer, " ");
    print_region(printer, op_region(op, region),
                 REGION_HIDE_ARGUMENTS | (op->result_count ? 0 : REGION_HIDE_TERMINATOR));
}

void parse_branches(Parser *parser, OpState *state) {
    parse_region(parser, state, NULL);
    if (accept(parser, "else")) {
        Region *region = parse_region(parser, state, NULL);
        if (!region->first) {
            region_append(region, block_new(parser->ctx, 0, state->loc));
            Builder builder = builder_at_end(parser->ctx, region->first, state->loc);
            build_op(&builder, state->info->def->terminator, (OpCounts){0});
        }
    }
    parse_attrs(parser, state);
}

void print_branches(Printer *printer, const Op *op) {
    print_body(printer, op, 0);
    if (op_region(op, 1)->first) {
        print_text(printer, " else");
        print_body(printer, op, 1);
    }
    print_attrs(printer, op, ALL_PROPS);
}

void verify_branches(Context *ctx, Op *op) {
    verify_no_arguments(ctx, op);
    if (op->result_count && !op_region(op, 1)->first)
        op_fail(ctx, op, "has results, so it needs an else region");
}
