// A pass may remove a kernel whose result is unused, and with it a check that sizes alone decide:
//
//     for i < 50: x[i % 7]        is out of bounds whatever x holds, if x has 6 elements
//
// So while the original function is lifted for its checks, each kernel leaves those behind.
#include "kernel/lift/body.h"

// Repeating scalar loops of more iterations would cost more than the pass gains.
static const double MOST_ITERATIONS = 1 << 16, TYPICAL_ITERATIONS = 128;

// A scalar loop that is open.
typedef struct {
    uint32_t start, checks; // The nodes and the checks that were kept before it.
    double iterations;      // With those of the loops around it.
    bool needs_data;
} OpenLoop;

static double typical_iterations(const Kernel *kernel, const Node *loop) {
    const Node *lower = node_operand(kernel, loop, 0);
    const Node *upper = node_operand(kernel, loop, 1);
    bool is_known = lower->kind == NODE_CONSTANT && upper->kind == NODE_CONSTANT;
    return is_known ? (double)(int64_t)(upper->bits - lower->bits) : TYPICAL_ITERATIONS;
}

// Copies the nodes that need no data, and the scalar loops that hold checks. Returns the most
// iterations of such a loop.
static double copy_checks(Kernel *to, const Kernel *from) {
    NodeId *ids = ARENA_NEW(to->arena, NodeId, from->nodes.count);
    ARRAY(OpenLoop) open = {0};
    ARRAY_PUSH(to->arena, open, (OpenLoop){.iterations = 1});
    uint32_t checks = 0;
    double most_iterations = 1;
    for (NodeId id = 0; id < from->nodes.count; id++) {
        Node node = *kernel_node(from, id);
        OpenLoop inner = ARRAY_LAST(open);
        bool needs_data = inner.needs_data || node.storage || node.kind == NODE_CARRY;
        for (uint32_t i = 0; i < node.operand_count; i++) {
            node.operands[i] = ids[node.operands[i]];
            needs_data |= node.operands[i] == NO_NODE;
        }
        if (node.kind == NODE_FOR) {
            double iterations = inner.iterations * typical_iterations(from, kernel_node(from, id));
            ARRAY_PUSH(to->arena, open,
                       (OpenLoop){to->nodes.count, checks, iterations, needs_data});
        }
        ids[id] = needs_data ? NO_NODE : kernel_add(to, node);
        if (node.kind == NODE_CHECK && !needs_data) {
            checks++;
            most_iterations =
                inner.iterations > most_iterations ? inner.iterations : most_iterations;
        }
        if (node.kind == NODE_END && checks == inner.checks)
            to->nodes.count = inner.start;
        open.count -= node.kind == NODE_END;
    }
    return most_iterations;
}

Kernel *size_checks_of(Lifter *l, const Kernel *kernel) {
    if (!kernel_has(kernel, NODE_CHECK))
        return NULL;
    Kernel *checks = kernel_new(l->arena, l->f, kernel->origin);
    checks->loop_count = checks->parallel_count = kernel->loop_count;
    if (copy_checks(checks, kernel) > MOST_ITERATIONS)
        require_kernels(l);
    DimSet varied = 0;
    FOR_EACH (node, checks->nodes)
        varied |= node->kind == NODE_CHECK ? node->loops : 0;
    for (uint32_t loop = 0; loop < kernel->loop_count; loop++)
        checks->extents[loop] =
            has_dim(varied, loop)
                ? kernel->extents[loop]
                : formula_apply(l->f, HOST_LEAST, kernel->extents[loop], size_constant(1));
    return kernel_has(checks, NODE_CHECK) ? checks : NULL;
}
