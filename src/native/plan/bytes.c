// Contractions of bytes, four at a time, as a quantised model has them:
//
//   a = extui(x) - zero;  b = extsi(w);  sum(a[i, k] * b[k, j])
//
// One instruction multiplies four unsigned bytes by four signed ones, and adds the products. So
// each factor is shifted into the range of its kind of byte, u = a + p and s = b + q, and stored as
// words of four neighbours along the last reduced loop. Two smaller sums then undo the shifts:
//
//   sum(a * b) = sum(u * s) - p * sum(s) - q * sum(a)
//
// That holds in wrapping arithmetic, whatever the zero points are. The kernels that store the words
// are later joined to those that computed the factors.
#include "native/plan/plan.h"

enum { WORD_BYTES = 4, FEWEST_USES = 4, LEAST_DEPTH = 16 };

// A factor that is an extended byte, less a number that is the same everywhere.
typedef struct {
    const Node *node;   // In the contraction.
    const Kernel *home; // Where the nodes below are: there, or in the kernel that stored it.
    const Node *zero;   // May be NULL.
    const Type *byte;
    int64_t bias; // What takes the byte to the other kind, if it is to be that.
} Factor;

// Whether any later kernel can compute the node again. Memory may change, and so may an input.
static bool is_repeatable(const Kernel *kernel, const Node *node, uint32_t *budget) {
    if (!*budget || node->loops)
        return false;
    --*budget;
    if (node->kind == NODE_LOAD)
        return !node->operand_count && !node->storage->is_memory &&
               node->storage->stores <= (node->storage->kind == STORAGE_TEMPORARY);
    bool is_plain =
        node->kind == NODE_CONSTANT || node->kind == NODE_INDEX || node->kind == NODE_OPERATION;
    for (uint32_t i = 0; is_plain && i < node->operand_count; i++)
        is_plain = is_repeatable(kernel, node_operand(kernel, node, i), budget);
    return is_plain;
}

// The value that a whole temporary was given, and in `*home` its kernel; or NULL.
static const Node *stored_value(const Plan *plan, const Storage *storage, const Kernel **home) {
    if (storage->kind != STORAGE_TEMPORARY || storage->stores != 1 || !storage->last_write)
        return NULL;
    *home = plan->kernels.items[storage->last_write - 1];
    FOR_EACH (node, (*home)->nodes)
        if (node->kind == NODE_STORE && node->storage == storage && (*home)->loop_count &&
            store_is_whole(*home, node))
            return node_operand(*home, node, 0);
    return NULL;
}

static bool is_operation(const Node *node, OpKind op) {
    return node->kind == NODE_OPERATION && node->op == op;
}

// The load of the elements that the factor is made of, or NULL.
static const Node *source_of_factor(const Kernel *kernel, const Node *node) {
    return find_source(kernel,
                       is_operation(node, OP_ARITH_SUBI) ? node_operand(kernel, node, 0) : node);
}

static bool read_factor(const Plan *plan, const Kernel *kernel, const Node *node, bool to_unsigned,
                        Factor *factor) {
    enum { MOST_NODES = 8 };
    *factor = (Factor){node, .home = kernel};
    DimSet repeats = all_dims(kernel->parallel_count) & ~node->loops;
    const Node *source = source_of_factor(kernel, node);
    if (!source || !has_dim(node->loops, kernel->loop_count - 1) ||
        (!source->storage->is_invariant && typical_points(kernel, repeats) < FEWEST_USES))
        return false;
    if (node->kind == NODE_LOAD && !(node = stored_value(plan, node->storage, &factor->home)))
        return false;
    if (is_operation(node, OP_ARITH_SUBI)) {
        factor->zero = node_operand(factor->home, node, 1);
        node = node_operand(factor->home, node, 0);
        if (!is_repeatable(factor->home, factor->zero, &(uint32_t){MOST_NODES}))
            return false;
    }
    bool is_unsigned = is_operation(node, OP_ARITH_EXTUI);
    if (!is_unsigned && !is_operation(node, OP_ARITH_EXTSI))
        return false;
    factor->byte = node_operand(factor->home, node, 0)->type;
    factor->bias = is_unsigned == to_unsigned ? 0 : to_unsigned ? 128 : -128;
    return factor->byte->width == 8;
}

static bool is_shifted(const Factor *factor) {
    return factor->bias ||
           (factor->zero && !(factor->zero->kind == NODE_CONSTANT && !factor->zero->bits));
}

static NodeId add_shift(Kernel *kernel, const Factor *factor) {
    NodeId bias = kernel_add_constant(kernel, factor->node->type, (uint32_t)factor->bias);
    return factor->zero
               ? kernel_add_binary(kernel, OP_ARITH_ADDI,
                                   kernel_add_tree(kernel, factor->home, factor->zero), bias)
               : bias;
}

// A kernel with the loops that the factor varies with, whose last node is the factor.
static Kernel *start_on(Plan *plan, const Kernel *contraction, const Factor *factor, bool shifts) {
    Kernel *kernel = kernel_new_over(plan->arena, contraction, factor->node->loops);
    NodeId value = kernel_add_tree(kernel, contraction, factor->node);
    if (shifts && is_shifted(factor))
        kernel_add_binary(kernel, OP_ARITH_ADDI, value, add_shift(kernel, factor));
    return kernel;
}

