// Bands: kernels that run in turn on one slice of their data, then on the next, so that what passes
// between them stays in the cache. For attention, a slice is some rows of one head:
//
//   for each slice:  s = q * k;  m = max(s);  p = exp(s - m);  y = p * v
//
// The first loops of each member number the slices. Slice c touches only the c-th part of any
// storage that one member writes and another reads.
#include "native/plan/plan.h"

#include <math.h>

enum { MOST_MEMBERS = 12, MOST_PASSED = 32, TRIED_COUNTS = 3, MOST_FINER = 16 };

// Whatever the sizes are, so that threads have some to share.
enum { FEWEST_SLICES = 4 };

// A slice of the first member's largest operand takes at most this share of the cache.
enum { SLICES_IN_CACHE = 3 };

// Estimates err, and a sliced kernel is one more to compile.
static const double BAND_PENALTY = 1.05;

typedef struct {
    Plan *plan;
    Size slices;
    uint32_t count;
    Kernel *members[MOST_MEMBERS];    // In the scratch arena.
    uint32_t positions[MOST_MEMBERS]; // Among the plan's kernels.
    double gain;                      // In cycles.
} Band;

// Slicing one kernel

// Makes the first loops those that step from one part of the access's storage to the next.
static bool slice_along(Kernel *kernel, NodeId access, Size slices) {
    Formulas *f = kernel->formulas;
    const Node *node = kernel_node(kernel, access);
    const Size *strides = node->linear.strides;
    Size part;
    Size steps;
    if (!size_divide(f->algebra, node->storage->count, slices, &part))
        return false;
    for (uint32_t l = 0; l < kernel->parallel_count; l++) {
        if (strides[l].factor > 0 && size_divide(f->algebra, part, strides[l], &steps) &&
            !size_is(steps, 1) && !kernel_limit_extent(kernel, l, steps))
            return false;
    }
    DimSet slicing = 0;
    uint32_t order[MAX_KERNEL_LOOPS];
    uint32_t count = 0;
    for (Size span = node->storage->count; !size_same(span, part); span = strides[order[count++]]) {
        uint32_t l = 0;
        while (l < kernel->parallel_count &&
               (has_dim(slicing, l) ||
                !size_same(formula_multiply(f, strides[l], kernel->extents[l]), span)))
            l++;
        if (l == kernel->parallel_count)
            return false;
        order[count] = l;
        slicing |= dim_bit(l);
    }
    kernel->slice_count = count;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        if (!has_dim(slicing, l))
            order[count++] = l;
    kernel_permute(kernel, order);
    return size_same(kernel_points(kernel, all_dims(kernel->slice_count)), slices);
}

// Whether the loops lie densely around each other, and fill `part` elements.
static bool fills(const Kernel *kernel, const Linear *linear, DimSet loops, Size part) {
    Size span = size_constant(1);
    for (DimSet rest = loops; rest;) {
        uint32_t loop = nth_dim(rest, 0);
        bool is_next = size_same(linear->strides[loop], span);
        span = is_next ? formula_multiply(kernel->formulas, span, kernel->extents[loop]) : span;
        loops &= is_next ? ~dim_bit(loop) : loops;
        rest = is_next ? loops : rest & (rest - 1);
    }
    return !loops && size_is(linear->offset, 0) && size_same(span, part);
}

static bool stays_in_its_part(const Kernel *kernel, const Node *access, Size slices) {
    Formulas *f = kernel->formulas;
    Size part;
    if (!is_plain_access(access, access->kind) ||
        !size_divide(f->algebra, access->storage->count, slices, &part))
        return false;
    Linear sliced = access->linear;
    DimSet inner = access->loops & ~all_dims(kernel->slice_count);
    kernel_lay_out(kernel, all_dims(kernel->slice_count), part, &sliced);
    Size lowest;
    Size highest;
    linear_bounds(kernel, &sliced, inner, &lowest, &highest);
    return linear_equal(&sliced, &access->linear) &&
           (fills(kernel, &sliced, inner, part) ||
            (formula_is_natural(f, lowest) &&
             size_is(formula_apply(f, HOST_LESS, highest, part), 1)));
}

// Growing a band

static uint32_t count_accesses_in(const Band *band, NodeKind kind, const Storage *storage) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < band->count; i++)
        FOR_EACH (node, band->members[i]->nodes)
            count += node->kind == kind && node->storage == storage;
    return count;
}

