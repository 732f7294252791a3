// --fold-memref-alias-ops: an access to a view is an access to its source, at other indices.
//
// For one element that always holds. A vector also runs along some dims of the view, its axes. Each
// must become a dim of the source that takes the same steps, and that ends where the axis does if
// the vector may run past its end.
#include "pass/memref/access.h"

#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "dialect/vector/vector.h"
#include "pass/memref/reinterpret.h"
#include "pass/passes.h"
#include "pass/rewrite.h"

typedef enum {
    NO_ACCESS,
    FORM_SCALAR,   // Touches the element at its indices.
    FORM_HINT,     // May name an element that does not exist.
    FORM_VECTOR,   // Runs along the last dims, maybe under a mask.
    FORM_TRANSFER, // Runs along the dims of a permutation map, maybe past their ends.
} AccessForm;

typedef struct {
    AccessForm form;
    uint32_t memref; // The position of that operand, and of its group. The indices are the next.
    bool is_affine;  // Its indices are the results of a map.
} AccessRow;

static const AccessRow rows[OP_KIND_COUNT] = {
    [OP_AFFINE_LOAD] = {FORM_SCALAR, 0, true},
    [OP_AFFINE_PREFETCH] = {FORM_HINT, 0, true},
    [OP_AFFINE_STORE] = {FORM_SCALAR, 1, true},
    [OP_AFFINE_VECTOR_LOAD] = {FORM_VECTOR, 0, true},
    [OP_AFFINE_VECTOR_STORE] = {FORM_VECTOR, 1, true},
    [OP_MEMREF_ATOMIC_RMW] = {FORM_SCALAR, 1, false},
    [OP_MEMREF_GENERIC_ATOMIC_RMW] = {FORM_SCALAR, 0, false},
    [OP_MEMREF_LOAD] = {FORM_SCALAR, 0, false},
    [OP_MEMREF_PREFETCH] = {FORM_HINT, 0, false},
    [OP_MEMREF_STORE] = {FORM_SCALAR, 1, false},
    [OP_VECTOR_COMPRESSSTORE] = {FORM_VECTOR, 0, false},
    [OP_VECTOR_EXPANDLOAD] = {FORM_VECTOR, 0, false},
    [OP_VECTOR_LOAD] = {FORM_VECTOR, 0, false},
    [OP_VECTOR_MASKEDLOAD] = {FORM_VECTOR, 0, false},
    [OP_VECTOR_MASKEDSTORE] = {FORM_VECTOR, 0, false},
    [OP_VECTOR_STORE] = {FORM_VECTOR, 1, false},
    [OP_VECTOR_TRANSFER_READ] = {FORM_TRANSFER, 0, false},
    [OP_VECTOR_TRANSFER_WRITE] = {FORM_TRANSFER, 1, false},
};

bool use_is_access(const Use *use) {
    const AccessRow *row = &rows[use->user->kind];
    return row->form != NO_ACCESS && use_position(use) == row->memref;
}

typedef struct {
    uint32_t dim;
    int64_t extent; // DYNAMIC if it is scalable.
    bool is_open;   // The vector may run past the end of the dim.
} Axis;

typedef struct {
    AccessForm form;
    Value *memref;
    Mixed indices[MAX_RANK];
    uint32_t axis_count;
    Axis axes[MAX_RANK];
} Access;

// A subview, collapse_shape, expand_shape or cast between ranked memrefs. A reinterpret_cast counts
// as a cast of the plain views that it stands for.
typedef struct {
    Sizes *sizes;
    const Op *op;
    Value *source;
    bool is_affine;       // Indices go through it by affine.apply, where they can.
    Reassociation groups; // Of a reshape.
    Slice slice;          // Of a subview,
    DimSet dropped;       // with the unit dims that it leaves out.
} View;

static bool read_view(Context *ctx, Sizes *sizes, Value *memref, View *view) {
    Op *op = value_producer(memref);
    view->op = op;
    view->sizes = sizes;
    view->is_affine = false;
    switch (op ? op->kind : OP_UNREGISTERED) {
    case OP_MEMREF_SUBVIEW:
        slice_read(op, &view->slice);
        view->dropped = subview_dropped_dims(op, &view->slice);
        break;
    case OP_MEMREF_COLLAPSE_SHAPE:
    case OP_MEMREF_EXPAND_SHAPE:
        view->groups = reshape_groups(op);
        break;
    case OP_MEMREF_CAST:
        break;
    case OP_MEMREF_REINTERPRET_CAST: {
        Builder builder = builder_before(ctx, op);
        view->source = build_views_for_cast(sizes, &builder, op);
        return view->source != NULL;
    }
    default:
        return false;
    }
    view->source = op_operand(op, 0);
    return view->source->type->kind == TYPE_MEMREF;
}

