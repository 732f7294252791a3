// Packing: copying an operand into the layout in which a kernel reads it fastest.
//
// To vectorise a *group* of loops, each operand that varies with them must hold them innermost and
// densely. Packing for the columns of a matmul transposes a weight, and packing for the pixels or
// for the window of a convolution is im2col. A constant is packed once, which counts as free.
#include "native/plan/plan.h"

#include <math.h>

// im2col repeats elements, so there is a limit to it.
enum { MAX_PACKED_BYTES = 64 << 20 };

// An operand that so many tiles read, and that is too large for the first cache, is worth panels.
enum { LEAST_PANEL_READERS = 8, LEAST_PANEL_BYTES = 32 << 10 };

// A kernel after the copies that pack for it.
typedef struct {
    const Plan *plan;
    Arena *arena;
    ARRAY(Step) copies;
    Step step;
} Variant;

// A load that the innermost loops repeat.
static bool is_streamed(const Kernel *kernel, const Node *node) {
    DimSet reduced = reduced_loops(kernel);
    return is_plain_access(node, NODE_LOAD) && (node->loops & (reduced ? reduced : node->loops));
}

// Whether a copy of what the load reads can be made ahead of all calls.
static bool is_constant_load(const Kernel *kernel, const Node *load) {
    bool is_constant = load->storage->is_invariant && size_is_static(load->linear.offset) &&
                       size_is_static(kernel_points(kernel, load->loops));
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        is_constant &= size_is_static(load->linear.strides[l]);
    return is_constant;
}

// A kernel that copies what `load` reads to `at` in `to`, and has a loop wherever `kernel` has.
static Kernel *new_copy(Arena *arena, const Kernel *kernel, const Node *load, Storage *to,
                        const Linear *at) {
    Kernel *copy = kernel_new_over(arena, kernel, load->loops);
    copy->parallel_count = kernel->loop_count;
    copy->runs_once = to->is_invariant;
    kernel_add_copy(copy, load->type, to, at, load->storage, &load->linear);
    return copy;
}

static void add_copy(Variant *variant, Kernel *copy) {
    kernel_normalise(copy);
    Step step = {copy, .tiling = choose_tiling(copy, variant->plan->target, variant->arena)};
    ARRAY_PUSH(variant->arena, variant->copies, step);
}

static bool is_dense_in(const Kernel *kernel, const Node *load, DimSet group) {
    Linear dense = load->linear;
    kernel_lay_out(kernel, group, size_constant(1), &dense);
    return linear_equal(&dense, &load->linear);
}

// Rows start on a cache line, unless they are so short that it would waste most of it.
static bool pack_group(Variant *variant, Node *load, DimSet group) {
    const Kernel *kernel = variant->step.kernel;
    int64_t line = CACHE_LINE / (int64_t)load->storage->element_size;
    Linear layout = {0};
    Formulas *f = kernel->formulas;
    Size row = kernel_lay_out(kernel, group, size_constant(1), &layout);
    if (formula_typical(f, row) > line)
        row = formula_scale(f, formula_divide_up(f, row, line), line);
    Size count = kernel_lay_out(kernel, load->loops & ~group, row, &layout);
    if ((load->loops & group) != group || load->is_in_band ||
        formula_typical(f, count) > MAX_PACKED_BYTES / (int64_t)load->storage->element_size)
        return false;
    Storage *packed =
        new_temporary(variant->arena, load->type, count, is_constant_load(kernel, load));
    add_copy(variant, new_copy(variant->arena, kernel, load, packed, &layout));
    load->storage = packed;
    load->linear = layout;
    return true;
}

// Makes the loops of a parallel group neighbours, and the innermost of the parallel loops.
static void gather_group(Kernel *kernel, DimSet group) {
    uint32_t order[MAX_KERNEL_LOOPS];
    DimSet parallel = all_dims(kernel->parallel_count);
    DimSet sets[] = {parallel & ~group, parallel, reduced_loops(kernel)};
    order_by_sets(sets, LENGTH_OF(sets), order);
    kernel_permute(kernel, order);
    kernel_coalesce(kernel);
}

