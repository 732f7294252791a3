#include "shape/strided.h"

#include <string.h>

static bool continues(SizeAlgebra *algebra, const Size *sizes, Size *const *strides, uint32_t count,
                      uint32_t major, uint32_t minor) {
    for (uint32_t i = 0; i < count; i++) {
        Size span;
        if (!size_multiply(algebra, strides[i][minor], sizes[minor], &span) ||
            !size_same(span, strides[i][major]))
            return false;
    }
    return true;
}

uint32_t strided_coalesce(SizeAlgebra *algebra, Size *sizes, uint32_t rank, Size *const *strides,
                          uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t d = 0; d < rank; d++) {
        if (size_is(sizes[d], 1))
            continue;
        if (!kept || !continues(algebra, sizes, strides, count, kept - 1, d) ||
            !size_multiply(algebra, sizes[kept - 1], sizes[d], &sizes[kept - 1]))
            sizes[kept++] = sizes[d];
        for (uint32_t i = 0; i < count; i++)
            strides[i][kept - 1] = strides[i][d];
    }
    return kept;
}

// The outermost run takes whatever is left, since the counts agree.
bool strided_reshape(SizeAlgebra *algebra, SizeShape from, const Size *from_strides, SizeShape to,
                     Size *to_strides) {
    Size sizes[MAX_RANK];
    Size strides[MAX_RANK];
    memcpy(sizes, from.sizes, from.rank * sizeof *sizes);
    memcpy(strides, from_strides, from.rank * sizeof *strides);
    uint32_t runs = strided_coalesce(algebra, sizes, from.rank, (Size *[]){strides}, 1);
    Size left = size_constant(1);
    Size stride = size_constant(1);
    for (uint32_t d = to.rank; d-- > 0;) {
        if (runs && size_is(left, 1) && !size_is(to.sizes[d], 1)) {
            left = sizes[--runs];
            stride = strides[runs];
        }
        to_strides[d] = stride;
        if ((runs && !size_divide(algebra, left, to.sizes[d], &left)) ||
            !size_multiply(algebra, stride, to.sizes[d], &stride))
            return false;
    }
    return runs == 0 || to.rank == 0;
}
