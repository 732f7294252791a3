// Splitting a long reduction to few results into parts that threads can share, and a second kernel
// that combines them:
//
//   y = f(sum(x[k]))   becomes   t[p] = sum(x[p * n + k]);  y = f(sum(t[p]))
#include "native/plan/plan.h"

enum { FEW_RESULTS = 32, MOST_PARTS = 64, LEAST_PART_POINTS = 1 << 12 };

// The one reduction of the kernel, if nothing else happens in its loops; else NULL.
static const Node *only_reduction(const Kernel *kernel) {
    const Node *found = NULL;
    FOR_EACH (node, kernel->nodes) {
        if ((node->kind == NODE_REDUCED && found) ||
            (node_has_effect(node) && (node->loops & reduced_loops(kernel))))
            return NULL;
        found = node->kind == NODE_REDUCED ? node : found;
    }
    return found;
}

// How many indices of the first reduced loop a part takes, or 0 for no split.
static int64_t part_length(const Kernel *kernel) {
    int64_t extent = kernel->extents[kernel->parallel_count].factor;
    int64_t parts = typical_points(kernel, reduced_loops(kernel)) / LEAST_PART_POINTS;
    if (typical_points(kernel, all_dims(kernel->parallel_count)) > FEW_RESULTS ||
        !size_is_static(kernel->extents[kernel->parallel_count]))
        return 0;
    for (parts = parts < MOST_PARTS ? parts : MOST_PARTS; parts > 1; parts--)
        if (extent % parts == 0 && extent > parts)
            return extent / parts;
    return 0;
}

// Each part of a sum starts from nothing. The other reductions do not mind their start again.
static void start_from_nothing(Kernel *parts, const Node *reduced) {
    if (!is_sum(node_operand(parts, reduced, 1)))
        return;
    const Type *type = reduced->type;
    NodeId carry = reduced->operands[0];
    uint64_t zero = (uint64_t)(type->kind == TYPE_FLOAT) << (type->width - 1); // -0 + x is x.
    kernel_prepend(parts, (Node){NODE_CONSTANT, .type = type, .bits = zero});
    kernel_node(parts, carry + 1)->operands[0] = 0;
}

Pieces split_reduction(const Plan *plan, const Kernel *kernel) {
    const Node *reduced = only_reduction(kernel);
    if (!reduced || kernel->loop_count == MAX_KERNEL_LOOPS || kernel_has(kernel, NODE_CHECK) ||
        !kernel_may_reorder(kernel))
        return (Pieces){0};
    int64_t length = part_length(kernel);
    if (!length)
        return (Pieces){0};
    NodeId result = reduced - kernel->nodes.items;
    uint32_t part_loop = kernel->parallel_count;

    Kernel *parts = kernel_clone(plan->scratch, kernel);
    kernel_split(parts, part_loop, size_constant(length));
    parts->parallel_count++;
    Linear at = {0};
    Size count = kernel_lay_out(parts, all_dims(part_loop), size_constant(1), &at);
    count = kernel_lay_out(parts, dim_bit(part_loop), count, &at);
    Storage *results = new_temporary(plan->arena, reduced->type, count, kernel->runs_once);
    FOR_EACH (node, parts->nodes)
        node->kind = node->kind == NODE_STORE ? NODE_COPY : node->kind;
    kernel_add_store(parts, result, results, &at);
    start_from_nothing(parts, kernel_node(parts, result));

    Kernel *whole = kernel_clone(plan->scratch, kernel);
    whole->loop_count = part_loop + 1;
    whole->extents[part_loop] = parts->extents[part_loop];
    kernel_prepend(whole,
                   (Node){NODE_LOAD, .type = reduced->type, .storage = results, .linear = at});
    Node *combiner = node_operand(whole, kernel_node(whole, result + 1), 1);
    *combiner = (Node){NODE_OPERATION, combiner->op == OP_MATH_FMA ? OP_ARITH_ADDF : combiner->op,
                       .operand_count = 2, .operands = {reduced->operands[0] + 1, 0},
                       .type = reduced->type};
    kernel_normalise(parts);
    kernel_normalise(whole);
    Pieces pieces = {0};
    ARRAY_PUSH(plan->scratch, pieces, parts);
    ARRAY_PUSH(plan->scratch, pieces, whole);
    return pieces;
}
