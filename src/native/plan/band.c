// Bands: kernels that run in turn on one slice of their data, then on the next, so that what passes
// between them stays in the cache. For attention, a slice is some rows of one head:
//
//   for each slice:  s = q * k;  m = max(s);  p = exp(s - m);  y = p * v
//
// The first loops of each member number the slices. Slice c touches only the c-th part of any
// storage that one member writes and another reads.
#include "native/plan/plan.h"

enum { MOST_MEMBERS = 12, MOST_PASSED = 32, TRIED_COUNTS = 3, MOST_FINER = 16 };

// A slice of the first member's largest operand takes at most this share of the cache.
enum { SLICES_IN_CACHE = 3 };

// Estimates err, and a sliced kernel is one more to compile.
static const double BAND_TOLL = 1.05;

// What a byte costs beyond the cache. A store brings its line in, and later takes it out again.
static const double LOAD_CYCLES = 0.05, STORE_CYCLES = 0.1;

typedef struct {
    Plan *plan;
    int64_t slices;
    uint32_t count;
    Kernel *members[MOST_MEMBERS];    // In the scratch arena.
    uint32_t positions[MOST_MEMBERS]; // Among the plan's kernels.
    double gain;                      // In cycles.
} Band;

// Slicing one kernel

// Makes the first loops those that step from one part of the access's storage to the next.
static bool slice_along(Kernel *kernel, NodeId access, int64_t slices) {
    const Node *node = kernel_node(kernel, access);
    const int64_t *strides = node->linear.strides;
    if (node->storage->count % slices)
        return false;
    int64_t part = node->storage->count / slices;
    for (uint32_t l = 0; l < kernel->parallel_count; l++) {
        if (strides[l] > 0 && strides[l] < part && part % strides[l] == 0 &&
            !kernel_limit_extent(kernel, l, part / strides[l]))
            return false;
    }
    DimSet slicing = 0;
    uint32_t order[MAX_KERNEL_LOOPS];
    uint32_t count = 0;
    for (int64_t span = node->storage->count; span > part; span = strides[order[count++]]) {
        uint32_t l = 0;
        while (l < kernel->parallel_count && strides[l] * kernel->extents[l] != span)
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
    return kernel_points(kernel, all_dims(kernel->slice_count)) == slices;
}

static bool stays_in_its_part(const Kernel *kernel, const Node *access, int64_t slices) {
    int64_t part = access->storage->count / slices;
    Linear sliced = access->linear;
    kernel_lay_out(kernel, all_dims(kernel->slice_count), part, &sliced);
    Bounds bounds = linear_bounds(kernel, &sliced, ~all_dims(kernel->slice_count));
    return is_plain_access(access, access->kind) && access->storage->count % slices == 0 &&
           linear_equal(&sliced, &access->linear) && bounds.lowest >= 0 && bounds.highest < part;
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
            (!link || storage_size(node->storage) >= storage_size(link->storage)))
            link = node;
    return link;
}

static bool join(Band *band, uint32_t position) {
    const Kernel *original = band->plan->kernels.items[position];
    if (original->runs_once || kernel_has(original, NODE_FOR))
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
           storage->loads == count_accesses_in(band, NODE_LOAD, storage) && storage->stores == 1 &&
           count_accesses_in(band, NODE_STORE, storage);
}

// What a member gains since its band has just touched a large storage, or will alone.
static double saved_cycles(const Band *band, uint32_t member) {
    const Kernel *kernel = band->members[member];
    Band earlier = *band;
    earlier.count = member;
    double cycles = 0;
    FOR_EACH (node, kernel->nodes) {
        if (!node->storage || storage_size(node->storage) <= band->plan->target->cache_bytes)
            continue;
        double size = (double)storage_size(node->storage);
        if (node->kind == NODE_STORE)
            cycles += is_private(band, node->storage) ? size * STORE_CYCLES : 0;
        else if (node->is_in_band || (count_accesses_in(&earlier, NODE_LOAD, node->storage) &&
                                      stays_in_its_part(kernel, node, band->slices)))
            cycles += size * LOAD_CYCLES;
    }
    return cycles;
}

// Keeps in `best` the first members of the band that gain most, if they gain more than it does.
static void keep_best_start(const Band *whole, Band *best) {
    Plan *plan = whole->plan;
    Band band = *whole;
    double loss = 0;
    for (band.count = 1; band.count <= whole->count; band.count++) {
        loss += estimate_cycles(plan, band.members[band.count - 1]) * BAND_TOLL -
                estimate_cycles(plan, plan->kernels.items[band.positions[band.count - 1]]);
        band.gain = -loss;
        for (uint32_t i = 0; i < band.count; i++)
            band.gain += saved_cycles(&band, i);
        if (band.count > 1 && band.gain > best->gain)
            *best = band;
    }
}

static Band find_band(Plan *plan, uint32_t first) {
    Band best = {.plan = plan};
    const Kernel *kernel = plan->kernels.items[first];
    const Node *link = find_link(&best, kernel);
    int64_t size = link ? (int64_t)storage_size(link->storage) : 0;
    if (size <= plan->target->cache_bytes)
        return best;
    int64_t points = kernel_points(kernel, all_dims(kernel->parallel_count));
    int64_t fewest = divide_up(size, plan->target->cache_bytes / SLICES_IN_CACHE);
    fewest = fewest > WANTED_TASKS ? fewest : WANTED_TASKS;
    uint32_t tried = 0;
    for (int64_t slices = fewest; slices < fewest * MOST_FINER && tried < TRIED_COUNTS; slices++) {
        Band band = {plan, .slices = slices};
        if (points % slices == 0)
            grow(&band, first);
        if (band.count > 1) {
            keep_best_start(&band, &best);
            tried++;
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
