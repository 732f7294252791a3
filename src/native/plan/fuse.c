// Running an elementwise kernel inside the loops of its producer or of its consumer, so that the
// values between them stay in registers:
//
//   t[i, j] = sum(a[i, k] * b[k, j]);  u[i * n + j] = max(t[i * n + j], 0)
//
// The IR cannot say this of a contraction, nor of the copy into a pad or a concat.
#include "native/plan/plan.h"

enum { MAX_FUSED_NODES = 128, NO_LOOP = MAX_KERNEL_LOOPS };

// Two kernels, by their steps, and a load through which one reads the other.
typedef struct {
    Plan *plan;
    uint32_t producer, consumer;
    NodeId load;
} Pair;

// One side of such a connection.
typedef struct {
    Kernel *kernel;
    const Node *access;
} End;

static Kernel **kernel_at(const Plan *plan, uint32_t step) {
    return &plan->kernels.items[step - 1];
}

// Aligning loops

static int64_t stride_of(End end, uint32_t loop) {
    return typical_stride(end.kernel, end.access, loop);
}

// The loop whose typical stride is the least one past `done`.
static uint32_t next_loop(End end, int64_t done) {
    uint32_t next = NO_LOOP;
    for (uint32_t l = 0; l < end.kernel->loop_count; l++)
        if (stride_of(end, l) > done &&
            (next == NO_LOOP || stride_of(end, l) < stride_of(end, next)))
            next = l;
    return next;
}

// Splits loops until both accesses have the same strides and extents, and gives the guest, all of
// whose loops its access varies with, the loops of the host.
static bool align_loops(End host, End guest) {
    uint32_t matched = 0;
    for (int64_t done = 0;; matched++) {
        uint32_t ours = next_loop(host, done);
        uint32_t theirs = next_loop(guest, done);
        if (ours == NO_LOOP || theirs == NO_LOOP)
            break;
        done = stride_of(host, ours);
        Size extent = host.kernel->extents[ours];
        if (!size_same(guest.access->linear.strides[theirs], host.access->linear.strides[ours]) ||
            !kernel_limit_extent(host.kernel, ours, guest.kernel->extents[theirs]) ||
            !kernel_limit_extent(guest.kernel, theirs, extent))
            return false;
    }
    if (matched != count_dims(host.access->loops) || matched != guest.kernel->loop_count)
        return false;
    uint32_t order[MAX_KERNEL_LOOPS];
    for (uint32_t l = 0; l < host.kernel->loop_count; l++) {
        bool moves = moves_with(&host.access->linear, l);
        order[l] =
            moves ? next_loop(guest, stride_of(host, l) - 1) : matched; // That one has only zeros.
        if (moves && !size_same(host.kernel->extents[l], guest.kernel->extents[order[l]]))
            return false;
    }
    guest.kernel->loop_count = host.kernel->loop_count;
    guest.kernel->parallel_count = host.kernel->parallel_count;
    kernel_permute(guest.kernel, order);
    memcpy(guest.kernel->extents, host.kernel->extents, sizeof host.kernel->extents);
    return true;
}

// Joining nodes

// Whether a node of the consumer reads what the producer has written.
static bool is_forwarded(const Pair *pair, const Node *node) {
    return node->kind == NODE_LOAD && node->storage->last_write == pair->producer;
}