static bool is_written_by_parts(const Band *band, const Storage *storage) {
    for (uint32_t i = 0; i < band->count; i++)
        FOR_EACH (node, band->members[i]->nodes)
            if (node->kind == NODE_STORE && node->storage == storage &&
                !stays_in_its_part(band->members[i], node, band->slices))
                return false;
    return true;
}

static bool overwrites(const Band *band, const Kernel *kernel) {
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_STORE && (count_accesses_in(band, NODE_LOAD, node->storage) ||
                                         count_accesses_in(band, NODE_STORE, node->storage)))
            return true;
    return false;
}

static bool reads_band(const Band *band, const Node *node) {
    return node->kind == NODE_LOAD && count_accesses_in(band, NODE_STORE, node->storage);
}

// Whether each result has elements of its own in the access, unlike in the operand of a matmul.
static bool is_walked(const Kernel *kernel, const Node *node) {
    return node->storage && !(all_dims(kernel->parallel_count) & ~node->loops);
}

// The largest load of what the band writes or, to start a band, the largest access. NULL if none.
static const Node *find_link(const Band *band, const Kernel *kernel) {
    const Node *link = NULL;
    FOR_EACH (node, kernel->nodes)
        if ((band->count ? reads_band(band, node) : is_walked(kernel, node)) &&
            (!link ||
             typical_size(band->plan, node->storage) >= typical_size(band->plan, link->storage)))
            link = node;
    return link;
}

static bool join(Band *band, uint32_t position) {
    const Kernel *original = band->plan->kernels.items[position];
    if (original->runs_once || original->is_rare || kernel_has(original, NODE_FOR))
        return false;
    FOR_EACH (node, original->nodes)
        if (node->storage && access_size(node) != node->storage->element_size)
            return false;
    Kernel *kernel = kernel_clone(band->plan->scratch, original);
    if (!slice_along(kernel, find_link(band, kernel) - kernel->nodes.items, band->slices))
        return false;
    FOR_EACH (node, kernel->nodes) {
        node->is_in_band = reads_band(band, node);
        if (node->is_in_band && !(stays_in_its_part(kernel, node, band->slices) &&
                                  is_written_by_parts(band, node->storage)))
            return false;
    }
    band->members[band->count] = kernel;
    band->positions[band->count++] = position;
    return true;
}

// Takes in the kernels that read the band's results. One that does not can run before the band.
static void grow(Band *band, uint32_t first) {
    const Plan *plan = band->plan;
    for (uint32_t at = first; at < plan->kernels.count && at < first + MOST_PASSED; at++) {
        const Kernel *kernel = plan->kernels.items[at];
        if (kernel && (band->count == MOST_MEMBERS || overwrites(band, kernel) ||
                       (find_link(band, kernel) && !join(band, at))))
            return;
    }
}

// Choosing one

// Whether all slices can use the same memory for it.
static bool is_private(const Band *band, const Storage *storage) {
    return storage->kind == STORAGE_TEMPORARY && storage->loads &&
           storage->loads == count_accesses_in(band, NODE_LOAD, storage) && storage->stores &&
           storage->stores == count_accesses_in(band, NODE_STORE, storage);
}

// What a member gains since its band has just touched a large storage, or will alone.
static double saved_cycles(const Band *band, uint32_t member) {
    const Kernel *kernel = band->members[member];
    Band earlier = *band;
    earlier.count = member;
    const Costs *costs = band->plan->target->costs;
    double cycles = 0;
    FOR_EACH (node, kernel->nodes) {
        if (!node->storage ||
            typical_size(band->plan, node->storage) <= band->plan->target->cache_bytes)
            continue;
        double size = fmin((double)typical_size(band->plan, node->storage),
                           access_bytes(kernel, node, node->loops));
        if (node->kind == NODE_STORE)
            cycles += is_private(band, node->storage) ? size * costs->far_store : 0;
        else if (node->is_in_band || (count_accesses_in(&earlier, NODE_LOAD, node->storage) &&
                                      stays_in_its_part(kernel, node, band->slices)))
            cycles += size * costs->far_load;
    }
    return cycles;
}

