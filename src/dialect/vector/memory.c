// The hooks of the vector ops that read and write memrefs and tensors.
#include "dialect/memref/memref.h"
#include "dialect/ops.h"
#include "dialect/vector/hooks.h"
#include "ir/affine.h"
#include "ir/verify.h"

// Transfers.

enum { TRANSFER_PADDING = 2, TRANSFER_MASK };

// Whether each result of a transfer's map is a dim of its own, or 0 where `may_broadcast`.
static bool is_transfer_map(const Attr *map, const Type *base, bool may_broadcast) {
    if (map->kind != ATTR_AFFINE_MAP || map->symbol_count || map->dim_count != base->rank)
        return false;
    DimSet seen = 0;
    for (uint32_t d = 0; d < map->count; d++) {
        const AffineExpr *index = map->results[d];
        if (index->kind == AFFINE_DIM && !has_dim(seen, (uint32_t)index->value))
            seen |= dim_bit((uint32_t)index->value);
        else if (!may_broadcast || index->kind != AFFINE_CONSTANT || index->value)
            return false;
    }
    return true;
}

// Fills in the map, the flags and the types that the text leaves out.
static void infer_transfer(Parser *parser, OpState *state, const Type *base, const Type *vector) {
    Context *ctx = parser->ctx;
    if ((base->kind != TYPE_TENSOR && base->kind != TYPE_MEMREF) || vector->kind != TYPE_VECTOR)
        fail_at(ctx, state->loc.at, "a transfer is between a ranked tensor or memref and a vector");
    if (!state->props[TRANSFER_MAP])
        state->props[TRANSFER_MAP] = transfer_default_map(ctx, base, vector);
    const Attr *map = state->props[TRANSFER_MAP];
    if (!map || !is_transfer_map(map, base, true) || map->count > vector->rank)
        fail_at(ctx, state->loc.at,
                "this transfer needs a `permutation_map` that gives each dim of %s its own dim of "
                "%s, or 0",
                type_text(ctx, vector), type_text(ctx, base));
    if (!state->props[TRANSFER_IN_BOUNDS]) {
        const Attr *flags[MAX_RANK] = {0};
        for (uint32_t d = 0; d < map->count; d++)
            flags[d] = attr_bool(ctx, false);
        state->props[TRANSFER_IN_BOUNDS] = attr_array(ctx, flags, map->count);
    }
    if (state->operands[TRANSFER_MASK].count)
        LIST_PUSH(parser, state->operand_types[TRANSFER_MASK],
                  transfer_mask_type(ctx, vector, map));
    if (state->info->kind == OP_VECTOR_TRANSFER_READ)
        LIST_PUSH(parser, state->result_types[0], vector);
    else if (base->kind == TYPE_TENSOR)
        LIST_PUSH(parser, state->result_types[0], base);
}

// %base[%i], %padding, %mask : base, vector   or   %vector, %base[%i], %mask : vector, base
void parse_transfer(Parser *parser, OpState *state) {
    bool writes = state->info->kind == OP_VECTOR_TRANSFER_WRITE;
    if (writes) {
        parse_operand(parser, &state->operands[0]);
        expect(parser, ",");
    }
    parse_operand(parser, &state->operands[writes]);
    FOR_LIST (parser, "[", "]")
        parse_operand(parser, &state->operands[1 + writes]);
    if (!writes) {
        expect(parser, ",");
        parse_operand(parser, &state->operands[TRANSFER_PADDING]);
    }
    if (accept(parser, ","))
        parse_operand(parser, &state->operands[TRANSFER_MASK]);
    parse_attrs(parser, state);
    expect(parser, ":");
    const Type *types[2] = {parse_type(parser)};
    expect(parser, ",");
    types[1] = parse_type(parser);
    for (uint32_t group = 0; group <= writes; group++)
        LIST_PUSH(parser, state->operand_types[group], types[group]);
    infer_transfer(parser, state, types[writes], types[!writes]);
}

