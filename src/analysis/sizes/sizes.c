// Size analysis: its scopes, and the table of shapes.
#include "analysis/sizes/state.h"
#include "dialect/ops.h"

// How many ops one question may look through. Whatever lies beyond becomes a symbol.
enum { MAX_STEPS = 64 };

void open_scope(Sizes *sizes) {
    Arena *scratch = &sizes->ctx->scratch;
    SizeScope scope = {(ScopeId)sizes->is_open.count, size_mark(sizes->algebra)};
    ARRAY_PUSH(scratch, sizes->scopes, scope);
    ARRAY_PUSH(scratch, sizes->is_open, true);
}

Sizes *sizes_new(Context *ctx) {
    Sizes *sizes = ARENA_NEW(&ctx->scratch, Sizes, 1);
    sizes->ctx = ctx;
    sizes->algebra = size_algebra_new(&ctx->scratch);
    ARRAY_RESERVE(&ctx->scratch, sizes->ops, ctx->op_count);
    ARRAY_PUSH(&ctx->scratch, sizes->is_open, false); // NO_SCOPE
    open_scope(sizes);
    return sizes;
}

SizeAlgebra *sizes_algebra(Sizes *sizes) {
    return sizes->algebra;
}

bool begin_step(Sizes *sizes) {
    if (sizes->depth == 0)
        sizes->fuel = MAX_STEPS;
    if (sizes->fuel == 0)
        return false;
    sizes->fuel--;
    sizes->depth++;
    return true;
}

void end_step(Sizes *sizes) {
    sizes->depth--;
}

void learn_equal(Sizes *sizes, Size a, Size b) {
    if (size_same(a, b))
        return;
    size_learn_equal(sizes->algebra, a, b);
    for (Monomial symbol; (symbol = size_take_replaced(sizes->algebra));)
        move_sources(sizes, symbol);
}

static bool is_defined(Sizes *sizes, const Value *value) {
    return scope_is_open(sizes, value_sizes(sizes, value)->scope);
}

static void set_shape(Sizes *sizes, const Value *shaped, const Size *shape, DimSet origins) {
    ValueSizes *entry = value_sizes(sizes, shaped);
    entry->sizes = ARENA_COPY(&sizes->ctx->scratch, shape, shaped->type->rank);
    entry->origins = origins;
    entry->scope = current_scope(sizes);
}

void sizes_declare(Sizes *sizes, Value *shaped, const Size *shape) {
    if (type_dynamic_dims(shaped->type))
        set_shape(sizes, shaped, shape, 0);
}

void define_shape(Sizes *sizes, Value *shaped, const Size *shape) {
    const Type *type = shaped->type;
    for (uint32_t d = 0; shape && d < type->rank; d++)
        if (type->shape[d] != DYNAMIC)
            learn_equal(sizes, shape[d], size_constant(type->shape[d]));
    if (!type_dynamic_dims(type))
        return;
    Size defined[MAX_RANK];
    DimSet origins = 0;
    for (uint32_t d = 0; d < type->rank; d++) {
        defined[d] = size_constant(type->shape[d]);
        if (type->shape[d] != DYNAMIC)
            continue;
        defined[d] = shape && shape[d].factor >= 0 ? shape[d] : size_symbol(sizes->algebra);
        size_learn_nonnegative(sizes->algebra, defined[d]);
        if (type->kind != TYPE_TENSOR || add_source(sizes, (SizeSource){defined[d], shaped, d}))
            origins |= dim_bit(d);
    }
    set_shape(sizes, shaped, defined, origins);
}

static bool is_dynamic_tensor(const Value *value) {
    return value->type->kind == TYPE_TENSOR && type_dynamic_dims(value->type);
}

static void define_if_new(Sizes *sizes, Value *value) {
    if (is_dynamic_tensor(value) && !is_defined(sizes, value))
        define_shape(sizes, value, NULL);
}

