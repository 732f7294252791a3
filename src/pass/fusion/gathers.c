// Gathers that only follow the loops of their kernel, as PyTorch's broadcasts do.
#include "analysis/effects/storage.h"
#include "dialect/arith.h"
#include "dialect/iterators.h"
#include "dialect/linalg.h"
#include "dialect/ops.h"
#include "ir/affine.h"
#include "pass/fusion/control.h"
#include "pass/fusion/graph.h"
#include "pass/fusion/idioms.h"
#include "pass/simplify/dead_code.h"

typedef struct {
    Context *ctx;
    Sizes *sizes;
    Op *op;
    LinalgView view;
} Kernel;

typedef struct {
    Op *extract;
    const Attr *map;
} Gather;

static bool is_constant(const Value *value, int64_t wanted) {
    int64_t constant;
    return value_integer(value, &constant) && constant == wanted;
}

static bool loop_has_extent(const Kernel *kernel, uint32_t loop, Size extent) {
    const AffineExpr *index = affine_dim(kernel->ctx, loop);
    for (uint32_t i = 0; i < kernel->op->operand_count; i++)
        for (uint32_t d = 0; d < kernel->view.maps[i]->count; d++)
            if (kernel->view.maps[i]->results[d] == index)
                return size_equal(sizes_algebra(kernel->sizes), extent,
                                  sizes_of_dim(kernel->sizes, op_operand(kernel->op, i), d));
    return false;
}

// `n == 1 ? 0 : i` is `i` in a loop of `n` steps. Any other index comes back as it is.
static const Value *without_guard(const Kernel *kernel, const Value *index, Size extent) {
    const Op *select = value_op_of_kind(index, OP_ARITH_SELECT);
    const Op *test = select ? value_op_of_kind(op_operand(select, 0), OP_ARITH_CMPI) : NULL;
    if (!test || compare_predicate(test) != CMPI_EQ || !is_constant(op_operand(test, 1), 1) ||
        !is_constant(op_operand(select, 1), 0) || op_operand(test, 0)->type->kind != TYPE_INDEX ||
        value_block(op_operand(test, 0)) == kernel->view.body)
        return index;
    Size tested = sizes_of_index(kernel->sizes, mixed_value(op_operand(test, 0)));
    return size_equal(sizes_algebra(kernel->sizes), tested, extent) ? op_operand(select, 2) : index;
}

// The result of an indexing map that reads a whole dim as `index` does; else NULL.
static const AffineExpr *index_as_loop(const Kernel *kernel, const Value *index, Size extent) {
    if (is_constant(index, 0))
        return size_is(extent, 1) ? affine_constant(kernel->ctx, 0) : NULL;
    const Op *loop = value_op_of_kind(without_guard(kernel, index, extent), OP_LINALG_INDEX);
    return loop && loop->block == kernel->view.body &&
                   loop_has_extent(kernel, linalg_index_loop(loop), extent)
               ? affine_dim(kernel->ctx, linalg_index_loop(loop))
               : NULL;
}

static const Attr *gather_as_map(const Kernel *kernel, const Op *extract) {
    Value *source = op_operand(extract, 0);
    if (!type_is_plain_tensor(source->type) || value_block(source) == kernel->view.body ||
        !value_producer(op_result(extract, 0)))
        return NULL;
    const AffineExpr *results[MAX_RANK];
    for (uint32_t d = 0; d < source->type->rank; d++) {
        Size extent = sizes_of_dim(kernel->sizes, source, d);
        results[d] = index_as_loop(kernel, op_operand(extract, 1 + d), extent);
        if (!results[d])
            return NULL;
    }
    return attr_map(kernel->ctx, kernel->view.loop_count, 0, results, source->type->rank);
}

static bool can_take_inputs(const Kernel *kernel) {
    const Op *op = kernel->op;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Type *type = op_operand(op, i)->type;
        if ((type_is_shaped(type) && !type_is_plain_tensor(type)) ||
            kernel->view.maps[i]->symbol_count)
            return false;
    }
    return op->result_count && !op_touches_buffer(op) && !op_props(op)[GENERIC_LIBRARY_CALL];
}

// The new inputs come first, so that the old operands keep their order behind them.
static Op *rebuild_with_inputs(const Kernel *kernel, const Gather *gathers, uint32_t count) {
    Op *op = kernel->op;
    Value *operands[MAX_KERNEL_OPERANDS];
    const Attr *maps[MAX_KERNEL_OPERANDS];
    Block *body = block_new(kernel->ctx, count + op->operand_count, op->loc);
    for (uint32_t i = 0; i < body->arg_count; i++) {
        Value *element =
            i < count ? op_result(gathers[i].extract, 0) : &kernel->view.body->args[i - count];
        operands[i] = i < count ? op_operand(gathers[i].extract, 0) : op_operand(op, i - count);
        maps[i] = i < count ? gathers[i].map : kernel->view.maps[i - count];
        body->args[i].type = element->type;
        value_replace(element, &body->args[i]);
    }
    for (Op *inner; (inner = kernel->view.body->first);) {
        op_detach(inner);
        op_insert(body, NULL, inner);
    }
    remove_dead_code_in_block(kernel->ctx, body, DEAD_OPS);

    LinalgView view = kernel->view;
    view.input_count += count;
    view.maps = maps;
    view.body = body;
    Builder builder = builder_before(kernel->ctx, op);
    Op *rebuilt = build_generic(&builder, &view, operands);
    rebuilt->attrs = op->attrs;
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), op_result(rebuilt, i));
    op_erase(op);
    return rebuilt;
}

static bool has_gather(const Op *generic) {
    FOR_OPS (op, op_body(generic))
        if (op->kind == OP_TENSOR_EXTRACT)
            return true;
    return false;
}

Op *inputs_from_gathers(Context *ctx, Sizes *sizes, Op *op) {
    if (op->kind != OP_LINALG_GENERIC || !has_gather(op))
        return NULL;
    Kernel kernel = {ctx, sizes, op, linalg_view(ctx, op)};
    if (!can_take_inputs(&kernel))
        return NULL;
    Gather gathers[MAX_KERNEL_OPERANDS];
    uint32_t count = 0;
    FOR_OPS (inner, kernel.view.body) {
        if (inner->kind != OP_TENSOR_EXTRACT || count + op->operand_count >= MAX_KERNEL_OPERANDS)
            continue;
        gathers[count] = (Gather){inner, gather_as_map(&kernel, inner)};
        count += gathers[count].map != NULL;
    }
    return count && user_allows_rewrite(ctx, op) ? rebuild_with_inputs(&kernel, gathers, count)
                                                 : NULL;
}
