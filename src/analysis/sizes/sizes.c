// Size analysis: its scopes, and the table of shapes.
#include "analysis/sizes/state.h"
#include "dialect/ops.h"
#include "ir/dense.h"

// How many ops one question may look through. Whatever lies beyond becomes a symbol.
enum { MAX_STEPS = 64 };

void sizes_suppose(Sizes *sizes) {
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
    sizes_suppose(sizes);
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

void learn_contradiction(Sizes *sizes) {
    if (!sizes_contradict(sizes))
        sizes->contradicted_in = current_scope(sizes);
}

bool sizes_contradict(const Sizes *sizes) {
    return scope_is_open(sizes, sizes->contradicted_in);
}

void learn_equal(Sizes *sizes, Size a, Size b) {
    if (size_same(a, b))
        return;
    if (!size_learn_equal(sizes->algebra, a, b))
        learn_contradiction(sizes);
    for (Monomial symbol; (symbol = size_take_replaced(sizes->algebra));)
        move_sources(sizes, symbol);
}

Size use_as_index(Sizes *sizes, Mixed index) {
    if (index.value)
        learn_defined(sizes, index.value);
    return sizes_of_index(sizes, index);
}

Size use_as_size(Sizes *sizes, Mixed index) {
    if (index.value)
        learn_unwrapped(sizes, integer_of(sizes, index.value), RANGE_OF_SIZES,
                        index.value->type->width);
    Size size = use_as_index(sizes, index);
    if (size_is_static(size) && size.factor < 0)
        learn_contradiction(sizes);
    return size;
}

static bool is_defined(Sizes *sizes, const Value *value) {
    return scope_is_open(sizes, value_sizes(sizes, value)->scope);
}

static void set_shape(Sizes *sizes, const Value *shaped, const Size *shape, DimSet origins) {
    ValueSizes *entry = value_sizes(sizes, shaped);
    entry->shape = ARENA_COPY(&sizes->ctx->scratch, shape, shaped->type->rank);
    entry->origins = origins;
    entry->scope = current_scope(sizes);
}

void sizes_declare(Sizes *sizes, Value *shaped, const Size *shape) {
    if (type_dynamic_dims(shaped->type))
        set_shape(sizes, shaped, shape, 0);
}

// An index can count the bytes of an array, also with its sizes of 0 left out: its strides in any
// order of dims need that. A view may repeat elements, and a sparse tensor leaves them out.
static void learn_that_it_exists(Sizes *sizes, const Value *shaped, const Size *shape) {
    const Type *type = shaped->type;
    if ((value_op(shaped) && op_has(shaped->op, TRAIT_NAMES_SHAPE)) ||
        (type->kind == TYPE_TENSOR && type->encoding))
        return;
    bool is_packed = type->kind == TYPE_TENSOR || !type->layout;
    int64_t bytes = is_packed ? (int64_t)dense_element_size(type->element) : 1;
    size_learn_limited(sizes->algebra, shape, type->rank, INT64_MAX / bytes);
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
        size_learn_range(sizes->algebra, defined[d], RANGE_OF_SIZES);
        if (add_source(sizes, (SizeSource){.size = defined[d], .value = shaped, .dim = d}))
            origins |= dim_bit(d);
    }
    learn_that_it_exists(sizes, shaped, defined);
    set_shape(sizes, shaped, defined, origins);
}

static bool is_dynamic(const Value *value) {
    return has_sizes(value) && type_dynamic_dims(value->type);
}

static void define_if_new(Sizes *sizes, Value *value) {
    if (is_dynamic(value) && !is_defined(sizes, value))
        define_shape(sizes, value, NULL);
}

static bool has_dynamic_sizes(const Sizes *sizes, const Op *op) {
    for (uint32_t i = 0; i < op->result_count; i++)
        if (is_dynamic(op_result(op, i)))
            return true;
    // Such an op takes offsets or sizes. And until some value is on record, no operand is dynamic.
    if (op->operand_count > 1 && op->result_count && has_sizes(op_result(op, 0)) &&
        op_operand_type(op, op->operand_count - 1)->kind == TYPE_INDEX)
        return true;
    for (uint32_t i = 0; sizes->values.count && i < op->operand_count; i++)
        if (is_dynamic(op_operand(op, i)))
            return true;
    return false;
}

void sizes_learn(Sizes *sizes, Op *op) {
    if (!has_dynamic_sizes(sizes, op) || scope_is_open(sizes, op_sizes(sizes, op)->learnt_in))
        return;
    op_sizes(sizes, op)->learnt_in = current_scope(sizes);
    infer_shapes(sizes, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        define_if_new(sizes, op_result(op, i));
}

void sizes_visit(Sizes *sizes, Op *op) {
    stamp_op(sizes, op);
    Value *shaped;
    uint32_t dim;
    if (op->kind == OP_CF_ASSERT) {
        learn_condition(sizes, op_operand(op, 0), true);
    } else if (op_has(op, TRAIT_DIM)) {
        Value *index = op_result(op, 0);
        if (value_is_dim(index, &shaped, &dim))
            offer_value(sizes, (SizeSource){.size = integer_of(sizes, index).size, .value = index});
    } else {
        sizes_learn(sizes, op);
        if (op->kind == OP_SCF_IF)
            learn_from_aborting_branch(sizes, op);
    }
    verify_visit(sizes, op);
}

bool sizes_have_rule(const Op *op) {
    return has_shape_rule(op) || has_integer_rule(op) || op_compares_integers(op) ||
           op->kind == OP_CF_ASSERT;
}

void define_args(Sizes *sizes, Block *block) {
    for (uint32_t i = 0; i < block->arg_count; i++)
        define_if_new(sizes, &block->args[i]);
}

void sizes_enter(Sizes *sizes, Block *block) {
    Op *owner = block->region ? block->region->owner : NULL;
    bool is_loop = owner && op_has(owner, TRAIT_TILING_LOOP);
    if (is_loop)
        sizes_learn(sizes, owner);
    sizes_suppose(sizes);
    if (is_loop)
        define_carried_args(sizes, block);
    if (owner && owner->kind == OP_SCF_IF)
        learn_condition(sizes, op_operand(owner, 0), block == op_body(owner));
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
    return size_normal(sizes->algebra, dynamic_shape(sizes, shaped)->shape[dim]);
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

void sizes_set_was_multi_dynamic(Sizes *sizes, const Value *tensor) {
    value_sizes(sizes, tensor)->was_multi_dynamic = true;
}

bool sizes_was_multi_dynamic(Sizes *sizes, const Value *tensor) {
    return tensor->id < sizes->values.count && value_sizes(sizes, tensor)->was_multi_dynamic;
}

Size sizes_of_index(Sizes *sizes, Mixed index) {
    return index.value ? integer_of(sizes, index.value).size : size_constant(index.constant);
}

Range sizes_range(Sizes *sizes, Value *integer) {
    return integer_of(sizes, integer).range;
}

bool sizes_may_wrap(Sizes *sizes, Value *integer) {
    Integer known = integer_of(sizes, integer);
    return !size_same(known.size, known.unwrapped);
}