// The kernel as it is for an empty group. Returns false if it cannot be packed, or need not be.
static bool make_variant(Variant *variant, const Kernel *original, DimSet group) {
    Kernel *kernel = variant->step.kernel = kernel_clone(variant->arena, original);
    FOR_EACH (node, kernel->nodes) {
        if (is_streamed(kernel, node) && (node->loops & group) &&
            !is_dense_in(kernel, node, group) && !pack_group(variant, node, group))
            return false;
    }
    if (group && !variant->copies.count)
        return false;
    if (count_dims(group) > 1)
        gather_group(kernel, group);
    variant->step.tiling = choose_tiling(kernel, variant->plan->target, variant->arena);
    return true;
}

// The parallel loops that the same operands vary with as with this one.
static DimSet kindred_loops(const Kernel *kernel, uint32_t loop) {
    DimSet loops = all_dims(kernel->parallel_count) & ~all_dims(kernel->slice_count);
    FOR_EACH (node, kernel->nodes)
        if (is_streamed(kernel, node))
            loops &= has_dim(node->loops, loop) ? node->loops : ~node->loops;
    return loops;
}

static uint32_t list_groups(const Kernel *kernel, DimSet *groups) {
    uint32_t count = 0;
    groups[count++] = 0;
    if (kernel_is_copy(kernel) || kernel->is_rare)
        return count;
    for (uint32_t l = kernel->slice_count; l < kernel->parallel_count; l++) {
        groups[count++] = dim_bit(l);
        DimSet kindred = kindred_loops(kernel, l);
        if (reduced_loops(kernel) && kindred != dim_bit(l) && innermost_dim(kindred) == l)
            groups[count++] = kindred;
    }
    if (reduced_loops(kernel) && kernel_may_reorder(kernel))
        groups[count++] = reduced_loops(kernel);
    return count;
}

static bool wants_panels(const Step *step, const Node *load) {
    const Kernel *kernel = step->kernel;
    uint32_t loop = step->tiling.vector_loop;
    if (!reduced_loops(kernel) || kernel->is_rare || !is_streamed(kernel, load) ||
        load->is_in_band || loop >= kernel->parallel_count ||
        !is_vector_node(&step->tiling, load) || tile_trips(kernel, &step->tiling, loop) == 1 ||
        kernel->loop_count == MAX_KERNEL_LOOPS)
        return false;
    int64_t points = typical_points(kernel, load->loops);
    int64_t readers = 1;
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        readers *= has_dim(load->loops, l) ? 1 : tile_trips(kernel, &step->tiling, l);
    bool is_free = is_constant_load(kernel, load) && !kernel->runs_once;
    return points <= typical_count(kernel->formulas, load->storage) &&
           (is_free || readers >= LEAST_PANEL_READERS) &&
           access_bytes(kernel, load, load->loops) > LEAST_PANEL_BYTES;
}

// Cuts the vector loop into panels as wide as the tile, each of which a tile then reads from its
// first byte to its last.
static void pack_panels(Variant *variant, Node *load) {
    const Kernel *kernel = variant->step.kernel;
    uint32_t loop = variant->step.tiling.vector_loop;
    int64_t width = tile_step(&variant->step.tiling, loop);
    Formulas *f = kernel->formulas;
    Size whole = formula_apply(f, HOST_DIVIDE, kernel->extents[loop], size_constant(width));
    Size covered = formula_scale(f, whole, width);
    Size left_over = formula_subtract(f, kernel->extents[loop], covered);
    size_learn_range(f->algebra, left_over, (Range){0, width - 1});
    Linear layout = {0};
    layout.strides[loop] = size_constant(1);
    Size rows = kernel_points(kernel, load->loops & ~dim_bit(loop));
    Size panel =
        kernel_lay_out(kernel, load->loops & ~dim_bit(loop), size_constant(width), &layout);
    Size count = formula_multiply(f, panel, formula_divide_up(f, kernel->extents[loop], width));
    Storage *packed =
        new_temporary(variant->arena, load->type, count, is_constant_load(kernel, load));

    Kernel *copy = new_copy(variant->arena, kernel, load, packed, &layout);
    if (!size_is(left_over, 0)) {
        Kernel *tail = kernel_clone(variant->arena, copy);
        tail->extents[loop] = left_over;
        Size *from = &kernel_node(tail, 0)->linear.offset;
        *from = formula_add(f, *from, formula_multiply(f, covered, load->linear.strides[loop]));
        kernel_node(tail, 1)->linear.offset = formula_multiply(f, whole, panel);
        add_copy(variant, tail);
    }
    copy->extents[loop] = covered;
    kernel_split(copy, loop, size_constant(width));
    kernel_node(copy, 1)->linear.strides[loop] = panel;
    add_copy(variant, copy);
    load->storage = packed;
    load->linear = layout;
    load->panel_stride = rows;
}