// Moving the axes. Each function returns false if the source has no dim for the axis.

static bool takes_steps(const Axis *axis) {
    return axis->extent != 1 || axis->is_open;
}

static bool move_axis_through_subview(const View *view, Axis *axis) {
    uint32_t dim = axis->dim = nth_dim(~view->dropped, axis->dim);
    if (takes_steps(axis) && mixed_folded(view->slice.strides[dim]).constant != 1)
        return false;
    if (!axis->is_open)
        return true;
    SizeAlgebra *algebra = sizes_algebra(view->sizes);
    Size end;
    return size_add(algebra, sizes_of_index(view->sizes, view->slice.offsets[dim]),
                    sizes_of_index(view->sizes, view->slice.sizes[dim]), 1, &end) &&
           size_equal(algebra, end, sizes_of_dim(view->sizes, view->source, dim));
}

// Only the innermost part of a split dim steps as the whole dim does, and only the sole part ends
// where it does.
static bool move_axis_through_expand(const View *view, Axis *axis) {
    for (uint32_t group = 0; group < view->groups.count; group++) {
        if (axis->dim >= view->groups.starts[group + 1])
            continue;
        DimSet steps = group_steps(view->op->results[0].type->shape, &view->groups, group);
        DimSet others = steps & ~dim_bit(axis->dim), inner = others & ~all_dims(axis->dim);
        axis->dim = group;
        return axis->is_open ? !others : !inner || !takes_steps(axis);
    }
    return false;
}

// Whether `extent` elements from `index` on lie in one row of `row` elements.
static bool stays_in_row(Sizes *sizes, Mixed index, int64_t extent, int64_t row) {
    if (extent == DYNAMIC || row <= 0)
        return false;
    if (index.value)
        return row % extent == 0 && sizes_of_index(sizes, index).factor % extent == 0;
    return index.constant >= 0 && extent <= row - index.constant % row;
}

// A merged dim steps as its innermost part does, but only to the end of that part.
static bool move_axis_through_collapse(const View *view, Axis *axis, Mixed index) {
    const int64_t *shape = view->source->type->shape;
    DimSet steps = group_steps(shape, &view->groups, axis->dim);
    axis->dim = steps ? innermost_dim(steps) : view->groups.starts[axis->dim + 1] - 1U;
    if (count_dims(steps) < 2 || !takes_steps(axis))
        return true;
    return !axis->is_open && stays_in_row(view->sizes, index, axis->extent, shape[axis->dim]);
}

static bool move_axis(const View *view, Axis *axis, Mixed index) {
    int64_t size = view->op->results[0].type->shape[axis->dim];
    if (axis->extent != DYNAMIC && index.constant >= 0 && size >= axis->extent)
        axis->is_open &= index.constant > size - axis->extent;
    switch (view->op->kind) {
    case OP_MEMREF_SUBVIEW:
        return move_axis_through_subview(view, axis);
    case OP_MEMREF_EXPAND_SHAPE:
        return move_axis_through_expand(view, axis);
    case OP_MEMREF_COLLAPSE_SHAPE:
        return move_axis_through_collapse(view, axis, index);
    default:
        return true;
    }
}

// Changes nothing unless all the axes move, and the op can take the source.
static bool move_axes(const View *view, Access *access) {
    const Type *source = view->source->type;
    if (access->form >= FORM_VECTOR && memref_has_unit_last_stride(access->memref->type) &&
        !memref_has_unit_last_stride(source))
        return false;
    Axis moved[MAX_RANK];
    DimSet dims = 0;
    for (uint32_t i = 0; i < access->axis_count; i++) {
        moved[i] = access->axes[i];
        if (!move_axis(view, &moved[i], access->indices[moved[i].dim]) ||
            has_dim(dims, moved[i].dim))
            return false;
        dims |= dim_bit(moved[i].dim);
    }
    if (access->form == FORM_VECTOR && (dims & all_dims(source->rank - access->axis_count)))
        return false;
    memcpy(access->axes, moved, access->axis_count * sizeof *moved);
    return true;
}

// Mapping the indices.

