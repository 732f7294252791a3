#include "check/compare.h"

#include "array/number.h"
#include "ir/describe.h"

#include <inttypes.h>
#include <math.h>

// Rounding in one direction errs about as far as any order of the operations can.
static const double DRIFT_FACTOR = 2;
// An element that rounding moves by more of its size could hide a fault.
static const double STABLE_SHARE = 0.01;

// With harsh data, errors cancel between the directions more often than with ordinary data.
static const double HARSH_FACTOR = 32;
// Up to here an f32 holds every whole number.
static const double LARGEST_EXACT = 0x1p24;

// Each is some hundreds of roundings for f32 and f64, and a few for the narrow formats.
static double default_tolerance(Taint taint) {
    if (taint & TAINT_F8)
        return 0.25;
    if (taint & TAINT_BF16)
        return 3e-2;
    if (taint & TAINT_F16)
        return 5e-3;
    return taint & TAINT_F32 ? 3e-5 : 1e-12;
}

static double magnitude(Number number) {
    return hypot(number.real, number.imaginary);
}

// Start with {0}.
typedef struct {
    double exponents, count;
} GeometricMean;

// Leaves out what is zero or not finite.
static void add_to_mean(GeometricMean *mean, double size) {
    if (isfinite(size) && size > 0) {
        mean->exponents += log2(size);
        mean->count++;
    }
}

static double mean_value(const GeometricMean *mean) {
    return mean->count ? exp2(mean->exponents / mean->count) : 0;
}

// How the elements of one array are compared.
typedef struct {
    const Type *type;
    double tolerance;
    double typical; // The geometric mean of its magnitudes, which one huge element hardly moves.
    bool is_loose;  // The data is harsh, and the arithmetic another.
} Ruler;

static Ruler ruler_for(const View *view, double tolerance) {
    Ruler ruler = {view->buffer->element, .tolerance = tolerance};
    if (!is_inexact_type(ruler.type))
        return ruler;
    GeometricMean mean = {0};
    FOR_INDICES (at, view->sizes, view->rank) {
        Element element = view_read(view, at.indices);
        if (!(element.taint & TAINT_UNDEFINED))
            add_to_mean(&mean, magnitude(number_of(ruler.type, element.scalar)));
    }
    ruler.typical = mean_value(&mean);
    return ruler;
}

// Another order of operations on infinities can give NaN.
static bool parts_agree(const Ruler *ruler, double a, double b, bool same_bits, double slack) {
    if (same_bits || (isnan(a) && isnan(b)))
        return true;
    if (ruler->is_loose && slack >= 0 && !isfinite(a) && !isfinite(b))
        return isnan(a) || isnan(b);
    return slack >= 0 && isfinite(a) && fabs(a - b) <= slack;
}

static bool elements_agree(const Ruler *ruler, Element before, Element after) {
    if ((before.taint | after.taint) & TAINT_UNDEFINED)
        return before.taint & TAINT_UNDEFINED;
    // Narrow formats ignore the direction of rounding, so nothing shows how far they may drift.
    if (ruler->is_loose && (before.taint & TAINT_NARROW))
        return true;
    bool same_real = before.scalar.bits == after.scalar.bits;
    bool same_imaginary = before.scalar.imaginary == after.scalar.imaginary;
    if ((same_real && same_imaginary) || !is_inexact_type(ruler->type))
        return same_real && same_imaginary;
    Number a = number_of(ruler->type, before.scalar);
    Number b = number_of(ruler->type, after.scalar);
    double slack = -1;
    if ((before.taint & TAINT_ROUNDED) && ruler->tolerance != 0) {
        double tolerance =
            ruler->tolerance < 0 ? default_tolerance(before.taint) : ruler->tolerance;
        slack = tolerance * fmax(isfinite(magnitude(a)) ? magnitude(a) : 0, ruler->typical);
        slack *= ruler->is_loose && ruler->tolerance < 0 ? HARSH_FACTOR : 1;
    }
    return parts_agree(ruler, a.real, b.real, same_real, slack) &&
           parts_agree(ruler, a.imaginary, b.imaginary, same_imaginary, slack);
}

