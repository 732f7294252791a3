// The table of the vector dialect, and the hooks of its ops that move elements.
#include "dialect/ops.h"
#include "dialect/vector/hooks.h"
#include "ir/describe.h"

#include <inttypes.h>

// The custom form of a vector.to_elements is short however many results it has.
enum { MAX_LISTED_ELEMENTS = 1 << 20 };

enum { NO_PUNCTUATION, NEWLINE, COMMA, OPEN, CLOSE };

void verify_vector_type(Context *ctx, const Op *op, const char *what, const Type *type,
                        const Type *expected) {
    if (type != expected)
        op_fail(ctx, op, "needs %s of type %s, not %s", what, type_text(ctx, expected),
                type_text(ctx, type));
}

void verify_has_dims(Context *ctx, const Op *op, const Type *vector) {
    if (!vector->rank)
        op_fail(ctx, op, "needs a vector with a dim, not %s", type_text(ctx, vector));
}

static _Noreturn void fail_cast(Context *ctx, const Op *op, const char *rule) {
    op_fail(ctx, op, "cannot make %s into %s: %s", type_text(ctx, op_operand_type(op, 0)),
            type_text(ctx, op_result_type(op, 0)), rule);
}

static void verify_shape_cast(Context *ctx, Op *op) {
    const Type *from = op_operand_type(op, 0);
    const Type *to = op_result_type(op, 0);
    verify_same_element(ctx, op, from, to);
    int64_t from_count;
    int64_t to_count;
    if (!type_element_count(from, &from_count) || !type_element_count(to, &to_count))
        fail_cast(ctx, op, "an element count overflows 64 bits");
    if (from_count != to_count)
        fail_cast(ctx, op, "their element counts differ");
    if (count_dims(from->scalable) != count_dims(to->scalable))
        fail_cast(ctx, op, "their numbers of scalable dims differ");
}

static void verify_bitcast(Context *ctx, Op *op) {
    const Type *from = op_operand_type(op, 0);
    const Type *to = op_result_type(op, 0);
    bool same_rows = from->rank == to->rank;
    for (uint32_t d = 0; same_rows && d + 1 < from->rank; d++)
        same_rows = from->shape[d] == to->shape[d];
    if (!same_rows)
        fail_cast(ctx, op, "only the last size may change");
    if (from != to && (!vector_row_bits(from) || vector_row_bits(from) != vector_row_bits(to)))
        fail_cast(ctx, op, "their last dims hold different numbers of bits");
}

static void verify_broadcast(Context *ctx, Op *op) {
    const Type *from = op_operand_type(op, 0);
    const Type *to = op_result_type(op, 0);
    if (from == to->element)
        return;
    if (from->kind != TYPE_VECTOR || from->element != to->element || from->rank > to->rank)
        fail_cast(ctx, op, "the source is its element, or a vector of those with no more dims");
    for (uint32_t d = 0, into = to->rank - from->rank; d < from->rank; d++, into++) {
        bool scalable = has_dim(from->scalable, d);
        if ((from->shape[d] != 1 || scalable) &&
            (from->shape[d] != to->shape[into] || scalable != has_dim(to->scalable, into)))
            fail_cast(ctx, op, "only a fixed dim of size 1 can be stretched");
    }
}

static void verify_transpose(Context *ctx, Op *op) {
    const Type *from = op_operand_type(op, 0);
    verify_permutation(ctx, op, op_props(op)[VECTOR_PERMUTATION], from->rank, "permutation");
    verify_vector_type(ctx, op, "a result", op_result_type(op, 0),
                       vector_transposed(ctx, from, op_props(op)[VECTOR_PERMUTATION]->integers));
}

static void infer_shuffle(Parser *parser, OpState *state) {
    const Type *first = state->operand_types[0].items[0];
    const Attr *mask = state->props[SHUFFLE_MASK];
    if (first->kind != TYPE_VECTOR || mask->kind != ATTR_DENSE_ARRAY || !mask->count)
        fail_at(parser->ctx, state->loc.at, "a shuffle needs vectors and a mask that is not empty");
    const Type *type = vector_resized(parser->ctx, first, &(int64_t){mask->count}, 1);
    LIST_PUSH(parser, state->result_types[0], type);
}

static void verify_shuffle(Context *ctx, Op *op) {
    const Type *first = op_operand_type(op, 0);
    const Type *second = op_operand_type(op, 1);
    const Attr *mask = op_props(op)[SHUFFLE_MASK];
    if (!mask->count || first->scalable || first->rank != second->rank)
        op_fail(ctx, op, "needs two fixed vectors of one rank, and a mask that is not empty");
    for (uint32_t i = 0; i < 2; i++)
        verify_vector_type(ctx, op, "a result", op_result_type(op, 0),
                           vector_resized(ctx, op_operand_type(op, i), &(int64_t){mask->count}, 1));
    int64_t rows = 2;
    if (first->rank && __builtin_add_overflow(first->shape[0], second->shape[0], &rows))
        op_fail(ctx, op, "has more items to pick from than 64 bits can count");
    for (uint32_t i = 0; i < mask->count; i++)
        if (mask->integers[i] < POISON_INDEX || mask->integers[i] >= rows)
            op_fail(ctx, op, "picks item %" PRId64 " of %" PRId64, mask->integers[i], rows);
}

