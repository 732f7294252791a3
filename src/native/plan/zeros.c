// Transposed convolutions without their zeros. Exporters spread the pixels out in an array of
// zeros, and convolve that. With pixels at the odd places, and four taps:
//
//   y[2i]     = t[2i + 1] * w[1] + t[2i + 3] * w[3]
//   y[2i + 1] = t[2i + 1] * w[0] + t[2i + 3] * w[2]
//
// So each *phase* of the output is a convolution with a part of the taps.
#include "native/plan/convolution.h"

#include <stdlib.h>

enum { WIDEST_GAP = 8, MOST_PHASES = 16, MOST_TRIES = 1 << 12 };

// Whether two accesses may meet

// A stride, and how often a difference of two places may hold it.
typedef struct {
    int64_t stride, least, most;
} Term;

typedef struct {
    Term terms[2 * MAX_KERNEL_LOOPS]; // By falling strides.
    uint32_t count, tries;
} Difference;

// Adds the loops of an access, or subtracts them. Returns false if a number is not known.
static bool add_terms(Difference *d, const Kernel *kernel, const Node *access, int64_t sign) {
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        Size stride = access->linear.strides[l];
        if (!stride.factor)
            continue;
        if (!size_is_static(stride))
            return false;
        int64_t reach = size_is_static(kernel->extents[l])
                            ? kernel->extents[l].factor - 1
                            : (INT64_MAX >> 8) / llabs(stride.factor);
        uint32_t at = 0;
        while (at < d->count && d->terms[at].stride > llabs(stride.factor))
            at++;
        if (at == d->count || d->terms[at].stride != llabs(stride.factor)) {
            memmove(d->terms + at + 1, d->terms + at, (d->count++ - at) * sizeof *d->terms);
            d->terms[at] = (Term){.stride = llabs(stride.factor)};
        }
        if (stride.factor * sign > 0)
            d->terms[at].most += reach;
        else
            d->terms[at].least -= reach;
    }
    return size_is_static(access->linear.offset);
}

// Whether the terms from `first` on may sum to `wanted`. A long search counts as yes.
static bool may_sum_to(Difference *d, uint32_t first, int64_t wanted) {
    if (first == d->count)
        return !wanted;
    int64_t lowest = 0;
    int64_t highest = 0;
    for (uint32_t i = first + 1; i < d->count; i++) {
        lowest += d->terms[i].stride * d->terms[i].least;
        highest += d->terms[i].stride * d->terms[i].most;
    }
    Term term = d->terms[first];
    int64_t times = (wanted - highest) / term.stride - 1;
    for (times = times > term.least ? times : term.least;
         times <= term.most && wanted - times * term.stride >= lowest; times++) {
        int64_t rest = wanted - times * term.stride;
        if (++d->tries > MOST_TRIES || (rest <= highest && may_sum_to(d, first + 1, rest)))
            return true;
    }
    return false;
}

// The store that puts the pixels among the zeros.
typedef struct {
    const Kernel *kernel;
    const Node *store;
} Pixels;

static bool may_meet(const Kernel *kernel, const Node *load, Pixels pixels) {
    Difference d = {.count = 0};
    return !add_terms(&d, kernel, load, 1) || !add_terms(&d, pixels.kernel, pixels.store, -1) ||
           may_sum_to(&d, 0, pixels.store->linear.offset.factor - load->linear.offset.factor);
}

// Phases

// Whether the storage is filled with zeros, and then has one more store.
static bool find_pixels(const Plan *plan, const Storage *storage, Pixels *pixels) {
    if (storage->kind != STORAGE_TEMPORARY || storage->stores != 2 ||
        storage->first_use == storage->last_write)
        return false;
    const Kernel *filler = plan->kernels.items[storage->first_use - 1];
    const Node *fill = only_store(filler, storage);
    pixels->kernel = plan->kernels.items[storage->last_write - 1];
    pixels->store = only_store(pixels->kernel, storage);
    return fill && pixels->store && filler->loop_count && pixels->kernel->loop_count &&
           store_is_whole(filler, fill) && node_operand(filler, fill, 0)->kind == NODE_CONSTANT &&
           !node_operand(filler, fill, 0)->bits &&
           access_size(pixels->store) == storage->element_size;
}

// Keeps every `step`th index of a loop, from `first` on.
static Kernel *thinned(const Plan *plan, const Kernel *whole, uint32_t loop, int64_t first,
                       int64_t step) {
    Formulas *f = plan->formulas;
    Kernel *kernel = kernel_clone(plan->scratch, whole);
    kernel->extents[loop] =
        formula_divide_up(f, formula_shift(f, kernel->extents[loop], -first), step);
    FOR_EACH (node, kernel->nodes)
        linear_step(f, &node->linear, loop, size_constant(first), step);
    return kernel;
}

// The phase with only the taps that may meet pixels, or NULL if those are not `gap` apart.
static Kernel *with_live_taps(const Plan *plan, const Convolution *c, Pixels pixels,
                              const Kernel *phase, uint32_t tap, int64_t gap) {
    Kernel *live = NULL;
    for (int64_t first = 0; first < gap && first < phase->extents[tap].factor; first++) {
        Kernel *part = thinned(plan, phase, tap, first, gap);
        if (!may_meet(part, kernel_node(part, c->image), pixels))
            continue;
        if (live)
            return NULL;
        live = part;
    }
    return live ? live : thinned(plan, phase, tap, 0, gap);
}

// Divides each kernel into its phases along one position loop. Returns none if it cannot.
static Pieces divide_along(const Plan *plan, const Convolution *c, Pixels pixels, Pieces kernels,
                           uint32_t position, int64_t gap) {
    Pieces phases = {0};
    Size extent = c->kernel->extents[position];
    if (!size_is_static(extent) || extent.factor < gap || kernels.count * gap > MOST_PHASES)
        return phases;
    FOR_EACH (kernel, kernels) {
        for (int64_t first = 0; first < gap; first++) {
            Kernel *phase =
                with_live_taps(plan, c, pixels, thinned(plan, *kernel, position, first, gap),
                               c->taps[position], gap);
            if (!phase)
                return (Pieces){0};
            ARRAY_PUSH(plan->scratch, phases, phase);
        }
    }
    return phases;
}

Pieces skip_zeros(const Plan *plan, const Kernel *original) {
    Convolution c;
    Pixels pixels;
    if (!read_convolution(plan, original, &c) ||
        !find_pixels(plan, kernel_node(c.kernel, c.image)->storage, &pixels))
        return (Pieces){0};
    Pieces phases = {0};
    ARRAY_PUSH(plan->scratch, phases, c.kernel);
    for (DimSet rest = c.positions; rest; rest &= rest - 1) {
        Pieces finer = {0};
        for (int64_t gap = WIDEST_GAP; gap > 1 && !finer.count; gap--) {
            Size pitch = formula_scale(
                plan->formulas, kernel_node(c.kernel, c.image)->linear.strides[nth_dim(rest, 0)],
                gap);
            for (uint32_t l = 0; l < pixels.kernel->loop_count && !finer.count; l++)
                if (size_same(pixels.store->linear.strides[l], pitch))
                    finer = divide_along(plan, &c, pixels, phases, nth_dim(rest, 0), gap);
        }
        phases = finer.count ? finer : phases;
    }
    if (phases.count == 1)
        return (Pieces){0};
    FOR_EACH (phase, phases)
        kernel_normalise(*phase);
    return guard_pieces(plan, &c, original, phases, false);
}