static AffineRole role_of(Mixed index) {
    return index.value ? affine_role(index.value) : AFFINE_ROLE_SYMBOL;
}

static bool is_affine_index(Mixed index) {
    AffineRole role = role_of(index);
    return role == AFFINE_ROLE_DIM || role == AFFINE_ROLE_SYMBOL;
}

// As build_index_op(). A map may add anything to a dim, but scale or divide it only by a symbol.
static Mixed build_step(Builder *builder, const View *view, unsigned kind, Mixed left,
                        Mixed right) {
    left = mixed_folded(left);
    right = mixed_folded(right);
    bool is_sum = kind == OP_ARITH_ADDI;
    if (!view->is_affine || (!left.value && !right.value) || !is_affine_index(left) ||
        !(is_sum ? is_affine_index(right) : role_of(right) == AFFINE_ROLE_SYMBOL))
        return build_index_op(builder, kind, left, right);
    Context *ctx = builder->ctx;
    Value *operands[] = {build_mixed(builder, left), build_mixed(builder, right)};
    AffineKind step = is_sum                   ? AFFINE_ADD
                      : kind == OP_ARITH_MULI  ? AFFINE_MUL
                      : kind == OP_ARITH_DIVUI ? AFFINE_FLOORDIV
                                               : AFFINE_MOD;
    const AffineExpr *expr = affine_binary(ctx, step, affine_dim(ctx, 0),
                                           is_sum ? affine_dim(ctx, 1) : affine_symbol(ctx, 0));
    return mixed_value(
        build_affine_apply(builder, attr_map(ctx, 1 + is_sum, !is_sum, &expr, 1), operands));
}

// subview(m)[i] = m[offset + i * stride]
static void index_subview(Builder *builder, const View *view, const Mixed *indices, Mixed *mapped) {
    for (uint32_t dim = 0; dim < view->slice.rank; dim++) {
        Mixed index = has_dim(view->dropped, dim) ? mixed_constant(0) : *indices++;
        index = build_step(builder, view, OP_ARITH_MULI, index, view->slice.strides[dim]);
        mapped[dim] = build_step(builder, view, OP_ARITH_ADDI, index, view->slice.offsets[dim]);
    }
}

// expand(m : a x b)[i, j] = m[i * b + j]
static void index_expand(Builder *builder, const View *view, const Mixed *indices, Mixed *mapped) {
    Mixed sizes[MAX_RANK];
    expand_output_shape(view->op, sizes);
    for (uint32_t group = 0; group < view->groups.count; group++) {
        Mixed index = mixed_constant(0);
        for (uint32_t dim = view->groups.starts[group]; dim < view->groups.starts[group + 1];
             dim++) {
            index = build_step(builder, view, OP_ARITH_MULI, index, sizes[dim]);
            index = build_step(builder, view, OP_ARITH_ADDI, index, indices[dim]);
        }
        mapped[group] = index;
    }
}

// collapse(m : a x b)[i] = m[i / b, i % b]. An access that may touch nothing may have b = 0.
static void index_collapse(Builder *builder, const View *view, const Access *access,
                           Mixed *mapped) {
    const Type *type = view->source->type;
    for (uint32_t dim = 0; dim < type->rank; dim++)
        mapped[dim] = mixed_constant(0);
    for (uint32_t group = 0; group < view->groups.count; group++) {
        DimSet steps = group_steps(type->shape, &view->groups, group);
        Mixed rest = access->indices[group];
        while (count_dims(steps) > 1) {
            uint32_t dim = innermost_dim(steps);
            Mixed size = build_size_of_dim(view->sizes, builder, view->source, dim);
            if (access->form >= FORM_HINT || !size.value)
                size = build_index_op(builder, OP_ARITH_MAXUI, size, mixed_constant(1));
            mapped[dim] = build_step(builder, view, OP_ARITH_REMUI, rest, size);
            rest = build_step(builder, view, OP_ARITH_DIVUI, rest, size);
            steps &= ~dim_bit(dim);
        }
        mapped[steps ? innermost_dim(steps) : view->groups.starts[group + 1] - 1U] = rest;
    }
}

static void index_source(Builder *builder, const View *view, Access *access) {
    Mixed mapped[MAX_RANK];
    access->memref = view->source;
    if (view->op->kind == OP_MEMREF_CAST || view->op->kind == OP_MEMREF_REINTERPRET_CAST)
        return;
    if (view->op->kind == OP_MEMREF_SUBVIEW)
        index_subview(builder, view, access->indices, mapped);
    else if (view->op->kind == OP_MEMREF_EXPAND_SHAPE)
        index_expand(builder, view, access->indices, mapped);
    else
        index_collapse(builder, view, access, mapped);
    memcpy(access->indices, mapped, view->source->type->rank * sizeof *mapped);
}

