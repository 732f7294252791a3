#include "pass/reslice.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"

// A number, both as the analysis knows it and as the program has it.
typedef struct {
    Size size;
    Mixed value;
} Index;

// The part of one dim that a box takes.
typedef struct {
    Size extent;
    Index offset, count;
    int64_t granule; // The offset is a multiple of it; 0 if the offset is 0.
} Stretch;

typedef struct {
    Sizes *sizes;
    SizeAlgebra *algebra;
    Builder *builder;
} Slicer;

static Index index_of_constant(int64_t number) {
    return (Index){size_constant(number), mixed_constant(number)};
}

static Mixed compute(const Slicer *slicer, unsigned kind, Mixed left, Mixed right) {
    Builder *builder = slicer->builder;
    if (!left.value && !right.value) {
        int64_t a = left.constant;
        int64_t b = right.constant;
        return mixed_constant(kind == OP_ARITH_ADDI    ? a + b
                              : kind == OP_ARITH_MULI  ? a * b
                              : kind == OP_ARITH_DIVUI ? a / b
                                                       : a % b);
    }
    return mixed_value(
        build_binary(builder, kind, build_mixed(builder, left), build_mixed(builder, right)));
}

static bool is_whole(const Slicer *slicer, const Stretch *part) {
    return part->granule == 0 && size_equal(slicer->algebra, part->count.size, part->extent);
}

static bool supply(const Slicer *slicer, Size size, Index *index) {
    if (!sizes_available_to(slicer->sizes, size, slicer->builder))
        return false;
    *index = (Index){size, build_size(slicer->sizes, slicer->builder, size)};
    return true;
}

// Makes `minor` the part of both dims.
static bool merge(const Slicer *slicer, const Stretch *major, Stretch *minor) {
    Stretch merged;
    Index row;
    bool takes_rows = is_whole(slicer, minor);
    if ((!takes_rows && !size_is(major->count.size, 1)) || !supply(slicer, minor->extent, &row) ||
        !size_multiply(slicer->algebra, major->extent, minor->extent, &merged.extent) ||
        !size_multiply(slicer->algebra, major->count.size, minor->count.size, &merged.count.size) ||
        __builtin_mul_overflow(major->granule, row.size.factor, &merged.granule))
        return false;
    merged.count.value =
        size_is_static(merged.count.size)
            ? mixed_constant(merged.count.size.factor)
            : compute(slicer, OP_ARITH_MULI, major->count.value, minor->count.value);
    Mixed start = major->granule ? compute(slicer, OP_ARITH_MULI, major->offset.value, row.value)
                                 : mixed_constant(0);
    merged.offset.value = compute(slicer, OP_ARITH_ADDI, start, minor->offset.value);
    merged.granule = size_gcd(merged.granule, minor->granule);
    *minor = merged;
    return true;
}

// Splits rows of `row` elements off `part`, which becomes the part of their numbers.
static bool split(const Slicer *slicer, Stretch *part, Size row, Size rows, Stretch *minor) {
    *minor = (Stretch){row, .offset = index_of_constant(0)};
    if (is_whole(slicer, part)) {
        part->extent = rows;
        return supply(slicer, row, &minor->count) && supply(slicer, rows, &part->count);
    }
    if (!size_is_static(row))
        return false;
    Mixed length = mixed_constant(row.factor);
    Size count = part->count.size;
    if (part->granule % row.factor == 0 && count.factor % row.factor == 0) {
        minor->count = index_of_constant(row.factor);
        count.factor /= row.factor;
        part->count = (Index){count, compute(slicer, OP_ARITH_DIVUI, part->count.value, length)};
        part->granule /= row.factor;
    } else {
        // A constant offset shows its place in the row. Any other must be a whole number of boxes.
        int64_t place = part->offset.value.value ? -1 : part->offset.value.constant % row.factor;
        if (!size_is_static(count) || count.factor <= 0 ||
            (place < 0 ? row.factor % count.factor || part->granule % count.factor
                       : count.factor > row.factor - place))
            return false;
        minor->count = part->count;
        minor->offset.value = compute(slicer, OP_ARITH_REMUI, part->offset.value, length);
        minor->granule = size_gcd(part->granule, row.factor);
        part->count = index_of_constant(1);
        part->granule = part->granule != 0;
    }
    part->extent = rows;
    part->offset.value = compute(slicer, OP_ARITH_DIVUI, part->offset.value, length);
    return true;
}

static bool read_stretch(const Slicer *slicer, const Slice *slice, uint32_t d, Size extent,
                         Stretch *part) {
    Size offset = sizes_of_index(slicer->sizes, slice->offsets[d]);
    Size count = sizes_of_index(slicer->sizes, slice->sizes[d]);
    *part = (Stretch){extent, {offset, slice->offsets[d]}, {count, slice->sizes[d]}, offset.factor};
    if (size_is_static(offset))
        part->offset.value = mixed_constant(offset.factor);
    if (size_is_static(count))
        part->count.value = mixed_constant(count.factor);
    return (slice->strides[d].constant == 1 || size_is(count, 1)) && extent.factor > 0 &&
           offset.factor >= 0 && count.factor > 0 &&
           (!size_is_static(extent) ||
            ((!size_is_static(offset) || offset.factor < extent.factor) &&
             (!size_is_static(count) || count.factor <= extent.factor)));
}

bool reslice(Sizes *sizes, Builder *builder, const Slice *slice, SizeShape from, SizeShape to,
             Slice *result) {
    Slicer slicer = {sizes, sizes_algebra(sizes), builder};
    Stretch rest = {size_constant(1), index_of_constant(0), index_of_constant(1), 0};
    uint32_t unread = from.rank;
    result->rank = to.rank;
    for (uint32_t d = to.rank; d-- > 0;) {
        Size rows;
        while (!size_divide(slicer.algebra, rest.extent, to.sizes[d], &rows)) {
            Stretch major;
            if (!unread-- || !read_stretch(&slicer, slice, unread, from.sizes[unread], &major))
                return false;
            if (size_is(rest.extent, 1))
                rest = major;
            else if (!merge(&slicer, &major, &rest))
                return false;
        }
        Stretch part = rest;
        if (size_is(rows, 1))
            rest = (Stretch){rows, index_of_constant(0), index_of_constant(1), 0};
        else if (!split(&slicer, &rest, to.sizes[d], rows, &part))
            return false;
        result->offsets[d] = part.offset.value;
        result->sizes[d] = part.count.value;
        result->strides[d] = mixed_constant(1);
    }
    // What is left are unit dims, of which the box must take the one index.
    while (unread--)
        if (!size_is(sizes_of_index(sizes, slice->sizes[unread]), 1))
            return false;
    return size_is(rest.extent, 1);
}