// Keeps in `best` the first members of the band that gain most, if they gain more than it does.
static void keep_best_start(const Band *whole, Band *best) {
    Plan *plan = whole->plan;
    Band band = *whole;
    double loss = 0;
    for (band.count = 1; band.count <= whole->count; band.count++) {
        loss += estimate_cycles(plan, band.members[band.count - 1]) * BAND_PENALTY -
                estimate_cycles(plan, plan->kernels.items[band.positions[band.count - 1]]);
        band.gain = -loss;
        for (uint32_t i = 0; i < band.count; i++)
            band.gain += saved_cycles(&band, i);
        if (band.count > 1 && band.gain > best->gain)
            *best = band;
    }
}

// The products of the symbols by which the link's outermost loops could count slices.
static uint32_t list_slicings(const Kernel *kernel, const Node *link, Monomial *slicings) {
    uint32_t count = 0;
    Size slices = size_constant(1);
    slicings[count++] = NO_SYMBOLS;
    for (DimSet rest = link->loops & all_dims(kernel->parallel_count); rest;) {
        uint32_t outermost = nth_dim(rest, 0);
        for (uint32_t l = 0; l < kernel->parallel_count; l++)
            if (has_dim(rest, l) &&
                typical_stride(kernel, link, l) > typical_stride(kernel, link, outermost))
                outermost = l;
        rest &= ~dim_bit(outermost);
        SymbolList symbols = size_symbols(kernel->formulas->algebra, kernel->extents[outermost]);
        for (uint32_t i = 0; i < symbols.count && count < MAX_KERNEL_LOOPS; i++) {
            slices = formula_multiply(kernel->formulas, slices, (Size){1, symbols.items[i]});
            slicings[count++] = slices.symbols;
        }
    }
    return count;
}

static Band find_band(Plan *plan, uint32_t first) {
    enum { MOST_CANDIDATES = 1 << 20 }; // A typical size may be vast.
    Band best = {.plan = plan};
    const Kernel *kernel = plan->kernels.items[first];
    const Node *link = find_link(&best, kernel);
    int64_t size = link ? typical_size(plan, link->storage) : 0;
    if (size <= plan->target->cache_bytes)
        return best;
    Size points = kernel_points(kernel, all_dims(kernel->parallel_count));
    Monomial slicings[MAX_KERNEL_LOOPS];
    uint32_t count = list_slicings(kernel, link, slicings);
    for (uint32_t i = 0; i < count; i++) {
        int64_t fewest = divide_up(size, plan->target->cache_bytes / SLICES_IN_CACHE);
        int64_t least = size_is_static(points) ? WANTED_TASKS : FEWEST_SLICES;
        fewest = divide_up(fewest, formula_typical(plan->formulas, (Size){1, slicings[i]}));
        fewest = fewest > least ? fewest : least;
        uint32_t tried = 0;
        int64_t end = fewest + MOST_CANDIDATES;
        end = fewest * MOST_FINER < end ? fewest * MOST_FINER : end;
        for (int64_t slices = fewest;
             slices < end && slices <= points.factor && tried < TRIED_COUNTS; slices++) {
            Band band = {plan, .slices = {slices, slicings[i]}};
            if (is_multiple_of(points, slices))
                grow(&band, first);
            if (band.count > 1) {
                keep_best_start(&band, &best);
                tried++;
            }
        }
    }
    return best;
}

// Packing and the kernels that the band passes come first, since the members need what they make.
static void add_band(const Band *band) {
    Plan *plan = band->plan;
    Step steps[MOST_MEMBERS];
    for (uint32_t at = band->positions[0], i = 0; i < band->count; at++) {
        if (at == band->positions[i]) {
            steps[i] = pack_operands(plan, band->members[i]);
            steps[i].is_joined = i + 1 < band->count;
            i++;
        } else if (plan->kernels.items[at]) {
            add_step(plan, pack_operands(plan, plan->kernels.items[at]));
        }
        plan->kernels.items[at] = NULL;
    }
    for (uint32_t i = 0; i < band->count; i++) {
        FOR_EACH (node, band->members[i]->nodes)
            if (node->kind == NODE_STORE && is_private(band, node->storage))
                node->storage->slices = band->slices;
        add_step(plan, steps[i]);
    }
}

bool add_band_from(Plan *plan, uint32_t first) {
    ArenaMark mark = arena_mark(plan->scratch);
    Band band = find_band(plan, first);
    if (band.count)
        add_band(&band);
    arena_release(plan->scratch, mark);
    return band.count;
}
