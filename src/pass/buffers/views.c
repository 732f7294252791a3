#include "pass/buffers/views.h"

#include "analysis/effects/aliases.h"
#include "dialect/arith/arith.h"
#include "dialect/memref/memref.h"
#include "dialect/ops.h"
#include "ir/affine.h"

// How many uses of the shape operand of a memref.reshape are looked at.
enum { MAX_SHAPE_USES = 128 };

static bool is_strided(const Type *type) {
    Layout layout;
    return type->kind == TYPE_MEMREF && memref_layout(type, &layout);
}

static bool steps_forward(const Op *subview) {
    Slice slice;
    slice_read(subview, &slice);
    for (uint32_t dim = 0; dim < slice.rank; dim++)
        if (slice.strides[dim].constant <= 0)
            return false;
    return true;
}

bool read_stored_sizes(const Op *reshape, Value **sizes) {
    DimSet wanted = type_dynamic_dims(op_result_type(reshape, 0)), stored = 0;
    Value *shape = op_operand(reshape, 1);
    if (!wanted || root_kind(shape) != ROOT_FRESH)
        return !wanted;
    uint32_t budget = MAX_SHAPE_USES;
    FOR_USES (use, shape) {
        const Op *user = use->user;
        int64_t dim;
        if (!budget--)
            return false;
        if (user->kind == OP_MEMREF_DEALLOC ||
            (user->kind == OP_MEMREF_RESHAPE && use_position(use)))
            continue;
        if (user->kind != OP_MEMREF_STORE || use_position(use) != 1 ||
            user->block != reshape->block || user->id > reshape->id ||
            !value_integer(op_operand(user, 2), &dim) || dim < 0 ||
            dim >= op_result_type(reshape, 0)->rank || has_dim(stored, (uint32_t)dim))
            return false;
        stored |= dim_bit((uint32_t)dim);
        sizes[dim] = op_operand(user, 0);
    }
    return !(wanted & ~stored);
}

// A view that promises something about strides stays, since a tensor cannot remember the promise.
static bool has_tensor_form(const Op *op) {
    if (op_is_annotated(op) || !op->operand_count || !is_strided(op_operand_type(op, 0)))
        return false;
    const Type *source = op_operand_type(op, 0);
    switch (op->kind) {
    case OP_MEMREF_EXPAND_SHAPE:
        return true;
    case OP_MEMREF_COLLAPSE_SHAPE: {
        Reassociation groups = reshape_groups(op);
        return collapse_is_certain(source, &groups);
    }
    case OP_MEMREF_RESHAPE: {
        Value *sizes[MAX_RANK];
        return op_result_type(op, 0)->kind == TYPE_MEMREF && !source->layout &&
               !op_result_type(op, 0)->layout && read_stored_sizes(op, sizes);
    }
    case OP_MEMREF_SUBVIEW:
        return steps_forward(op);
    case OP_MEMREF_CAST:
        return op_result_type(op, 0)->kind == TYPE_MEMREF &&
               (!source->layout || memref_before_cast(op_result(op, 0)) != op_result(op, 0));
    default:
        return false;
    }
}

Path trace_path(const ValueMap *plain, Value *memref) {
    Path path = {.start = memref, .is_whole = true};
    for (uint32_t step = 0; step < MAX_PATH; step++) {
        Value *views = value_map_get(plain, path.start);
        Op *op = value_op(path.start);
        if (views != path.start) {
            path.start = views;
        } else if (op && has_tensor_form(op)) {
            path.views[path.count++] = op;
            path.is_whole &= op->kind != OP_MEMREF_SUBVIEW;
            path.start = op_operand(op, 0);
        } else {
            break;
        }
    }
    return path;
}

bool memref_overlaps_itself(const Type *type) {
    Layout layout;
    LayoutRoom room;
    memref_layout(type, &layout);
    // A dim of dynamic size has at least two elements wherever it could overlap another.
    for (uint32_t dim = 0; dim < layout.rank; dim++)
        layout.sizes[dim] = layout.sizes[dim] == DYNAMIC ? 2 : layout.sizes[dim];
    layout.offset = DYNAMIC;
    return !layout.is_identity && !layout_find_room(&layout, &room);
}

bool operand_is_pointwise(const Op *op, const LinalgView *view, uint32_t position) {
    const Attr *map = view->maps[position];
    DimSet loops = 0;
    for (uint32_t dim = 0; dim < map->count; dim++) {
        const AffineExpr *index = map->results[dim];
        if (index->kind == AFFINE_CONSTANT && op_operand_type(op, position)->shape[dim] == 1)
            continue;
        if (index->kind != AFFINE_DIM || has_dim(loops, (uint32_t)index->value))
            return false;
        loops |= dim_bit((uint32_t)index->value);
    }
    return loops == all_dims(view->loop_count);
}

bool use_covers(Context *ctx, const Use *use) {
    const Op *op = use->user;
    uint32_t position = use_position(use);
    if (!op_has(op, TRAIT_STRUCTURED))
        return op->kind == OP_MEMREF_COPY && position == 1;
    LinalgView view = linalg_view(ctx, op);
    return position >= view.input_count && operand_is_pointwise(op, &view, position);
}

bool use_overwrites(Context *ctx, const Use *use) {
    return use_covers(ctx, use) &&
           !(use->user->region_count && op_body(use->user)->args[use_position(use)].uses);
}

bool op_is_plain_copy(const Op *op) {
    return op->kind == OP_MEMREF_COPY ||
           (op->kind == OP_LINALG_COPY && type_is_shaped(op_operand_type(op, 0)) &&
            op_operand_type(op, 0)->element == op_operand_type(op, 1)->element);
}

void replace_by_access(Context *ctx, Op *op, unsigned kind) {
    Builder builder = builder_before(ctx, op);
    Op *access = build_op(&builder, kind, (OpCounts){op->operand_count, .results = 1});
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(access, i, op_operand(op, i));
    access->results[0].type = op_result_type(op, 0);
    op_replace(op, op_result(access, 0));
}