// Packing for one loop changes no loops, so panels can come straight from the original operand.
// Returns whether any operand takes them.
static bool add_panels(Variant *variant, const Kernel *original, DimSet group) {
    Kernel *kernel = variant->step.kernel;
    bool has_panels = false;
    for (NodeId id = 0; id < kernel->nodes.count; id++) {
        Node *load = kernel_node(kernel, id);
        if (!wants_panels(&variant->step, load))
            continue;
        for (uint32_t i = 0; i < variant->copies.count && count_dims(group) == 1; i++) {
            if (kernel_node(variant->copies.items[i].kernel, 1)->storage == load->storage) {
                variant->copies.items[i] = ARRAY_LAST(variant->copies);
                variant->copies.count--;
                *load = *kernel_node(original, id);
                break;
            }
        }
        pack_panels(variant, load);
        has_panels = true;
    }
    if (has_panels)
        choose_schedule(kernel, variant->plan->target, &variant->step.tiling);
    return has_panels;
}

static double variant_cycles(const Variant *variant) {
    double cycles = variant->step.tiling.cycles;
    FOR_EACH (copy, variant->copies)
        cycles +=
            copy->kernel->runs_once == variant->step.kernel->runs_once ? copy->tiling.cycles : 0;
    return cycles;
}

typedef struct {
    DimSet group;
    bool has_panels;
    double cycles;
    uint64_t fingerprint; // Of the kernel.
} PackChoice;

static PackChoice try_group(const Plan *plan, const Kernel *kernel, DimSet group) {
    Variant variant = {plan, .arena = plan->scratch};
    if (!make_variant(&variant, kernel, group))
        return (PackChoice){.cycles = INFINITY};
    PackChoice plain = {group, false, .cycles = variant_cycles(&variant)};
    if (!add_panels(&variant, kernel, group))
        return plain;
    plain.cycles += plan->target->costs->unpanelled_share * variant.step.tiling.busy_cycles;
    PackChoice panelled = {group, true, .cycles = variant_cycles(&variant)};
    return panelled.cycles <= plain.cycles ? panelled : plain;
}

static bool has_fingerprint(const void *choice, const void *fingerprint) {
    return ((const PackChoice *)choice)->fingerprint == *(const uint64_t *)fingerprint;
}

// Layers repeat, and each pass asks about the same kernels again, so choices are remembered.
static PackChoice choose_packing(Plan *plan, const Kernel *kernel) {
    uint64_t fingerprint = kernel_fingerprint(kernel);
    const PackChoice *known =
        hash_set_find(plan->choices, fingerprint, has_fingerprint, &fingerprint);
    if (known)
        return *known;
    DimSet groups[2 * MAX_KERNEL_LOOPS + 1];
    PackChoice best = {.cycles = INFINITY};
    uint32_t count = list_groups(kernel, groups);
    for (uint32_t i = 0; i < count; i++) {
        ArenaMark mark = arena_mark(plan->scratch);
        PackChoice choice = try_group(plan, kernel, groups[i]);
        best = choice.cycles < best.cycles ? choice : best;
        arena_release(plan->scratch, mark);
    }
    best.fingerprint = fingerprint;
    hash_set_add(plan->arena, plan->choices, fingerprint, ARENA_COPY(plan->arena, &best, 1));
    return best;
}

double estimate_cycles(Plan *plan, const Kernel *kernel) {
    return choose_packing(plan, kernel).cycles;
}

Step pack_operands(Plan *plan, const Kernel *kernel) {
    PackChoice choice = choose_packing(plan, kernel);
    Variant variant = {plan, .arena = plan->arena};
    make_variant(&variant, kernel, choice.group);
    if (choice.has_panels)
        add_panels(&variant, kernel, choice.group);
    FOR_EACH (copy, variant.copies)
        add_step(plan, *copy);
    return variant.step;
}
