#include "check/compare.h"

#include "eval/number.h"
#include "ir/describe.h"

#include <inttypes.h>
#include <math.h>

// Rounding in one direction errs about as far as any order of the operations can.
static const double DRIFT_FACTOR = 2;
// An element that rounding moves by more of its size could hide a fault.
static const double STABLE_SHARE = 0.01;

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
} Ruler;

static Ruler ruler_for(const View *view, double tolerance) {
    Ruler ruler = {view->buffer->element, tolerance, 0};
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

static bool parts_agree(double a, double b, bool same_bits, double slack) {
    if (same_bits || (isnan(a) && isnan(b)))
        return true;
    return slack >= 0 && isfinite(a) && fabs(a - b) <= slack;
}

static bool elements_agree(const Ruler *ruler, Element before, Element after) {
    if ((before.taint | after.taint) & TAINT_UNDEFINED)
        return before.taint & TAINT_UNDEFINED;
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
    }
    return parts_agree(a.real, b.real, same_real, slack) &&
           parts_agree(a.imaginary, b.imaginary, same_imaginary, slack);
}

// One array of `before`, and the same of the redirected calls, if there are any.
typedef struct {
    View own;
    View redirected[DIRECTIONS];
    double usual_drift; // Negative until it is needed.
} Expected;

// Of a NaN or an infinity from another value, it is infinite.
static double distance(const Type *type, Scalar a, Scalar b) {
    Number x = number_of(type, a);
    Number y = number_of(type, b);
    if ((a.bits == b.bits && a.imaginary == b.imaginary) || (isnan(x.real) && isnan(y.real)))
        return 0;
    double distance = hypot(x.real - y.real, x.imaginary - y.imaginary);
    return isnan(distance) ? INFINITY : distance;
}

// How far the direction of rounding moves an element.
static double drift(const Expected *expected, const int64_t *indices) {
    Scalar own = view_read(&expected->own, indices).scalar;
    double farthest = 0;
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        Scalar other = view_read(&expected->redirected[i], indices).scalar;
        farthest = fmax(farthest, distance(expected->own.buffer->element, own, other));
    }
    return farthest;
}

// Errors of both signs can cancel in one element by chance, so each gets at least the geometric
// mean.
static double usual_drift(Expected *expected) {
    if (expected->usual_drift >= 0)
        return expected->usual_drift;
    GeometricMean mean = {0};
    FOR_INDICES (at, expected->own.sizes, expected->own.rank)
        add_to_mean(&mean, drift(expected, at.indices));
    return expected->usual_drift = mean_value(&mean);
}

static bool is_due_to_rounding(Comparison *comparison, const Ruler *ruler, Expected *expected,
                               const int64_t *indices, Element after) {
    if (!comparison->redirected || (after.taint & TAINT_UNDEFINED))
        return false;
    Scalar before = view_read(&expected->own, indices).scalar;
    double own = drift(expected, indices);
    double slack = DRIFT_FACTOR * fmax(own, own > 0 ? usual_drift(expected) : 0);
    double moved = distance(ruler->type, before, after.scalar);
    if (slack == 0 || moved > slack)
        return false;
    double size = fmax(magnitude(number_of(ruler->type, before)), ruler->typical);
    comparison->is_unstable |= !is_inexact_type(ruler->type) || !(moved < STABLE_SHARE * size);
    return true;
}

static const char *compare_views(Context *ctx, const char *name, Expected expected,
                                 const View *after, Comparison *comparison) {
    const View *before = &expected.own;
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
    const char *first = NULL;
    int64_t wrong = 0;
    FOR_INDICES (at, before->sizes, before->rank) {
        Element old = view_read(before, at.indices);
        Element new = view_read(after, at.indices);
        if (elements_agree(&ruler, old, new) ||
            is_due_to_rounding(comparison, &ruler, &expected, at.indices, new) || wrong++)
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

static Expected expected_of(const Comparison *comparison, const Call *before, const Output *output,
                            bool is_whole) {
    Expected expected = {is_whole ? whole_buffer(&output->view) : output->view, .usual_drift = -1};
    for (uint32_t i = 0; i < DIRECTIONS && comparison->redirected; i++) {
        const Output *other =
            &comparison->redirected[i].outputs.items[output - before->outputs.items];
        expected.redirected[i] = is_whole ? whole_buffer(&other->view) : other->view;
    }
    return expected;
}

static const char *compare_outputs(Context *ctx, const Call *before, const Output *old,
                                   const Output *new, Comparison *comparison) {
    if (output_is_unwritten(old) && output_is_unwritten(new))
        return NULL;
    const char *name = output_name(ctx, old);
    const char *difference = compare_views(ctx, name, expected_of(comparison, before, old, false),
                                           &new->view, comparison);
    if (difference || old->kind != OUTPUT_ARGUMENT ||
        old->view.buffer->count == view_count(&old->view))
        return difference;
    View whole = whole_buffer(&new->view);
    return compare_views(ctx, arena_printf(&ctx->scratch, "the memory around %s", name),
                         expected_of(comparison, before, old, true), &whole, comparison);
}

// Looks from `start` on, where the match mostly is.
static const Output *find_match(const Call *call, const Output *wanted, uint32_t *start) {
    for (uint32_t i = 0; i < call->outputs.count; i++) {
        uint32_t at = (*start + i) % call->outputs.count;
        const Output *output = &call->outputs.items[at];
        if (output->kind == wanted->kind && output->position == wanted->position &&
            output->symbol == wanted->symbol) {
            *start = at;
            return output;
        }
    }
    return NULL;
}

static uint32_t count_printed(const Call *call) {
    const Output *last = call->outputs.count ? &ARRAY_LAST(call->outputs) : NULL;
    return last && last->kind == OUTPUT_PRINTED ? last->position + 1 : 0;
}

// A rewrite may remove a global or change its type, and then there is nothing to hold it against.
const char *compare_calls(Context *ctx, const Call *before, const Call *after,
                          Comparison *comparison) {
    if (count_printed(before) != count_printed(after)) {
        return arena_printf(&ctx->scratch, "%u printed values became %u", count_printed(before),
                            count_printed(after));
    }
    uint32_t start = 0;
    FOR_EACH (old, before->outputs) {
        const Output *new = find_match(after, old, &start);
        if (old->kind == OUTPUT_GLOBAL && (!new || new->type != old->type))
            continue;
        if (!new)
            return arena_printf(&ctx->scratch, "%s is now deallocated", output_name(ctx, old));
        const char *difference = compare_outputs(ctx, before, old, new, comparison);
        if (difference)
            return difference;
    }
    return NULL;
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

// If every output is empty, their shapes are all there is to see.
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
    if (best == EVIDENCE_NONE && any_empty)
        return EVIDENCE_GOOD;
    return best == EVIDENCE_GOOD && any_not_finite ? EVIDENCE_PARTIAL : best;
}
