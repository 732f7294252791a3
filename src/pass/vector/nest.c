#include "pass/vector/nest.h"

#include "dialect/common/iterators.h"
#include "dialect/ops.h"
#include "ir/affine.h"

enum { LHS, RHS, ACC };

// The first `count` dims get the loops from `first` on. Those below 0 do not exist.
static void count_from(DimLoops *dims, uint32_t count, int first) {
    for (int d = 0; d < (int)count; d++)
        dims->loops[d] = (int8_t)(first + d < 0 ? NO_LOOP : first + d);
}

// Every vector has the shape of the loops.
static void start_nest(VectorNest *nest, const Type *loops) {
    nest->loops = loops;
    nest->carried = NO_OPERAND;
    count_from(&nest->result, loops->rank, 0);
    nest->mask = nest->result;
    for (uint32_t i = 0; i < MAX_NEST_VECTORS; i++)
        nest->vectors[i] = nest->result;
}

// The loops that the result lacks are reduced. Floats round, so for them the order counts.
static void set_accumulator(VectorNest *nest, const Op *op, int32_t operand) {
    const Type *type = op_result_type(op, 0);
    nest->carried = operand;
    nest->vectors[operand] = nest->result;
    if (type_scalar(type)->kind != TYPE_FLOAT)
        return;
    nest->ordered = all_dims(nest->loops->rank);
    for (uint32_t d = 0; type->kind == TYPE_VECTOR && d < type->rank; d++)
        nest->ordered &= ~dim_bit((uint32_t)nest->result.loops[d]);
}

static void describe_contract(Context *ctx, const Op *op, VectorNest *nest) {
    const Type *element = type_scalar(op_result_type(op, 0));
    start_nest(nest, type_with_element(ctx, contract_mask_type(ctx, op), element));
    for (uint32_t i = LHS; i <= ACC; i++) {
        const Attr *map = op_props(op)[PROP_INDEXING_MAPS]->items[i];
        for (uint32_t d = 0; d < map->count; d++)
            nest->vectors[i].loops[d] = (int8_t)map->results[d]->value;
    }
    nest->result = nest->vectors[ACC];
    set_accumulator(nest, op, ACC);
}

static void describe_multi_reduction(const Op *op, VectorNest *nest) {
    const Attr *reduced = op_props(op)[MULTI_REDUCTION_DIMS];
    start_nest(nest, op_operand_type(op, 0));
    DimSet kept = all_dims(nest->loops->rank);
    for (uint32_t i = 0; i < reduced->count; i++)
        kept &= ~dim_bit((uint32_t)reduced->integers[i]);
    for (uint32_t d = 0; d < count_dims(kept); d++)
        nest->result.loops[d] = (int8_t)nth_dim(kept, d);
    set_accumulator(nest, op, 1);
}

static void describe_broadcast(const Op *op, VectorNest *nest) {
    const Type *source = op_operand_type(op, 0);
    start_nest(nest, op_result_type(op, 0));
    count_from(&nest->vectors[0], source->rank, (int)(nest->loops->rank - source->rank));
    for (uint32_t d = 0; d < source->rank; d++)
        if (source->shape[d] == 1)
            nest->vectors[0].loops[d] = NO_LOOP;
}

// In a vector, elements lie bit against bit. In a base, each takes a power of two of bytes. Where
// those differ, a part of a vector does not start at the address of its first element.
static void check_packing(VectorNest *nest) {
    const Type *element = nest->loops->element;
    bool has_width = element->kind == TYPE_INTEGER || element->kind == TYPE_FLOAT;
    if (has_width && (element->width < 8 || (element->width & (element->width - 1))))
        nest->obstacle = "its elements are packed more tightly in a vector than in memory";
}

// A mask has the dims of the base that the vector runs along, in the base's order.
static void describe_transfer(const Op *op, VectorNest *nest) {
    Transfer transfer = transfer_parts(op);
    const Attr *map = op_props(op)[TRANSFER_MAP];
    bool writes = op->kind == OP_VECTOR_TRANSFER_WRITE;
    start_nest(nest, transfer.vector);
    if (transfer.base->type->element != transfer.vector->element) {
        nest->obstacle = "its vector and its base have different elements";
        return;
    }
    check_packing(nest);
    nest->indices = transfer.indices;
    nest->carried = writes && op->result_count ? 1 : NO_OPERAND;
    memset(&nest->memory, NO_LOOP, sizeof nest->memory);
    for (uint32_t d = 0; d < map->count; d++)
        if (map->results[d]->kind == AFFINE_DIM)
            nest->memory.loops[map->results[d]->value] = (int8_t)d;
    nest->mask.loops[0] = NO_LOOP;
    for (uint32_t d = 0, count = 0; d < transfer.indices.count; d++)
        if (nest->memory.loops[d] != NO_LOOP)
            nest->mask.loops[count++] = nest->memory.loops[d];
    nest->vectors[writes] = nest->mask;
}

// The vector runs along the last dims of the base.
static void describe_access(const Op *op, const Type *vector, uint32_t base_operand,
                            VectorNest *nest) {
    const Type *base = op_operand_type(op, base_operand);
    start_nest(nest, vector);
    check_packing(nest);
    if (base->element != vector->element || base->rank < vector->rank)
        nest->obstacle = "its base has vectors as elements, or fewer dims than it";
    nest->indices = (Span){base_operand + 1, base->rank};
    count_from(&nest->memory, base->rank, (int)vector->rank - (int)base->rank);
}

void describe_vector_nest(Context *ctx, const Op *op, VectorNest *nest) {
    *nest = (VectorNest){0};
    const Type *last = op_operand_type(op, op->operand_count - 1);
    switch (op->kind) {
    case OP_VECTOR_CONTRACT:
        describe_contract(ctx, op, nest);
        break;
    case OP_VECTOR_MULTI_REDUCTION:
        describe_multi_reduction(op, nest);
        break;
    case OP_VECTOR_BROADCAST:
        describe_broadcast(op, nest);
        break;
    case OP_VECTOR_TRANSFER_READ:
    case OP_VECTOR_TRANSFER_WRITE:
        describe_transfer(op, nest);
        break;
    case OP_VECTOR_LOAD:
    case OP_VECTOR_MASKEDLOAD:
        describe_access(op, op_result_type(op, 0), 0, nest);
        break;
    case OP_VECTOR_STORE:
        describe_access(op, op_operand_type(op, 0), 1, nest);
        break;
    case OP_VECTOR_MASKEDSTORE:
        describe_access(op, last, 0, nest);
        break;
    case OP_VECTOR_SCATTER:
        // Of two elements with one index, the later stays.
        start_nest(nest, last);
        nest->ordered = all_dims(last->rank);
        nest->carried = op->result_count ? 0 : NO_OPERAND;
        break;
    case OP_VECTOR_TRANSPOSE:
        start_nest(nest, op_result_type(op, 0));
        for (uint32_t d = 0; d < last->rank; d++)
            nest->vectors[0].loops[op_props(op)[VECTOR_PERMUTATION]->integers[d]] = (int8_t)d;
        break;
    case OP_VECTOR_OUTERPRODUCT:
        start_nest(nest, op_result_type(op, 0));
        if (op_operand_type(op, RHS)->kind == TYPE_VECTOR)
            nest->vectors[RHS].loops[0] = 1;
        break;
    default:
        start_nest(nest, op_result_type(op, 0));
    }
}