// One array of a call, and the same of its redirected calls; without those, the array again.
typedef struct {
    View own;
    View redirected[DIRECTIONS];
    double usual_drift; // Negative until it is needed.
} Drifting;

// Of a NaN or an infinity from another value, it is infinite.
static double distance(const Type *type, Scalar a, Scalar b) {
    if (a.bits == b.bits && a.imaginary == b.imaginary)
        return 0;
    Number x = number_of(type, a);
    Number y = number_of(type, b);
    if (isnan(x.real) && isnan(y.real))
        return 0;
    double distance = hypot(x.real - y.real, x.imaginary - y.imaginary);
    return isnan(distance) ? INFINITY : distance;
}

// How far the direction of rounding moves an element.
static double drift(const Drifting *array, const int64_t *indices) {
    Scalar own = view_read(&array->own, indices).scalar;
    double farthest = 0;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        Scalar other = view_read(&array->redirected[i], indices).scalar;
        farthest = fmax(farthest, distance(array->own.buffer->element, own, other));
    }
    return farthest;
}

// Errors of both signs can cancel in one element by chance, so each gets at least the geometric
// mean.
static double usual_drift(Drifting *array) {
    if (array->usual_drift >= 0)
        return array->usual_drift;
    GeometricMean mean = {0};
    FOR_INDICES (at, array->own.sizes, array->own.rank)
        add_to_mean(&mean, drift(array, at.indices));
    return array->usual_drift = mean_value(&mean);
}

static bool is_due_to_rounding(Comparison *comparison, const Ruler *ruler, Drifting *arrays,
                               const int64_t *indices, Element after) {
    if (!comparison->redirected[BEFORE] || (after.taint & TAINT_UNDEFINED))
        return false;
    double slack = 0;
    for (Side side = BEFORE; side < SIDES; side++) {
        double own = drift(&arrays[side], indices);
        slack +=
            DRIFT_FACTOR * fmax(own, own > 0 || ruler->is_loose ? usual_drift(&arrays[side]) : 0);
    }
    Scalar before = view_read(&arrays[BEFORE].own, indices).scalar;
    double moved = distance(ruler->type, before, after.scalar);
    if (slack == 0 || moved > slack)
        return false;
    double size = fmax(magnitude(number_of(ruler->type, before)), ruler->typical);
    comparison->is_unstable |= !is_inexact_type(ruler->type) || !(moved < STABLE_SHARE * size);
    return true;
}

// Whether all the elements are whole numbers that no direction of rounding moves.
static bool is_exact(const Drifting *array) {
    FOR_INDICES (at, array->own.sizes, array->own.rank) {
        Element element = view_read(&array->own, at.indices);
        double size = magnitude(number_of(array->own.buffer->element, element.scalar));
        if (!(element.taint & TAINT_UNDEFINED) &&
            ((element.taint & TAINT_NARROW) || !(size < LARGEST_EXACT) || size != floor(size) ||
             drift(array, at.indices) > 0))
            return false;
    }
    return true;
}

