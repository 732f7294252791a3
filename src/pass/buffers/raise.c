// Each buffer holds one tensor at a time. To read through views is to take the same views of that
// tensor. To write through them is to undo each view in turn: a reshape by the opposite one, and a
// subview by an insert_slice into what was there.
#include "pass/buffers/raise.h"

#include "analysis/effects/effects.h"
#include "analysis/sizes/sizes.h"
#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "dialect/tensor/tensor.h"
#include "ir/dense.h"
#include "pass/buffers/views.h"

// How far the ops that compute a size are copied, so that the planner can relate it to others.
enum { MAX_SIZE_DEPTH = 12 };

typedef struct {
    Raiser *raiser;
    Context *ctx;
    Run *run;
    Builder builder;
    ARRAY(Value *) parameters; // These stand for the arguments, until their number is known.
    ARRAY(Value *) imported;
} Raising;

static const Type *tensor_type_of(Context *ctx, const Type *memref) {
    return type_tensor(ctx, memref->shape, memref->rank, memref->element, NULL);
}

static RunBuffer *buffer_of(const Raising *raising, const Value *memref) {
    return *TABLE_AT(&raising->ctx->scratch, raising->raiser->buffer_of, memref->id);
}

static Value *add_argument(Raising *raising, RunArgument argument, const Type *type) {
    Value *parameter = block_new(raising->ctx, 1, raising->builder.loc)->args;
    parameter->type = type;
    ARRAY_PUSH(&raising->ctx->scratch, raising->parameters, parameter);
    ARRAY_PUSH(&raising->ctx->scratch, raising->run->arguments, argument);
    return parameter;
}

// Scalars.

static Value *import_within(Raising *raising, Value *scalar, uint32_t depth);

static bool computes_from_integers(const Op *op) {
    if (op->region_count || op->result_count != 1 || !op_has(op, TRAIT_PURE) ||
        !type_is_countable(op_result_type(op, 0)) || !op->operand_count)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!type_is_countable(op_operand_type(op, i)))
            return false;
    return true;
}

// Returns NULL if the scalar has to be an argument.
static Value *recompute(Raising *raising, Value *scalar, uint32_t depth) {
    const Op *op = value_op(scalar);
    Value *shaped;
    uint32_t dim;
    if (!op || op_is_annotated(op))
        return NULL;
    if (value_is_dim(scalar, &shaped, &dim)) {
        const RunBuffer *buffer = buffer_of(raising, shaped);
        return buffer && buffer->given ? build_dim(&raising->builder, buffer->given, dim) : NULL;
    }
    if (!op_has(op, TRAIT_CONSTANT) && (!depth || !computes_from_integers(op)))
        return NULL;
    for (uint32_t i = 0; i < op->operand_count; i++)
        import_within(raising, op_operand(op, i), depth - 1);
    return op_result(build_clone(&raising->builder, op, &raising->raiser->raised), 0);
}

static Value *import_within(Raising *raising, Value *scalar, uint32_t depth) {
    Value *raised = value_map_get(&raising->raiser->raised, scalar);
    if (raised != scalar)
        return raised;
    raised = recompute(raising, scalar, depth);
    if (!raised)
        raised = add_argument(raising, (RunArgument){scalar, NULL}, scalar->type);
    value_map_set(raising->ctx, &raising->raiser->raised, scalar, raised);
    ARRAY_PUSH(&raising->ctx->scratch, raising->imported, scalar);
    return raised;
}

static Value *import(Raising *raising, Value *scalar) {
    return import_within(raising, scalar, MAX_SIZE_DEPTH);
}

static void import_list(Raising *raising, Mixed *list, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (list[i].value)
            list[i].value = import(raising, list[i].value);
}

// Views.

static void build_sizes(Raising *raising, Value *tensor, Mixed *sizes) {
    for (uint32_t dim = 0; dim < tensor->type->rank; dim++)
        sizes[dim] = tensor->type->shape[dim] == DYNAMIC
                         ? mixed_value(build_dim(&raising->builder, tensor, dim))
                         : mixed_constant(tensor->type->shape[dim]);
}

static Value *build_typed_like(Raising *raising, Value *tensor, const Type *shaped) {
    return build_tensor_cast(&raising->builder, tensor, tensor_type_of(raising->ctx, shaped));
}

static void import_slice(Raising *raising, const Op *subview, Slice *slice) {
    slice_read(subview, slice);
    import_list(raising, slice->offsets, slice->rank);
    import_list(raising, slice->sizes, slice->rank);
    import_list(raising, slice->strides, slice->rank);
}

