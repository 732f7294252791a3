// The table and the verifiers of the scf dialect.
#include "dialect/scf/scf.h"

#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/common/folds.h"
#include "dialect/common/mixed.h"
#include "dialect/ops.h"
#include "ir/describe.h"

#include <inttypes.h>
#include <stdlib.h>

static void verify_for(Context *ctx, Op *op) {
    verify_induction_variables(ctx, op, op_body(op), 1, op_operand(op, LOOP_LOWER)->type);
    verify_carried_values(ctx, op, op_operand_group(op, LOOP_INITS), 1);
}

static void verify_yield(Context *ctx, Op *op) {
    const Op *parent = op_parent(op);
    verify_flow(ctx, op, flow_operands_from("operands", op, 0),
                parent->kind == OP_SCF_WHILE ? flow_operands_from("inits of its loop", parent, 0)
                                             : flow_results("results of its parent", parent));
}

static void verify_ends_with(Context *ctx, const Op *op, uint32_t region, unsigned kind) {
    const Op *last = op_region(op, region)->first->last;
    if (!last || last->kind != kind)
        op_fail(ctx, op, "needs region #%u to end with '%s'", region,
                op_info(ctx, kind)->name->text);
}

static void verify_while(Context *ctx, Op *op) {
    verify_ends_with(ctx, op, 0, OP_SCF_CONDITION);
    verify_ends_with(ctx, op, 1, OP_SCF_YIELD);
    const Block *before = op_body(op);
    FlowEnd results = flow_results("results", op);
    verify_flow(ctx, op, flow_operands_from("inits", op, 0),
                flow_arguments("arguments of its first region", before, 0));
    verify_flow(ctx, op, flow_operands_from("values after its condition", before->last, 1),
                results);
    verify_flow(ctx, op, flow_arguments("arguments after 'do'", op_region(op, 1)->first, 0),
                results);
}

static void verify_execute_region(Context *ctx, Op *op) {
    if (!op_body(op))
        op_fail(ctx, op, "needs at least one block");
    verify_no_arguments(ctx, op);
}

static int compare_cases(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void verify_index_switch(Context *ctx, Op *op) {
    const Attr *cases = index_switch_cases(op);
    if (cases->count != op->region_count - 1)
        op_fail(ctx, op, "has %u case values for %u regions", cases->count, op->region_count - 1);
    verify_no_arguments(ctx, op);
    int64_t *sorted = ARENA_COPY(&ctx->scratch, cases->integers, cases->count);
    qsort(sorted, cases->count, sizeof *sorted, compare_cases);
    for (uint32_t i = 1; i < cases->count; i++)
        if (sorted[i] == sorted[i - 1])
            op_fail(ctx, op, "has two cases for %" PRId64, sorted[i]);
}

// Besides a device for each loop, a mapping may hold a mask of the devices to use.
static void verify_mapping(Context *ctx, const Op *op, const Attr *mapping, uint32_t rank) {
    uint32_t devices = 0;
    for (uint32_t i = 0; i < mapping->count; i++) {
        const Attr *item = mapping->items[i];
        if (item->kind != ATTR_OPAQUE)
            op_fail(ctx, op, "needs devices such as #gpu.thread<x> in its mapping, not %s",
                    attr_to_text(ctx, item));
        devices += strstr(item->text, ".mask<") == NULL;
    }
    if (mapping->count && devices != rank)
        op_fail(ctx, op, "maps %u loops to %u devices", rank, devices);
}

static void verify_forall(Context *ctx, Op *op) {
    uint32_t rank = op_props(op)[FORALL_LOWER]->count;
    for (uint32_t bound = LOOP_LOWER; bound <= LOOP_STEP; bound++)
        verify_mixed(ctx, op, op_props(op)[bound], bound, rank, "bounds of each kind");
    verify_induction_variables(ctx, op, op_body(op), rank, type_index(ctx));
    verify_carried_values(ctx, op, op_operand_group(op, LOOP_INITS), rank);
    if (op_props(op)[FORALL_MAPPING])
        verify_mapping(ctx, op, op_props(op)[FORALL_MAPPING], rank);
}

static void verify_in_parallel(Context *ctx, Op *op) {
    verify_no_arguments(ctx, op);
    FOR_OPS (insert, op_body(op)) {
        if (insert->kind != OP_TENSOR_PARALLEL_INSERT_SLICE)
            op_fail(ctx, op, "may hold only tensor.parallel_insert_slice, not '%s'",
                    insert->info->name->text);
        const Value *dest = op_operand(insert, 1);
        if (!dest->is_argument || dest->block != op->block)
            op_fail(ctx, insert, "may only insert into one of the shared_outs of its loop");
    }
}

static bool refuses_step(const Op *op, uint32_t operand, int64_t constant) {
    Span steps = op_operand_group(op, LOOP_STEP);
    return operand - steps.first < steps.count && constant <= 0;
}

static void verify_parallel(Context *ctx, Op *op) {
    uint32_t rank = op_body(op)->arg_count;
    if (!rank)
        op_fail(ctx, op, "needs at least one loop");
    for (uint32_t bound = LOOP_LOWER; bound <= LOOP_STEP; bound++)
        if (op_operand_group(op, bound).count != rank)
            op_fail(ctx, op, "needs two bounds and a step for each of its %u loops", rank);
    verify_induction_variables(ctx, op, op_body(op), rank, type_index(ctx));
    for (uint32_t i = 0; i < rank; i++) {
        int64_t step;
        if (value_written_integer(op_operand(op, LOOP_STEP * rank + i), &step) && step <= 0)
            op_fail(ctx, op, "needs positive steps, not %" PRId64, step);
    }
    FlowEnd results = flow_results("results", op);
    verify_flow(ctx, op, flow_operands_from("inits", op, LOOP_INITS * rank), results);
    verify_flow(ctx, op, flow_operands_from("reduced values", op_body(op)->last, 0), results);
}

// With no region before them, MLIR takes the brace of the attributes for the start of one.
static bool attrs_pass_for_region(const Op *op) {
    return !op->region_count && op->attrs && op->attrs->count;
}

static void verify_reduce(Context *ctx, Op *op) {
    if (op->region_count != op->operand_count)
        op_fail(ctx, op, "has %u regions for %u values", op->region_count, op->operand_count);
    for (uint32_t i = 0; i < op->region_count; i++) {
        verify_ends_with(ctx, op, i, OP_SCF_REDUCE_RETURN);
        const Block *block = op_region(op, i)->first;
        const Type *type = op_operand(op, i)->type;
        if (block->arg_count != 2 || block->args[0].type != type || block->args[1].type != type ||
            op_operand(block->last, 0)->type != type)
            op_fail(ctx, op, "needs region #%u to take two values of type %s and return one", i,
                    type_text(ctx, type));
    }
}

static const OpDef ops[] = {
#include "dialect/scf/scf.def"
};

const Dialect scf_dialect = {.name = "scf", .ops = ops, .op_count = LENGTH_OF(ops)};
