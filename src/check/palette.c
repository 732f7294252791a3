#include "check/palette.h"

#include "array/number.h"
#include "dialect/ops.h"
#include "ir/dense.h"
#include "ir/float.h"

#include <math.h>

enum {
    LARGEST_EXPONENT = 20,
    LARGEST_NARROW_EXPONENT = 7, // Then a product of two still fits in an f16.
    SMALLEST_EXPONENT = -30,
    SMALLEST_NARROW_EXPONENT = -12,
    LEAST_SMALL_INTEGER = -8,
    SPECIALS_IN_AN_ARRAY = 16,
};

IntegerRange whole_range(const Type *type) {
    if (type->width <= 1)
        return (IntegerRange){0, type->width};
    bool is_unsigned = type->kind == TYPE_INTEGER && type->signedness == UNSIGNED;
    uint32_t bits = type->width - !is_unsigned;
    int64_t high = bits < WORD_BITS - 1 ? ((int64_t)1 << bits) - 1 : INT64_MAX;
    return (IntegerRange){is_unsigned ? 0 : -high - 1, high};
}

// The constants of a program

static bool is_compared(const Value *value) {
    FOR_USES (use, value) {
        OpKind kind = use->user->kind;
        if (kind == OP_ARITH_CMPF || kind == OP_ARITH_CMPI || kind == OP_INDEX_CMP)
            return true;
    }
    return false;
}

static bool read_uniform(const Op *op, Scalar *scalar) {
    const Attr *value = op_has(op, TRAIT_CONSTANT) ? op_props(op)[CONSTANT_VALUE] : NULL;
    const Type *type = value ? type_scalar(op_result(op, 0)->type) : NULL;
    if (!type || !scalar_type_fits(type) || type->kind == TYPE_COMPLEX)
        return false;
    if (value->kind != ATTR_DENSE)
        return constant_scalar(value, scalar);
    if (value->blob->size != dense_element_size(type))
        return false;
    uint8_t bytes[sizeof(uint64_t)];
    dense_read(value, 0, 1, bytes);
    Buffer buffer = {type, bytes, .element_size = (uint32_t)value->blob->size};
    *scalar = buffer_read_any(&buffer, 0);
    return true;
}

static void add_constant(Constants *constants, const Type *type, Scalar scalar) {
    uint32_t at = 0;
    if (type->kind == TYPE_FLOAT) {
        double real = number_of(type, scalar).real;
        while (at < constants->real_count && constants->reals[at] != real)
            at++;
        if (at == constants->real_count && at < MOST_CONSTANTS && isfinite(real))
            constants->reals[constants->real_count++] = real;
        return;
    }
    int64_t integer = integer_of(type, scalar);
    while (at < constants->integer_count && constants->integers[at] != integer)
        at++;
    if (at == constants->integer_count && at < MOST_CONSTANTS)
        constants->integers[constants->integer_count++] = integer;
}

static void gather_inside(const Op *owner, bool compared, Constants *constants) {
    for (uint32_t r = 0; r < owner->region_count; r++) {
        FOR_BLOCKS (block, op_region(owner, r)) {
            FOR_OPS (op, block) {
                Scalar scalar;
                if (read_uniform(op, &scalar) && is_compared(op_result(op, 0)) == compared)
                    add_constant(constants, type_scalar(op_result(op, 0)->type), scalar);
                gather_inside(op, compared, constants);
            }
        }
    }
}

void gather_constants(const Op *function, Constants *constants) {
    constants->real_count = constants->integer_count = 0;
    gather_inside(function, true, constants);
    gather_inside(function, false, constants);
}

// Drawing

// The random choices for one element.
typedef struct {
    const Palette *palette;
    int64_t count;   // Of the array's elements.
    uint64_t choice; // Of an item of a list. It goes round in a short array.
    uint64_t bits;
    double fraction; // From 0 up to 1.
} Lot;

static Lot lot_of(const Drawing *drawing, int64_t count, uint64_t ordinal) {
    uint64_t choice = count < PALETTE_REPEATS
                          ? drawing->palette.repeat + drawing->position + ordinal
                          : noise_bits(drawing->noise, 3 * ordinal);
    return (Lot){&drawing->palette, count, choice, noise_bits(drawing->noise, 3 * ordinal + 1),
                 noise_fraction(drawing->noise, 3 * ordinal + 2)};
}

// With fewer values there are more ties, and with one, nothing else.
static double draw_tie(const Lot *lot) {
    static const double values[] = {1, 0, -1, 2, -2, 0.5, -0.5, 1.5, 2.5, -2.5};
    static const uint64_t counts[] = {LENGTH_OF(values), 1, 3};
    uint32_t repeat = lot->palette->repeat;
    return values[lot->bits % counts[repeat < LENGTH_OF(counts) ? repeat : 0]];
}

// One NaN spoils a whole sum, so the repeats have some special values, many, and about one.
static bool is_special(const Lot *lot) {
    int64_t counts[] = {SPECIALS_IN_AN_ARRAY, lot->count, 2};
    return lot->count < PALETTE_REPEATS || (int64_t)(lot->bits >> 1) % lot->count <
                                               counts[lot->palette->repeat % LENGTH_OF(counts)];
}

static double draw_special(const Lot *lot, double ordinary) {
    double values[PALETTE_REPEATS] = {NAN, ordinary, INFINITY, -INFINITY, ordinary, 0.0, -0.0, NAN};
    if (lot->count < PALETTE_REPEATS) // No neighbour of the NaN may be another.
        values[PALETTE_REPEATS - 1] = ordinary;
    return is_special(lot) ? values[lot->choice % PALETTE_REPEATS] : ordinary;
}