// Reading and rebuilding the op.

static Mixed build_affine_index(Builder *builder, const Op *op, uint32_t first, uint32_t dim) {
    const Attr *map = affine_op_map(op);
    const AffineExpr *expr = map->results[dim];
    if (expr->kind == AFFINE_CONSTANT && expr->value != DYNAMIC)
        return mixed_constant(expr->value);
    if (expr->kind == AFFINE_DIM)
        return mixed_value(op_operand(op, first + (uint32_t)expr->value));
    Context *ctx = builder->ctx;
    Value **inputs = ARENA_NEW(&ctx->scratch, Value *, map_input_count(map));
    for (uint32_t i = 0; i < map_input_count(map); i++)
        inputs[i] = op_operand(op, first + i);
    map = attr_map(ctx, map->dim_count, map->symbol_count, &expr, 1);
    return mixed_value(build_affine_apply(builder, map, inputs));
}

static Axis axis_of(const Type *vector, uint32_t vector_dim, uint32_t dim, bool is_open) {
    return (Axis){dim, has_dim(vector->scalable, vector_dim) ? DYNAMIC : vector->shape[vector_dim],
                  is_open};
}

// The other results of the map are broadcasts.
static void read_transfer_axes(const Op *op, Access *access) {
    const Attr *map = op_props(op)[TRANSFER_MAP], *in_bounds = op_props(op)[TRANSFER_IN_BOUNDS];
    const Type *vector = transfer_parts(op).vector;
    for (uint32_t i = 0; i < map->count; i++)
        if (map->results[i]->kind == AFFINE_DIM)
            access->axes[access->axis_count++] =
                axis_of(vector, i, (uint32_t)map->results[i]->value, !in_bounds->items[i]->integer);
}

// The axes keep their order in the memref, and so a mask keeps its type.
static const Attr *moved_transfer_map(Context *ctx, const Attr *map, const Access *access) {
    const AffineExpr *results[MAX_RANK] = {0};
    const Axis *axis = access->axes;
    for (uint32_t i = 0; i < map->count; i++)
        results[i] =
            map->results[i]->kind == AFFINE_DIM ? affine_dim(ctx, (axis++)->dim) : map->results[i];
    return attr_map(ctx, access->memref->type->rank, 0, results, map->count);
}

// Returns false if the vector has more dims than the memref. One that is an element has no axes.
static bool read_vector_axes(const Op *op, const AccessRow *row, Access *access) {
    uint32_t stored = row->memref ? 0 : op->operand_count - 1;
    const Type *vector = op->result_count ? op_result_type(op, 0) : op_operand_type(op, stored);
    const Type *memref = access->memref->type;
    if (memref->element == vector)
        return true;
    for (uint32_t i = 0; i < vector->rank && vector->rank <= memref->rank; i++)
        access->axes[access->axis_count++] =
            axis_of(vector, i, memref->rank - vector->rank + i, false);
    return access->axis_count == vector->rank;
}

static bool read_access(Builder *builder, const Op *op, const AccessRow *row, Access *access) {
    uint32_t first = row->memref + 1;
    access->form = row->form;
    access->memref = op_operand(op, row->memref);
    access->axis_count = 0;
    for (uint32_t dim = 0; dim < access->memref->type->rank; dim++)
        access->indices[dim] = row->is_affine
                                   ? build_affine_index(builder, op, first, dim)
                                   : mixed_folded(mixed_value(op_operand(op, first + dim)));
    if (row->form == FORM_TRANSFER)
        read_transfer_axes(op, access);
    return row->form != FORM_VECTOR || read_vector_axes(op, row, access);
}

// The memref.load or memref.store that an affine one is, but for its indices.
static Op *build_plain_access(Builder *builder, const Op *op, const AccessRow *row,
                              Value *const *indices, uint32_t rank) {
    uint32_t first = row->memref + 1;
    Op *plain = build_op(builder, op->kind == OP_AFFINE_LOAD ? OP_MEMREF_LOAD : OP_MEMREF_STORE,
                         (OpCounts){.operands = first + rank, .results = op->result_count});
    for (uint32_t i = 0; i < first + rank; i++)
        op_set_operand(plain, i, i < first ? op_operand(op, i) : indices[i - first]);
    if (op->result_count)
        plain->results[0].type = op->results[0].type;
    plain->attrs = op->attrs;
    return plain;
}