static const char *compare_views(Context *ctx, const char *name, Drifting *arrays,
                                 Comparison *comparison) {
    const View *before = &arrays[BEFORE].own;
    const View *after = &arrays[AFTER].own;
    Arena *scratch = &ctx->scratch;
    if (before->buffer->element != after->buffer->element) {
        return arena_printf(scratch, "%s: elements of %s became %s", name,
                            type_text(ctx, before->buffer->element),
                            type_text(ctx, after->buffer->element));
    }
    if (!view_same_sizes(before, after)) {
        return arena_printf(scratch, "%s: the shape (%s) became (%s)", name,
                            numbers_text(scratch, before->sizes, before->rank, ", "),
                            numbers_text(scratch, after->sizes, after->rank, ", "));
    }
    Ruler ruler = ruler_for(before, comparison->tolerance);
    ruler.is_loose = comparison->is_harsh && comparison->rounds_otherwise;
    bool must_equal =
        comparison->wants_exact && is_exact(&arrays[BEFORE]) && is_exact(&arrays[AFTER]);
    const char *first = NULL;
    int64_t wrong = 0;
    FOR_INDICES (at, before->sizes, before->rank) {
        Element old = view_read(before, at.indices);
        Element new = view_read(after, at.indices);
        bool has_moved =
            !(old.taint & TAINT_UNDEFINED) && distance(ruler.type, old.scalar, new.scalar) > 0;
        if (!(must_equal && has_moved) &&
            (elements_agree(&ruler, old, new) ||
             is_due_to_rounding(comparison, &ruler, arrays, at.indices, new))) {
            comparison->has_moved |= has_moved;
            continue;
        }
        if (wrong++)
            continue;
        first =
            arena_printf(scratch, "%s%s%s%s: %s became %s", name, at.rank ? " at [" : "",
                         numbers_text(scratch, at.indices, at.rank, ", "), at.rank ? "]" : "",
                         element_text(ruler.type, old).text, element_text(ruler.type, new).text);
    }
    if (!first || !before->rank)
        return first;
    return arena_printf(scratch, "%s (%" PRId64 " of %" PRId64 " elements differ)", first, wrong,
                        view_count(before));
}

const char *output_name(Context *ctx, const Output *output) {
    static const char *const names[] = {[OUTPUT_RESULT] = "result",
                                        [OUTPUT_ARGUMENT] = "argument",
                                        [OUTPUT_PRINTED] = "printed value"};
    if (output->kind == OUTPUT_GLOBAL)
        return arena_printf(&ctx->scratch, "global %s",
                            attr_to_text(ctx, attr_symbol(ctx, &output->symbol, 1)));
    return arena_printf(&ctx->scratch, "%s %u", names[output->kind], output->position);
}

static View whole_buffer(const View *view) {
    return view_dense(view->buffer, 0, &view->buffer->count, 1);
}

// The outputs of two calls that are being compared.
typedef struct {
    Context *ctx;
    const Call *calls;
    Comparison *comparison;
} Pairing;

static void find_drifting(const Pairing *pairing, Side side, const Output *output, bool is_whole,
                          Drifting *array) {
    const Call *redirected = pairing->comparison->redirected[side];
    array->own = is_whole ? whole_buffer(&output->view) : output->view;
    array->usual_drift = -1;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        const Output *other =
            redirected ? &redirected[i].outputs.items[output - pairing->calls[side].outputs.items]
                       : output;
        array->redirected[i] = is_whole ? whole_buffer(&other->view) : other->view;
    }
}

// A rewrite may give a global another shape.
static void reshape_drifting(Heap *heap, Drifting *array, const View *like) {
    if (view_count(&array->own) != view_count(like))
        return;
    array->own = view_reshape(heap, &array->own, like->sizes, like->rank);
    for (uint32_t i = 0; i < DIRECTIONS; i++)
        array->redirected[i] = view_reshape(heap, &array->redirected[i], like->sizes, like->rank);
}

static const char *compare_outputs(const Pairing *pairing, const Output *old, const Output *new) {
    Context *ctx = pairing->ctx;
    if (output_is_unwritten(old) && output_is_unwritten(new))
        return NULL;
    const char *name = output_name(ctx, old);
    Drifting arrays[SIDES];
    find_drifting(pairing, BEFORE, old, false, &arrays[BEFORE]);
    find_drifting(pairing, AFTER, new, false, &arrays[AFTER]);
    if (old->kind == OUTPUT_GLOBAL && old->type != new->type)
        reshape_drifting(pairing->calls->heap, &arrays[AFTER], &old->view);
    const char *difference = compare_views(ctx, name, arrays, pairing->comparison);
    if (difference || old->kind != OUTPUT_ARGUMENT ||
        old->view.buffer->count == view_count(&old->view))
        return difference;
    find_drifting(pairing, BEFORE, old, true, &arrays[BEFORE]);
    find_drifting(pairing, AFTER, new, true, &arrays[AFTER]);
    return compare_views(ctx, arena_printf(&ctx->scratch, "the memory around %s", name), arrays,
                         pairing->comparison);
}

