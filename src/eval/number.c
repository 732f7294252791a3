#include "eval/number.h"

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
    if (type->kind != TYPE_COMPLEX)
        return (Number){part_value(type, scalar.bits), 0};
    return (Number){part_value(type->element, scalar.bits),
                    part_value(type->element, scalar.imaginary)};
}

bool integer_fits(const Type *type, int64_t value) {
    uint64_t bits = wrap_to_width(value, type->width);
    Signedness signedness = type->kind == TYPE_INTEGER ? type->signedness : SIGNED;
    return (signedness != UNSIGNED && sign_extend(bits, type->width) == value) ||
           (signedness != SIGNED && value >= 0 && bits == (uint64_t)value);
}

Scalar convert_scalar(const Type *from, Scalar scalar, const Type *to) {
    if (from == to)
        return scalar;
    if (to->kind == TYPE_FLOAT)
        return (Scalar){float_from_double(to->format, part_value(from, scalar.bits)), 0};
    return (Scalar){wrap_to_width(integer_of(from, scalar), to->width), 0};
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

static ElementText part_text(const Type *type, uint64_t bits) {
    ElementText out;
    if (type->kind != TYPE_FLOAT) {
        int64_t value = integer_of(type, (Scalar){bits, 0});
        if (type->width == 1)
            (void)snprintf(out.text, sizeof out.text, "%s", bits ? "true" : "false");
        else if (type->kind == TYPE_INTEGER && type->signedness == UNSIGNED)
            (void)snprintf(out.text, sizeof out.text, "%" PRIu64, bits);
        else
            (void)snprintf(out.text, sizeof out.text, "%" PRId64, value);
        return out;
    }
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
        return part_text(type, element.scalar.bits);
    ElementText out;
    (void)snprintf(out.text, sizeof out.text, "(%.28s, %.28s)",
                   part_text(type->element, element.scalar.bits).text,
                   part_text(type->element, element.scalar.imaginary).text);
    return out;
}

const char *numbers_text(Arena *arena, const int64_t *numbers, uint32_t count,
                         const char *between) {
    const char *text = "";
    for (uint32_t i = 0; i < count; i++)
        text = arena_printf(arena, "%s%s%" PRId64, text, i ? between : "", numbers[i]);
    return text;
}