static void verify_halves(Context *ctx, const Op *op, const Type *half, const Type *whole) {
    VectorShape shape = {
        .rank = half->rank ? half->rank : 1, .scalable = half->scalable, .shape = {1}};
    for (uint32_t d = 0; d < half->rank; d++)
        shape.shape[d] = half->shape[d];
    int64_t *last = &shape.shape[shape.rank - 1];
    if (__builtin_mul_overflow(*last, 2, last) ||
        whole != vector_of_shape(ctx, &shape, half->element))
        op_fail(ctx, op, "needs %s to be %s with its last size doubled", type_text(ctx, whole),
                type_text(ctx, half));
}

static void verify_interleave(Context *ctx, Op *op) {
    verify_halves(ctx, op, op_operand_type(op, 0), op_result_type(op, 0));
}

static void verify_deinterleave(Context *ctx, Op *op) {
    verify_has_dims(ctx, op, op_result_type(op, 0));
    verify_halves(ctx, op, op_result_type(op, 0), op_operand_type(op, 0));
}

// Returns the type of the part of `whole` that stands at the op's position.
static const Type *verify_position(Context *ctx, const Op *op, const Type *whole, uint32_t group) {
    const Attr *position = op_props(op)[VECTOR_POSITION];
    if (position->count > whole->rank)
        op_fail(ctx, op, "has %u indices into %s", position->count, type_text(ctx, whole));
    verify_mixed(ctx, op, position, group, position->count, "indices");
    for (uint32_t d = 0; d < position->count; d++) {
        int64_t index = position->integers[d];
        if (index != DYNAMIC && (index < POISON_INDEX || index >= whole->shape[d]))
            op_fail(ctx, op, "has index %" PRId64 " outside dim %u of %s", index, d,
                    type_text(ctx, whole));
    }
    return vector_without_dims(ctx, whole, all_dims(position->count));
}

// An element may also be extracted as a vector of one.
static void verify_extract(Context *ctx, Op *op) {
    const Type *part = verify_position(ctx, op, op_operand_type(op, 0), 1);
    const Type *result = op_result_type(op, 0);
    const Type *element = op_operand_type(op, 0)->element;
    const Type *single = type_vector(ctx, &(int64_t){1}, 1, 0, element);
    if ((part != element || result != single) && (part != single || result != element))
        verify_vector_type(ctx, op, "a result", result, part);
}

static void verify_insert(Context *ctx, Op *op) {
    verify_vector_type(ctx, op, "a value", op_operand_type(op, 0),
                       verify_position(ctx, op, op_operand_type(op, 1), 2));
}

static void verify_run(Context *ctx, const Op *op, const Type *whole, uint32_t dim, int64_t size) {
    int64_t offset = op_props(op)[STRIDED_OFFSETS]->items[dim]->integer;
    if (offset < 0 || size < 1 || size > whole->shape[dim] - offset)
        op_fail(ctx, op, "has %" PRId64 " elements from %" PRId64 ", outside dim %u of %s", size,
                offset, dim, type_text(ctx, whole));
}

static void verify_unit_strides(Context *ctx, const Op *op, uint32_t count) {
    const Attr *strides = op_props(op)[STRIDED_STRIDES];
    bool valid = strides->count == count;
    for (uint32_t d = 0; d < strides->count; d++)
        valid &= strides->items[d]->integer == 1;
    if (!valid)
        op_fail(ctx, op, "needs %u strides of 1, not %s", count, attr_to_text(ctx, strides));
}

// The dims of `part` are the last ones of `whole`.
static void verify_scalable_dims_whole(Context *ctx, const Op *op, const Type *part,
                                       const Type *whole) {
    for (uint32_t d = 0, into = whole->rank - part->rank; d < part->rank; d++, into++) {
        bool scalable = has_dim(whole->scalable, into);
        if (scalable != has_dim(part->scalable, d) ||
            (scalable && part->shape[d] != whole->shape[into]))
            op_fail(ctx, op, "needs %s to have the scalable dims of %s, whole",
                    type_text(ctx, part), type_text(ctx, whole));
    }
}

static void verify_extract_strided_slice(Context *ctx, Op *op) {
    const Type *whole = op_operand_type(op, 0);
    const Attr *list = op_props(op)[STRIDED_SIZES];
    verify_has_dims(ctx, op, whole);
    if (list->count != op_props(op)[STRIDED_OFFSETS]->count || list->count > whole->rank)
        op_fail(ctx, op, "needs as many offsets as sizes, and at most %u", whole->rank);
    verify_unit_strides(ctx, op, list->count);
    int64_t sizes[MAX_RANK] = {0};
    for (uint32_t d = 0; d < list->count; d++) {
        sizes[d] = list->items[d]->integer;
        verify_run(ctx, op, whole, d, sizes[d]);
    }
    const Type *part = op_result_type(op, 0);
    verify_vector_type(ctx, op, "a result", part, vector_resized(ctx, whole, sizes, list->count));
    verify_scalable_dims_whole(ctx, op, part, whole);
}

