#include "shape/reshape_plan.h"

// A search for cuts that divide two shapes into runs of dims with equal products.
typedef struct {
    SizeAlgebra *algebra;
    SizeShape coarse, fine;
    uint32_t longest_coarse; // The most dims in a run of `coarse`.
    Expansions expansions;   // Whether a run of `fine` may have two dynamic sizes.
    Reassociation *coarse_runs, *fine_runs;
    DimSet dead_ends[MAX_RANK]; // For each dim of `coarse`, the dims of `fine` that were tried.
} Search;

static bool run_product(SizeAlgebra *algebra, SizeShape shape, uint32_t start, uint32_t end,
                        Size *product) {
    return size_product(algebra, shape.sizes + start, end - start, product);
}

// Runs can follow a cut only if what is left of both shapes is equal. Where that overflows, the
// runs themselves decide.
static bool may_cut_at(const Search *search, uint32_t coarse, uint32_t fine) {
    if (coarse == search->coarse.rank || fine == search->fine.rank)
        return coarse == search->coarse.rank && fine == search->fine.rank;
    Size a;
    Size b;
    return !has_dim(search->dead_ends[coarse], fine) &&
           (!run_product(search->algebra, search->coarse, coarse, search->coarse.rank, &a) ||
            !run_product(search->algebra, search->fine, fine, search->fine.rank, &b) ||
            size_equal(search->algebra, a, b));
}

// Divides what is left from these dims on, as run number `run` and those after it, shortest first.
static bool find_runs(Search *search, uint32_t run, uint32_t coarse, uint32_t fine) {
    search->coarse_runs->starts[run] = (uint8_t)coarse;
    search->fine_runs->starts[run] = (uint8_t)fine;
    if (coarse == search->coarse.rank) {
        search->coarse_runs->count = search->fine_runs->count = (uint8_t)run;
        return true;
    }
    SizeAlgebra *algebra = search->algebra;
    for (uint32_t end = coarse + 1;
         end <= search->coarse.rank && end - coarse <= search->longest_coarse; end++) {
        Size wanted;
        if (!run_product(algebra, search->coarse, coarse, end, &wanted))
            continue;
        uint32_t dynamic = 0;
        for (uint32_t fine_end = fine + 1; fine_end <= search->fine.rank; fine_end++) {
            dynamic += !size_is_static(search->fine.sizes[fine_end - 1]);
            if (dynamic > 1 && search->expansions == ONE_DYNAMIC)
                break;
            Size product;
            if (run_product(algebra, search->fine, fine, fine_end, &product) &&
                size_equal(algebra, wanted, product) && may_cut_at(search, end, fine_end) &&
                find_runs(search, run + 1, end, fine_end))
                return true;
        }
    }
    search->dead_ends[coarse] |= dim_bit(fine);
    return false;
}

bool size_reassociate(SizeAlgebra *algebra, SizeShape expanded, SizeShape collapsed,
                      Expansions expansions, Reassociation *groups) {
    if (expanded.rank < collapsed.rank)
        return false;
    if (collapsed.rank == 0) {
        *groups = (Reassociation){0};
        for (uint32_t d = 0; d < expanded.rank; d++)
            if (!size_is(expanded.sizes[d], 1))
                return false;
        return true;
    }
    Reassociation single_dims;
    Search search = {algebra, collapsed, expanded, 1, expansions, &single_dims, groups, {0}};
    return find_runs(&search, 0, 0, 0);
}

static SizeShape middle_shape(const ReshapePlan *plan) {
    return (SizeShape){plan->middle, plan->middle_rank};
}

static bool plan_one_step(SizeAlgebra *algebra, SizeShape from, SizeShape to, Expansions expansions,
                          ReshapePlan *plan) {
    plan->step_count = from.rank != to.rank;
    if (from.rank >= to.rank)
        return size_reassociate(algebra, from, to, MULTI_DYNAMIC, &plan->groups[0]);
    return size_reassociate(algebra, to, from, ONE_DYNAMIC, &plan->groups[0]) ||
           (expansions == MULTI_DYNAMIC &&
            size_reassociate(algebra, to, from, MULTI_DYNAMIC, &plan->groups[0]));
}

// Through the shape with the cuts that both have: 2x3x5 -> 6x5 -> 3x2x5.
static bool plan_collapse_first(SizeAlgebra *algebra, SizeShape from, SizeShape to,
                                Expansions expansions, ReshapePlan *plan) {
    Reassociation *runs = plan->groups;
    Search search = {algebra, from, to, MAX_RANK, expansions, &runs[0], &runs[1], {0}};
    if (from.rank == 0 || to.rank == 0 || !find_runs(&search, 0, 0, 0))
        return false;
    plan->middle_rank = runs[0].count;
    for (uint32_t g = 0; g < runs[0].count; g++)
        run_product(algebra, from, runs[0].starts[g], runs[0].starts[g + 1], &plan->middle[g]);
    return runs[0].count < from.rank && runs[0].count < to.rank;
}

// One shape, as its dims are used up from the outermost on.
typedef struct {
    SizeShape shape;
    uint32_t dim;
    Size rest; // Of that dim; 1 past the end.
} Cursor;

static void move_to(Cursor *cursor, uint32_t dim) {
    cursor->dim = dim;
    cursor->rest = dim < cursor->shape.rank ? cursor->shape.sizes[dim] : size_constant(1);
}

static bool take_factor(SizeAlgebra *algebra, Cursor *cursor, Size factor) {
    if (size_same(cursor->rest, factor) && cursor->dim < cursor->shape.rank) {
        move_to(cursor, cursor->dim + 1);
        return true;
    }
    return size_divide(algebra, cursor->rest, factor, &cursor->rest);
}

// Through the shape with the cuts that either has: n x 6 x m -> n x 2 x 3 x m -> 2n x 3m.
static bool plan_expand_first(SizeAlgebra *algebra, SizeShape from, SizeShape to,
                              ReshapePlan *plan) {
    Cursor a = {.shape = from};
    Cursor b = {.shape = to};
    move_to(&a, 0);
    move_to(&b, 0);
    plan->middle_rank = 0;
    while (a.dim < from.rank || b.dim < to.rank) {
        Size unused;
        bool a_is_next = b.dim == to.rank ||
                         (a.dim < from.rank && size_divide(algebra, b.rest, a.rest, &unused));
        Size factor = a_is_next ? a.rest : b.rest;
        if (plan->middle_rank == MAX_RANK || !take_factor(algebra, &a, factor) ||
            !take_factor(algebra, &b, factor))
            return false;
        plan->middle[plan->middle_rank++] = factor;
    }
    SizeShape middle = middle_shape(plan);
    return middle.rank > from.rank && middle.rank > to.rank &&
           size_reassociate(algebra, middle, from, ONE_DYNAMIC, &plan->groups[0]) &&
           size_reassociate(algebra, middle, to, MULTI_DYNAMIC, &plan->groups[1]);
}

bool plan_reshape(SizeAlgebra *algebra, SizeShape from, SizeShape to, Expansions expansions,
                  ReshapePlan *plan) {
    if (plan_one_step(algebra, from, to, expansions, plan))
        return true;
    plan->step_count = 2;
    return plan_collapse_first(algebra, from, to, ONE_DYNAMIC, plan) ||
           plan_expand_first(algebra, from, to, plan) ||
           (expansions == MULTI_DYNAMIC &&
            plan_collapse_first(algebra, from, to, expansions, plan));
}
