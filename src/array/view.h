// The run-time value of a tensor, vector or memref: a strided view of a buffer.
//
// Tensors and vectors never change, so a slice, transpose or splat of one is a view too. A View
// holds no reference to its buffer, and the functions here check nothing.
#ifndef PLEAT_ARRAY_VIEW_H
#define PLEAT_ARRAY_VIEW_H

#include "array/heap.h"

typedef struct {
    Buffer *buffer;
    int64_t offset;
    uint32_t rank;
    int64_t sizes[MAX_RANK], strides[MAX_RANK];
} View;

// The most elements in one view.
#define MAX_ELEMENTS ((int64_t)1 << 31)

// The product of sizes that are not negative; more than MAX_ELEMENTS if it is too large.
int64_t count_elements(const int64_t *sizes, uint32_t rank);

static inline int64_t view_count(const View *view) {
    return count_elements(view->sizes, view->rank);
}

static inline bool view_same_sizes(const View *a, const View *b) {
    return a->rank == b->rank && memcmp(a->sizes, b->sizes, a->rank * sizeof *a->sizes) == 0;
}

// The elements of `buffer` from `offset` on, in row-major order.
View view_dense(Buffer *buffer, int64_t offset, const int64_t *sizes, uint32_t rank);

// A dense view of a new buffer.
View view_new(Heap *heap, const Type *element, const int64_t *sizes, uint32_t rank);

// The same for buffer_new_defined().
View view_defined(Heap *heap, const Type *element, const int64_t *sizes, uint32_t rank,
                  const void *bytes);

// A view of a new buffer whose one element stands for all.
View view_splat(Heap *heap, const Type *type, Element element, const int64_t *sizes, uint32_t rank);

// Chooses each stride that is DYNAMIC so that no two elements meet: gaps[d] past all that
// the inner and the static dims reach. `gaps` is NULL for none.
void view_settle_strides(View *layout, const int64_t *gaps);

typedef Buffer *NewBuffer(Heap *heap, const Type *element, int64_t count);

// A view of a new buffer that is just large enough for the sizes and strides of `layout`, and
// holds its offset too.
View view_new_strided(Heap *heap, const Type *element, const View *layout, NewBuffer *make);

// Whether the elements lie one after another in row-major order.
bool view_is_dense(const View *view);

// The lowest and highest position of a view that is not empty. Returns false on overflow.
bool view_span(const View *view, int64_t *lowest, int64_t *highest);

// Where the element at these indices lies in the buffer.
int64_t view_position(const View *view, const int64_t *indices);

static inline Element view_read(const View *view, const int64_t *indices) {
    return buffer_read(view->buffer, view_position(view, indices));
}

static inline void view_write(const View *view, const int64_t *indices, Element element) {
    buffer_write(view->buffer, view_position(view, indices), element);
}

// Copies between views of equal sizes and element size.
void view_copy(const View *to, const View *from);

// A dense copy in a new buffer.
View view_clone(Heap *heap, const View *view);

// The same elements in the same order under other sizes; a copy unless the view is dense.
View view_reshape(Heap *heap, const View *view, const int64_t *sizes, uint32_t rank);

// The same without a copy. Returns false if no strides can express it.
bool view_regroup(const View *view, const int64_t *sizes, uint32_t rank, View *result);

// Dim `d` of the result is dim permutation[d] of `view`.
View view_permute(const View *view, const int64_t *permutation);

// Keeps `size` indices of a dim, from `first` on and `step` apart.
void view_narrow(View *view, uint32_t dim, int64_t first, int64_t size, int64_t step);

// Leaves out these dims, at index 0.
void view_drop(View *view, DimSet dims);

// Visits all indices below some sizes in row-major order:
//
//   FOR_INDICES(at, view.sizes, view.rank) use(at.indices, at.ordinal);
typedef struct {
    const int64_t *sizes;
    uint32_t rank;
    int64_t ordinal, count;
    int64_t indices[MAX_RANK];
} Odometer;

static inline void odometer_start(Odometer *odometer, const int64_t *sizes, uint32_t rank) {
    odometer->sizes = sizes;
    odometer->rank = rank;
    odometer->ordinal = 0;
    odometer->count = count_elements(sizes, rank);
    memset(odometer->indices, 0, rank * sizeof *odometer->indices);
}

static inline Odometer odometer_of(const int64_t *sizes, uint32_t rank) {
    Odometer odometer;
    odometer_start(&odometer, sizes, rank);
    return odometer;
}

static inline void odometer_advance(Odometer *odometer) {
    odometer->ordinal++;
    for (uint32_t d = odometer->rank; d-- > 0 && ++odometer->indices[d] == odometer->sizes[d];)
        odometer->indices[d] = 0;
}

#define FOR_INDICES(at, sizes, rank)                                                               \
    for (Odometer at = odometer_of(sizes, rank); at.ordinal < at.count; odometer_advance(&at))

#endif
