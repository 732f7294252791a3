#include "ir/type.h"

#include "ir/affine.h"
#include "ir/attr.h"
#include "ir/float.h"

_Static_assert(offsetof(Type, kind) == INTERN_KEY_START, "a Type starts like an InternHeader");

static const Type *unique(Context *ctx, const Type *type, size_t tail_size) {
    return intern(&ctx->arena, &ctx->types, type, sizeof *type, tail_size, TAIL_COPIED);
}

// Starts from zero bytes, since setting a narrow member of a union leaves the rest unspecified.
static void start(Type *type, TypeKind kind) {
    memset(type, 0, sizeof *type);
    type->kind = kind;
}

const Type *type_none(Context *ctx) {
    return unique(ctx, &(Type){.kind = TYPE_NONE, .scalable = 0}, 0);
}

const Type *type_index(Context *ctx) {
    if (!ctx->index_type)
        ctx->index_type = unique(ctx, &(Type){.kind = TYPE_INDEX, .width = 64, .scalable = 0}, 0);
    return ctx->index_type;
}

const Type *type_bool(Context *ctx) {
    if (!ctx->bool_type)
        ctx->bool_type = type_integer(ctx, 1, SIGNLESS);
    return ctx->bool_type;
}

const Type *type_i64(Context *ctx) {
    if (!ctx->i64_type)
        ctx->i64_type = type_integer(ctx, 64, SIGNLESS);
    return ctx->i64_type;
}

const Type *type_integer(Context *ctx, uint32_t width, Signedness signedness) {
    Type type;
    start(&type, TYPE_INTEGER);
    type.width = width;
    type.signedness = signedness;
    return unique(ctx, &type, 0);
}

const Type *type_float(Context *ctx, FloatFormat format) {
    Type type;
    start(&type, TYPE_FLOAT);
    type.width = float_width(format);
    type.format = format;
    return unique(ctx, &type, 0);
}

const Type *type_complex(Context *ctx, const Type *element) {
    return unique(ctx, &(Type){.kind = TYPE_COMPLEX, .scalable = 0, .element = element}, 0);
}

static const Type *shaped(Context *ctx, const Type *type) {
    return unique(ctx, type, type->rank * sizeof *type->shape);
}

const Type *type_vector(Context *ctx, const int64_t *shape, uint32_t rank, DimSet scalable,
                        const Type *element) {
    return shaped(ctx, &(Type){.shape = shape,
                               .kind = TYPE_VECTOR,
                               .rank = rank,
                               .scalable = scalable,
                               .element = element});
}

const Type *type_tensor(Context *ctx, const int64_t *shape, uint32_t rank, const Type *element,
                        const Attr *encoding) {
    return shaped(ctx, &(Type){.shape = shape,
                               .kind = TYPE_TENSOR,
                               .rank = rank,
                               .scalable = 0,
                               .element = element,
                               .encoding = encoding});
}

static const Attr *unless_default_space(const Attr *space) {
    return space && space->kind == ATTR_INTEGER && space->integer == 0 ? NULL : space;
}

const Type *type_memref(Context *ctx, const int64_t *shape, uint32_t rank, const Type *element,
                        const Attr *layout, const Attr *space) {
    if (layout && layout->kind == ATTR_AFFINE_MAP && map_is_identity(layout))
        layout = NULL;
    return shaped(ctx, &(Type){.shape = shape,
                               .kind = TYPE_MEMREF,
                               .rank = rank,
                               .scalable = 0,
                               .element = element,
                               .layout = layout,
                               .space = unless_default_space(space)});
}

const Type *type_unranked_tensor(Context *ctx, const Type *element) {
    return shaped(ctx, &(Type){.kind = TYPE_UNRANKED_TENSOR, .scalable = 0, .element = element});
}

const Type *type_unranked_memref(Context *ctx, const Type *element, const Attr *space) {
    return shaped(ctx, &(Type){.kind = TYPE_UNRANKED_MEMREF,
                               .scalable = 0,
                               .element = element,
                               .space = unless_default_space(space)});
}

const Type *type_tuple(Context *ctx, const Type *const *members, uint32_t count) {
    Type type = {.members = members, .kind = TYPE_TUPLE, .count = count, .scalable = 0};
    return unique(ctx, &type, count * sizeof(const Type *));
}

const Type *type_function(Context *ctx, const Type *const *inputs, uint32_t input_count,
                          const Type *const *results, uint32_t result_count) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    uint32_t count = input_count + result_count;
    const Type **members = ARENA_NEW(&ctx->scratch, const Type *, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = i < input_count ? inputs[i] : results[i - input_count];
    Type type = {.members = members,
                 .kind = TYPE_FUNCTION,
                 .count = count,
                 .input_count = input_count,
                 .scalable = 0};
    const Type *function = unique(ctx, &type, count * sizeof(const Type *));
    arena_release(&ctx->scratch, mark);
    return function;
}

const Type *type_opaque(Context *ctx, Str text, const Attr *mentions) {
    Type type = {.text = text.bytes,
                 .kind = TYPE_OPAQUE,
                 .count = (uint32_t)text.length,
                 .scalable = 0,
                 .mentions = mentions};
    return unique(ctx, &type, type.count);
}

const Type *type_with_element(Context *ctx, const Type *type, const Type *element) {
    if (!type_is_shaped(type))
        return element;
    Type changed = *type;
    changed.element = element;
    return type->element == element ? type : shaped(ctx, &changed);
}

DimSet type_dynamic_dims(const Type *type) {
    DimSet dims = 0;
    for (uint32_t d = 0; d < type->rank; d++)
        dims |= (DimSet)(type->shape[d] == DYNAMIC) << d;
    return dims;
}

bool type_element_count(const Type *type, int64_t *count) {
    bool overflows = false;
    bool empty = false;
    *count = 1;
    for (uint32_t d = 0; d < type->rank; d++) {
        if (type->shape[d] == DYNAMIC)
            return false;
        empty |= type->shape[d] == 0;
        overflows |= __builtin_mul_overflow(*count, type->shape[d], count);
    }
    return empty || !overflows;
}
