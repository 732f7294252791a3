#include "native/emit/representation.h"

#include "ir/dense.h"
#include "ir/float.h"

#include <inttypes.h>

const char *c_type(Arena *arena, char letter, uint32_t bits, uint32_t lanes) {
    return lanes == 1 ? arena_printf(arena, "%c%u", letter, bits)
                      : arena_printf(arena, "%c%ux%u", letter, bits, lanes);
}

const char *held_type(Arena *arena, const Type *type, uint32_t lanes) {
    return c_type(arena, is_float(type) ? 'f' : 'i', held_bits(type), lanes);
}

const char *stored_type(const Type *type) {
    if (is_float(type) && !is_half(type))
        return type->width == 32 ? "f32" : "f64";
    static const char *const integers[] = {[1] = "i8", [2] = "i16", [4] = "i32", [8] = "i64"};
    return integers[dense_element_size(type)];
}

// Calls from_f16(), to_f16() or round_f16(), or the like for bf16. A scalar does so as a lane of
// the vector that every target has.
static const char *convert_half(Arena *arena, const Type *type, const char *way,
                                const char *operand, uint32_t lanes) {
    const char *format = float_name(type->format);
    if (lanes > 1)
        return arena_printf(arena, "%s_%s_f32x%u(%s)", way, format, lanes, operand);
    return arena_printf(arena, "%s_%s_f32x4((%c32x4){%s})[0]", way, format,
                        strcmp(way, "from") == 0 ? 'i' : 'f', operand);
}

const char *settled(Arena *arena, const Type *type, const char *exact, uint32_t lanes) {
    if (is_half(type))
        return convert_half(arena, type, "round", exact, lanes);
    if (is_float(type))
        return exact;
    const char *held = held_type(arena, type, lanes);
    uint32_t spare = held_bits(type) - type->width;
    if (!spare)
        return arena_printf(arena, "(%s)(%s)", held, exact);
    return arena_printf(arena, "(%s)((%s)(%s) << %u) >> %u", held,
                        c_type(arena, 'u', held_bits(type), lanes), exact, spare, spare);
}

bool fills_its_bytes(const Type *type) {
    return type->width == 8 * dense_element_size(type);
}

const char *raw_type(Arena *arena, const Type *type, uint32_t lanes) {
    return is_half(type) ? c_type(arena, 'i', 32, lanes) : held_type(arena, type, lanes);
}

bool is_held_as_stored(const Type *type) {
    return fills_its_bytes(type) && !is_half(type);
}

const char *value_of_stored(Arena *arena, const Type *type, const char *stored, uint32_t lanes) {
    if (is_half(type))
        return convert_half(arena, type, "from", stored, lanes);
    return fills_its_bytes(type) ? stored : settled(arena, type, stored, lanes);
}

const char *stored_of_value(Arena *arena, const Type *type, const char *value, uint32_t lanes) {
    if (is_half(type))
        return convert_half(arena, type, "to", value, lanes);
    return fills_its_bytes(type) ? value
                                 : arena_printf(arena, "%s & %" PRIu64, value, width_mask(type));
}

// Floats are written by their bits, which no locale changes.
const char *constant_text(Arena *arena, const Type *type, uint64_t bits) {
    if (is_half(type))
        bits = float_from_double(FLOAT_F32, float_to_double(type->format, bits));
    if (is_float(type))
        return arena_printf(arena, "bits_f%u((i%u)%#" PRIx64 "U)", held_bits(type), held_bits(type),
                            bits);
    int64_t value = sign_extend(bits, type->width);
    if (value == INT64_MIN)
        return "INT64_MIN";
    return arena_printf(arena, "((i%u)%" PRId64 ")", held_bits(type), value);
}
