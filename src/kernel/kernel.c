#include "kernel/kernel.h"

#include "support/hash.h"

#include <stdlib.h>

Kernel *kernel_new(Arena *arena, const Op *origin) {
    Kernel *kernel = ARENA_NEW(arena, Kernel, 1);
    kernel->arena = arena;
    kernel->origin = origin;
    return kernel;
}

Kernel *kernel_clone(Arena *arena, const Kernel *kernel) {
    Kernel *clone = ARENA_COPY(arena, kernel, 1);
    clone->arena = arena;
    clone->nodes.items = ARENA_COPY(arena, kernel->nodes.items, kernel->nodes.count);
    clone->nodes.capacity = kernel->nodes.count;
    return clone;
}

static DimSet varying_loops(const Kernel *kernel, const Node *node) {
    if (node->kind == NODE_CARRY)
        return all_dims(kernel->loop_count);
    if (node->kind == NODE_REDUCED)
        return all_dims(kernel->parallel_count);
    DimSet loops = 0;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        loops |= node->linear.strides[l] ? dim_bit(l) : 0;
    for (uint32_t i = 0; i < node->operand_count; i++)
        loops |= node_operand(kernel, node, i)->loops;
    return loops;
}

static void update_loops(Kernel *kernel) {
    FOR_EACH (node, kernel->nodes)
        node->loops = varying_loops(kernel, node);
}

NodeId kernel_add(Kernel *kernel, Node node) {
    node.loops = varying_loops(kernel, &node);
    ARRAY_PUSH(kernel->arena, kernel->nodes, node);
    return kernel->nodes.count - 1;
}

void kernel_prepend(Kernel *kernel, Node node) {
    kernel_add(kernel, node);
    node = ARRAY_LAST(kernel->nodes);
    for (Node *moved = &ARRAY_LAST(kernel->nodes); moved > kernel->nodes.items; moved--) {
        *moved = moved[-1];
        for (uint32_t i = 0; i < moved->operand_count; i++)
            moved->operands[i]++;
    }
    kernel->nodes.items[0] = node;
}

static uint64_t hash_words(uint64_t hash, const int64_t *words, size_t count) {
    return hash_bytes(words, count * sizeof *words, hash);
}

uint64_t kernel_fingerprint(const Kernel *kernel) {
    int64_t counts[] = {kernel->parallel_count, kernel->slice_count, kernel->runs_once};
    uint64_t hash = hash_words(0, counts, LENGTH_OF(counts));
    hash = hash_words(hash, kernel->extents, kernel->loop_count);
    FOR_EACH (node, kernel->nodes) {
        int64_t meaning[] = {
            node->kind,        node->op,          node->mode,          node->operands[0],
            node->operands[1], node->operands[2], node->operand_count, (intptr_t)node->type};
        hash = hash_words(hash, meaning, LENGTH_OF(meaning));
        hash = hash_words(hash, node->linear.strides, kernel->loop_count);
        const Storage *storage = node->storage;
        if (!storage)
            continue;
        int64_t memory[] = {storage->kind, storage->count, storage->is_invariant, node->is_in_band,
                            kernel_accesses(kernel, NODE_STORE, storage)};
        hash = hash_words(hash, memory, LENGTH_OF(memory));
    }
    return hash;
}

bool node_has_effect(const Node *node) {
    return node->kind == NODE_STORE || node->kind == NODE_CHECK || node->kind >= NODE_FOR;
}

uint32_t kernel_count(const Kernel *kernel, NodeKind kind) {
    uint32_t count = 0;
    FOR_EACH (node, kernel->nodes)
        count += node->kind == kind;
    return count;
}

bool kernel_accesses(const Kernel *kernel, NodeKind kind, const Storage *storage) {
    FOR_EACH (node, kernel->nodes)
        if (node->kind == kind && node->storage == storage)
            return true;
    return false;
}

int64_t kernel_points(const Kernel *kernel, DimSet loops) {
    int64_t points = 1;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        points *= has_dim(loops, l) ? kernel->extents[l] : 1;
    return points;
}

Bounds linear_bounds(const Kernel *kernel, const Linear *linear, DimSet loops) {
    Bounds bounds = {linear->offset, linear->offset};
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        int64_t reach = has_dim(loops, l) ? linear->strides[l] * (kernel->extents[l] - 1) : 0;
        *(reach < 0 ? &bounds.lowest : &bounds.highest) += reach;
    }
    return bounds;
}