static bool has_dynamic_tensor(const Sizes *sizes, const Op *op) {
    for (uint32_t i = 0; i < op->result_count; i++)
        if (is_dynamic_tensor(op_result(op, i)))
            return true;
    // Until some value has sizes on record, no operand can be dynamic.
    for (uint32_t i = 0; sizes->values.count && i < op->operand_count; i++)
        if (is_dynamic_tensor(op_operand(op, i)))
            return true;
    return false;
}

static bool reshapes_memref(const Op *op) {
    return op->kind == OP_MEMREF_COLLAPSE_SHAPE || op->kind == OP_MEMREF_EXPAND_SHAPE ||
           op->kind == OP_MEMREF_CAST;
}

void sizes_learn(Sizes *sizes, Op *op) {
    if (!(has_dynamic_tensor(sizes, op) || reshapes_memref(op)) ||
        scope_is_open(sizes, op_sizes(sizes, op)->learnt_in))
        return;
    op_sizes(sizes, op)->learnt_in = current_scope(sizes);
    infer_shapes(sizes, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        define_if_new(sizes, op_result(op, i));
}

void sizes_visit(Sizes *sizes, Op *op) {
    stamp_op(sizes, op);
    if (op->kind == OP_CF_ASSERT)
        learn_condition(sizes, op_operand(op, 0));
    else if (op->kind == OP_TENSOR_DIM) // Offers it for reuse.
        integer_size(sizes, op_result(op, 0));
    else
        sizes_learn(sizes, op);
}

void define_args(Sizes *sizes, Block *block) {
    for (uint32_t i = 0; i < block->arg_count; i++)
        define_if_new(sizes, &block->args[i]);
}

void sizes_enter(Sizes *sizes, Block *block) {
    Op *owner = block->region ? block->region->owner : NULL;
    bool is_loop = owner && (owner->kind == OP_SCF_FOR || owner->kind == OP_SCF_FORALL);
    if (is_loop)
        sizes_learn(sizes, owner);
    open_scope(sizes);
    if (is_loop)
        define_carried_args(sizes, block);
    define_args(sizes, block);
}

void sizes_leave(Sizes *sizes) {
    SizeScope scope = ARRAY_POP(sizes->scopes);
    sizes->is_open.items[scope.id] = false;
    size_forget(sizes->algebra, scope.start);
}

static const ValueSizes *dynamic_shape(Sizes *sizes, Value *shaped) {
    if (!is_defined(sizes, shaped) && value_op(shaped) && begin_step(sizes)) {
        sizes_learn(sizes, value_op(shaped));
        end_step(sizes);
    }
    if (!is_defined(sizes, shaped))
        define_shape(sizes, shaped, NULL);
    return value_sizes(sizes, shaped);
}

Size sizes_of_dim(Sizes *sizes, Value *shaped, uint32_t dim) {
    if (shaped->type->shape[dim] != DYNAMIC)
        return size_constant(shaped->type->shape[dim]);
    return size_normal(sizes->algebra, dynamic_shape(sizes, shaped)->sizes[dim]);
}

void sizes_of_shape(Sizes *sizes, Value *shaped, Size *shape) {
    if (type_dynamic_dims(shaped->type)) // Learn first, so that all dims share one normal form.
        dynamic_shape(sizes, shaped);
    for (uint32_t d = 0; d < shaped->type->rank; d++)
        shape[d] = sizes_of_dim(sizes, shaped, d);
}

bool sizes_is_origin(Sizes *sizes, Value *shaped, uint32_t dim) {
    return shaped->type->shape[dim] == DYNAMIC &&
           has_dim(dynamic_shape(sizes, shaped)->origins, dim);
}

Size sizes_of_index(Sizes *sizes, Mixed index) {
    return index.value ? integer_size(sizes, index.value) : size_constant(index.constant);
}

void sizes_set_was_wide(Sizes *sizes, const Value *tensor) {
    value_sizes(sizes, tensor)->was_wide = true;
}

bool sizes_was_wide(Sizes *sizes, const Value *tensor) {
    return tensor->id < sizes->values.count && value_sizes(sizes, tensor)->was_wide;
}
