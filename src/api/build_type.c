// Making types.
#include "api/build.h"
#include "ir/describe.h"
#include "ir/float.h"
#include "support/nearest.h"

static const Type *make_integer(Build *build, const PleatTypeInfo *info) {
    if (info->width > MAX_INTEGER_WIDTH)
        fail_at(build->ctx, NULL, "an integer type has at most %d bits, not %zu", MAX_INTEGER_WIDTH,
                info->width);
    if ((unsigned)info->signedness > PLEAT_UNSIGNED)
        fail_at(build->ctx, NULL, "%d is no PleatSignedness", info->signedness);
    return type_integer(build->ctx, (uint32_t)info->width, (Signedness)info->signedness);
}

static const Type *make_float(Build *build, const char *name) {
    Nearest nearest = {.word = take_text(build, name, "the name of a float type")};
    for (int format = 0; format < FLOAT_FORMAT_COUNT; format++)
        if (str_is(nearest.word, float_name((FloatFormat)format)))
            return type_float(build->ctx, (FloatFormat)format);
    for (int format = 0; format < FLOAT_FORMAT_COUNT; format++)
        nearest_offer(&nearest, float_name((FloatFormat)format));
    fail_at(build->ctx, NULL, "there is no float type '%s'; the nearest is '%s'", name,
            nearest.name);
}

// `kind` is the ranked kind, for an unranked type too.
static const Type *take_element(Build *build, const PleatTypeInfo *info, TypeKind kind,
                                const char *keyword) {
    const Type *element = take_type(build, info->element);
    check_element(build->ctx, NULL, kind, str_of(keyword), element);
    return element;
}

static uint32_t take_rank(Build *build, const PleatTypeInfo *info) {
    Context *ctx = build->ctx;
    if (info->rank > MAX_RANK)
        fail_at(ctx, NULL, "a rank of %zu is over the limit of %d", info->rank, MAX_RANK);
    uint32_t rank = take_count(build, info->sizes, info->rank, "sizes");
    for (uint32_t d = 0; d < rank; d++) {
        if (info->kind == PLEAT_TYPE_VECTOR && info->sizes[d] <= 0)
            fail_at(ctx, NULL, "the sizes of a vector must be positive constants");
        if (info->sizes[d] < 0 && info->sizes[d] != DYNAMIC)
            fail_at(ctx, NULL, "dim %u has the size %lld; a dynamic size is PLEAT_DYNAMIC", d,
                    (long long)info->sizes[d]);
    }
    return rank;
}

static const Type *make_vector(Build *build, const PleatTypeInfo *info) {
    uint32_t rank = take_rank(build, info);
    if (info->scalable & ~all_dims(rank))
        fail_at(build->ctx, NULL, "dim %u is scalable, but the vector has rank %u",
                innermost_dim(info->scalable), rank);
    return type_vector(build->ctx, info->sizes, rank, info->scalable,
                       take_element(build, info, TYPE_VECTOR, "vector"));
}

static const Type *make_tensor(Build *build, const PleatTypeInfo *info) {
    const Type *element = take_element(build, info, TYPE_TENSOR, "tensor");
    if (info->kind == PLEAT_TYPE_UNRANKED_TENSOR)
        return type_unranked_tensor(build->ctx, element);
    const Attr *encoding = info->encoding ? take_attr(build, info->encoding) : NULL;
    return type_tensor(build->ctx, info->sizes, take_rank(build, info), element, encoding);
}

static const Type *make_memref(Build *build, const PleatTypeInfo *info) {
    Context *ctx = build->ctx;
    const Type *element = take_element(build, info, TYPE_MEMREF, "memref");
    const Attr *space = info->space ? take_attr(build, info->space) : NULL;
    if (space)
        check_memory_space(ctx, NULL, space);
    if (info->kind == PLEAT_TYPE_UNRANKED_MEMREF)
        return type_unranked_memref(ctx, element, space);
    uint32_t rank = take_rank(build, info);
    const Attr *layout = info->layout ? take_attr(build, info->layout) : NULL;
    if (layout)
        check_layout(ctx, NULL, layout, rank);
    return type_memref(ctx, info->sizes, rank, element, layout, space);
}

static const void *make_type(Build *build, const void *request) {
    const PleatTypeInfo *info = request;
    switch (info->kind) {
    case PLEAT_TYPE_NONE:
        return type_none(build->ctx);
    case PLEAT_TYPE_INDEX:
        return type_index(build->ctx);
    case PLEAT_TYPE_INTEGER:
        return make_integer(build, info);
    case PLEAT_TYPE_FLOAT:
        return make_float(build, info->name);
    case PLEAT_TYPE_COMPLEX:
        return type_complex(build->ctx, take_element(build, info, TYPE_COMPLEX, "complex"));
    case PLEAT_TYPE_VECTOR:
        return made_type(build, make_vector(build, info));
    case PLEAT_TYPE_TENSOR:
    case PLEAT_TYPE_UNRANKED_TENSOR:
        return made_type(build, make_tensor(build, info));
    case PLEAT_TYPE_MEMREF:
    case PLEAT_TYPE_UNRANKED_MEMREF:
        return made_type(build, make_memref(build, info));
    default:
        fail_at(build->ctx, NULL,
                "make this kind of type with pleat_function_type() or pleat_parse_type()");
    }
}

const PleatType *pleat_make_type(PleatBuilder *builder, const PleatTypeInfo *info) {
    return build_call(builder, make_type, info);
}

const PleatType *pleat_index_type(PleatBuilder *builder) {
    return pleat_make_type(builder, &(PleatTypeInfo){.kind = PLEAT_TYPE_INDEX});
}

const PleatType *pleat_integer_type(PleatBuilder *builder, size_t width) {
    return pleat_make_type(builder, &(PleatTypeInfo){.kind = PLEAT_TYPE_INTEGER, .width = width});
}

const PleatType *pleat_float_type(PleatBuilder *builder, const char *name) {
    return pleat_make_type(builder, &(PleatTypeInfo){.kind = PLEAT_TYPE_FLOAT, .name = name});
}

const PleatType *pleat_tensor_type(PleatBuilder *builder, const int64_t *sizes, size_t rank,
                                   const PleatType *element) {
    PleatTypeInfo info = {
        .kind = PLEAT_TYPE_TENSOR, .rank = rank, .sizes = sizes, .element = element};
    return pleat_make_type(builder, &info);
}

typedef struct {
    const PleatType *const *inputs, *const *results;
    size_t input_count, result_count;
} FunctionRequest;

static const void *make_function(Build *build, const void *request) {
    const FunctionRequest *function = request;
    const Type **inputs = take_types(build, function->inputs, function->input_count);
    const Type **results = take_types(build, function->results, function->result_count);
    return made_type(build, type_function(build->ctx, inputs, (uint32_t)function->input_count,
                                          results, (uint32_t)function->result_count));
}

const PleatType *pleat_function_type(PleatBuilder *builder, const PleatType *const *inputs,
                                     size_t input_count, const PleatType *const *results,
                                     size_t result_count) {
    return build_call(builder, make_function,
                      &(FunctionRequest){inputs, results, input_count, result_count});
}

static const void *read_text(Build *build, const void *text) {
    return read_type(build->ctx, take_lasting_text(build, text));
}

const PleatType *pleat_parse_type(PleatBuilder *builder, const char *text) {
    return build_call(builder, read_text, text);
}