// A global that only one side writes must keep its initial value. But AFTER may have new ones.
static const char *compare_with_initial(const Pairing *pairing, Side writer, const Output *output) {
    Context *ctx = pairing->ctx;
    const char *name = output_name(ctx, output);
    const Op *other = op_parent(pairing->calls[!writer].function);
    if (!symbol_in_table(pairing->comparison->symbols, other, output->symbol))
        return writer == BEFORE
                   ? arena_printf(&ctx->scratch, "%s, which BEFORE writes, is gone", name)
                   : NULL;
    if (!output->initial)
        return arena_printf(&ctx->scratch, "only %s writes %s",
                            writer == BEFORE ? "BEFORE" : "AFTER", name);
    Drifting arrays[SIDES];
    find_drifting(pairing, writer, output, false, &arrays[writer]);
    arrays[!writer] = (Drifting){*output->initial, {*output->initial, *output->initial}, 0};
    return compare_views(ctx, name, arrays, pairing->comparison);
}

static bool is_same_output(const void *a, const void *b) {
    const Output *x = a;
    const Output *y = b;
    return x->kind == y->kind && x->position == y->position && x->symbol == y->symbol;
}

static uint64_t hash_output(const Output *output) {
    return hash_pointer(hash_word(hash_word(0, output->kind), output->position), output->symbol);
}

// The outputs of one side, to be found by those of the other. They mostly stand at the same place.
typedef struct {
    const Call *call;
    HashSet index; // Is empty until one does not.
} Partners;

static const Output *find_partner(Partners *partners, const Output *wanted, size_t place) {
    const Call *call = partners->call;
    if (place < call->outputs.count && is_same_output(&call->outputs.items[place], wanted))
        return &call->outputs.items[place];
    if (!partners->index.count)
        FOR_EACH (output, call->outputs)
            hash_set_add(&call->heap->arena, &partners->index, hash_output(output), output);
    return hash_set_find(&partners->index, hash_output(wanted), is_same_output, wanted);
}

static const char *compare_side(const Pairing *pairing, Side side) {
    Partners partners = {.call = &pairing->calls[!side]};
    const Call *call = &pairing->calls[side];
    const char *difference = NULL;
    for (uint32_t i = 0; i < call->outputs.count && !difference; i++) {
        const Output *output = &call->outputs.items[i];
        const Output *partner = find_partner(&partners, output, i);
        if (!partner && output->kind == OUTPUT_GLOBAL)
            difference = compare_with_initial(pairing, side, output);
        else if (side == BEFORE)
            difference = partner ? compare_outputs(pairing, output, partner)
                                 : arena_printf(&pairing->ctx->scratch, "%s is now deallocated",
                                                output_name(pairing->ctx, output));
    }
    return difference;
}

static uint32_t count_printed(const Call *call) {
    const Output *last = call->outputs.count ? &ARRAY_LAST(call->outputs) : NULL;
    return last && last->kind == OUTPUT_PRINTED ? last->position + 1 : 0;
}

// A function without a body may do anything, so each call of one counts, and so does their order.
static const char *compare_callees(Context *ctx, const Notes *before, const Notes *after) {
    uint32_t i = 0;
    while (i < before->callees.count && i < after->callees.count &&
           before->callees.items[i] == after->callees.items[i])
        i++;
    if (i == after->callees.count && i == before->callees.count)
        return NULL;
    if (i == before->callees.count)
        return arena_printf(&ctx->scratch, "a call of @%s is new", after->callees.items[i]->text);
    return arena_printf(&ctx->scratch, "a call of @%s is %s", before->callees.items[i]->text,
                        after->callees.count < before->callees.count ? "gone" : "not in its place");
}

