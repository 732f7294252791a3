// What lowering needs to know before it places anything: forwards, the scalars and the shape of
// each tensor; backwards, when each is last needed and where it would best lie.
#include "analysis/effects/effects.h"
#include "dialect/arith/arith.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "dialect/traits.h"
#include "ir/dense.h"
#include "pass/buffers/lowering.h"
#include "pass/buffers/views.h"

static void lower_list(const Lowering *lowering, Mixed *list, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (list[i].value)
            list[i].value = value_map_get(&lowering->scalars, list[i].value);
}

void read_lowered_slice(const Lowering *lowering, const Op *op, Slice *slice) {
    slice_read(op, slice);
    lower_list(lowering, slice->offsets, slice->rank);
    lower_list(lowering, slice->sizes, slice->rank);
    lower_list(lowering, slice->strides, slice->rank);
}

// Forwards.

static Contents *add_contents(Lowering *lowering, Value *tensor, const Mixed *shape) {
    Arena *arena = &lowering->ctx->scratch;
    Contents *contents = ARENA_NEW(arena, Contents, 1);
    contents->value = tensor;
    contents->shape = ARENA_NEW(arena, Mixed, tensor->type->rank);
    for (uint32_t dim = 0; dim < tensor->type->rank; dim++)
        contents->shape[dim] = tensor->type->shape[dim] == DYNAMIC
                                   ? mixed_value(build_mixed(&lowering->builder, shape[dim]))
                                   : mixed_constant(tensor->type->shape[dim]);
    *TABLE_AT(arena, lowering->contents, tensor->id) = contents;
    return contents;
}

static const Mixed *operand_shape(const Lowering *lowering, const Op *op, uint32_t position) {
    return contents_of(lowering, op_operand(op, position))->shape;
}

static bool read_listed_shape(Lowering *lowering, const Op *reshape, Mixed *shape) {
    const Type *type = op_result_type(reshape, 0);
    const Op *list = value_op_of_kind(op_operand(reshape, 1), OP_TENSOR_FROM_ELEMENTS);
    const Attr *constant = value_constant(op_operand(reshape, 1));
    for (uint32_t dim = 0; dim < type->rank; dim++) {
        if (list && op_operand_type(list, dim)->kind == TYPE_INDEX)
            shape[dim] = mixed_value(value_map_get(&lowering->scalars, op_operand(list, dim)));
        else if (constant && dense_is_readable(constant))
            shape[dim] = mixed_constant(dense_element(lowering->ctx, constant, dim)->integer);
        else
            return false;
    }
    return true;
}

static void read_slice_shape(const Lowering *lowering, const Op *op, Mixed *shape) {
    Slice slice;
    read_lowered_slice(lowering, op, &slice);
    DimSet dropped = slice_dropped_dims(&slice, op_result_type(op, 0));
    for (uint32_t dim = 0; dim < slice.rank; dim++)
        if (!has_dim(dropped, dim))
            *shape++ = slice.sizes[dim];
}

// The offset of each operand of a concat, and then its size.
static Mixed *build_starts(Lowering *lowering, const Op *concat) {
    Mixed *starts = ARENA_NEW(&lowering->ctx->scratch, Mixed, concat->operand_count + 1);
    for (uint32_t i = 0; i < concat->operand_count; i++)
        starts[i + 1] = build_index_op(&lowering->builder, OP_ARITH_ADDI, starts[i],
                                       operand_shape(lowering, concat, i)[concat_dim(concat)]);
    return starts;
}