// The constant itself for ties, and its double and its half to get past a bound.
static double draw_near_constant(const Lot *lot, double ordinary) {
    static const double factors[] = {1, 1, 1, -1, 2, 0.5};
    const Constants *constants = lot->palette->constants;
    if (!constants->real_count)
        return ordinary;
    uint64_t lap =
        lot->count < PALETTE_REPEATS ? lot->palette->repeat / constants->real_count * 4 : lot->bits;
    return constants->reals[lot->choice % constants->real_count] *
           factors[lap % LENGTH_OF(factors)];
}

static double draw_harsh_real(const Lot *lot, const Type *type) {
    bool is_narrow = rounding_taint(type) & TAINT_NARROW;
    double sign = lot->bits & 1 ? -1 : 1;
    double ordinary = sign * 2 * lot->fraction;
    switch (lot->palette->kind) {
    case PALETTE_COUNTS:
        return (double)(1 + lot->bits % 3);
    case PALETTE_TIES:
        return draw_tie(lot);
    case PALETTE_LARGE:
        return sign *
               exp2(lot->fraction * (is_narrow ? LARGEST_NARROW_EXPONENT : LARGEST_EXPONENT));
    case PALETTE_SPECIAL:
        return draw_special(lot, ordinary);
    case PALETTE_CONSTANTS:
        return draw_near_constant(lot, ordinary);
    default:
        return sign * exp2((1 + 3 * lot->fraction) / 4 *
                           (is_narrow ? SMALLEST_NARROW_EXPONENT : SMALLEST_EXPONENT));
    }
}

static uint64_t draw_real(const Drawing *drawing, const Lot *lot, const Type *type) {
    const RealRange *range = drawing->reals;
    double value = lot->palette->kind == PALETTE_ORDINARY ? NAN : draw_harsh_real(lot, type);
    if (range && !(value >= range->low && value <= range->high)) {
        double between = range->low * (1 - lot->fraction) + range->high * lot->fraction;
        value = fmin(fmax(between, range->low), range->high);
    }
    return float_from_double(type->format, value);
}

static int64_t draw_harsh_integer(const Lot *lot, IntegerRange range) {
    const Constants *constants = lot->palette->constants;
    int64_t specials[PALETTE_REPEATS] = {range.low, 1, -1, range.high, 2, 0, range.high, -2};
    switch (lot->palette->kind) {
    case PALETTE_COUNTS:
        return (int64_t)(1 + lot->bits % 3);
    case PALETTE_TIES:
        return (int64_t)draw_tie(lot);
    case PALETTE_LARGE: {
        int length = WORD_BITS - __builtin_clzll((uint64_t)range.high | 1);
        return (int64_t)lot->bits >> (WORD_BITS - 1 - length + (int)(lot->fraction * length / 2));
    }
    case PALETTE_SPECIAL:
        return specials[lot->choice % PALETTE_REPEATS];
    case PALETTE_CONSTANTS: {
        if (!constants->integer_count)
            return 0;
        uint64_t lap = lot->count < PALETTE_REPEATS
                           ? lot->palette->repeat / constants->integer_count
                           : lot->bits;
        uint64_t constant = constants->integers[lot->choice % constants->integer_count];
        return (int64_t)(constant + (lap + 1) % 3 - 1);
    }
    default:
        return LEAST_SMALL_INTEGER + (int64_t)(lot->bits % (1 - 2 * LEAST_SMALL_INTEGER));
    }
}

static int64_t draw_in_range(const Lot *lot, IntegerRange range) {
    int64_t value = draw_harsh_integer(lot, range);
    bool fits = value >= range.low && value <= range.high && range.high != 1; // Masks stay mixed.
    return fits ? value : range_member(range, lot->bits);
}

int64_t draw_integer(const Drawing *drawing) {
    Lot lot = lot_of(drawing, 1, 0);
    return draw_in_range(&lot, drawing->integers);
}

static Scalar draw_scalar(const Drawing *drawing, const Type *type, int64_t count,
                          uint64_t ordinal) {
    if (type->kind == TYPE_COMPLEX) {
        return (Scalar){draw_scalar(drawing, type->element, count, 2 * ordinal).bits,
                        draw_scalar(drawing, type->element, count, 2 * ordinal + 1).bits};
    }
    Lot lot = lot_of(drawing, count, ordinal);
    if (type->kind == TYPE_FLOAT)
        return (Scalar){draw_real(drawing, &lot, type), 0};
    return scalar_of_integer(type, draw_in_range(&lot, drawing->integers));
}

// What complex arithmetic makes of infinities and of huge parts differs from one library to the
// next.
void draw_elements(const Drawing *drawing, const View *view) {
    const Type *type = view->buffer->element;
    PaletteKind kind = drawing->palette.kind;
    bool spares = type->kind == TYPE_COMPLEX && (kind == PALETTE_SPECIAL || kind == PALETTE_LARGE);
    if ((kind == PALETTE_ORDINARY && !drawing->reals) || spares) {
        noise_fill(drawing->noise, view, drawing->integers);
        return;
    }
    FOR_INDICES (at, view->sizes, view->rank)
        view_write(view, at.indices,
                   (Element){draw_scalar(drawing, type, at.count, at.ordinal), 0});
}
