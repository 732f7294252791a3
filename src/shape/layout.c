#include "shape/layout.h"

int64_t static_add(int64_t a, int64_t b) {
    return a == DYNAMIC || b == DYNAMIC ? DYNAMIC : (int64_t)((uint64_t)a + (uint64_t)b);
}

int64_t static_multiply(int64_t a, int64_t b) {
    if (a == 0 || b == 0)
        return 0;
    return a == DYNAMIC || b == DYNAMIC ? DYNAMIC : (int64_t)((uint64_t)a * (uint64_t)b);
}

void layout_identity(const int64_t *sizes, uint32_t rank, Layout *layout) {
    layout->rank = rank;
    layout->is_identity = true;
    layout->offset = 0;
    int64_t stride = 1;
    for (uint32_t dim = rank; dim-- > 0;) {
        layout->sizes[dim] = sizes[dim];
        layout->strides[dim] = stride;
        stride = sizes[dim] == 0 ? DYNAMIC : static_multiply(stride, sizes[dim]);
    }
}

bool layout_is_empty(const Layout *layout) {
    for (uint32_t dim = 0; dim < layout->rank; dim++)
        if (layout->sizes[dim] == 0)
            return true;
    return false;
}

// A collapsed size is dynamic whenever its group has a dynamic size, even beside a 0.
static int64_t group_size(const Layout *expanded, uint32_t start, uint32_t end) {
    int64_t size = 1;
    for (uint32_t dim = start; dim < end; dim++) {
        if (expanded->sizes[dim] == DYNAMIC)
            return DYNAMIC;
        size = static_multiply(size, expanded->sizes[dim]);
    }
    return size;
}

// That of the innermost dim that steps, unless it may be 1 at run time and leave the job to
// another.
static int64_t spelled_stride(const Layout *expanded, uint32_t start, uint32_t end) {
    uint32_t dim = end - 1;
    while (dim > start && expanded->sizes[dim] == 1)
        dim--;
    return dim > start && expanded->sizes[dim] == DYNAMIC ? DYNAMIC : expanded->strides[dim];
}

bool layout_collapse(const Layout *expanded, const Reassociation *groups, Layout *collapsed) {
    int64_t sizes[MAX_RANK];
    for (uint32_t group = 0; group < groups->count; group++)
        sizes[group] = group_size(expanded, groups->starts[group], groups->starts[group + 1]);
    layout_identity(sizes, groups->count, collapsed);
    if (expanded->is_identity)
        return true;

    collapsed->is_identity = false;
    collapsed->offset = expanded->offset;
    bool accepted = true;
    for (uint32_t group = 0; group < groups->count; group++) {
        uint32_t start = groups->starts[group], end = groups->starts[group + 1];
        int64_t stride = collapsed->strides[group] = spelled_stride(expanded, start, end);
        for (uint32_t dim = end - 1; dim > start; dim--) {
            stride = static_multiply(stride, expanded->sizes[dim]);
            accepted &= expanded->sizes[dim - 1] == 1 ||
                        static_compatible(stride, expanded->strides[dim - 1]);
        }
    }
    return accepted;
}

void layout_expand(const Layout *collapsed, const Reassociation *groups, const int64_t *sizes,
                   uint32_t rank, Layout *expanded) {
    layout_identity(sizes, rank, expanded);
    if (collapsed->is_identity)
        return;
    expanded->is_identity = false;
    expanded->offset = collapsed->offset;
    for (uint32_t group = 0; group < groups->count; group++) {
        int64_t stride = collapsed->strides[group];
        for (uint32_t dim = groups->starts[group + 1]; dim-- > groups->starts[group];) {
            expanded->strides[dim] = stride;
            stride = static_multiply(stride, sizes[dim]);
        }
    }
}

// A walk outwards over dims whose elements must be evenly spaced. Each dim that steps must have the
// stride of the last such dim times that dim's size. So a static stride pins the walk, and the
// unknowns between two pins can be solved for on their own.
typedef struct {
    SizeRange range;
    bool pinned;         // Otherwise the walk began with a stride that may be anything.
    bool overflowed;     // No stride is as large as `span`.
    int64_t span;        // The last pin, or 1, times the static sizes since.
    uint32_t free_sizes; // The dynamic sizes since then that may exceed 1.
} Run;

static Run run_new(SizeRange range) {
    return (Run){.range = range, .span = 1};
}

// Whether `number` is a product of `count` factors above 1. To bound the time, a number with no
// factor up to the limit is taken to be one.
static bool has_factors(uint64_t number, uint32_t count) {
    const uint64_t trial_limit = 1 << 12;
    for (uint64_t factor = 2; count > 1 && factor * factor <= number;) {
        if (factor > trial_limit)
            return true;
        if (number % factor == 0) {
            number /= factor;
            count--;
        } else {
            factor++;
        }
    }
    return count <= 1 && number > 1;
}

