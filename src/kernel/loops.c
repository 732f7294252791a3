// Permuting, splitting and merging the loops of a kernel.
#include "kernel/kernel.h"
#include "shape/strided.h"

#include <stdlib.h>

void order_by_sets(const DimSet *sets, size_t count, uint32_t *order) {
    DimSet listed = 0;
    for (size_t i = 0; i < count; listed |= sets[i++])
        for (DimSet rest = sets[i] & ~listed; rest; rest &= rest - 1)
            *order++ = nth_dim(rest, 0);
}

static void permute(Size *numbers, const uint32_t *order, uint32_t count) {
    Size old[MAX_KERNEL_LOOPS];
    memcpy(old, numbers, sizeof old);
    for (uint32_t l = 0; l < MAX_KERNEL_LOOPS; l++)
        numbers[l] = l < count ? old[order[l]] : size_constant(0);
}

void kernel_permute(Kernel *kernel, const uint32_t *order) {
    permute(kernel->extents, order, kernel->loop_count);
    FOR_EACH (node, kernel->nodes)
        permute(node->linear.strides, order, kernel->loop_count);
    kernel_update_loops(kernel);
}

void kernel_split(Kernel *kernel, uint32_t loop, Size inner) {
    uint32_t order[MAX_KERNEL_LOOPS];
    kernel->parallel_count += loop < kernel->parallel_count;
    kernel->loop_count++;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        order[l] = l - (l > loop);
    kernel_permute(kernel, order);
    size_divide(kernel->formulas->algebra, kernel->extents[loop], inner, &kernel->extents[loop]);
    kernel->extents[loop + 1] = inner;
    FOR_EACH (node, kernel->nodes)
        node->linear.strides[loop] =
            formula_multiply(kernel->formulas, node->linear.strides[loop], inner);
}

bool kernel_limit_extent(Kernel *kernel, uint32_t loop, Size extent) {
    SizeAlgebra *algebra = kernel->formulas->algebra;
    Size own = kernel->extents[loop];
    Size rest;
    if (size_divide(algebra, extent, own, &rest) ||
        (own.symbols == extent.symbols && own.factor <= extent.factor))
        return true;
    if (!size_divide(algebra, own, extent, &rest) || kernel->loop_count == MAX_KERNEL_LOOPS)
        return false;
    kernel_split(kernel, loop, extent);
    return true;
}

// Coalesces the loops from `first` up to `end` in place, and returns how many they become.
static uint32_t coalesce_range(Kernel *kernel, uint32_t first, uint32_t end) {
    Size **strides = ARENA_NEW(kernel->arena, Size *, kernel->nodes.count);
    uint32_t count = 0;
    FOR_EACH (node, kernel->nodes)
        if (node->storage || node->kind == NODE_INDEX)
            strides[count++] = node->linear.strides + first;
    return strided_coalesce(kernel->formulas->algebra, kernel->extents + first, end - first,
                            strides, count);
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

void kernel_sort_parallel_loops(Kernel *kernel, const Node *by) {
    uint32_t order[MAX_KERNEL_LOOPS];
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        uint32_t at = l;
        for (; at > 0 && l < kernel->parallel_count; at--) {
            if (llabs(typical_stride(kernel, by, order[at - 1])) >=
                llabs(typical_stride(kernel, by, l)))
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
        kernel_sort_parallel_loops(kernel, last_store);
    kernel_coalesce(kernel);
}