static PropSet implied_transfer_props(Context *ctx, const Op *op, const Transfer *transfer) {
    const Attr *map = op_props(op)[TRANSFER_MAP];
    const Attr *flags = op_props(op)[TRANSFER_IN_BOUNDS];
    bool is_default = map == transfer_default_map(ctx, transfer->base->type, transfer->vector);
    PropSet implied = is_default ? PROP(TRANSFER_MAP) : 0;
    for (uint32_t d = 0; d < flags->count; d++)
        if (flags->items[d]->integer)
            return implied;
    return implied | PROP(TRANSFER_IN_BOUNDS);
}

void print_transfer(Printer *printer, const Op *op) {
    Transfer transfer = transfer_parts(op);
    Span leading = {0, transfer.indices.first};
    print_text(printer, " ");
    print_operands(printer, op, leading);
    print_text(printer, "[");
    print_operands(printer, op, transfer.indices);
    print_text(printer, "]");
    for (uint32_t i = leading.count + transfer.indices.count; i < op->operand_count; i++) {
        print_text(printer, ", ");
        print_value(printer, op_operand(op, i));
    }
    print_attrs(printer, op, implied_transfer_props(printer->ctx, op, &transfer));
    print_text(printer, " : ");
    print_operand_types(printer, op, leading);
    if (op->kind == OP_VECTOR_TRANSFER_READ) {
        print_text(printer, ", ");
        print_type(printer, transfer.vector);
    }
}

// A write to a tensor gives the new tensor.
static void verify_written_result(Context *ctx, const Op *op, const Type *base) {
    if (base->kind == TYPE_TENSOR && !op->result_count)
        op_fail(ctx, op, "needs a result of type %s", type_text(ctx, base));
}

// A transfer may reinterpret bits, if its last dim covers whole elements of the base.
static void verify_transfer_elements(Context *ctx, const Op *op, const Transfer *transfer) {
    const Type *element = transfer->base->type->element;
    bool of_vectors = element->kind == TYPE_VECTOR;
    if (of_vectors && (transfer->mask || element->rank > transfer->vector->rank))
        op_fail(ctx, op, "needs no mask and a rank of at least %u, for elements of type %s",
                element->rank, type_text(ctx, element));
    if (type_scalar(element) == transfer->vector->element && !of_vectors)
        return;
    int64_t bits = vector_row_bits(transfer->vector);
    int64_t element_bits = vector_row_bits(element);
    if (!bits || !element_bits || bits % element_bits)
        op_fail(ctx, op, "needs the last dim of %s to hold whole elements of type %s",
                type_text(ctx, transfer->vector), type_text(ctx, element));
}

void verify_transfer(Context *ctx, Op *op) {
    Transfer transfer = transfer_parts(op);
    const Type *base = transfer.base->type;
    const Attr *map = op_props(op)[TRANSFER_MAP];
    bool reads = op->kind == OP_VECTOR_TRANSFER_READ;
    verify_index_count(ctx, op, base, transfer.indices.count);
    verify_transfer_elements(ctx, op, &transfer);
    uint32_t rank = transfer.vector->rank;
    rank -= base->element->kind == TYPE_VECTOR ? base->element->rank : 0;
    if (map->count != rank || !is_transfer_map(map, base, reads))
        op_fail(ctx, op, "needs a map from %u dims to %u distinct ones%s, not %s", base->rank, rank,
                reads ? " or zeros" : "", attr_to_text(ctx, map));
    if (op_props(op)[TRANSFER_IN_BOUNDS]->count != rank)
        op_fail(ctx, op, "needs %u flags in `in_bounds`, but has %u", rank,
                op_props(op)[TRANSFER_IN_BOUNDS]->count);
    if (transfer.mask)
        verify_vector_type(ctx, op, "a mask", transfer.mask->type,
                           transfer_mask_type(ctx, transfer.vector, map));
    verify_written_result(ctx, op, base);
}

// Loads and stores.

