// The folds of memref ops that look only at an op and at what defines its operands.
#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/memref/hooks.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "ir/affine.h"
#include "ir/verify.h"

static bool set_operand(Op *op, uint32_t position, Value *value) {
    bool changed = op_operand(op, position) != value;
    op_set_operand(op, position, value);
    return changed;
}

// The ranked source of the cast that defines `value`, or else `value`.
static Value *uncast(Value *value) {
    const Op *cast = value_producer_of_kind(value, OP_MEMREF_CAST);
    return cast && op_operand(cast, 0)->type->kind == TYPE_MEMREF ? op_operand(cast, 0) : value;
}

// A cast changes no address, so an access may use its source: load(cast(m)) = load(m).
bool fold_memref_operand_casts(Builder *builder, Op *op) {
    (void)builder;
    bool changed = false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        changed |= set_operand(op, i, uncast(op_operand(op, i)));
    return changed;
}

// The stored value keeps its type, even if it is a memref.
bool fold_memref_store(Builder *builder, Op *op) {
    (void)builder;
    return set_operand(op, 1, uncast(op_operand(op, 1)));
}

static bool is_empty(const Type *type) {
    for (uint32_t dim = 0; type->kind == TYPE_MEMREF && dim < type->rank; dim++)
        if (type->shape[dim] == 0)
            return true;
    return false;
}

static Value *before_cast(Value *value) {
    return value->type->kind == TYPE_MEMREF ? memref_before_cast(value) : uncast(value);
}

// A copy of nothing, or of a memref to itself, does nothing.
bool fold_memref_copy(Builder *builder, Op *op) {
    (void)builder;
    Value *source = before_cast(op_operand(op, 0)), *target = before_cast(op_operand(op, 1));
    if (uncast(source) == uncast(target) || is_empty(source->type) || is_empty(target->type)) {
        op_erase(op);
        return true;
    }
    if (!shapes_are_compatible(source->type, target->type))
        return false;
    bool changed = set_operand(op, 0, source);
    return set_operand(op, 1, target) || changed;
}

// Moves the constants among the dynamic sizes, which are one group of operands, into the type:
// alloc(%c4) : memref<?xf32> = cast(alloc() : memref<4xf32>).
static bool fold_constant_sizes(Builder *builder, Op *op, uint32_t group) {
    Span sizes = op_operand_group(op, group);
    const Type *type = op->results[0].type;
    int64_t shape[MAX_RANK];
    Value *kept[MAX_RANK] = {0};
    uint32_t next = sizes.first, count = 0;
    for (uint32_t dim = 0; dim < type->rank; dim++) {
        shape[dim] = type->shape[dim];
        if (shape[dim] != DYNAMIC)
            continue;
        Value *size = op_operand(op, next++);
        if (!value_integer(size, &shape[dim]) || shape[dim] < 0) {
            shape[dim] = DYNAMIC;
            kept[count++] = size;
        }
    }
    if (count == sizes.count)
        return false;
    Value *result = op_result(build_spliced(builder, op, group, kept, count), 0);
    result->type =
        type_memref(builder->ctx, shape, type->rank, type->element, type->layout, type->space);
    return fold_to(op, build_value(builder, OP_MEMREF_CAST, type, &result, 1));
}

// A buffer that is only stored to and freed goes away with those ops.
bool fold_memref_alloc(Builder *builder, Op *op) {
    Value *buffer = op_result(op, 0);
    FOR_USES (use, buffer)
        if (op_is_kept(use->user) ||
            (use->user->kind != OP_MEMREF_DEALLOC &&
             (use->user->kind != OP_MEMREF_STORE || use_position(use) == 0)))
            return fold_constant_sizes(builder, op, 0);
    while (buffer->uses)
        op_erase(buffer->uses->user);
    op_erase(op);
    return true;
}

bool fold_memref_view(Builder *builder, Op *op) {
    Value *source = memref_before_cast(op_operand(op, 0));
    bool changed = !source->type->layout && set_operand(op, 0, source);
    return fold_constant_sizes(builder, op, 2) || changed;
}

// dim(cast(m), i) = dim(m, i)
bool fold_memref_dim(Builder *builder, Op *op) {
    (void)builder;
    Value *source = before_cast(op_operand(op, 0));
    return source->type->rank > 0 && set_operand(op, 0, source);
}

