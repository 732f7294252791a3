#include "ir/attr.h"

#include <stdlib.h>

_Static_assert(offsetof(Attr, count) == INTERN_KEY_START, "an Attr starts like an InternHeader");

const Attr *attr_intern(Context *ctx, const Attr *attr, size_t item_size) {
    return intern(&ctx->arena, &ctx->attrs, attr, sizeof *attr, attr->count * item_size,
                  TAIL_COPIED);
}

const Attr *attr_unit(Context *ctx) {
    return attr_intern(ctx, &(Attr){.kind = ATTR_UNIT}, 0);
}

static const Attr *wide_integer(Context *ctx, const Type *type, int64_t value) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    uint32_t count = (type->width + 63) / 64;
    uint64_t *words = ARENA_NEW(&ctx->scratch, uint64_t, count);
    memset(words, value < 0 ? 0xFF : 0, count * sizeof *words);
    words[0] = (uint64_t)value;
    words[count - 1] &= UINT64_MAX >> (count * 64 - type->width);
    Attr attr = {
        .words = words, .count = count, .kind = ATTR_INTEGER, .type = type, .integer = value};
    const Attr *wide = attr_intern(ctx, &attr, sizeof *words);
    arena_release(&ctx->scratch, mark);
    return wide;
}

const Attr *attr_integer(Context *ctx, const Type *type, int64_t value) {
    if (type->width > 64)
        return wide_integer(ctx, type, value);
    if (type->width < 64) {
        uint64_t modulus = (uint64_t)1 << type->width;
        uint64_t low = (uint64_t)value & (modulus - 1);
        bool has_sign = type->signedness == SIGNED || (type->signedness == SIGNLESS && modulus > 2);
        value = (int64_t)(has_sign && (low & (modulus >> 1)) ? low - modulus : low);
    }
    return attr_intern(ctx, &(Attr){.kind = ATTR_INTEGER, .type = type, .integer = value}, 0);
}

const Attr *attr_index(Context *ctx, int64_t value) {
    return attr_integer(ctx, type_index(ctx), value);
}

const Attr *attr_i64(Context *ctx, int64_t value) {
    return attr_integer(ctx, type_i64(ctx), value);
}

const Attr *attr_bool(Context *ctx, bool value) {
    return attr_integer(ctx, type_bool(ctx), value);
}

const Attr *attr_float_bits(Context *ctx, const Type *type, uint64_t bits) {
    return attr_intern(ctx, &(Attr){.kind = ATTR_FLOAT, .type = type, .bits = bits}, 0);
}

const Attr *attr_string(Context *ctx, Str text) {
    if (text.length > UINT32_MAX)
        fail_at(ctx, NULL, "a string of %zu bytes is over the limit of 4 GiB", text.length);
    Attr attr = {.text = text.bytes, .count = (uint32_t)text.length, .kind = ATTR_STRING};
    return attr_intern(ctx, &attr, 1);
}

const Attr *attr_type(Context *ctx, const Type *type) {
    return attr_intern(ctx, &(Attr){.kind = ATTR_TYPE, .type = type}, 0);
}

const Attr *attr_array(Context *ctx, const Attr *const *items, uint32_t count) {
    Attr attr = {.items = items, .count = count, .kind = ATTR_ARRAY};
    return attr_intern(ctx, &attr, sizeof(const Attr *));
}

static int compare_names(const void *a, const void *b) {
    return str_compare(attr_text(((const NamedAttr *)a)->name),
                       attr_text(((const NamedAttr *)b)->name));
}

const Attr *attr_dictionary(Context *ctx, NamedAttr *entries, uint32_t count) {
    uint32_t in_order = 1;
    while (in_order < count && compare_names(&entries[in_order - 1], &entries[in_order]) <= 0)
        in_order++;
    if (in_order < count)
        qsort(entries, count, sizeof *entries, compare_names);
    Attr attr = {.entries = entries, .count = count, .kind = ATTR_DICTIONARY};
    return attr_intern(ctx, &attr, sizeof *entries);
}

const Attr *attr_symbol(Context *ctx, const Attr *const *names, uint32_t count) {
    Attr attr = {.items = names, .count = count, .kind = ATTR_SYMBOL};
    return attr_intern(ctx, &attr, sizeof(const Attr *));
}

const Attr *attr_dense_array(Context *ctx, const Type *element, const int64_t *integers,
                             uint32_t count) {
    Attr attr = {.integers = integers, .count = count, .kind = ATTR_DENSE_ARRAY, .type = element};
    return attr_intern(ctx, &attr, sizeof *integers);
}

const Attr *attr_i64s(Context *ctx, const int64_t *integers, uint32_t count) {
    return attr_dense_array(ctx, type_i64(ctx), integers, count);
}

const Attr *attr_strided(Context *ctx, const int64_t *strides, uint32_t count, int64_t offset) {
    Attr attr = {.integers = strides, .count = count, .kind = ATTR_STRIDED, .integer = offset};
    return attr_intern(ctx, &attr, sizeof *strides);
}

const Attr *attr_enum(Context *ctx, const EnumDef *def, int64_t value) {
    return attr_intern(ctx, &(Attr){.kind = ATTR_ENUM, .enum_def = def, .integer = value}, 0);
}

const Attr *dictionary_get(const Attr *dictionary, Str name) {
    for (uint32_t low = 0, high = dictionary ? dictionary->count : 0; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = str_compare(attr_text(dictionary->entries[middle].name), name);
        if (order == 0)
            return dictionary->entries[middle].value;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const Attr *dictionary_with(Context *ctx, const Attr *dictionary, const Attr *name,
                            const Attr *value) {
    uint32_t old_count = dictionary ? dictionary->count : 0;
    NamedAttr *entries = ARENA_NEW(&ctx->scratch, NamedAttr, old_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < old_count; i++)
        if (dictionary->entries[i].name != name)
            entries[count++] = dictionary->entries[i];
    if (value)
        entries[count++] = (NamedAttr){name, value};
    return count ? attr_dictionary(ctx, entries, count) : NULL;
}
