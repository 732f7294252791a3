#include "array/view.h"

#include <stdlib.h>

int64_t count_elements(const int64_t *sizes, uint32_t rank) {
    int64_t count = 1;
    for (uint32_t d = 0; d < rank; d++)
        if (__builtin_mul_overflow(count, sizes[d], &count))
            count = INT64_MAX;
    return count;
}

// The layout of an empty view means nothing, so it may wrap around.
static int64_t wrapping_product(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

View view_dense(Buffer *buffer, int64_t offset, const int64_t *sizes, uint32_t rank) {
    View view;
    view.buffer = buffer;
    view.offset = offset;
    view.rank = rank;
    int64_t stride = 1;
    for (uint32_t d = rank; d-- > 0;) {
        view.sizes[d] = sizes[d];
        view.strides[d] = stride;
        stride = wrapping_product(stride, sizes[d]);
    }
    return view;
}

View view_new(Heap *heap, const Type *element, const int64_t *sizes, uint32_t rank) {
    return view_dense(buffer_new(heap, element, count_elements(sizes, rank)), 0, sizes, rank);
}

View view_defined(Heap *heap, const Type *element, const int64_t *sizes, uint32_t rank,
                  const void *bytes) {
    Buffer *buffer = buffer_new_defined(heap, element, count_elements(sizes, rank), bytes);
    return view_dense(buffer, 0, sizes, rank);
}

View view_splat(Heap *heap, const Type *type, Element element, const int64_t *sizes,
                uint32_t rank) {
    View view = view_dense(buffer_new(heap, type, 1), 0, sizes, rank);
    buffer_write(view.buffer, 0, element);
    memset(view.strides, 0, rank * sizeof *view.strides);
    return view;
}

// Static strides of outer dims leave room for the inner ones, or else the type lets elements meet.
void view_settle_strides(View *layout, const int64_t *gaps) {
    int64_t reach = 1;
    for (uint32_t d = layout->rank; d-- > 0;) {
        int64_t *stride = &layout->strides[d];
        if (*stride == DYNAMIC)
            *stride = reach + (gaps ? gaps[d] : 0);
        int64_t factors[] = {llabs(*stride), layout->sizes[d]};
        int64_t extent = count_elements(factors, 2);
        if (extent > reach)
            reach = extent < MAX_ELEMENTS ? extent : MAX_ELEMENTS;
    }
}

// A position is an offset from the base, where upstream's aligned pointer points. Negative strides
// can reach below it, and then the offset grows to make room.
View view_new_strided(Heap *heap, const Type *element, const View *layout, NewBuffer *make) {
    View view = *layout;
    int64_t lowest = 0;
    int64_t highest = -1;
    if (view_count(&view) &&
        (!view_span(&view, &lowest, &highest) || lowest < -MAX_ELEMENTS || highest > MAX_ELEMENTS))
        failure_out_of_memory(heap->arena.failure);
    int64_t room = lowest < 0 ? -lowest : 0;
    view.offset += room;
    view.buffer = make(heap, element, room + highest + 1);
    view.buffer->base = room;
    return view;
}

bool view_is_dense(const View *view) {
    int64_t stride = 1;
    for (uint32_t d = view->rank; d-- > 0;) {
        if (view->sizes[d] != 1 && view->strides[d] != stride)
            return view_count(view) == 0;
        stride = wrapping_product(stride, view->sizes[d]);
    }
    return true;
}

bool view_span(const View *view, int64_t *lowest, int64_t *highest) {
    *lowest = *highest = view->offset;
    for (uint32_t d = 0; d < view->rank; d++) {
        int64_t reach;
        int64_t *end = view->strides[d] < 0 ? lowest : highest;
        if (__builtin_mul_overflow(view->sizes[d] - 1, view->strides[d], &reach) ||
            __builtin_add_overflow(*end, reach, end))
            return false;
    }
    return true;
}

int64_t view_position(const View *view, const int64_t *indices) {
    uint64_t position = view->offset;
    for (uint32_t d = 0; d < view->rank; d++)
        position += (uint64_t)indices[d] * (uint64_t)view->strides[d];
    return (int64_t)position;
}

// One dim of a view: `count` elements from `first` on.
typedef struct {
    Buffer *buffer;
    int64_t first, stride;
} Run;

static void copy_run(Run to, Run from, int64_t count) {
    size_t size = to.buffer->element_size;
    if (to.stride == 1 && from.stride == 1 && to.buffer->taint_stride == 1 &&
        from.buffer->taint_stride <= 1) {
        memmove(to.buffer->bytes + to.first * size, from.buffer->bytes + from.first * size,
                count * size);
        if (from.buffer->taint_stride)
            memmove(to.buffer->taints + to.first, from.buffer->taints + from.first, count);
        else
            memset(to.buffer->taints + to.first, *from.buffer->taints, count);
        return;
    }
    for (int64_t i = 0; i < count; i++)
        buffer_write(to.buffer, to.first + i * to.stride,
                     buffer_read(from.buffer, from.first + i * from.stride));
}

void view_copy(const View *to, const View *from) {
    int64_t count = view_count(to);
    if (count == 0)
        return;
    if (view_is_dense(to) && view_is_dense(from)) {
        copy_run((Run){to->buffer, to->offset, 1}, (Run){from->buffer, from->offset, 1}, count);
        return;
    }
    uint32_t last = to->rank - 1;
    FOR_INDICES (row, to->sizes, last) {
        row.indices[last] = 0;
        copy_run((Run){to->buffer, view_position(to, row.indices), to->strides[last]},
                 (Run){from->buffer, view_position(from, row.indices), from->strides[last]},
                 to->sizes[last]);
    }
}

View view_clone(Heap *heap, const View *view) {
    View copy = view_new(heap, view->buffer->element, view->sizes, view->rank);
    const Buffer *source = view->buffer;
    bool is_blank = source->count == 1 && source->taints[0] == TAINT_UNINITIALISED;
    if (!is_blank)
        view_copy(&copy, view);
    return copy;
}

View view_reshape(Heap *heap, const View *view, const int64_t *sizes, uint32_t rank) {
    if (view->buffer->count == 1)
        return view_splat(heap, view->buffer->element, buffer_read(view->buffer, 0), sizes, rank);
    if (view_is_dense(view))
        return view_dense(view->buffer, view->offset, sizes, rank);
    return view_dense(view_clone(heap, view).buffer, 0, sizes, rank);
}

// From the innermost dim out, `left` elements that lie `stride` apart are still to be dealt.
bool view_regroup(const View *view, const int64_t *sizes, uint32_t rank, View *result) {
    *result = view_dense(view->buffer, view->offset, sizes, rank);
    if (view_is_dense(view))
        return true;
    uint32_t next = view->rank;
    int64_t left = 1;
    int64_t stride = 1;
    for (uint32_t d = rank; d-- > 0;) {
        while (left % sizes[d] != 0) {
            if (view->sizes[--next] == 1)
                continue;
            if (left == 1)
                stride = view->strides[next];
            if (view->strides[next] != wrapping_product(stride, left))
                return false;
            left *= view->sizes[next];
        }
        result->strides[d] = stride;
        stride = wrapping_product(stride, sizes[d]);
        left /= sizes[d];
    }
    return true;
}

View view_permute(const View *view, const int64_t *permutation) {
    View permuted = *view;
    for (uint32_t d = 0; d < view->rank; d++) {
        permuted.sizes[d] = view->sizes[permutation[d]];
        permuted.strides[d] = view->strides[permutation[d]];
    }
    return permuted;
}

void view_narrow(View *view, uint32_t dim, int64_t first, int64_t size, int64_t step) {
    view->offset = (int64_t)((uint64_t)view->offset + wrapping_product(first, view->strides[dim]));
    view->sizes[dim] = size;
    view->strides[dim] = wrapping_product(view->strides[dim], step);
}

void view_drop(View *view, DimSet dims) {
    uint32_t kept = 0;
    for (uint32_t d = 0; d < view->rank; d++) {
        if (has_dim(dims, d))
            continue;
        view->sizes[kept] = view->sizes[d];
        view->strides[kept++] = view->strides[d];
    }
    view->rank = kept;
}