// The sizes of the only result, at least those that its type lacks. Returns false for an op that
// cannot be lowered.
static bool build_shape(Lowering *lowering, const Op *op, const Mixed *starts, Mixed *shape) {
    const Type *type = op_result_type(op, 0);
    switch (op->kind) {
    case OP_ARITH_CONSTANT:
    case OP_TENSOR_FROM_ELEMENTS:
        return true;
    case OP_TENSOR_EMPTY:
    case OP_TENSOR_SPLAT:
        for (uint32_t dim = 0, next = op->kind == OP_TENSOR_SPLAT; dim < type->rank; dim++)
            if (type->shape[dim] == DYNAMIC)
                shape[dim] = mixed_value(value_map_get(&lowering->scalars, op_operand(op, next++)));
        return true;
    case OP_TENSOR_CAST:
    case OP_TENSOR_INSERT_SLICE:
        memcpy(shape, operand_shape(lowering, op, op->kind == OP_TENSOR_INSERT_SLICE),
               type->rank * sizeof *shape);
        return true;
    case OP_TENSOR_COLLAPSE_SHAPE: {
        Reassociation groups = reshape_groups(op);
        for (uint32_t dim = 0; dim < type->rank; dim++)
            shape[dim] =
                build_group_size(&lowering->builder, operand_shape(lowering, op, 0), &groups, dim);
        return true;
    }
    case OP_TENSOR_EXPAND_SHAPE:
        expand_output_shape(op, shape);
        lower_list(lowering, shape, type->rank);
        return true;
    case OP_TENSOR_RESHAPE:
        return read_listed_shape(lowering, op, shape);
    case OP_TENSOR_EXTRACT_SLICE:
        read_slice_shape(lowering, op, shape);
        return true;
    case OP_TENSOR_CONCAT:
        memcpy(shape, operand_shape(lowering, op, 0), type->rank * sizeof *shape);
        shape[concat_dim(op)] = starts[op->operand_count];
        return true;
    default:
        return false;
    }
}

static void make_lazy(Contents *contents, Value *scalar) {
    contents->is_lazy = true;
    contents->scalar = scalar;
}

static void find_laziness(Lowering *lowering, const Op *op, Contents *result) {
    const Attr *splat = op->kind == OP_ARITH_CONSTANT
                            ? dense_splat_value(lowering->ctx, op_props(op)[CONSTANT_VALUE])
                            : NULL;
    if (splat) {
        make_lazy(result, build_constant(&lowering->builder, splat));
    } else if (op->kind == OP_TENSOR_EMPTY) {
        make_lazy(result, NULL);
    } else if (op->kind == OP_TENSOR_SPLAT ||
               (op->kind == OP_LINALG_FILL && !type_is_shaped(op_operand_type(op, 0)))) {
        make_lazy(result, value_map_get(&lowering->scalars, op_operand(op, 0)));
    } else if (op_is_tensor_view(op)) {
        const Contents *source = contents_of(lowering, op_operand(op, 0));
        result->is_lazy = source->is_lazy;
        result->scalar = source->scalar;
    }
}

static bool survey_scalar(Lowering *lowering, const Op *op) {
    int64_t dim;
    if (op->kind == OP_TENSOR_DIM && value_integer(op_operand(op, 1), &dim) && dim >= 0 &&
        dim < op_operand_type(op, 0)->rank) {
        value_map_set(lowering->ctx, &lowering->scalars, op_result(op, 0),
                      build_mixed(&lowering->builder, operand_shape(lowering, op, 0)[dim]));
        return true;
    }
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_operand_type(op, i)))
            return false;
    if (op->region_count || !op_is_pure(op))
        return false;
    build_clone(&lowering->builder, op, &lowering->scalars);
    return true;
}

static bool survey_op(Lowering *lowering, const Op *op) {
    if (!op->result_count || !type_is_tensor(op_result_type(op, 0)))
        return survey_scalar(lowering, op);
    for (uint32_t i = 0; i < op->result_count; i++) {
        Mixed own[MAX_RANK];
        Mixed *starts = op->kind == OP_TENSOR_CONCAT ? build_starts(lowering, op) : NULL;
        const Mixed *shape = own;
        if (!type_is_plain_tensor(op_result_type(op, i)))
            return false;
        if (op_has(op, TRAIT_STRUCTURED))
            shape = operand_shape(lowering, op, op->operand_count - op->result_count + i);
        else if (!build_shape(lowering, op, starts, own))
            return false;
        Contents *result = add_contents(lowering, op_result(op, i), shape);
        result->starts = starts;
        find_laziness(lowering, op, result);
    }
    return true;
}