static void verify_insert_strided_slice(Context *ctx, Op *op) {
    const Type *part = op_operand_type(op, 0);
    const Type *whole = op_operand_type(op, 1);
    verify_has_dims(ctx, op, part);
    verify_same_element(ctx, op, part, whole);
    if (op_props(op)[STRIDED_OFFSETS]->count != whole->rank || part->rank > whole->rank)
        op_fail(ctx, op, "needs %u offsets, and a value of at most that rank", whole->rank);
    verify_unit_strides(ctx, op, part->rank);
    uint32_t leading = whole->rank - part->rank;
    for (uint32_t d = 0; d < whole->rank; d++)
        verify_run(ctx, op, whole, d, d < leading ? 1 : part->shape[d - leading]);
    verify_scalable_dims_whole(ctx, op, part, whole);
}

static void verify_scalable_part(Context *ctx, const Op *op, const Type *part, const Type *whole) {
    verify_same_element(ctx, op, part, whole);
    if (part->rank != 1 || whole->rank != 1 || !whole->scalable)
        op_fail(ctx, op, "needs a part of rank 1 of a scalable vector of rank 1");
    if (op_props(op)[SCALABLE_POSITION]->bits % (uint64_t)part->shape[0])
        op_fail(ctx, op, "needs a position that is a multiple of %" PRId64, part->shape[0]);
}

static void verify_scalable_extract(Context *ctx, Op *op) {
    verify_scalable_part(ctx, op, op_result_type(op, 0), op_operand_type(op, 0));
}

static void verify_scalable_insert(Context *ctx, Op *op) {
    verify_scalable_part(ctx, op, op_operand_type(op, 0), op_operand_type(op, 1));
}

static void verify_from_elements(Context *ctx, Op *op) {
    verify_element_count(ctx, op, op_result_type(op, 0), op->operand_count);
    if (op_result_type(op, 0)->scalable)
        op_fail(ctx, op, "cannot list the elements of a scalable vector");
}

static void infer_to_elements(Parser *parser, OpState *state) {
    const Type *type = state->operand_types[0].items[0];
    int64_t count;
    if (type->kind != TYPE_VECTOR || !type_element_count(type, &count) ||
        count > MAX_LISTED_ELEMENTS)
        fail_at(parser->ctx, state->loc.at, "expected a vector of at most %d elements, found %s",
                MAX_LISTED_ELEMENTS, type_text(parser->ctx, type));
    for (int64_t i = 0; i < count; i++)
        LIST_PUSH(parser, state->result_types[0], type->element);
}

static void verify_to_elements(Context *ctx, Op *op) {
    verify_element_count(ctx, op, op_operand_type(op, 0), op->result_count);
}

static void verify_step(Context *ctx, Op *op) {
    if (op_result_type(op, 0)->rank != 1)
        op_fail(ctx, op, "needs rank 1, not %s", type_text(ctx, op_result_type(op, 0)));
}

static void verify_print(Context *ctx, Op *op) {
    if (op_props(op)[PRINT_STRING] &&
        (op->operand_count || op_props(op)[PRINT_PUNCTUATION]->integer != NEWLINE))
        op_fail(ctx, op, "prints a string alone, with no value or punctuation");
}

static const OpDef ops[] = {
#include "dialect/vector/vector.def"
};

static const EnumCase combining_cases[] = {
    {"add", COMBINE_ADD},           {"mul", COMBINE_MUL},
    {"minui", COMBINE_MINUI},       {"minsi", COMBINE_MINSI},
    {"minnumf", COMBINE_MINNUMF},   {"maxui", COMBINE_MAXUI},
    {"maxsi", COMBINE_MAXSI},       {"maxnumf", COMBINE_MAXNUMF},
    {"and", COMBINE_AND},           {"or", COMBINE_OR},
    {"xor", COMBINE_XOR},           {"minimumf", COMBINE_MINIMUMF},
    {"maximumf", COMBINE_MAXIMUMF}, {0},
};

static const EnumCase punctuation_cases[] = {
    {"no_punctuation", NO_PUNCTUATION},
    {"newline", NEWLINE},
    {"comma", COMMA},
    {"open", OPEN},
    {"close", CLOSE},
    {0},
};

const EnumDef combining_kind_enum = {
    .name = "combining_kind", .mnemonic = "vector.kind", .cases = combining_cases};
const EnumDef vector_iterator_enum = {
    .name = "vector_iterator", .mnemonic = "vector.iterator_type", .cases = iterator_cases};
static const EnumDef punctuation_enum = {
    .name = "punctuation", .mnemonic = "vector.punctuation", .cases = punctuation_cases};

static const EnumDef *const enums[] = {&combining_kind_enum, &vector_iterator_enum,
                                       &punctuation_enum, NULL};

static const Directive directives[] = {
    {"outer_attrs", parse_outer_attrs, print_outer_attrs},
    {0},
};

const Dialect vector_dialect = {.name = "vector",
                                .ops = ops,
                                .op_count = LENGTH_OF(ops),
                                .enums = enums,
                                .directives = directives};
