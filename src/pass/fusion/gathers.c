// Gathers that only follow the loops of their kernel, as PyTorch's broadcasts do.
#include "pass/fusion/gathers.h"
#include "dialect/arith/arith.h"
#include "dialect/common/iterators.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "ir/affine.h"
#include "ir/keep.h"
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

// The steps of the loop that `index` is the linalg.index of. Returns false for any other value.
static bool find_extent(const Kernel *kernel, const Value *index, Size *extent) {
    const Op *loop = value_op_of_kind(index, OP_LINALG_INDEX);
    if (!loop || loop->block != kernel->view.body)
        return false;
    const AffineExpr *dim = affine_dim(kernel->ctx, linalg_index_loop(loop));
    for (uint32_t i = 0; i < kernel->op->operand_count; i++) {
        for (uint32_t d = 0; d < kernel->view.maps[i]->count; d++) {
            if (kernel->view.maps[i]->results[d] != dim ||
                op_operand_type(kernel->op, i)->kind != TYPE_TENSOR)
                continue;
            *extent = sizes_of_dim(kernel->sizes, op_operand(kernel->op, i), d);
            return true;
        }
    }
    return false;
}

bool read_guarded_index(Context *ctx, Sizes *sizes, Op *kernel, const Value *index,
                        GuardedIndex *guarded) {
    const Op *select = value_producer_of_kind(index, OP_ARITH_SELECT);
    const Op *test = select ? value_op_of_kind(op_operand(select, 0), OP_ARITH_CMPI) : NULL;
    if (!test || compare_predicate(test) != CMPI_EQ || !is_constant(op_operand(test, 1), 1) ||
        !is_constant(op_operand(select, 1), 0) || op_operand(test, 0)->type->kind != TYPE_INDEX ||
        value_block(op_operand(test, 0)) == op_body(kernel))
        return false;
    guarded->loop = op_operand(select, 2);
    guarded->tested = sizes_of_index(sizes, mixed_value(op_operand(test, 0)));
    return find_extent(&(Kernel){ctx, sizes, kernel, linalg_view(ctx, kernel)}, guarded->loop,
                       &guarded->extent);
}

// `n == 1 ? 0 : i` is `i` in a loop of `n` steps. Returns whether there was any.
static bool drop_idle_guards(const Kernel *kernel) {
    bool changed = false;
    FOR_OPS (op, kernel->view.body) {
        GuardedIndex index;
        if (op->kind == OP_ARITH_SELECT &&
            read_guarded_index(kernel->ctx, kernel->sizes, kernel->op, op_result(op, 0), &index) &&
            size_equal(sizes_algebra(kernel->sizes), index.tested, index.extent)) {
            op_replace(op, index.loop);
            changed = true;
        }
    }
    return changed;
}

// The result of an indexing map that reads a whole dim as `index` does; else NULL.
static const AffineExpr *index_as_loop(const Kernel *kernel, const Value *index, Size size) {
    if (is_constant(index, 0))
        return size_is(size, 1) ? affine_constant(kernel->ctx, 0) : NULL;
    Size extent;
    return find_extent(kernel, index, &extent) &&
                   size_equal(sizes_algebra(kernel->sizes), extent, size)
               ? affine_dim(kernel->ctx, linalg_index_loop(index->op))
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
    return !op_props(op)[GENERIC_LIBRARY_CALL];
}

// The new inputs come first, so that the old operands keep their order behind them.
static void rebuild_with_inputs(const Kernel *kernel, const Gather *gathers, uint32_t count) {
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
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), op_result(rebuilt, i));
    op_erase(op);
}

static bool has_gather(const Op *generic) {
    FOR_OPS (op, op_body(generic))
        if (op->kind == OP_TENSOR_EXTRACT)
            return true;
    return false;
}

bool inputs_from_gathers(Context *ctx, Sizes *sizes, Op *op) {
    if (op->kind != OP_LINALG_GENERIC || !has_gather(op))
        return false;
    Kernel kernel = {ctx, sizes, op, linalg_view(ctx, op)};
    if (!can_take_inputs(&kernel))
        return false;
    bool changed = drop_idle_guards(&kernel);
    Gather gathers[MAX_KERNEL_OPERANDS];
    uint32_t count = 0;
    FOR_OPS (inner, kernel.view.body) {
        if (inner->kind != OP_TENSOR_EXTRACT || count + op->operand_count >= MAX_KERNEL_OPERANDS)
            continue;
        gathers[count] = (Gather){inner, gather_as_map(&kernel, inner)};
        count += gathers[count].map != NULL;
    }
    if (count)
        rebuild_with_inputs(&kernel, gathers, count);
    return count || changed;
}
