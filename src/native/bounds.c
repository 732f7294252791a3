// The checks are simply tried. In a nest, one mostly varies with a loop or two, and is tried at
// each point of those. A kernel that runs in order is followed from its first node to its last.
#include "native/bounds.h"

#include "eval/view.h"

#include <stdlib.h>

// Some hundredths of a second.
enum { MOST_WORK = 1 << 22 };

// What a value depends on. It has the greatest of its operands'.
typedef enum { FROM_SIZES, FROM_CARRY, FROM_DATA } Dependence;

typedef struct {
    const Node *node;
    Dependence dependence;
    ScalarOp op;    // Of an operation.
    NodeId partner; // The end of a loop, or the loop of an end.
    bool is_listed;
    Scalar value;
} Term;

typedef ARRAY(NodeId) NodeList;

static const Forecast all_hold = {.is_sure = true}, unsure = {.is_sure = false};

static ScalarOp resolve(const Kernel *kernel, const Node *node) {
    ScalarOp op = scalar_of_kind(node->op, node_operand(kernel, node, 0)->type, node->type);
    for (uint32_t i = 1; i < node->operand_count; i++)
        op.operands[i] =
            scalar_of_kind(node->op, node_operand(kernel, node, i)->type, node->type).operands[i];
    op.mode = node->mode;
    return op;
}

static Term *make_terms(const Kernel *kernel, Arena *scratch) {
    Term *terms = ARENA_NEW(scratch, Term, kernel->nodes.count);
    NodeList open_loops = {0};
    for (NodeId id = 0; id < kernel->nodes.count; id++) {
        const Node *node = kernel_node(kernel, id);
        Term *term = &terms[id];
        *term = (Term){node, .dependence = node->kind == NODE_LOAD    ? FROM_DATA
                                           : node->kind == NODE_CARRY ? FROM_CARRY
                                                                      : FROM_SIZES};
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (terms[node->operands[i]].dependence > term->dependence)
                term->dependence = terms[node->operands[i]].dependence;
        if (node->kind == NODE_OPERATION && term->dependence == FROM_SIZES)
            term->op = resolve(kernel, node);
        if (node->kind == NODE_FOR)
            ARRAY_PUSH(scratch, open_loops, id);
        if (node->kind == NODE_END) {
            term->partner = ARRAY_POP(open_loops);
            terms[term->partner].partner = id;
        }
    }
    return terms;
}

static int64_t signed_value(const Term *term) {
    return sign_extend(term->value.bits, term->node->type->width);
}