static Value *take_stored_shape(Raising *raising, const Op *reshape, Value *tensor) {
    const Type *type = op_result_type(reshape, 0), *index = type_index(raising->ctx);
    Value *stored[MAX_RANK];
    Mixed sizes[MAX_RANK];
    read_stored_sizes(reshape, stored);
    for (uint32_t dim = 0; dim < type->rank; dim++) {
        Value *size = type->shape[dim] == DYNAMIC ? import(raising, stored[dim]) : NULL;
        if (size && size->type != index)
            size = build_value(&raising->builder, OP_ARITH_INDEX_CAST, index, &size, 1);
        sizes[dim] = (Mixed){type->shape[dim], size};
    }
    return build_tensor_reshape(&raising->builder, tensor, sizes, type->rank);
}

static Value *take_view(Raising *raising, const Op *view, Value *tensor) {
    Builder *builder = &raising->builder;
    const Type *type = tensor_type_of(raising->ctx, op_result_type(view, 0));
    builder->loc = view->loc;
    tensor = build_typed_like(raising, tensor, op_operand_type(view, 0));
    if (view->kind == OP_MEMREF_CAST)
        return build_tensor_cast(builder, tensor, type);
    if (view->kind == OP_MEMREF_RESHAPE)
        return take_stored_shape(raising, view, tensor);
    if (view->kind == OP_MEMREF_SUBVIEW) {
        Slice slice;
        import_slice(raising, view, &slice);
        return op_result(build_slice_op(builder, OP_TENSOR_EXTRACT_SLICE, &tensor, &slice, type),
                         0);
    }
    Reassociation groups = reshape_groups(view);
    if (view->kind == OP_MEMREF_COLLAPSE_SHAPE)
        return build_collapse_shape(builder, tensor, &groups);
    Mixed sizes[MAX_RANK];
    expand_output_shape(view, sizes);
    import_list(raising, sizes, type->rank);
    return build_reassociating_op(builder, OP_TENSOR_EXPAND_SHAPE, tensor, &groups, sizes, type);
}

// What the source of a view holds once the view holds `tensor`. It held `old`.
static Value *undo_view(Raising *raising, const Op *view, Value *tensor, Value *old) {
    Builder *builder = &raising->builder;
    builder->loc = view->loc;
    tensor = build_typed_like(raising, tensor, op_result_type(view, 0));
    if (view->kind == OP_MEMREF_CAST)
        return tensor;
    old = build_typed_like(raising, old, op_operand_type(view, 0));
    if (view->kind == OP_MEMREF_SUBVIEW) {
        Slice slice;
        import_slice(raising, view, &slice);
        return build_insert_slice(builder, tensor, old, &slice);
    }
    Mixed sizes[MAX_RANK];
    build_sizes(raising, old, sizes);
    if (view->kind == OP_MEMREF_RESHAPE || count_dims(type_dynamic_dims(old->type)) > 1)
        return build_tensor_reshape(builder, tensor, sizes, old->type->rank);
    Reassociation groups = reshape_groups(view);
    return view->kind == OP_MEMREF_EXPAND_SHAPE
               ? build_collapse_shape(builder, tensor, &groups)
               : build_expand_shape(builder, tensor, &groups, sizes, old->type->rank);
}

// Buffers.

static Value *contents(Raising *raising, RunBuffer *buffer) {
    if (buffer->tensor)
        return buffer->tensor;
    const Op *alloc = buffer->memref->op;
    const Type *type = buffer->memref->type;
    Mixed sizes[MAX_RANK];
    for (uint32_t dim = 0, next = 0; dim < type->rank; dim++)
        sizes[dim] = type->shape[dim] == DYNAMIC
                         ? mixed_value(import(raising, op_operand(alloc, next++)))
                         : mixed_constant(type->shape[dim]);
    return buffer->tensor = build_empty(&raising->builder, sizes, type->rank, type->element);
}

// Sets steps[i] to the source of view `i`, and returns the tensor of the last view.
static Value *follow_path(Raising *raising, const Path *path, Value *start, Value **steps) {
    Loc loc = raising->builder.loc;
    for (uint32_t i = path->count; i-- > 0;) {
        steps[i] = start;
        start = take_view(raising, path->views[i], start);
    }
    raising->builder.loc = loc;
    return start;
}

// With `takes_scalars`, the reader will use a uniform constant without storing it.
static Value *read_memref(Raising *raising, Value *memref, bool takes_scalars) {
    Path path = trace_path(&raising->raiser->plain, memref);
    RunBuffer *buffer = buffer_of(raising, path.start);
    Value *start = NULL;
    if (takes_scalars && buffer->uniform)
        start = build_splat_constant(&raising->builder, buffer->given->type, buffer->uniform);
    Value *steps[MAX_PATH];
    Value *tensor = follow_path(raising, &path, start ? start : contents(raising, buffer), steps);
    return build_typed_like(raising, tensor, memref->type);
}

static void write_memref(Raising *raising, Value *memref, Value *tensor) {
    Path path = trace_path(&raising->raiser->plain, memref);
    RunBuffer *buffer = buffer_of(raising, path.start);
    Value *steps[MAX_PATH];
    follow_path(raising, &path, contents(raising, buffer), steps);
    for (uint32_t i = 0; i < path.count; i++)
        tensor = undo_view(raising, path.views[i], tensor, steps[i]);
    buffer->tensor = build_typed_like(raising, tensor, buffer->memref->type);
}