int64_t kernel_lay_out(const Kernel *kernel, DimSet loops, int64_t inner, Linear *layout) {
    for (uint32_t l = kernel->loop_count; l-- > 0;) {
        if (has_dim(loops, l)) {
            layout->strides[l] = inner;
            inner *= kernel->extents[l];
        }
    }
    return inner;
}

void kernel_add_store(Kernel *kernel, NodeId value, Storage *to, const Linear *at) {
    kernel_add(kernel,
               (Node){NODE_STORE, .operand_count = 1, .operands = {value},
                      .type = kernel_node(kernel, value)->type, .storage = to, .linear = *at});
}

void kernel_add_copy(Kernel *kernel, const Type *type, Storage *to, const Linear *to_at,
                     Storage *from, const Linear *from_at) {
    NodeId value =
        kernel_add(kernel, (Node){NODE_LOAD, .type = type, .storage = from, .linear = *from_at});
    kernel_add_store(kernel, value, to, to_at);
}

bool kernel_is_copy(const Kernel *kernel) {
    return kernel->nodes.count == 2 && is_plain_access(kernel_node(kernel, 0), NODE_LOAD) &&
           is_plain_access(kernel_node(kernel, 1), NODE_STORE);
}

// No two points of a store in a nest write the same element.
bool store_is_whole(const Kernel *kernel, const Node *store) {
    return !kernel_has(kernel, NODE_FOR) && is_plain_access(store, NODE_STORE) &&
           kernel_points(kernel, store->loops) == store->storage->count;
}

static bool may_reorder(const Node *combiner) {
    switch (combiner->op) {
    case OP_MATH_FMA:
        return combiner->mode == FMA_CONTRACTED;
    case OP_ARITH_ADDF:
        return combiner->type->width >= 32;
    case OP_ARITH_ADDI:
    case OP_ARITH_ANDI:
    case OP_ARITH_ORI:
    case OP_ARITH_MAXSI:
    case OP_ARITH_MAXUI:
    case OP_ARITH_MINSI:
    case OP_ARITH_MINUI:
    case OP_ARITH_MAXIMUMF:
    case OP_ARITH_MINIMUMF:
    case OP_ARITH_MAXNUMF:
    case OP_ARITH_MINNUMF:
        return true;
    default:
        return false;
    }
}

static uint32_t count_uses(const Kernel *kernel, NodeId id) {
    uint32_t uses = 0;
    FOR_EACH (node, kernel->nodes)
        for (uint32_t i = 0; i < node->operand_count; i++)
            uses += node->operands[i] == id;
    return uses;
}

bool kernel_may_reorder(const Kernel *kernel) {
    FOR_EACH (node, kernel->nodes) {
        if (node->kind != NODE_REDUCED)
            continue;
        NodeId carry = node->operands[0];
        const Node *combiner = node_operand(kernel, node, 1);
        if (combiner->kind != NODE_OPERATION || !may_reorder(combiner))
            return false;
        bool is_combined = combiner->op == OP_MATH_FMA
                               ? combiner->operands[2] == carry
                               : combiner->operands[0] == carry || combiner->operands[1] == carry;
        if (!is_combined || count_uses(kernel, carry) != 2 ||
            count_uses(kernel, node->operands[1]) != 1)
            return false;
    }
    return true;
}

void order_by_sets(const DimSet *sets, size_t count, uint32_t *order) {
    DimSet listed = 0;
    for (size_t i = 0; i < count; listed |= sets[i++])
        for (DimSet rest = sets[i] & ~listed; rest; rest &= rest - 1)
            *order++ = nth_dim(rest, 0);
}

static void permute(int64_t *numbers, const uint32_t *order, uint32_t count) {
    int64_t old[MAX_KERNEL_LOOPS];
    memcpy(old, numbers, sizeof old);
    for (uint32_t l = 0; l < MAX_KERNEL_LOOPS; l++)
        numbers[l] = l < count ? old[order[l]] : 0;
}

void kernel_permute(Kernel *kernel, const uint32_t *order) {
    permute(kernel->extents, order, kernel->loop_count);
    FOR_EACH (node, kernel->nodes)
        permute(node->linear.strides, order, kernel->loop_count);
    update_loops(kernel);
}