const char *compare_calls(Context *ctx, const Call calls[SIDES], Comparison *comparison) {
    const char *difference = compare_callees(ctx, &calls[BEFORE].notes, &calls[AFTER].notes);
    if (!difference && count_printed(&calls[BEFORE]) != count_printed(&calls[AFTER])) {
        difference = arena_printf(&ctx->scratch, "%u printed values became %u",
                                  count_printed(&calls[BEFORE]), count_printed(&calls[AFTER]));
    }
    Pairing pairing = {ctx, calls, comparison};
    for (Side side = BEFORE; side < SIDES && !difference; side++)
        difference = compare_side(&pairing, side);
    return difference;
}

bool outlines_differ(const Call calls[SIDES]) {
    Partners partners = {.call = &calls[AFTER]};
    for (uint32_t i = 0; i < calls[BEFORE].outputs.count; i++) {
        const Output *old = &calls[BEFORE].outputs.items[i];
        const Output *new = find_partner(&partners, old, i);
        if (!new || old->type != new->type)
            continue;
        if (!view_same_sizes(&old->view, &new->view))
            return true;
        if (old->view.rank || is_inexact_type(old->view.buffer->element))
            continue;
        Element a = view_read(&old->view, NULL);
        Element b = view_read(&new->view, NULL);
        if (!(a.taint & TAINT_UNDEFINED) && !(b.taint & TAINT_UNINITIALISED) &&
            ((b.taint & TAINT_POISON) || a.scalar.bits != b.scalar.bits))
            return true;
    }
    return false;
}

uint64_t outputs_digest(const Call *call) {
    uint64_t hash = 0;
    FOR_EACH (output, call->outputs) {
        FOR_INDICES (at, output->view.sizes, output->view.rank) {
            Element element = view_read(&output->view, at.indices);
            if (!(element.taint & TAINT_UNDEFINED))
                hash = hash_word(hash_word(hash, element.scalar.bits), element.scalar.imaginary);
        }
    }
    return hash;
}

bool outputs_match(const Call *a, const Call *b) {
    bool match = a->outputs.count == b->outputs.count;
    for (uint32_t i = 0; i < a->outputs.count && match; i++) {
        const Output *x = &a->outputs.items[i];
        const Output *y = &b->outputs.items[i];
        match = x->kind == y->kind && x->type == y->type && view_same_sizes(&x->view, &y->view);
    }
    return match;
}

// An array of one element shows all that it can.
static Evidence weigh_view(const View *view, double tolerance) {
    Ruler ruler = ruler_for(view, tolerance);
    Evidence evidence = EVIDENCE_UNDEFINED;
    Element first = {0};
    int64_t defined = 0;
    FOR_INDICES (at, view->sizes, view->rank) {
        Element element = view_read(view, at.indices);
        if (element.taint & TAINT_UNDEFINED)
            continue;
        defined++;
        if (evidence == EVIDENCE_UNDEFINED)
            evidence = EVIDENCE_NOT_FINITE;
        if (!isfinite(magnitude(number_of(ruler.type, element.scalar))))
            continue;
        if (evidence == EVIDENCE_NOT_FINITE) {
            evidence = EVIDENCE_UNIFORM;
            first = element;
        } else if (!elements_agree(&ruler, first, element)) {
            return EVIDENCE_GOOD;
        }
    }
    return evidence == EVIDENCE_UNIFORM && defined == 1 ? EVIDENCE_GOOD : evidence;
}

// If every output is empty, their shapes and the calls are all there is to see.
Evidence weigh_outputs(const Call *call, double tolerance) {
    Evidence best = EVIDENCE_NONE;
    bool any_empty = false;
    bool any_not_finite = false;
    FOR_EACH (output, call->outputs) {
        if (output_is_unwritten(output))
            continue;
        if (view_count(&output->view) == 0) {
            any_empty = true;
            continue;
        }
        Evidence evidence = weigh_view(&output->view, tolerance);
        any_not_finite |= evidence == EVIDENCE_NOT_FINITE;
        best = evidence > best ? evidence : best;
    }
    if (best == EVIDENCE_NONE && (any_empty || call->notes.callees.count))
        return EVIDENCE_GOOD;
    return best == EVIDENCE_GOOD && any_not_finite ? EVIDENCE_PARTIAL : best;
}
