#include "pass/fusion/storage.h"

#include "analysis/effects/effects.h"
#include "dialect/ops.h"

// How many nodes a read of a carried tensor may move past.
enum { MAX_PASSED_NODES = 64 };

static bool is_carried(const Tensor *tensor) {
    return tensor && (tensor->storage & STORAGE_CARRIED);
}

// A tensor that nothing here makes from another is its own place and base.
static const Tensor *place_of(const Tensor *tensor) {
    return tensor->place ? tensor->place : tensor;
}

static const Tensor *base_of(const Tensor *tensor) {
    return tensor->base ? tensor->base : tensor;
}

// The carried operand whose memory a result lies in, or NULL. For an op with several that are not
// one for each result, it is a guess, which can only cost bufferization a copy.
static const Use *source_of(const Op *op, uint32_t result) {
    if (op->result_count > 1 && op->result_count <= op->operand_count)
        return &op_uses(op)[op->operand_count - op->result_count + result];
    for (uint32_t i = op->operand_count; i-- > 0;)
        if ((op_operand(op, i)->storage & STORAGE_CARRIED) &&
            use_role(&op_uses(op)[i]) != OPERAND_READ)
            return &op_uses(op)[i];
    return NULL;
}

void trace_carried_storage(Graph *graph, const GraphNode *node) {
    for (uint32_t i = 0; i < node->op->result_count; i++) {
        Value *result = op_result(node->op, i);
        const Use *use = result->storage & STORAGE_CARRIED ? source_of(node->op, i) : NULL;
        if (!use || !type_is_plain_tensor(result->type) || !type_is_plain_tensor(use->value->type))
            continue;
        const Tensor *source = graph_tensor(graph, use->value);
        Tensor *tensor = graph_tensor(graph, result);
        tensor->base = base_of(source);
        tensor->place = use_role(use) == OPERAND_VIEWED ? NULL : place_of(source);
    }
}

static bool is_destination(const Access *access) {
    return access->role == ROLE_INIT ||
           (access->node->kind == NODE_INSERT && access == access_at(access->node, 1));
}

// The access through which the node overwrites some of the memory of `tensor`, or NULL.
static const Access *find_overwrite(const GraphNode *node, const Tensor *tensor) {
    FOR_ACCESSES (access, node)
        if (is_destination(access) && base_of(access->tensor) == base_of(tensor))
            return access;
    FOR_EACH (item, node->pins) {
        const Access *pin = *item;
        OperandRole role = use_role(pin->use);
        bool only_looks = role == OPERAND_READ || role == OPERAND_MEASURED ||
                          (role == OPERAND_VIEWED && pin->use->user == node->op);
        if (!only_looks && base_of(pin->tensor) == base_of(tensor))
            return pin;
    }
    return NULL;
}

// Whether the two nodes as one would read each element just where they overwrite it.
static bool is_read_in_place(const Access *read, const Access *overwrite) {
    if (read->role == ROLE_PINNED || overwrite->role != ROLE_INIT ||
        place_of(read->tensor) != place_of(overwrite->tensor) || !access_has_all_loops(overwrite))
        return false;
    bool is_linked = false;
    FOR_ACCESSES (reader, overwrite->node) {
        const Access *output = reader->role == ROLE_INPUT ? reader->tensor->writer : NULL;
        if (!output || output->node != read->node)
            continue;
        if (!axes_equal(&read->axes, &output->axes) || !axes_equal(&reader->axes, &overwrite->axes))
            return false;
        is_linked = true;
    }
    return is_linked;
}

static bool read_stays_valid(const Access *read, const GraphNode *later) {
    const GraphNode *node = read->node;
    if (read->tensor && (read->tensor->storage & STORAGE_SHARED))
        return node->epoch == later->epoch;
    if (!is_carried(read->tensor))
        return true;
    const GraphNode *passed = node->next;
    for (uint32_t i = 0; passed && passed != later; i++, passed = passed->next)
        if (i == MAX_PASSED_NODES || find_overwrite(passed, read->tensor))
            return false;
    const Access *overwrite = find_overwrite(later, read->tensor);
    return !overwrite || is_read_in_place(read, overwrite);
}

bool reads_stay_valid(const GraphNode *node, const GraphNode *later) {
    FOR_ACCESSES (access, node)
        if (access->role != ROLE_OUTPUT && !read_stays_valid(access, later))
            return false;
    FOR_EACH (pin, node->pins)
        if (!read_stays_valid(*pin, later))
            return false;
    return true;
}