// Appends the consumer's nodes, with copies of the stored values for its loads of them.
static bool append_nodes(const Pair *pair, Kernel *fused, const Kernel *consumer) {
    Kernel producer = *fused;
    FOR_EACH (original, consumer->nodes) {
        Node node = *original;
        for (uint32_t i = 0; i < node.operand_count; i++)
            node.operands[i] += producer.nodes.count;
        if (is_forwarded(pair, &node)) {
            const Node *store = only_store(&producer, node.storage);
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

// Whether only this consumer reads the storage.
static bool is_private(const Pair *pair, const Storage *storage) {
    uint32_t loads = 0;
    FOR_EACH (node, (*kernel_at(pair->plan, pair->consumer))->nodes)
        loads += node->storage == storage && is_forwarded(pair, node);
    return storage->kind == STORAGE_TEMPORARY && storage->loads == loads;
}

// A producer that moves into a reduction may run more than once for a point, so all its stores have
// to go. It may also run for none, so that its checks would be lost.
static bool may_join(const Pair *pair, const Kernel *producer, const Kernel *consumer) {
    if (!reduced_loops(consumer))
        return true;
    FOR_EACH (node, producer->nodes)
        if ((node->kind == NODE_STORE && !is_private(pair, node->storage)) ||
            (node->kind == NODE_CHECK && !kernel_is_static(consumer)))
            return false;
    return !reduced_loops(producer);
}

// The two as one kernel in the scratch arena, or NULL.
static Kernel *joined(const Pair *pair) {
    Kernel *fused = kernel_clone(pair->plan->scratch, *kernel_at(pair->plan, pair->producer));
    Kernel *consumer = kernel_clone(pair->plan->scratch, *kernel_at(pair->plan, pair->consumer));
    End reader = {consumer, kernel_node(consumer, pair->load)};
    End writer = {fused, only_store(fused, reader.access->storage)};
    if (!writer.access || writer.access->loops != all_dims(fused->parallel_count) ||
        !may_join(pair, fused, consumer))
        return NULL;
    bool is_prologue = reduced_loops(consumer);
    uint32_t own_nodes = fused->nodes.count;
    if (!(is_prologue ? align_loops(reader, writer) : align_loops(writer, reader)) ||
        !append_nodes(pair, fused, consumer))
        return NULL;
    for (Node *node = fused->nodes.items; node < fused->nodes.items + own_nodes; node++)
        if (node->kind == NODE_STORE && is_private(pair, node->storage))
            node->kind = NODE_COPY;
    fused->origin = is_prologue ? consumer->origin : fused->origin;
    kernel_normalise(fused);
    return fused;
}

Kernel *with_prologue(Plan *plan, uint32_t producer, uint32_t consumer, NodeId load) {
    return joined(&(Pair){plan, producer, consumer, load});
}

// Moving steps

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
        if (node->kind == NODE_STORE && (kernel_accesses(producer, NODE_LOAD, node->storage) ||
                                         kernel_accesses(producer, NODE_STORE, node->storage)))
            return 0;
    if (is_undisturbed_since(consumer, pair->producer))
        return pair->producer;
    return is_undisturbed_since(producer, pair->producer) ? pair->consumer : 0;
}

static bool try_fusing(const Pair *pair) {
    Plan *plan = pair->plan;
    Kernel **producer = kernel_at(plan, pair->producer);
    Kernel **consumer = kernel_at(plan, pair->consumer);
    uint32_t step = *producer ? meeting_step(pair) : 0;
    const Kernel *fused = step ? joined(pair) : NULL;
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
static bool fuse_with_producer(Plan *plan, uint32_t step) {
    const Kernel *consumer = *kernel_at(plan, step);
    for (uint32_t before = step; !kernel_has(consumer, NODE_FOR);) {
        Pair pair = {plan, .consumer = step};
        FOR_EACH (node, consumer->nodes) {
            uint32_t writer = node->kind == NODE_LOAD ? node->storage->last_write : 0;
            if (writer > pair.producer && writer < before) {
                pair.producer = writer;
                pair.load = node - consumer->nodes.items;
            }
        }
        if (!pair.producer)
            break;
        ArenaMark mark = arena_mark(plan->scratch);
        bool is_fused = try_fusing(&pair);
        arena_release(plan->scratch, mark);
        if (is_fused)
            return true;
        before = pair.producer;
    }
    return false;
}

void fuse_kernels(Plan *plan) {
    forget_accesses(plan);
    for (uint32_t step = 1; step <= plan->kernels.count; step++)
        if (*kernel_at(plan, step) && !fuse_with_producer(plan, step))
            note_accesses(*kernel_at(plan, step), step);
}
