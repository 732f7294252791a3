// Such an index mostly varies with one loop or two, so its check is simply tried at each value.
#include "native/bounds.h"

#include "eval/view.h"

#include <stdlib.h>

// Operations for one check: some hundredths of a second.
enum { MOST_WORK = 1 << 22 };

typedef struct {
    const Node *node;
    ScalarOp op; // Of an operation.
    Scalar value;
    bool is_data;   // A load goes into it.
    bool is_needed; // By the check that is being tried.
} Term;

static ScalarOp resolve(const Kernel *kernel, const Node *node) {
    ScalarOp op = scalar_of_kind(node->op, node_operand(kernel, node, 0)->type, node->type);
    for (uint32_t i = 1; i < node->operand_count; i++)
        op.operands[i] =
            scalar_of_kind(node->op, node_operand(kernel, node, i)->type, node->type).operands[i];
    op.mode = node->mode;
    return op;
}

// Returns false for what has no one value at a point, such as the index of an ordered loop.
static bool evaluate(const Term *terms, Term *term, const Odometer *point) {
    const Node *node = term->node;
    Scalar operands[MAX_NODE_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = terms[node->operands[i]].value;
    switch (node->kind) {
    case NODE_CONSTANT:
        term->value.bits = node->bits;
        return true;
    case NODE_INDEX:
        term->value.bits = (uint64_t)node->linear.offset;
        for (uint32_t l = 0; l < point->rank; l++)
            term->value.bits += (uint64_t)node->linear.strides[l] * (uint64_t)point->indices[l];
        return true;
    case NODE_OPERATION:
        return scalar_run(&term->op, operands, &term->value) == SCALAR_DEFINED;
    case NODE_CHECK:
        term->value = operands[1];
        return operands[0].bits;
    default:
        return false;
    }
}

typedef ARRAY(NodeId) NodeList;

static int earlier_first(const void *a, const void *b) {
    NodeId x = *(const NodeId *)a;
    NodeId y = *(const NodeId *)b;
    return (x > y) - (x < y);
}

// Lists a node and all that goes into it, each after its operands.
static void list_needed(Term *terms, NodeId root, NodeList *list, Arena *scratch) {
    terms[root].is_needed = true;
    ARRAY_PUSH(scratch, *list, root);
    for (uint32_t next = 0; next < list->count; next++) {
        const Node *node = terms[list->items[next]].node;
        for (uint32_t i = 0; i < node->operand_count; i++) {
            if (!terms[node->operands[i]].is_needed)
                ARRAY_PUSH(scratch, *list, node->operands[i]);
            terms[node->operands[i]].is_needed = true;
        }
    }
    FOR_EACH (id, *list)
        terms[*id].is_needed = false;
    qsort(list->items, list->count, sizeof *list->items, earlier_first);
}

static bool always_holds(const Kernel *kernel, Term *terms, NodeId check, Arena *scratch) {
    NodeList needed = {0};
    list_needed(terms, check, &needed, scratch);
    int64_t extents[MAX_KERNEL_LOOPS];
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        extents[l] = has_dim(terms[check].node->loops, l) ? kernel->extents[l] : 1;
    if (count_elements(extents, kernel->loop_count) > MOST_WORK / needed.count)
        return false;
    FOR_INDICES (point, extents, kernel->loop_count)
        FOR_EACH (id, needed)
            if (!evaluate(terms, &terms[*id], &point))
                return false;
    return true;
}

bool computed_indices_fit(const Kernel *kernel, Arena *scratch) {
    if (!kernel_has(kernel, NODE_CHECK))
        return true;
    ArenaMark mark = arena_mark(scratch);
    Term *terms = ARENA_NEW(scratch, Term, kernel->nodes.count);
    bool fits = true;
    for (NodeId id = 0; id < kernel->nodes.count && fits; id++) {
        const Node *node = kernel_node(kernel, id);
        Term *term = &terms[id];
        *term = (Term){node, .is_data = node->kind == NODE_LOAD};
        for (uint32_t i = 0; i < node->operand_count; i++)
            term->is_data |= terms[node->operands[i]].is_data;
        if (node->kind == NODE_OPERATION && !term->is_data)
            term->op = resolve(kernel, node);
        if (node->kind == NODE_CHECK && node->mode == CHECK_INDEX && !term->is_data)
            fits = always_holds(kernel, terms, id, scratch);
    }
    arena_release(scratch, mark);
    return fits;
}