bool fold_memref_rank(Builder *builder, Op *op) {
    const Type *type = uncast(op_operand(op, 0))->type;
    return type->kind == TYPE_MEMREF && fold_to(op, build_index_constant(builder, type->rank));
}

// The memref that `value` views with the same elements and memory space, else `value`.
static Value *viewed_buffer(Value *value) {
    const Op *op = value_producer(value);
    switch (op ? op->kind : OP_UNREGISTERED) {
    case OP_MEMREF_CAST:
    case OP_MEMREF_COLLAPSE_SHAPE:
    case OP_MEMREF_EXPAND_SHAPE:
    case OP_MEMREF_EXTRACT_STRIDED_METADATA:
    case OP_MEMREF_REINTERPRET_CAST:
    case OP_MEMREF_SUBVIEW:
    case OP_MEMREF_TRANSPOSE:
        return op_operand(op, 0);
    default:
        return value;
    }
}

// Each result that the source's type or defining op tells is replaced. If then only the base is
// used, it is that of the viewed buffer.
bool fold_extract_strided_metadata(Builder *builder, Op *op) {
    bool changed = set_operand(op, 0, memref_before_cast(op_operand(op, 0)));
    Value *source = op_operand(op, 0);
    Metadata known;
    memref_known_metadata(source, &known);
    bool strides_used = false;
    for (uint32_t dim = 0; dim < known.rank; dim++)
        strides_used |= op->results[METADATA_SIZES + known.rank + dim].uses != NULL;
    if (strides_used && !source->type->layout &&
        (value_op_of_kind(source, OP_MEMREF_ALLOC) || value_op_of_kind(source, OP_MEMREF_ALLOCA))) {
        for (uint32_t dim = 1; dim < known.rank; dim++)
            if (known.sizes[dim].constant == DYNAMIC)
                known.sizes[dim].value = build_dim(builder, source, dim);
        build_packed_strides(builder, &known);
    }
    bool all_known = true;
    for (uint32_t i = METADATA_OFFSET; i < op->result_count; i++) {
        Mixed item = *metadata_item(&known, i);
        if (!op->results[i].uses)
            continue;
        if (item.constant == DYNAMIC && !item.value) {
            all_known = false;
            continue;
        }
        value_replace(op_result(op, i), build_mixed(builder, item));
        changed = true;
    }
    Value *base = op_result(op, METADATA_BASE), *buffer = viewed_buffer(source);
    Layout layout;
    if (!all_known || !base->uses || buffer == source || buffer->type->kind != TYPE_MEMREF ||
        !memref_layout(buffer->type, &layout))
        return changed;
    value_replace(base, op_result(build_extract_strided_metadata(builder, buffer), METADATA_BASE));
    op_erase(op);
    return true;
}

typedef struct {
    Context *ctx;
    Op *op;
} Verification;

static void verify_again(void *data) {
    Verification *verification = data;
    verification->op->info->def->verify(verification->ctx, verification->op);
}

// Gives an op of another dialect a memref whose type says more. The sizes that this shows may make
// a linalg op invalid, if it stands in code that never runs.
static bool give_source(Context *ctx, Use *use, Value *source) {
    Op *user = use->user;
    Value *cast = use->value;
    switch (user->kind) {
    case OP_AFFINE_LOAD:
    case OP_VECTOR_LOAD:
    case OP_VECTOR_STORE:
    case OP_VECTOR_MASKEDLOAD:
    case OP_VECTOR_MASKEDSTORE:
    case OP_VECTOR_TRANSFER_READ:
    case OP_VECTOR_TRANSFER_WRITE:
        use_set(use, source);
        return true;
    case OP_AFFINE_STORE:
        return use_position(use) == 1 && set_operand(user, 1, source);
    default:
        break;
    }
    if (!op_has(user, TRAIT_STRUCTURED))
        return false;
    use_set(use, source);
    if (failure_catch(&ctx->failure, verify_again, &(Verification){ctx, user}))
        return true;
    if (ctx->failure.out_of_memory)
        failure_propagate(&ctx->failure);
    use_set(use, cast);
    return false;
}

static bool bypass_cast(Context *ctx, Value *cast) {
    Value *source = cast->type->kind == TYPE_MEMREF ? memref_before_cast(cast) : cast;
    bool changed = false;
    FOR_USES (use, cast)
        changed |= source != cast && !op_is_kept(use->user) && give_source(ctx, use, source);
    return changed;
}

