// Epilogues. A kernel that reads each result of another just once, point for point, can run inside
// that one's loops and take the values from registers:
//
//   t[i, j] = sum(a[i, k] * b[k, j]);  u[i * n + j] = max(t[i * n + j], 0)
//
// The IR cannot say this of a contraction, nor of the copy into a pad or a concat.
#include "native/plan.h"

enum { MAX_FUSED_NODES = 128, NO_LOOP = MAX_KERNEL_LOOPS };

// Two kernels, by their steps.
typedef struct {
    Plan *plan;
    uint32_t producer, consumer;
} Pair;

static Kernel **kernel_at(const Plan *plan, uint32_t step) {
    return &plan->kernels.items[step - 1];
}

static bool touches(const Kernel *kernel, const Storage *storage) {
    FOR_EACH (node, kernel->nodes)
        if (node->storage == storage)
            return true;
    return false;
}

// The only store to this storage, if it is plain and follows any reduction; else NULL.
static const Node *final_store(const Kernel *kernel, const Storage *storage) {
    const Node *found = NULL;
    FOR_EACH (node, kernel->nodes) {
        if (node->kind != NODE_STORE || node->storage != storage)
            continue;
        if (found || !is_plain_access(node, NODE_STORE) || (node->loops & reduced_loops(kernel)))
            return NULL;
        found = node;
    }
    return found;
}

// The parallel loop whose stride is the least one past `done`.
static uint32_t next_loop(const Kernel *kernel, const Node *access, int64_t done) {
    const int64_t *strides = access->linear.strides;
    uint32_t next = NO_LOOP;
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        if (strides[l] > done && (next == NO_LOOP || strides[l] < strides[next]))
            next = l;
    return next;
}

// Splits the longer of two loops so that its inner part has the other's extent.
static bool match_extent(Kernel *kernel, uint32_t loop, int64_t extent) {
    if (kernel->extents[loop] <= extent)
        return true;
    if (kernel->extents[loop] % extent || kernel->loop_count == MAX_KERNEL_LOOPS)
        return false;
    kernel_split(kernel, loop, extent);
    return true;
}

// Splits and orders loops until the load and the store are the same access.
static bool align_loops(Kernel *producer, const Node *store, Kernel *consumer, const Node *load) {
    uint32_t matched = 0;
    for (int64_t done = 0;; matched++) {
        uint32_t made = next_loop(producer, store, done);
        uint32_t used = next_loop(consumer, load, done);
        if (made == NO_LOOP || used == NO_LOOP)
            break;
        done = store->linear.strides[made];
        int64_t made_extent = producer->extents[made];
        if (load->linear.strides[used] != done ||
            !match_extent(producer, made, consumer->extents[used]) ||
            !match_extent(consumer, used, made_extent))
            return false;
    }
    if (matched != producer->parallel_count || matched != consumer->loop_count)
        return false;
    uint32_t order[MAX_KERNEL_LOOPS];
    for (uint32_t l = 0; l < matched; l++)
        order[l] = next_loop(consumer, load, store->linear.strides[l] - 1);
    kernel_permute(consumer, order);
    return true;
}

// Whether a node of the consumer reads what the producer has written.
static bool is_forwarded(const Pair *pair, const Node *node) {
    return node->kind == NODE_LOAD && node->storage->last_write == pair->producer;
}

// Appends the consumer's nodes, with copies of the stored values for its loads of them.
static bool append_nodes(const Pair *pair, Kernel *fused, const Kernel *consumer) {
    NodeId base = fused->nodes.count;
    FOR_EACH (original, consumer->nodes) {
        Node node = *original;
        for (uint32_t i = 0; i < node.operand_count; i++)
            node.operands[i] += base;
        if (is_forwarded(pair, &node)) {
            const Node *store = final_store(fused, node.storage);
            if (!store || !is_plain_access(&node, NODE_LOAD) || store->type != node.type ||
                !linear_equal(&store->linear, &node.linear))
                return false;
            node = (Node){NODE_COPY, .operand_count = 1, .operands = {store->operands[0]},
                          .type = node.type};
        }
        kernel_add(fused, node);
    }
    return true;
}

static uint32_t count_forwarded(const Pair *pair, const Storage *storage) {
    uint32_t count = 0;
    FOR_EACH (node, (*kernel_at(pair->plan, pair->consumer))->nodes)
        count += node->storage == storage && is_forwarded(pair, node);
    return count;
}