static bool has_affine_indices(const Access *access) {
    for (uint32_t dim = 0; dim < access->memref->type->rank; dim++)
        if (!is_affine_index(access->indices[dim]))
            return false;
    return true;
}

// An affine access gets the identity map, and its fold then takes in the ops of the indices.
static void replace_access(Builder *builder, Op *op, const AccessRow *row, const Access *access) {
    Value *indices[MAX_RANK] = {0};
    uint32_t rank = access->memref->type->rank;
    for (uint32_t dim = 0; dim < rank; dim++)
        indices[dim] = build_mixed(builder, access->indices[dim]);
    Builder in_place = builder_before(builder->ctx, op);
    bool stays_affine = row->is_affine && has_affine_indices(access);
    Op *moved = row->is_affine && !stays_affine
                    ? build_plain_access(&in_place, op, row, indices, rank)
                    : build_spliced(&in_place, op, row->memref + 1, indices, rank);
    op_set_operand(moved, row->memref, access->memref);
    if (stays_affine)
        op_props(moved)[AFFINE_OP_MAP] = map_identity(builder->ctx, rank);
    if (row->form == FORM_TRANSFER)
        op_props(moved)[TRANSFER_MAP] =
            moved_transfer_map(builder->ctx, op_props(op)[TRANSFER_MAP], access);
    if (op->result_count)
        value_replace(op_result(op, 0), op_result(moved, 0));
    op_erase(op);
}

bool fold_views_into_access(Context *ctx, Sizes *sizes, Op *op) {
    const AccessRow *row = &rows[op->kind];
    View view;
    if (row->form == NO_ACCESS || !read_view(ctx, sizes, op_operand(op, row->memref), &view))
        return false;
    // A masked op must stay alone in its region.
    Builder builder =
        builder_before(ctx, op_parent(op)->kind == OP_VECTOR_MASK ? op_parent(op) : op);
    Access access;
    if (!read_access(&builder, op, row, &access))
        return false;
    for (uint32_t views = 0; views < MAX_FOLDED_VIEWS && move_axes(&view, &access); views++) {
        view.is_affine = row->is_affine;
        index_source(&builder, &view, &access);
        if (!read_view(ctx, sizes, access.memref, &view))
            break;
    }
    if (access.memref == op_operand(op, row->memref) ||
        (row->is_affine && row->form != FORM_SCALAR && !has_affine_indices(&access)))
        return false;
    replace_access(&builder, op, row, &access);
    return true;
}

// A box of a box is a box: m[o1, s1][o2, s2] = m[o1 + o2 * s1, s1 * s2].
static bool fold_subview_of_subview(Context *ctx, Sizes *sizes, Op *op) {
    View outer, inner;
    if (!value_producer_of_kind(op_operand(op, 0), OP_MEMREF_SUBVIEW))
        return false;
    read_view(ctx, sizes, op_result(op, 0), &outer);
    read_view(ctx, sizes, outer.source, &inner);
    Builder builder = builder_before(ctx, op);
    Slice box = inner.slice;
    DimSet dropped = inner.dropped;
    index_subview(&builder, &inner, outer.slice.offsets, box.offsets);
    for (uint32_t kept = 0; kept < outer.slice.rank; kept++) {
        uint32_t dim = nth_dim(~inner.dropped, kept);
        box.sizes[dim] = outer.slice.sizes[kept];
        box.strides[dim] =
            build_index_op(&builder, OP_ARITH_MULI, box.strides[dim], outer.slice.strides[kept]);
        dropped |= has_dim(outer.dropped, kept) ? dim_bit(dim) : 0;
    }
    Value *view = build_subview(&builder, inner.source, &box, dropped);
    if (view)
        op_replace(op, build_memref_as(&builder, view, op->results[0].type));
    return true;
}

static bool fold_aliases(Context *ctx, Op *op, void *sizes) {
    if (op_is_kept(op))
        return false;
    if (op->kind == OP_MEMREF_SUBVIEW)
        return fold_subview_of_subview(ctx, sizes, op);
    return fold_views_into_access(ctx, sizes, op);
}

void fold_memref_alias_ops(Context *ctx, Op *function) {
    rewrite_and_simplify(ctx, function, fold_aliases);
}
