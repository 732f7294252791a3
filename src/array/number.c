#include "array/number.h"

#include "ir/float.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double part_value(const Type *type, uint64_t bits) {
    if (type->kind == TYPE_FLOAT)
        return float_to_double(type->format, bits);
    return (double)integer_of(type, (Scalar){bits, 0});
}

Number number_of(const Type *type, Scalar scalar) {
    if (type_is_wide(type))
        return (Number){(double)wide_signed(scalar, type->width), 0};
    if (type->kind != TYPE_COMPLEX)
        return (Number){part_value(type, scalar.bits), 0};
    return (Number){part_value(type->element, scalar.bits),
                    part_value(type->element, scalar.imaginary)};
}

bool integer_fits(const Type *type, int64_t value) {
    Scalar bits = scalar_of_integer(type, value);
    Signedness signedness = type->kind == TYPE_INTEGER ? type->signedness : SIGNED;
    return (signedness != UNSIGNED && wide_signed(bits, type->width) == value) ||
           (signedness != SIGNED && value >= 0 && bits.bits == (uint64_t)value);
}

Scalar convert_scalar(const Type *from, Scalar scalar, const Type *to) {
    if (from == to)
        return scalar;
    if (to->kind == TYPE_FLOAT)
        return (Scalar){float_from_double(to->format, part_value(from, scalar.bits)), 0};
    return scalar_of_integer(to, integer_of(from, scalar));
}

Taint rounding_taint(const Type *type) {
    if (!is_inexact_type(type))
        return 0;
    switch ((type->kind == TYPE_COMPLEX ? type->element : type)->format) {
    case FLOAT_F64:
        return TAINT_F64;
    case FLOAT_F32:
        return TAINT_F32;
    case FLOAT_F16:
    case FLOAT_TF32:
        return TAINT_F16;
    case FLOAT_BF16:
        return TAINT_BF16;
    default:
        return TAINT_F8;
    }
}

static ElementText integer_text(const Type *type, Scalar scalar) {
    if (type->width == 1)
        return scalar.bits ? (ElementText){"true"} : (ElementText){"false"};
    SignedWide value = wide_signed(scalar, type->width);
    bool is_negative = value < 0 && (type->kind == TYPE_INDEX || type->signedness != UNSIGNED);
    ElementText out;
    char *first = out.text + sizeof out.text;
    *--first = '\0';
    Wide rest = is_negative ? -(Wide)value : wide_of(scalar);
    do {
        *--first = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (is_negative)
        *--first = '-';
    memmove(out.text, first, strlen(first) + 1);
    return out;
}

static ElementText part_text(const Type *type, Scalar part) {
    if (type->kind != TYPE_FLOAT)
        return integer_text(type, part);
    ElementText out;
    uint64_t bits = part.bits;
    double value = float_to_double(type->format, bits);
    if (isnan(value))
        return (ElementText){"nan"};
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale_t callers = uselocale(plain);
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(out.text, sizeof out.text, "%.*g", digits, value);
        if (float_from_double(type->format, strtod(out.text, NULL)) == bits)
            break;
    }
    uselocale(callers);
    freelocale(plain);
    return out;
}

ElementText element_text(const Type *type, Element element) {

    if (element.taint & TAINT_POISON)
        return (ElementText){"poison"};
    if (element.taint & TAINT_UNINITIALISED)
        return (ElementText){"uninitialised"};
    if (type->kind != TYPE_COMPLEX)
        return part_text(type, element.scalar);
    ElementText out;
    (void)snprintf(out.text, sizeof out.text, "(%.28s, %.28s)",
                   part_text(type->element, (Scalar){element.scalar.bits, 0}).text,
                   part_text(type->element, (Scalar){element.scalar.imaginary, 0}).text);
    return out;
}

const char *numbers_text(Arena *arena, const int64_t *numbers, uint32_t count,
                         const char *between) {
    const char *text = "";
    for (uint32_t i = 0; i < count; i++)
        text = arena_printf(arena, "%s%s%" PRId64, text, i ? between : "", numbers[i]);
    return text;
}