// cast(cast(m)) = cast(m), and a cast to the same type is nothing.
bool fold_memref_cast(Builder *builder, Op *op) {
    const Type *type = op->results[0].type;
    Value *source = op_operand(op, 0);
    const Op *inner = value_producer_of_kind(source, OP_MEMREF_CAST);
    Value *first = inner ? op_operand(inner, 0) : source;
    if (source->type == type || first->type == type)
        return fold_to(op, first->type == type ? first : source);
    return (memref_cast_is_valid(first->type, type) && set_operand(op, 0, first)) ||
           bypass_cast(builder->ctx, op_result(op, 0));
}

bool fold_memory_space_cast(Builder *builder, Op *op) {
    (void)builder;
    const Op *inner = value_producer_of_kind(op_operand(op, 0), OP_MEMREF_MEMORY_SPACE_CAST);
    Value *source = op_operand(inner ? inner : op, 0);
    return source->type == op->results[0].type ? fold_to(op, source) : set_operand(op, 0, source);
}

// A reinterpret_cast takes only the allocation from its source, so it looks through other views.
bool fold_reinterpret_cast(Builder *builder, Op *op) {
    const Type *type = op->results[0].type;
    Metadata metadata;
    memref_known_metadata(op_result(op, 0), &metadata);
    bool has_constants = settle_index(&metadata.offset, 0);
    Layout layout = {.rank = type->rank, .offset = metadata.offset.constant};
    for (uint32_t dim = 0; dim < type->rank; dim++) {
        has_constants |= settle_index(&metadata.sizes[dim], 0);
        has_constants |= settle_index(&metadata.strides[dim], DYNAMIC + 1);
        layout.sizes[dim] = metadata.sizes[dim].constant;
        layout.strides[dim] = metadata.strides[dim].constant;
    }
    metadata.buffer = viewed_buffer(metadata.buffer);
    if (!has_constants)
        return set_operand(op, 0, metadata.buffer);
    const Type *exact = memref_with_layout(builder->ctx, type, &layout);
    Value *view = build_reinterpret_cast(builder, &metadata, exact);
    return fold_to(op, exact == type ? view : build_value(builder, OP_MEMREF_CAST, type, &view, 1));
}

// Constants, and what a cast of the source hid, move into the type:
// subview(m)[%c2] = cast(subview(m)[2]).
bool fold_subview(Builder *builder, Op *op) {
    const Type *type = op->results[0].type;
    Slice slice;
    slice_read(op, &slice);
    DimSet dropped = subview_dropped_dims(op, &slice);
    Value *source = memref_before_cast(op_operand(op, 0));
    bool changed = source != op_operand(op, 0);
    for (uint32_t dim = 0; dim < slice.rank; dim++) {
        changed |= settle_index(&slice.offsets[dim], 0);
        changed |= settle_index(&slice.sizes[dim], 0);
        changed |= settle_index(&slice.strides[dim], DYNAMIC + 1);
    }
    Value *view = changed ? build_subview(builder, source, &slice, dropped) : NULL;
    return view && fold_to(op, build_memref_as(builder, view, type));
}

// transpose(transpose(m, p), q) = transpose(m, p after q), and the identity is nothing.
bool fold_memref_transpose(Builder *builder, Op *op) {
    const Attr **map = &op_props(op)[MEMREF_PERMUTATION];
    const Op *inner = value_producer_of_kind(op_operand(op, 0), OP_MEMREF_TRANSPOSE);
    if (inner) {
        const AffineExpr *dims[MAX_RANK] = {0};
        for (uint32_t dim = 0; dim < (*map)->count; dim++)
            dims[dim] = op_props(inner)[MEMREF_PERMUTATION]->results[(*map)->results[dim]->value];
        *map = attr_map(builder->ctx, (*map)->count, 0, dims, (*map)->count);
        op_set_operand(op, 0, op_operand(inner, 0));
    }
    if (map_is_identity(*map))
        return fold_to(op, build_memref_as(builder, op_operand(op, 0), op->results[0].type));
    return inner != NULL;
}

// An alignment that is already assumed adds nothing.
bool fold_assume_alignment(Builder *builder, Op *op) {
    (void)builder;
    const Op *inner = value_producer_of_kind(op_operand(op, 0), OP_MEMREF_ASSUME_ALIGNMENT);
    return inner &&
           op_props(inner)[MEMORY_ALIGNMENT]->integer >= op_props(op)[MEMORY_ALIGNMENT]->integer &&
           fold_to(op, op_operand(op, 0));
}