static void survey_arguments(Lowering *lowering, Block *body) {
    for (uint32_t i = 0; i < body->arg_count; i++) {
        const RunArgument *argument = &lowering->run->arguments.items[i];
        if (!argument->buffer) {
            value_map_set(lowering->ctx, &lowering->scalars, &body->args[i], argument->value);
            continue;
        }
        Mixed shape[MAX_RANK];
        for (uint32_t dim = 0; dim < argument->value->type->rank; dim++)
            if (argument->value->type->shape[dim] == DYNAMIC)
                shape[dim] = mixed_value(build_dim(&lowering->builder, argument->value, dim));
        add_contents(lowering, &body->args[i], shape);
    }
}

// Backwards.

static void note_need(Contents *contents, const Op *user, uint32_t time) {
    if (!contents->last_use) {
        contents->last_use = time;
        contents->last_user = user;
    } else if (!contents->previous_use) {
        contents->previous_use = time;
    }
}

static void note_captures(Lowering *lowering, const Op *owner, uint32_t time) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                if (op->kind == OP_TENSOR_EXTRACT)
                    note_need(contents_of(lowering, op_operand(op, 0)), NULL, time);
                note_captures(lowering, op, time);
            }
        }
    }
}

static void offer_heir(Contents *contents, const Use *heir) {
    if (!contents->heir)
        contents->heir = heir;
}

// An update in place wants its tensor where it wants its result.
static void note_update(Contents *contents, const Contents *result, const Op *op, uint32_t time) {
    if (!contents->last_use)
        offer_heir(contents, result->heir);
    note_need(contents, op, time);
}

static void note_kernel(Lowering *lowering, const Op *op, uint32_t time) {
    uint32_t input_count = op->operand_count - op->result_count;
    for (uint32_t i = op->operand_count; i-- > 0;) {
        if (!type_is_tensor(op_operand_type(op, i)))
            continue;
        Contents *contents = contents_of(lowering, op_operand(op, i));
        if (i < input_count)
            note_need(contents, op, time);
        else if (!use_overwrites(lowering->ctx, &op_uses(op)[i]))
            note_update(contents, contents_of(lowering, op_result(op, i - input_count)), op, time);
    }
    note_captures(lowering, op, time);
}

// A lazy destination is stored once for each insert.
static void note_insert(Lowering *lowering, const Op *op, uint32_t time) {
    Contents *result = contents_of(lowering, op_result(op, 0));
    Contents *dest = contents_of(lowering, op_operand(op, 1));
    if (dest->is_lazy) {
        Contents own = {dest->value, dest->shape, true, .scalar = dest->scalar};
        dest = ARENA_COPY(&lowering->ctx->scratch, &own, 1);
    }
    result->dest = dest;
    note_update(dest, result, op, time);
}

static void note_uses(Lowering *lowering, const Op *op, uint32_t time) {
    const Contents *result = op->result_count && type_is_tensor(op_result_type(op, 0))
                                 ? contents_of(lowering, op_result(op, 0))
                                 : NULL;
    if (result && result->is_lazy)
        return;
    if (op_has(op, TRAIT_STRUCTURED)) {
        note_kernel(lowering, op, time);
    } else if (result && op_keeps_order(op)) {
        if (result->heir)
            offer_heir(contents_of(lowering, op_operand(op, 0)), op_uses(op));
    } else if (op->kind == OP_FUNC_RETURN || op->kind == OP_TENSOR_CONCAT ||
               op->kind == OP_TENSOR_INSERT_SLICE) {
        bool inserts = op->kind == OP_TENSOR_INSERT_SLICE;
        if (inserts)
            note_insert(lowering, op, time);
        for (uint32_t i = 0; i < (inserts ? 1 : op->operand_count); i++) {
            offer_heir(contents_of(lowering, op_operand(op, i)), &op_uses(op)[i]);
            note_need(contents_of(lowering, op_operand(op, i)), op, time);
        }
    }
}

bool survey_function(Lowering *lowering) {
    Block *body = op_body(lowering->run->function);
    survey_arguments(lowering, body);
    FOR_OPS (op, body) {
        lowering->builder.loc = op->loc;
        if (op != body->last && !survey_op(lowering, op))
            return false;
    }
    FOR_OPS_REVERSED (op, body)
        note_uses(lowering, op, time_of(op));
    return true;
}