// Members.

// Makes the ops inside `owner`, a part of the copy of `kernel`, use values of the run's function.
static void raise_captures(Raising *raising, const Op *kernel, const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                for (uint32_t k = 0; k < op->operand_count; k++) {
                    Value *value = op_operand(op, k);
                    const Region *home = value_block(value)->region;
                    if (type_is_memref(value->type))
                        op_set_operand(op, k, read_memref(raising, value, false));
                    else if (!op_is_within(home->owner, kernel))
                        op_set_operand(op, k, import(raising, value));
                }
                raise_captures(raising, kernel, op);
                if (op->kind == OP_MEMREF_LOAD)
                    replace_by_access(raising->ctx, op, OP_TENSOR_EXTRACT);
            }
        }
    }
}

static Value *raise_operand(Raising *raising, const Op *op, const LinalgView *view,
                            uint32_t position) {
    Value *operand = op_operand(op, position);
    if (!type_is_memref(operand->type))
        return import(raising, operand);
    Value *tensor =
        read_memref(raising, operand, position < view->input_count && !view->reductions);
    if (!use_overwrites(raising->ctx, &op_uses(op)[position]))
        return tensor;
    Mixed sizes[MAX_RANK];
    build_sizes(raising, tensor, sizes);
    return build_empty(&raising->builder, sizes, tensor->type->rank, tensor->type->element);
}

static void raise_kernel(Raising *raising, const Op *op) {
    Context *ctx = raising->ctx;
    LinalgView view = linalg_view(ctx, op);
    Builder aside = builder_at_end(ctx, block_new(ctx, 0, op->loc), op->loc);
    Op *copy = build_clone(&aside, op, &raising->raiser->inner);
    raise_captures(raising, copy, copy);
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(copy, i, raise_operand(raising, op, &view, i));
    Op *kernel = build_like(&raising->builder, copy, op->operand_count, view.init_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(kernel, i, op_operand(copy, i));
    op_erase(copy);
    for (uint32_t i = 0; i < view.init_count; i++) {
        kernel->results[i].type = op_operand_type(kernel, view.input_count + i);
        write_memref(raising, op_operand(op, view.input_count + i), op_result(kernel, i));
    }
}

static void build_run_function(Raising *raising) {
    Context *ctx = raising->ctx;
    Run *run = raising->run;
    ARRAY(Value *) results = {0};
    ARRAY(const Type *) types = {0};
    FOR_EACH (parameter, raising->parameters)
        ARRAY_PUSH(&ctx->scratch, types, (*parameter)->type);
    FOR_EACH (buffer, run->buffers) {
        if ((*buffer)->is_result) {
            ARRAY_PUSH(&ctx->scratch, results, (*buffer)->tensor);
            ARRAY_PUSH(&ctx->scratch, types, (*buffer)->tensor->type);
        }
    }
    Op *end = build_return(&raising->builder, results.items, results.count);
    uint32_t count = raising->parameters.count;
    const Type *type = type_function(ctx, types.items, count,
                                     results.count ? types.items + count : NULL, results.count);
    Builder aside = builder_at_end(ctx, block_new(ctx, 0, end->loc), end->loc);
    run->function = build_function(&aside, STR("run"), type);
    op_detach(run->function);
    Block *body = op_body(run->function);
    FOR_OPS (op, raising->builder.block) {
        op_detach(op);
        op_insert(body, NULL, op);
    }
    for (uint32_t i = 0; i < count; i++)
        value_replace(raising->parameters.items[i], &body->args[i]);
}

void raise_run(Raiser *raiser, Run *run) {
    Context *ctx = raiser->ctx;
    Loc loc = run->members.items[0]->loc;
    Raising raising = {raiser, ctx, run,
                       .builder = builder_at_end(ctx, block_new(ctx, 0, loc), loc)};
    FOR_EACH (item, run->buffers) {
        RunBuffer *buffer = *item;
        if (!buffer->is_private)
            buffer->given = add_argument(&raising, (RunArgument){buffer->memref, buffer},
                                         tensor_type_of(ctx, buffer->memref->type));
        buffer->tensor = buffer->starts_defined ? buffer->given : NULL;
    }
    FOR_EACH (member, run->members) {
        const Op *op = *member;
        raising.builder.loc = op->loc;
        if (op_is_plain_copy(op))
            write_memref(&raising, op_operand(op, 1),
                         read_memref(&raising, op_operand(op, 0), true));
        else
            raise_kernel(&raising, op);
    }
    build_run_function(&raising);
    FOR_EACH (scalar, raising.imported)
        value_map_set(ctx, &raiser->raised, *scalar, NULL);
}