void kernel_split(Kernel *kernel, uint32_t loop, int64_t inner) {
    uint32_t order[MAX_KERNEL_LOOPS];
    kernel->parallel_count += loop < kernel->parallel_count;
    kernel->loop_count++;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        order[l] = l - (l > loop);
    kernel_permute(kernel, order);
    kernel->extents[loop] /= inner;
    kernel->extents[loop + 1] = inner;
    FOR_EACH (node, kernel->nodes)
        node->linear.strides[loop] *= inner;
}

bool kernel_limit_extent(Kernel *kernel, uint32_t loop, int64_t extent) {
    if (kernel->extents[loop] <= extent)
        return true;
    if (kernel->extents[loop] % extent || kernel->loop_count == MAX_KERNEL_LOOPS)
        return false;
    kernel_split(kernel, loop, extent);
    return true;
}

// Coalesces the loops from `first` up to `end` in place, and returns how many they become.
static uint32_t coalesce_range(Kernel *kernel, uint32_t first, uint32_t end) {
    int64_t **strides = ARENA_NEW(kernel->arena, int64_t *, kernel->nodes.count);
    size_t count = 0;
    FOR_EACH (node, kernel->nodes)
        if (node->storage || node->kind == NODE_INDEX)
            strides[count++] = node->linear.strides + first;
    size_t rank = end - first;
    pleat_coalesce(kernel->extents + first, &rank, strides, count, PLEAT_ROW_MAJOR);
    return (uint32_t)rank;
}

void kernel_coalesce(Kernel *kernel) {
    uint32_t first_reduced = kernel->parallel_count;
    uint32_t reduced = coalesce_range(kernel, first_reduced, kernel->loop_count);
    kernel->parallel_count =
        kernel->slice_count + coalesce_range(kernel, kernel->slice_count, first_reduced);
    kernel->loop_count = kernel->parallel_count + reduced;
    uint32_t order[MAX_KERNEL_LOOPS];
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        order[l] = l < kernel->parallel_count ? l : l - kernel->parallel_count + first_reduced;
    kernel_permute(kernel, order);
}

// A copy of a carry is its value at that moment, so it stays.
static bool is_idle_copy(const Kernel *kernel, const Node *node) {
    return node->kind == NODE_COPY && node_operand(kernel, node, 0)->kind != NODE_CARRY;
}

// A carry that is read needs its update, which stands later and may read further carries.
static bool *find_live_nodes(const Kernel *kernel) {
    bool *is_live = ARENA_NEW(kernel->arena, bool, kernel->nodes.count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (NodeId id = kernel->nodes.count; id-- > 0;) {
            const Node *node = kernel_node(kernel, id);
            is_live[id] |=
                node_has_effect(node) || (node->kind == NODE_REDUCED && is_live[node->operands[0]]);
            for (uint32_t i = 0; i < node->operand_count && is_live[id]; i++) {
                has_grown |= !is_live[node->operands[i]] &&
                             node_operand(kernel, node, i)->kind == NODE_CARRY;
                is_live[node->operands[i]] = true;
            }
        }
    }
    return is_live;
}

void kernel_prune(Kernel *kernel) {
    uint32_t count = kernel->nodes.count;
    const bool *is_live = find_live_nodes(kernel);
    NodeId *new_ids = ARENA_NEW(kernel->arena, NodeId, count);
    kernel->nodes.count = 0;
    for (NodeId id = 0; id < count; id++) {
        if (!is_live[id])
            continue;
        Node node = *kernel_node(kernel, id);
        for (uint32_t i = 0; i < node.operand_count; i++)
            node.operands[i] = new_ids[node.operands[i]];
        new_ids[id] = is_idle_copy(kernel, &node) ? node.operands[0] : kernel_add(kernel, node);
    }
}

static void sort_parallel_loops(Kernel *kernel, const Linear *by) {
    uint32_t order[MAX_KERNEL_LOOPS];
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        uint32_t at = l;
        for (; at > 0 && l < kernel->parallel_count; at--) {
            if (llabs(by->strides[order[at - 1]]) >= llabs(by->strides[l]))
                break;
            order[at] = order[at - 1];
        }
        order[at] = l;
    }
    kernel_permute(kernel, order);
}

void kernel_normalise(Kernel *kernel) {
    kernel_prune(kernel);
    const Node *last_store = NULL;
    FOR_EACH (node, kernel->nodes)
        last_store = node->kind == NODE_STORE ? node : last_store;
    if (!kernel_has(kernel, NODE_REDUCED))
        kernel->parallel_count = kernel->loop_count;
    if (last_store)
        sort_parallel_loops(kernel, &last_store->linear);
    kernel_coalesce(kernel);
}