// Sets the value of a term that depends on sizes alone. `indices` are those of the kernel's loops.
static Forecast evaluate(const Term *terms, Term *term, const int64_t *indices, uint32_t count) {
    const Node *node = term->node;
    Scalar operands[MAX_NODE_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = terms[node->operands[i]].value;
    switch (node->kind) {
    case NODE_CONSTANT:
        term->value.bits = node->bits;
        return all_hold;
    case NODE_INDEX:
        term->value.bits = (uint64_t)node->linear.offset;
        for (uint32_t l = 0; l < count; l++)
            term->value.bits += (uint64_t)node->linear.strides[l] * (uint64_t)indices[l];
        return all_hold;
    case NODE_OPERATION:
        return scalar_run(&term->op, operands, &term->value) == SCALAR_DEFINED ? all_hold : unsure;
    case NODE_CHECK:
        term->value = operands[1];
        return operands[0].bits ? all_hold : (Forecast){true, node, signed_value(term)};
    default: // A copy, or the start of a loop.
        term->value = operands[0];
        return all_hold;
    }
}

static bool is_settled(Forecast forecast) {
    return !forecast.is_sure || forecast.failed;
}

// Nests

static int earlier_first(const void *a, const void *b) {
    NodeId x = *(const NodeId *)a;
    NodeId y = *(const NodeId *)b;
    return (x > y) - (x < y);
}

// A node and all that goes into it, each after its operands.
static NodeList list_needed(Term *terms, NodeId root, Arena *scratch) {
    NodeList list = {0};
    ARRAY_PUSH(scratch, list, root);
    for (uint32_t next = 0; next < list.count; next++) {
        const Node *node = terms[list.items[next]].node;
        for (uint32_t i = 0; i < node->operand_count; i++) {
            if (!terms[node->operands[i]].is_listed)
                ARRAY_PUSH(scratch, list, node->operands[i]);
            terms[node->operands[i]].is_listed = true;
        }
    }
    FOR_EACH (id, list)
        terms[*id].is_listed = false;
    qsort(list.items, list.count, sizeof *list.items, earlier_first);
    return list;
}

static Forecast try_points(const Kernel *kernel, Term *terms, NodeId check, int64_t *work,
                           Arena *scratch) {
    NodeList needed = list_needed(terms, check, scratch);
    int64_t extents[MAX_KERNEL_LOOPS];
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        extents[l] = has_dim(terms[check].node->loops, l) ? kernel->extents[l] : 1;
    *work += count_elements(extents, kernel->loop_count) * needed.count;
    if (*work > MOST_WORK)
        return unsure;
    FOR_INDICES (point, extents, kernel->loop_count) {
        FOR_EACH (id, needed) {
            Forecast forecast = evaluate(terms, &terms[*id], point.indices, point.rank);
            if (is_settled(forecast))
                return forecast;
        }
    }
    return all_hold;
}

// Kernels that run in order

// Adds `steps` steps to the index of a loop, and returns whether that is below its upper bound.
static bool advance(const Term *terms, Term *loop, int64_t steps) {
    const NodeId *bounds = loop->node->operands;
    int64_t next;
    if (__builtin_add_overflow(signed_value(loop), steps * signed_value(&terms[bounds[2]]), &next))
        return false;
    loop->value.bits = wrap_to_width((uint64_t)next, loop->node->type->width);
    return next < signed_value(&terms[bounds[1]]);
}

static Forecast follow(const Kernel *kernel, Term *terms, int64_t *work) {
    for (NodeId id = 0; id < kernel->nodes.count; id++) {
        Term *term = &terms[id];
        NodeKind kind = term->node->kind;
        if (++*work > MOST_WORK || (kind == NODE_FOR && term->dependence != FROM_SIZES))
            return unsure;
        Forecast forecast =
            term->dependence == FROM_SIZES ? evaluate(terms, term, NULL, 0) : all_hold;
        if (is_settled(forecast))
            return forecast;
        if (kind == NODE_FOR ? !advance(terms, term, 0)
                             : kind == NODE_END && advance(terms, &terms[term->partner], 1))
            id = term->partner;
    }
    return all_hold;
}

static Forecast forecast_terms(const Kernel *kernel, Term *terms, int64_t *work, Arena *scratch) {
    NodeList checks = {0};
    for (NodeId id = 0; id < kernel->nodes.count; id++) {
        if (terms[id].node->kind != NODE_CHECK || terms[id].dependence == FROM_DATA)
            continue;
        if (terms[id].dependence == FROM_CARRY)
            return unsure;
        ARRAY_PUSH(scratch, checks, id);
    }
    if (checks.count && !kernel->loop_count)
        return follow(kernel, terms, work);
    Forecast forecast = all_hold;
    for (uint32_t i = 0; i < checks.count && !is_settled(forecast); i++)
        forecast = try_points(kernel, terms, checks.items[i], work, scratch);
    return forecast;
}

Forecast forecast_checks(const Kernel *kernel, int64_t *work, Arena *scratch) {
    if (!kernel_has(kernel, NODE_CHECK))
        return all_hold;
    ArenaMark mark = arena_mark(scratch);
    Forecast forecast = forecast_terms(kernel, make_terms(kernel, scratch), work, scratch);
    arena_release(scratch, mark);
    return forecast;
}