static Node finish(Plan *plan, Kernel *maker, Storage *storage, const Linear *at) {
    kernel_normalise(maker);
    plan_list(plan, storage);
    ARRAY_PUSH(plan->arena, plan->kernels, maker);
    return (Node){NODE_LOAD, .type = storage->element, .storage = storage, .linear = *at};
}

// Adds the kernel that stores the words, and returns their load by `dotted`.
static Node store_words(Plan *plan, const Kernel *contraction, const Kernel *dotted,
                        const Factor *factor) {
    Kernel *maker = start_on(plan, contraction, factor, true);
    maker->parallel_count = maker->loop_count;
    Linear bytes = {0}, words = {0};
    kernel_lay_out(contraction, factor->node->loops, size_constant(1), &bytes);
    Size count = kernel_lay_out(dotted, factor->node->loops, size_constant(1), &words);
    Storage *storage = new_temporary(plan->arena, factor->node->type, count, false);
    NodeId byte = kernel_add_unary(maker, OP_ARITH_TRUNCI, maker->nodes.count - 1, factor->byte);
    kernel_add_store(maker, byte, storage, &bytes);
    return finish(plan, maker, storage, &words);
}

// The same for the sums of a factor.
static Node store_sums(Plan *plan, const Kernel *contraction, const Factor *factor, bool shifts) {
    Kernel *maker = start_on(plan, contraction, factor, shifts);
    const Type *type = factor->node->type;
    NodeId sum = kernel_add_reduction(maker, OP_ARITH_ADDI, maker->nodes.count - 1);
    Linear at = {0};
    Size count =
        kernel_lay_out(maker, factor->node->loops & ~reduced_loops(maker), size_constant(1), &at);
    Storage *storage = new_temporary(plan->arena, type, count, false);
    kernel_add_store(maker, sum, storage, &at);
    return finish(plan, maker, storage, &at);
}

// Adds the kernels for the words and the sums, and returns the contraction on those.
static Kernel *on_words(Plan *plan, const Kernel *original, const Node *product,
                        const Factor *factors) {
    Kernel *kernel = kernel_new_over(plan->arena, original, all_dims(original->loop_count));
    kernel->extents[kernel->loop_count - 1].factor /= WORD_BYTES;
    NodeId words[2];
    NodeId excess = kernel_add_constant(kernel, product->type, 0);
    for (uint32_t i = 0; i < 2; i++) {
        words[i] = kernel_add(kernel, store_words(plan, original, kernel, &factors[i]));
        if (!is_shifted(&factors[i]))
            continue;
        NodeId sums = kernel_add(kernel, store_sums(plan, original, &factors[1 - i], i == 0));
        excess = kernel_add_binary(
            kernel, OP_ARITH_ADDI, excess,
            kernel_add_binary(kernel, OP_ARITH_MULI, sums, add_shift(kernel, &factors[i])));
    }
    NodeId *ids = ARENA_NEW(plan->scratch, NodeId, original->nodes.count);
    FOR_EACH (old, original->nodes) {
        Node node = *old;
        for (uint32_t i = 0; i < node.operand_count; i++)
            node.operands[i] = old == product ? words[i] : ids[node.operands[i]];
        node.mode = old == product ? MULTIPLY_BYTES : node.mode;
        NodeId id = kernel_add(kernel, node);
        ids[old - original->nodes.items] =
            node.kind == NODE_REDUCED ? kernel_add_binary(kernel, OP_ARITH_SUBI, id, excess) : id;
    }
    kernel_normalise(kernel);
    return kernel;
}

// Whether the sum may take four points of its last loop at a time, and nothing else there counts.
static bool is_sum_of_words(const Kernel *kernel, const Node *product) {
    uint32_t last = kernel->loop_count - 1;
    bool is_plain = product && product->op == OP_ARITH_MULI && product->type->width == 32 &&
                    is_multiple_of(kernel->extents[last], WORD_BYTES) &&
                    typical_points(kernel, reduced_loops(kernel)) >= LEAST_DEPTH &&
                    kernel_may_reorder(kernel);
    for (uint32_t i = 0; is_plain && i < 2; i++)
        is_plain = !(reduced_loops(kernel) & ~node_operand(kernel, product, i)->loops);
    FOR_EACH (node, kernel->nodes)
        is_plain &= !(node_has_effect(node) && (node->loops & reduced_loops(kernel)));
    return is_plain;
}

// The factor that stays the same from call to call is a weight, and those are usually signed.
static Kernel *with_words(Plan *plan, Kernel *kernel) {
    const Node *product = find_product(kernel);
    if (!is_sum_of_words(kernel, product))
        return kernel;
    const Node *source = source_of_factor(kernel, node_operand(kernel, product, 0));
    uint32_t first = source && source->storage->is_invariant;
    Factor factors[2];
    for (uint32_t i = 0; i < 2; i++)
        if (!read_factor(plan, kernel, node_operand(kernel, product, i ^ first), i == 0,
                         &factors[i]))
            return kernel;
    return on_words(plan, kernel, product, factors);
}

bool multiply_bytes(Plan *plan) {
    Plan before = *plan;
    memset(&plan->kernels, 0, sizeof plan->kernels);
    forget_accesses(plan);
    bool has_changed = false;
    FOR_EACH (old, before.kernels) {
        if (!*old)
            continue;
        Kernel *kernel = with_words(plan, *old);
        has_changed |= kernel != *old;
        ARRAY_PUSH(plan->arena, plan->kernels, kernel);
        note_accesses(kernel, plan->kernels.count);
    }
    return has_changed;
}
