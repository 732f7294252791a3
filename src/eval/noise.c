#include "eval/noise.h"

#include "array/number.h"
#include "ir/float.h"

#include <math.h>

enum {
    WIDEST_INTEGER = 1000,  // Leaves room to add and multiply in 32 bits.
    WIDEST_POSITIVE = 7,    // Is a valid shift of an i8.
    LONGEST_VECTOR = 4096,  // A smaller constant may be a bias or a variance, whatever its shape.
    UNSCALED_ELEMENTS = 64, // No sum over so few needs taming.
    PROJECTIONS = sizeof(uint64_t),
    FIRST_RESPONSES = 1024,
};

// SplitMix64, which can jump to any position.
uint64_t noise_bits(Noise noise, uint64_t position) {
    uint64_t bits = noise.seed + (position + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

double noise_fraction(Noise noise, uint64_t position) {
    return (double)(int64_t)(noise_bits(noise, position) >> 11) * 0x1p-53;
}

Noise noise_named(Noise noise, const Attr *name) {
    return noise_fork(noise, hash_bytes(name->text, name->count, 0));
}

IntegerRange noise_range(Noise noise, const Type *element) {
    if (element->width <= 1 || noise.style == STYLE_MASK)
        return (IntegerRange){0, element->width > 0};
    int64_t largest = (int64_t)wrap_to_width(INT64_MAX, element->width - 1);
    int64_t widest = noise.style == STYLE_POSITIVE ? WIDEST_POSITIVE : WIDEST_INTEGER;
    int64_t high = widest < largest ? widest : largest;
    if (noise.style == STYLE_POSITIVE)
        return (IntegerRange){1, high};
    bool is_signed = noise.style == STYLE_SIGNED && element->kind == TYPE_INTEGER &&
                     element->signedness != UNSIGNED;
    return (IntegerRange){is_signed ? -high : 0, high};
}

typedef struct {
    double low, width;
} Interval;

// A sum of `fan_in` products with such weights is about as large as one of their factors.
static Interval weight_interval(Style style, double fan_in, bool is_vector) {
    if (is_vector && style != STYLE_SIGNED)
        return (Interval){0.5, 1};
    if (style == STYLE_POSITIVE)
        return (Interval){0, 2 / fan_in};
    double reach = sqrt(3 / fan_in);
    return (Interval){-reach, 2 * reach};
}

static double draw_real(Noise noise, uint64_t position, Interval interval) {
    return interval.low + interval.width * noise_fraction(noise, position);
}

static Scalar draw(Noise noise, uint64_t position, const Type *type, IntegerRange range,
                   Interval interval) {
    if (type->kind == TYPE_FLOAT)
        return (Scalar){float_from_double(type->format, draw_real(noise, position, interval)), 0};
    if (type->kind == TYPE_COMPLEX) {
        return (Scalar){draw(noise, 2 * position, type->element, range, interval).bits,
                        draw(noise, 2 * position + 1, type->element, range, interval).bits};
    }
    return scalar_of_integer(type, range_member(range, noise_bits(noise, position)));
}

// A model's weights are most of what is ever drawn, and can take longer than running it.
static void fill_dense_f32(Noise noise, const View *view, Interval interval) {
    uint8_t *bytes = view->buffer->bytes + view->offset * sizeof(float);
    int64_t count = view_count(view);
    for (int64_t i = 0; i < count; i++) {
        float value = (float)draw_real(noise, i, interval);
        memcpy(bytes + i * sizeof value, &value, sizeof value);
    }
    if (view->buffer->taint_stride)
        memset(view->buffer->taints + view->offset, 0, count);
}

static void fill(Noise noise, const View *view, IntegerRange range, Interval interval) {
    const Type *type = view->buffer->element;
    if (type->kind == TYPE_FLOAT && type->format == FLOAT_F32 && view_is_dense(view) &&
        view_count(view)) {
        fill_dense_f32(noise, view, interval);
        return;
    }
    FOR_INDICES (at, view->sizes, view->rank) {
        Scalar scalar = draw(noise, at.ordinal, type, range, interval);
        view_write(view, at.indices, (Element){scalar, 0});
    }
}

// A weight's outputs are its first or its last dim, and mostly the longer. Positive sums cannot
// cancel, so they assume the worse.
static double fan_in(const View *view, Style style) {
    int64_t count = view_count(view);
    if (view->rank < 2 || view->sizes[0] == 1 || count <= UNSCALED_ELEMENTS)
        return 1;
    double first = (double)view->sizes[0];
    double last = (double)view->sizes[view->rank - 1];
    return (double)count / (style == STYLE_POSITIVE ? fmin(first, last) : fmax(first, last));
}

void noise_fill(Noise noise, const View *view, IntegerRange range) {
    fill(noise, view, range,
         weight_interval(noise.style, fan_in(view, noise.style), view->rank < 2));
}

void noise_fill_constant(Noise noise, const View *view) {
    const Type *element = view->buffer->element;
    int64_t count = view_count(view);
    bool is_vector = count <= LONGEST_VECTOR;
    IntegerRange range =
        element->width == 64 ? (IntegerRange){0, 1} : noise_range(noise, element); // Indices.
    Interval interval = weight_interval(noise.style, sqrt((double)count), is_vector);
    // Some small constants are matrices after all, and positive ones would swell the values.
    if (is_vector && noise.style != STYLE_SIGNED && count > UNSCALED_ELEMENTS)
        interval = (Interval){0, 2 / sqrt(sqrt((double)count))};
    fill(noise, view, range, interval);
}

// What a stand-in function sees of its arguments.
typedef struct {
    double sums[PROJECTIONS]; // Of their elements, with random weights.
    uint64_t hash;            // Of their integers.
    Taint taint;
} Digest;

// Smooth, rising, and from -1 to 1.
static double squashed(double value) {
    return copysign(1 - 1 / (1 + fabs(value)), value);
}

// Each byte of an element's noise is its weight in one sum.
static void digest_argument(Digest *digest, Noise noise, const View *view) {
    const Type *type = view->buffer->element;
    double scale = 1 / sqrt((double)view_count(view) + 1) / INT8_MAX;
    FOR_INDICES (at, view->sizes, view->rank) {
        Element element = view_read(view, at.indices);
        Number number = number_of(type, element.scalar);
        double value = scale * squashed(number.real + number.imaginary / 2);
        int8_t weights[PROJECTIONS];
        memcpy(weights, &(uint64_t){noise_bits(noise, at.ordinal)}, sizeof weights);
        for (uint32_t k = 0; k < PROJECTIONS; k++)
            digest->sums[k] += (weights[k] + 0.5) * value;
        if (!is_inexact_type(type))
            digest->hash = hash_word(digest->hash, element.scalar.bits + 1);
        digest->taint |= element.taint;
    }
}

// A float result is 1 + sin(phase + sum) / 2, which is fit to divide by. An integer cannot change
// smoothly, so it depends on the integer arguments alone. A large result picks each element from
// its first ones, which spares it the sines.
void noise_respond(Noise noise, const View *arguments, uint32_t count, const View *result) {
    Digest digest = {0};
    for (uint32_t i = 0; i < count; i++)
        digest_argument(&digest, noise_fork(noise, i), &arguments[i]);
    const Type *type = result->buffer->element;
    Noise integers = noise_fork(noise, digest.hash + count);
    Taint taint = digest.taint | rounding_taint(type);
    Scalar firsts[FIRST_RESPONSES];
    FOR_INDICES (at, result->sizes, result->rank) {
        uint64_t pick = noise_bits(noise, at.ordinal);
        if (at.ordinal < FIRST_RESPONSES) {
            double phase = 2 * M_PI * noise_fraction(noise, at.ordinal);
            Interval point = {1 + sin(phase + digest.sums[pick % PROJECTIONS]) / 2, 0};
            firsts[at.ordinal] =
                draw(integers, at.ordinal, type, (IntegerRange){0, WIDEST_POSITIVE}, point);
            pick = at.ordinal;
        }
        view_write(result, at.indices, (Element){firsts[pick % FIRST_RESPONSES], taint});
    }
}