static uint64_t magnitude(int64_t number) {
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

static bool run_can_reach(const Run *run, int64_t stride) {
    if (stride == 0 || run->overflowed)
        return stride == 0 && (!run->pinned || (run->span == 0 && !run->overflowed));
    if (run->span == 0 || magnitude(stride) % magnitude(run->span) != 0)
        return false;
    if (run->pinned && (stride < 0) != (run->span < 0))
        return false;
    uint64_t rest = magnitude(stride) / magnitude(run->span);
    if (run->free_sizes == 0)
        return rest == 1 || !run->pinned;
    return run->range == SIZES_FROM_ONE || has_factors(rest, run->free_sizes);
}

// Requires the next step to be `stride`. Returns false, and changes nothing, if it cannot be.
static bool run_pin(Run *run, int64_t stride) {
    if (stride == DYNAMIC)
        return true;
    if (!run_can_reach(run, stride))
        return false;
    *run = (Run){.range = run->range, .pinned = true, .span = stride};
    return true;
}

static bool run_add_dim(Run *run, int64_t size, int64_t stride) {
    if (size == 1)
        return true;
    if (size == DYNAMIC && run->range == SIZES_FROM_ONE) {
        // At size 1 the dim asks nothing. It can be larger only if its stride fits, and then it can
        // take up any factor, so that the dynamic sizes after it may stay 1.
        run->free_sizes += stride == DYNAMIC || stride == run->span;
        return true;
    }
    if (!run_pin(run, stride))
        return false;
    if (size == DYNAMIC)
        run->free_sizes++;
    else
        run->overflowed |= __builtin_mul_overflow(run->span, size, &run->span);
    return true;
}

static bool group_must_step(const Layout *expanded, uint32_t start, uint32_t end, SizeRange range) {
    for (uint32_t dim = start; dim < end; dim++)
        if (expanded->sizes[dim] == DYNAMIC ? range == SIZES_FROM_TWO : expanded->sizes[dim] > 1)
            return true;
    return false;
}

bool layouts_can_agree(const Layout *expanded, const Reassociation *groups, const Layout *collapsed,
                       SizeRange range) {
    if (layout_is_empty(expanded) || (expanded->is_identity && collapsed->is_identity))
        return true;
    if (!static_compatible(expanded->offset, collapsed->offset))
        return false;
    // An identity layout on either side makes all the groups one run, which starts at stride 1.
    bool one_run = expanded->is_identity || collapsed->is_identity;
    Run run = run_new(range);
    run_pin(&run, 1);
    for (uint32_t group = groups->count; group-- > 0;) {
        uint32_t start = groups->starts[group], end = groups->starts[group + 1];
        if (!one_run)
            run = run_new(range);
        bool may_grow = true;
        if (!group_must_step(expanded, start, end, range))
            may_grow = static_compatible(collapsed->strides[group], run.span);
        else if (!run_pin(&run, collapsed->strides[group]))
            return false;
        for (uint32_t dim = end; dim-- > start && may_grow;)
            if (!run_add_dim(&run, expanded->sizes[dim], expanded->strides[dim]))
                return false;
    }
    return true;
}

// The dims at which a run must end, other than the starts of groups.
static DimSet find_gaps(const Layout *expanded, const Reassociation *groups, LayoutGap *first) {
    DimSet cuts = 0;
    for (uint32_t group = groups->count; group-- > 0;) {
        uint32_t end = groups->starts[group + 1];
        Run run = run_new(SIZES_FROM_TWO);
        for (uint32_t dim = end; dim-- > groups->starts[group];) {
            if (run_add_dim(&run, expanded->sizes[dim], expanded->strides[dim]))
                continue;
            if (!cuts)
                *first = (LayoutGap){group, dim, group_size(expanded, dim + 1, end), run.span,
                                     !run.pinned || run.free_sizes > 0};
            cuts |= dim_bit(dim + 1);
            run = run_new(SIZES_FROM_TWO);
            run_add_dim(&run, expanded->sizes[dim], expanded->strides[dim]);
        }
    }
    return cuts;
}

bool layout_split_at_gaps(const Layout *expanded, const Reassociation *groups,
                          Reassociation *closest, LayoutGap *gap) {
    *closest = *groups;
    DimSet starts =
        expanded->is_identity || layout_is_empty(expanded) ? 0 : find_gaps(expanded, groups, gap);
    if (!starts)
        return false;
    for (uint32_t group = 0; group < groups->count; group++)
        starts |= dim_bit(groups->starts[group]);
    closest->count = 0;
    for (uint32_t dim = 0; dim < expanded->rank; dim++)
        if (has_dim(starts, dim))
            closest->starts[closest->count++] = (uint8_t)dim;
    closest->starts[closest->count] = (uint8_t)expanded->rank;
    return true;
}

static uint32_t least_stride(const Layout *layout, DimSet dims) {
    uint32_t least = innermost_dim(dims);
    for (uint32_t dim = 0; dim < layout->rank; dim++)
        if (has_dim(dims, dim) &&
            magnitude(layout->strides[dim]) < magnitude(layout->strides[least]))
            least = dim;
    return least;
}

// No two elements meet if each stride, from the least on, steps over all the dims before it.
bool layout_find_room(const Layout *layout, LayoutRoom *room) {
    DimSet dims = 0;
    for (uint32_t dim = 0; dim < layout->rank; dim++)
        dims |= layout->sizes[dim] != 1 && layout->strides[dim] != DYNAMIC ? dim_bit(dim) : 0;
    *room = (LayoutRoom){.span = 1, .open_dim = layout->rank};
    int64_t below = 0; // How far negative strides reach back from the first element.
    while (dims) {
        uint32_t dim = least_stride(layout, dims);
        int64_t stride = layout->strides[dim], step = (int64_t)magnitude(stride), reach;
        dims &= ~dim_bit(dim);
        if (step < room->span)
            return false;
        if (layout->sizes[dim] == DYNAMIC) {
            if (dims || stride < 0)
                return false;
            room->open_dim = dim;
        } else if (__builtin_mul_overflow(layout->sizes[dim] - 1, step, &reach) ||
                   __builtin_add_overflow(room->span, reach, &room->span)) {
            return false;
        } else if (stride < 0) {
            below += reach;
        }
    }
    room->offset = layout->offset == DYNAMIC ? below : layout->offset;
    if (room->offset < below)
        return false;
    room->start = room->offset - below;
    return true;
}