// The two as one kernel in the scratch arena, or NULL.
static Kernel *joined(const Pair *pair, NodeId load) {
    Kernel *fused = kernel_clone(pair->plan->scratch, *kernel_at(pair->plan, pair->producer));
    Kernel *consumer = kernel_clone(pair->plan->scratch, *kernel_at(pair->plan, pair->consumer));
    const Node *store = final_store(fused, kernel_node(consumer, load)->storage);
    if (!store || !align_loops(fused, store, consumer, kernel_node(consumer, load)) ||
        !append_nodes(pair, fused, consumer))
        return NULL;
    FOR_EACH (node, fused->nodes) {
        const Storage *storage = node->storage;
        if (node->kind == NODE_STORE && storage->kind == STORAGE_TEMPORARY &&
            storage->loads == count_forwarded(pair, storage))
            node->kind = NODE_COPY;
    }
    kernel_normalise(fused);
    return fused;
}

// Whether no step after `step` writes what the kernel touches, or reads what it writes.
static bool is_undisturbed_since(const Kernel *kernel, uint32_t step) {
    FOR_EACH (node, kernel->nodes) {
        const Storage *storage = node->storage;
        if (storage &&
            (storage->last_write > step || (node->kind == NODE_STORE && storage->last_read > step)))
            return false;
    }
    return true;
}

// The step at which both can run together, or 0. Only the steps before the consumer are noted.
static uint32_t meeting_step(const Pair *pair) {
    const Kernel *producer = *kernel_at(pair->plan, pair->producer);
    const Kernel *consumer = *kernel_at(pair->plan, pair->consumer);
    if (producer->runs_once != consumer->runs_once || kernel_has(producer, NODE_FOR) ||
        producer->nodes.count + consumer->nodes.count > MAX_FUSED_NODES)
        return 0;
    FOR_EACH (node, consumer->nodes)
        if (node->kind == NODE_STORE && touches(producer, node->storage))
            return 0;
    if (is_undisturbed_since(consumer, pair->producer))
        return pair->producer;
    return is_undisturbed_since(producer, pair->producer) ? pair->consumer : 0;
}

static bool try_fusing(const Pair *pair, NodeId load) {
    Plan *plan = pair->plan;
    Kernel **producer = kernel_at(plan, pair->producer);
    Kernel **consumer = kernel_at(plan, pair->consumer);
    uint32_t step = *producer ? meeting_step(pair) : 0;
    const Kernel *fused = step ? joined(pair, load) : NULL;
    if (!fused || estimate_cycles(plan, fused) >
                      estimate_cycles(plan, *producer) + estimate_cycles(plan, *consumer))
        return false;
    FOR_EACH (node, (*consumer)->nodes)
        if (is_forwarded(pair, node))
            node->storage->loads--;
    *producer = *consumer = NULL;
    *kernel_at(plan, step) = kernel_clone(plan->arena, fused);
    note_accesses(fused, step);
    return true;
}

// Tries the latest producer first, since the others may already be its inputs.
static bool fuse_into_producer(Plan *plan, uint32_t step) {
    const Kernel *consumer = *kernel_at(plan, step);
    if (reduced_loops(consumer) || kernel_has(consumer, NODE_FOR))
        return false;
    for (uint32_t before = step;;) {
        Pair pair = {plan, 0, step};
        NodeId load = 0;
        FOR_EACH (node, consumer->nodes) {
            uint32_t writer = node->kind == NODE_LOAD ? node->storage->last_write : 0;
            if (writer > pair.producer && writer < before) {
                pair.producer = writer;
                load = node - consumer->nodes.items;
            }
        }
        if (!pair.producer)
            return false;
        ArenaMark mark = arena_mark(plan->scratch);
        bool is_fused = try_fusing(&pair, load);
        arena_release(plan->scratch, mark);
        if (is_fused)
            return true;
        before = pair.producer;
    }
}

void fuse_kernels(Plan *plan) {
    forget_accesses(plan);
    for (uint32_t step = 1; step <= plan->kernels.count; step++)
        if (*kernel_at(plan, step) && !fuse_into_producer(plan, step))
            note_accesses(*kernel_at(plan, step), step);
}
