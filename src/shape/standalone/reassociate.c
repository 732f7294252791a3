// Reassociation: dividing the expanded shape into one group for each size of the collapsed one.
//
// If two nested runs of dims both make a size, so does every run between them. Hence the earlier of
// each cut of two groupings is a grouping again, and so is the later: there is an earliest and a
// latest grouping, and all others lie between. The answer is unique when these two agree.
//
// Shapes are short and irregular, so mispredicted branches are most of the cost. The loops over
// dims therefore compute with conditions instead of branching on them.
#include "pleat/shape.h"

#include <stdbool.h>

// A shape that is read forwards or backwards.
typedef struct {
    const int64_t *first;
    ptrdiff_t step;
    size_t rank;
} Shape;

static inline int64_t size_at(Shape shape, size_t dim) {
    return shape.first[(ptrdiff_t)dim * shape.step];
}

static inline Shape mirror(Shape shape) {
    return (Shape){shape.first + shape.rank - 1, -1, shape.rank};
}

static inline int64_t choose(bool condition, int64_t then, int64_t otherwise) {
    return otherwise ^ ((then ^ otherwise) & -(int64_t)condition);
}

// The size of a group after it takes one more dim. A product that overflows becomes -1, which
// equals no size, and which a later 0 still makes 0.
static inline int64_t grow(int64_t group, int64_t size) {
    int64_t product;
    bool overflows = __builtin_mul_overflow(group, size, &product);
    product |= -(int64_t)(overflows | (product < 0));
    return choose((group == PLEAT_DYNAMIC) | (size == PLEAT_DYNAMIC), PLEAT_DYNAMIC, product);
}

// What a group that has made its size can still take: unit dims, any static dim, or any dim.
typedef enum { TAKES_UNITS, TAKES_STATIC, TAKES_ANY } Slack;

static inline Slack slack_of(int64_t size) {
    return (Slack)((size <= 0) + (size < 0));
}

// Matches as a shell matches wildcards. Each group ends as soon as it makes its size. When a group
// never does, the nearest one before it with more slack takes one more dim, and the match resumes
// there; one with no more slack could only leave it dims that it has tried. Retries nest two deep,
// so the search takes O(rank^3) steps, and O(rank^2) where no size is 0.
static inline bool find_earliest(Shape expanded, Shape collapsed, uint8_t *starts) {
    size_t last = collapsed.rank - 1, group = 0, dim = 0;
    int64_t size = 1;
    for (;;) {
        for (; dim < expanded.rank; dim++) {
            size = grow(size, size_at(expanded, dim));
            starts[group + 1] = (uint8_t)(dim + 1);
            bool ends = (size == size_at(collapsed, group)) & (group < last);
            group += ends;
            size = choose(ends, 1, size);
        }
        if (group == last && size == size_at(collapsed, last) && starts[last] < expanded.rank)
            return true;
        Slack stuck = slack_of(size_at(collapsed, group));
        do {
            if (group-- == 0)
                return false;
        } while (slack_of(size_at(collapsed, group)) <= stuck);
        dim = starts[group + 1];
        size = size_at(collapsed, group);
    }
}

static inline bool is_size(int64_t size) {
    return (uint64_t)size <= (uint64_t)PLEAT_DYNAMIC;
}

static PleatShapeStatus group_units(Shape expanded) {
    bool valid = true, units = true;
    for (size_t dim = 0; dim < expanded.rank; dim++) {
        valid &= is_size(size_at(expanded, dim));
        units &= size_at(expanded, dim) == 1;
    }
    if (!valid)
        return PLEAT_SHAPE_INVALID;
    return units ? PLEAT_SHAPE_OK : PLEAT_SHAPE_NO_GROUPING;
}

// The latest grouping is the mirror image of the earliest grouping of the mirrored shapes. Returns
// whether it puts a dim other than a unit dim elsewhere than `earliest` does.
static bool latest_differs(Shape expanded, Shape collapsed, const PleatGroups *earliest,
                           PleatGroups *latest) {
    PleatGroups mirrored = {0};
    find_earliest(mirror(expanded), mirror(collapsed), mirrored.starts);
    *latest = (PleatGroups){.count = earliest->count};
    size_t early = 0, late = 0;
    bool differs = false;
    for (size_t dim = 0; dim < expanded.rank; dim++) {
        differs |= (early != late) & (size_at(expanded, dim) != 1);
        latest->starts[late + 1] = (uint8_t)(dim + 1);
        early += dim + 1 == earliest->starts[early + 1];
        late += dim + 1 == expanded.rank - mirrored.starts[collapsed.rank - 1 - late];
    }
    return differs;
}

PleatShapeStatus pleat_reassociate(const int64_t *sizes, size_t rank, const int64_t *new_sizes,
                                   size_t new_rank, PleatGroups *groups, PleatGroups *other) {
    const Shape shapes[] = {{sizes, 1, rank}, {new_sizes, 1, new_rank}};
    Shape expanded = {shapes[rank < new_rank].first, 1, shapes[rank < new_rank].rank};
    Shape collapsed = {shapes[rank >= new_rank].first, 1, shapes[rank >= new_rank].rank};
    if (!groups || expanded.rank > PLEAT_MAX_RANK || (rank && !sizes) || (new_rank && !new_sizes))
        return PLEAT_SHAPE_INVALID;
    *groups = (PleatGroups){.count = (uint8_t)collapsed.rank};
    if (collapsed.rank == 0)
        return group_units(expanded);

    bool valid = true;
    size_t with_slack = 0;
    for (size_t dim = 0; dim < expanded.rank; dim++) {
        int64_t size = size_at(collapsed, dim < collapsed.rank ? dim : 0);
        valid &= is_size(size_at(expanded, dim));
        valid &= is_size(size);
        with_slack += (dim < collapsed.rank) & (size <= 0);
    }
    if (!valid)
        return PLEAT_SHAPE_INVALID;
    if (!find_earliest(expanded, collapsed, groups->starts))
        return PLEAT_SHAPE_NO_GROUPING;
    // Other dims than unit dims can move only between two groups with slack.
    PleatGroups unwanted;
    if (with_slack > 1 && latest_differs(expanded, collapsed, groups, other ? other : &unwanted))
        return PLEAT_SHAPE_AMBIGUOUS;
    return PLEAT_SHAPE_OK;
}