static void verify_plain_access(Context *ctx, Op *op, uint32_t base_operand, const Type *vector) {
    const Type *base = op_operand_type(op, base_operand);
    verify_alignment(ctx, op);
    verify_index_count(ctx, op, base, op->operand_count - base_operand - 1);
    int64_t count;
    bool is_single = !vector->scalable && type_element_count(vector, &count) && count == 1;
    if (!is_single && !memref_has_unit_last_stride(base))
        op_fail(ctx, op, "needs a last stride of 1, unlike %s", type_text(ctx, base));
    if (base->rank < vector->rank)
        op_fail(ctx, op, "needs a memref with at least the rank of %s, not %s",
                type_text(ctx, vector), type_text(ctx, base));
    if (base->element != vector)
        verify_same_element(ctx, op, base, vector);
}

void verify_load(Context *ctx, Op *op) {
    verify_plain_access(ctx, op, 0, op_result_type(op, 0));
}

void verify_store(Context *ctx, Op *op) {
    verify_plain_access(ctx, op, 1, op_operand_type(op, 0));
}

// The operands are the base, its indices, `vector_count - 1` vectors that have an item for each
// element, and the vector of elements. Their shapes must agree.
static void verify_lanes(Context *ctx, Op *op, uint32_t vector_count, bool only_first_dim) {
    const Type *base = op_operand_type(op, 0);
    const Type *vector = op_operand_type(op, op->operand_count - 1);
    verify_alignment(ctx, op);
    verify_index_count(ctx, op, base, op->operand_count - vector_count - 1);
    verify_same_element(ctx, op, base, vector);
    verify_has_dims(ctx, op, vector);
    for (uint32_t i = op->operand_count - vector_count; i + 1 < op->operand_count; i++) {
        const Type *lanes = op_operand_type(op, i);
        bool agrees = only_first_dim
                          ? lanes->rank && !lanes->scalable && lanes->shape[0] == vector->shape[0]
                          : shapes_are_compatible(lanes, vector);
        if (!agrees)
            op_fail(ctx, op, "needs an item for each element of %s, unlike %s",
                    type_text(ctx, vector), type_text(ctx, lanes));
    }
}

void verify_masked_access(Context *ctx, Op *op) {
    verify_lanes(ctx, op, 2,
                 op->kind == OP_VECTOR_EXPANDLOAD || op->kind == OP_VECTOR_COMPRESSSTORE);
}

void verify_indexed_access(Context *ctx, Op *op) {
    verify_lanes(ctx, op, 3, false);
}

// The sizes of a memref and then those of its element, if that is a vector.
static uint32_t nested_shape(const Type *memref, int64_t *shape) {
    uint32_t rank = 0;
    for (const Type *type = memref; type_is_ranked(type); type = type->element) {
        for (uint32_t d = 0; d < type->rank; d++)
            shape[rank++] = type->shape[d];
        if (type->element->kind != TYPE_VECTOR)
            break;
    }
    return rank;
}

static bool is_contiguous(const Type *memref) {
    Layout layout;
    if (!memref_layout(memref, &layout) || layout.offset)
        return false;
    int64_t stride = 1;
    for (uint32_t d = memref->rank; d-- > 0;)
        if (layout.strides[d] != stride ||
            __builtin_mul_overflow(stride, memref->shape[d], &stride))
            return false;
    return true;
}

void verify_type_cast(Context *ctx, Op *op) {
    const Type *from = op_operand_type(op, 0);
    const Type *to = op_result_type(op, 0);
    if (type_dynamic_dims(from) || (from->layout && !is_contiguous(from)) || to->layout)
        op_fail(ctx, op, "needs static memrefs with the identity layout");
    int64_t shapes[2][2 * MAX_RANK];
    uint32_t rank = nested_shape(from, shapes[0]);
    if (from->space != to->space || type_scalar(from->element) != type_scalar(to->element) ||
        rank != nested_shape(to, shapes[1]) ||
        memcmp(shapes[0], shapes[1], rank * sizeof(int64_t)) != 0)
        op_fail(ctx, op, "can only move dims between a memref and its vectors, unlike %s to %s",
                type_text(ctx, from), type_text(ctx, to));
}
