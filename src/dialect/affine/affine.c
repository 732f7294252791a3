#include "dialect/affine/affine.h"

#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/common/folds.h"
#include "dialect/common/mixed.h"
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "text/printer.h"

#include <inttypes.h>

Value *build_affine_apply(Builder *builder, const Attr *map, Value *const *operands) {
    Value *result = build_value(builder, OP_AFFINE_APPLY, type_index(builder->ctx), operands,
                                map_input_count(map));
    op_props(result->op)[AFFINE_OP_MAP] = map;
    return result;
}

void affine_for_set_segments(Context *ctx, Op *op) {
    uint32_t sizes[] = {map_input_count(op_props(op)[AFFINE_FOR_LOWER]),
                        map_input_count(op_props(op)[AFFINE_FOR_UPPER]), op->result_count};
    op_set_segments(ctx, op, sizes);
}

int32_t affine_group_size(const Attr *groups, uint32_t loop) {
    int32_t size;
    dense_read(groups, loop, 1, &size);
    return size;
}

static bool is_at_top(const Value *value) {
    return op_has(value_block(value)->region->owner, TRAIT_AFFINE_SCOPE);
}

// Such an op may be pure, and its regions may be scopes like a function's.
static bool is_of_unknown_op(const Value *value) {
    return value_op_of_kind(value, OP_UNREGISTERED) ||
           value_block(value)->region->owner->kind == OP_UNREGISTERED;
}

static bool is_within_unknown_op(const Op *op) {
    while (op && op->kind != OP_UNREGISTERED)
        op = op_parent(op);
    return op != NULL;
}

static bool is_induction_variable(const Value *argument) {
    unsigned loop = argument->block->region->owner->kind;
    return loop == OP_AFFINE_PARALLEL || (loop == OP_AFFINE_FOR && argument->position == 0);
}

static AffineRole role_within(const Value *value, uint32_t *budget);

static AffineRole weakest_role(const Op *op, Span operands, uint32_t *budget) {
    AffineRole weakest = AFFINE_ROLE_SYMBOL;
    for (uint32_t i = 0; i < operands.count && weakest != AFFINE_ROLE_NONE; i++) {
        AffineRole role = role_within(op_operand(op, operands.first + i), budget);
        weakest = role < weakest ? role : weakest;
    }
    return weakest;
}

// A size of a local memref is a symbol if it is static, or if the memref was made from a symbol.
static AffineRole role_of_size(const Op *dim, uint32_t *budget) {
    const Value *shaped = op_operand(dim, 0);
    if (is_at_top(shaped))
        return AFFINE_ROLE_SYMBOL;
    while (value_op_of_kind(shaped, OP_MEMREF_CAST) && *budget && --*budget)
        shaped = op_operand(shaped->op, 0);
    const Op *maker = value_op(shaped);
    int64_t position;
    if (!maker || !value_written_integer(op_operand(dim, 1), &position) ||
        shaped->type->kind != TYPE_MEMREF || position < 0 || position >= shaped->type->rank)
        return AFFINE_ROLE_NONE;
    uint32_t group = maker->kind == OP_MEMREF_ALLOC ? 0 : 2;
    if (group && maker->kind != OP_MEMREF_VIEW && maker->kind != OP_MEMREF_SUBVIEW)
        return AFFINE_ROLE_NONE;
    if (shaped->type->shape[position] != DYNAMIC)
        return AFFINE_ROLE_SYMBOL;
    Span sizes = op_operand_group(maker, group);
    uint32_t before = count_dims(type_dynamic_dims(shaped->type) & all_dims((uint32_t)position));
    AffineRole role = before < sizes.count
                          ? weakest_role(maker, (Span){sizes.first + before, 1}, budget)
                          : AFFINE_ROLE_NONE;
    return role == AFFINE_ROLE_DIM ? AFFINE_ROLE_NONE : role;
}

// As MLIR sees it: it takes the remainders and the floor division of arith never to trap.
static bool may_trap(const Op *op) {
    if (!scalar_is_division(op->kind) || op->kind == OP_ARITH_REMSI || op->kind == OP_ARITH_REMUI ||
        op->kind == OP_ARITH_FLOORDIVSI)
        return false;
    int64_t divisor;
    return !op_has(op, TRAIT_ELEMENTWISE) || !value_written_integer(op_operand(op, 1), &divisor) ||
           divisor == 0 || divisor == -1;
}

static AffineRole role_within(const Value *value, uint32_t *budget) {
    if (value->type->kind != TYPE_INDEX)
        return AFFINE_ROLE_NONE;
    if (is_at_top(value))
        return AFFINE_ROLE_SYMBOL;
    if (is_of_unknown_op(value))
        return AFFINE_ROLE_UNKNOWN;
    if (value->is_argument)
        return is_induction_variable(value) ? AFFINE_ROLE_DIM : AFFINE_ROLE_NONE;
    if (!*budget)
        return AFFINE_ROLE_UNKNOWN;
    --*budget;
    const Op *op = value->op;
    if (op_has(op, TRAIT_DIM) && op->operand_count == 2)
        return role_of_size(op, budget);
    if (!op_has(op, TRAIT_PURE) || may_trap(op))
        return AFFINE_ROLE_NONE;
    AffineRole role = weakest_role(op, all_operands(op), budget);
    bool is_affine = op->kind == OP_AFFINE_APPLY || op->kind == OP_AFFINE_LINEARIZE_INDEX ||
                     op->kind == OP_AFFINE_DELINEARIZE_INDEX;
    return role == AFFINE_ROLE_DIM && !is_affine ? AFFINE_ROLE_NONE : role;
}

AffineRole affine_role(const Value *value) {
    uint32_t budget =
        256; // Ops to look through: far above real use, and it keeps verifying linear.
    return role_within(value, &budget);
}

static void verify_input_count(Context *ctx, const Op *op, const Attr *map, uint32_t count) {
    if (count != map_input_count(map))
        op_fail(ctx, op, "gives %u operands to %s, which takes %u", count, attr_to_text(ctx, map),
                map_input_count(map));
}

static void verify_inputs(Context *ctx, const Op *op, const Attr *map, Span operands) {
    verify_input_count(ctx, op, map, operands.count);
    for (uint32_t i = 0; i < operands.count; i++) {
        AffineRole role = affine_role(op_operand(op, operands.first + i));
        if (role >= (i < map->dim_count ? AFFINE_ROLE_DIM : AFFINE_ROLE_UNKNOWN))
            continue;
        if (is_within_unknown_op(op))
            return;
        if (i < map->dim_count)
            op_fail(ctx, op,
                    "cannot use operand #%u as a dim: it must be a symbol, an affine induction "
                    "variable or an affine.apply of such",
                    operands.first + i);
        op_fail(ctx, op,
                "cannot use operand #%u as a symbol: it must be defined at the top of the "
                "function, or be a pure function of such",
                operands.first + i);
    }
}

static void verify_apply(Context *ctx, Op *op) {
    const Attr *map = affine_op_map(op);
    verify_input_count(ctx, op, map, op->operand_count);
    if (map->count != 1)
        op_fail(ctx, op, "needs a map with one result, not %u", map->count);
    for (uint32_t i = map->dim_count; i < op->operand_count; i++)
        if (affine_role(op_operand(op, i)) == AFFINE_ROLE_DIM && !is_within_unknown_op(op))
            op_fail(ctx, op,
                    "cannot use operand #%u as a symbol: it varies with a loop, so make it a dim",
                    i);
}

static void verify_has_results(Context *ctx, const Op *op, const Attr *map) {
    if (!map->count)
        op_fail(ctx, op, "needs a map with at least one result");
}

static void verify_extreme(Context *ctx, Op *op) {
    verify_input_count(ctx, op, affine_op_map(op), op->operand_count);
    verify_has_results(ctx, op, affine_op_map(op));
}

static void verify_basis(Context *ctx, const Op *op, uint32_t index_count) {
    const Attr *basis = op_props(op)[AFFINE_BASIS];
    if (index_count != basis->count && index_count != basis->count + 1)
        op_fail(ctx, op, "has a basis of %u sizes, so it needs %u or %u indices, not %u",
                basis->count, basis->count, basis->count + 1, index_count);
    verify_mixed(ctx, op, basis, 1, basis->count, "sizes in its basis");
}

static void verify_delinearize(Context *ctx, Op *op) {
    verify_basis(ctx, op, op->result_count);
    const Attr *basis = op_props(op)[AFFINE_BASIS];
    for (uint32_t i = 0; i < basis->count; i++)
        if (basis->integers[i] <= 0 && basis->integers[i] != DYNAMIC)
            op_fail(ctx, op, "needs a positive basis, not %" PRId64, basis->integers[i]);
}

// MLIR reads a unit or a boolean, and prints a unit or `false`.
static Op *spell_disjoint(Builder *builder, Op *op) {
    if (op_props(op)[AFFINE_DISJOINT] == attr_bool(builder->ctx, true))
        op_props(op)[AFFINE_DISJOINT] = attr_unit(builder->ctx);
    return op;
}

static void verify_linearize(Context *ctx, Op *op) {
    verify_basis(ctx, op, op_operand_group(op, 0).count);
    const Attr *disjoint = op_props(op)[AFFINE_DISJOINT];
    if (disjoint->kind != ATTR_UNIT && disjoint != attr_bool(ctx, false))
        op_fail(ctx, op, "needs 'disjoint' to be true or false, not %s",
                attr_to_text(ctx, disjoint));
}

static void verify_step(Context *ctx, const Op *op, const Attr *step) {
    if (step->integer <= 0)
        op_fail(ctx, op, "needs a positive step, not %" PRId64, step->integer);
}

static void verify_for(Context *ctx, Op *op) {
    verify_induction_variables(ctx, op, op_body(op), 1, type_index(ctx));
    for (uint32_t bound = AFFINE_FOR_LOWER; bound <= AFFINE_FOR_UPPER; bound++) {
        verify_inputs(ctx, op, op_props(op)[bound], op_operand_group(op, bound));
        verify_has_results(ctx, op, op_props(op)[bound]);
    }
    verify_step(ctx, op, op_props(op)[AFFINE_FOR_STEP]);
    verify_carried_values(ctx, op, op_operand_group(op, AFFINE_FOR_INITS), 1);
}

static void verify_if(Context *ctx, Op *op) {
    verify_inputs(ctx, op, affine_op_map(op), all_operands(op));
    verify_branches(ctx, op);
}

static void verify_groups(Context *ctx, const Op *op, const Attr *groups, const Attr *map) {
    uint32_t rank = op_body(op)->arg_count;
    int64_t count;
    if (groups->kind != ATTR_DENSE || groups->type->element != type_integer(ctx, 32, SIGNLESS) ||
        !type_element_count(groups->type, &count) || count != rank)
        op_fail(ctx, op, "needs a group of bounds for each of its %u loops, not %s", rank,
                attr_to_text(ctx, groups));
    int64_t total = 0;
    for (uint32_t i = 0; i < rank; i++) {
        if (affine_group_size(groups, i) <= 0)
            op_fail(ctx, op, "needs at least one bound on each side of loop #%u", i);
        total += affine_group_size(groups, i);
    }
    if (total != map->count)
        op_fail(ctx, op, "groups %" PRId64 " bounds, but its map has %u", total, map->count);
}

static bool can_reduce(AtomicKind kind, const Type *type) {
    bool is_integer = type->kind == TYPE_INTEGER;
    switch (kind) {
    case ATOMIC_ASSIGN:
        return true;
    case ATOMIC_ADDI:
    case ATOMIC_ANDI:
    case ATOMIC_MULI:
    case ATOMIC_ORI:
    case ATOMIC_XORI:
        return is_integer;
    case ATOMIC_MAXS:
    case ATOMIC_MINS:
        return is_integer && type->signedness == SIGNED;
    case ATOMIC_MAXU:
    case ATOMIC_MINU:
        return is_integer && type->signedness == UNSIGNED;
    default:
        return type->kind == TYPE_FLOAT;
    }
}

static void verify_parallel(Context *ctx, Op *op) {
    const Attr **props = op_props(op);
    uint32_t rank = op_body(op)->arg_count;
    verify_induction_variables(ctx, op, op_body(op), rank, type_index(ctx));
    verify_groups(ctx, op, props[AFFINE_PARALLEL_LOWER_GROUPS], props[AFFINE_PARALLEL_LOWER]);
    verify_groups(ctx, op, props[AFFINE_PARALLEL_UPPER_GROUPS], props[AFFINE_PARALLEL_UPPER]);
    if (props[AFFINE_PARALLEL_STEPS]->count != rank)
        op_fail(ctx, op, "has %u steps for %u loops", props[AFFINE_PARALLEL_STEPS]->count, rank);
    uint32_t split = map_input_count(props[AFFINE_PARALLEL_LOWER]);
    split = split < op->operand_count ? split : op->operand_count;
    verify_inputs(ctx, op, props[AFFINE_PARALLEL_LOWER], (Span){0, split});
    verify_inputs(ctx, op, props[AFFINE_PARALLEL_UPPER], (Span){split, op->operand_count - split});
    const Attr *reductions = props[AFFINE_PARALLEL_REDUCTIONS];
    if (reductions->count != op->result_count)
        op_fail(ctx, op, "has %u reductions for %u results", reductions->count, op->result_count);
    for (uint32_t i = 0; i < reductions->count; i++)
        if (!can_reduce((AtomicKind)reductions->items[i]->integer, op->results[i].type))
            op_fail(ctx, op, "cannot apply reduction #%u to %s", i,
                    type_text(ctx, op->results[i].type));
}

static void verify_yield(Context *ctx, Op *op) {
    verify_flow(ctx, op, flow_operands_from("operands", op, 0),
                flow_results("results of its parent", op_parent(op)));
}

// The indices follow the memref.
static void verify_access(Context *ctx, const Op *op, uint32_t memref) {
    const Attr *map = affine_op_map(op);
    uint32_t rank = op_operand(op, memref)->type->rank;
    if (map->count != rank)
        op_fail(ctx, op, "has %u indices for a memref of rank %u", map->count, rank);
    verify_inputs(ctx, op, map, (Span){memref + 1, op->operand_count - memref - 1});
}

static void verify_load(Context *ctx, Op *op) {
    verify_access(ctx, op, 0);
}

static void verify_store(Context *ctx, Op *op) {
    verify_access(ctx, op, 1);
}

static void verify_vector_access(Context *ctx, const Op *op, uint32_t memref, const Type *vector) {
    verify_access(ctx, op, memref);
    const Type *element = op_operand(op, memref)->type->element;
    if (!vector->rank || vector->element != element)
        op_fail(ctx, op, "needs a vector of %s with at least one dim, not %s",
                type_text(ctx, element), type_text(ctx, vector));
}

static void verify_vector_load(Context *ctx, Op *op) {
    verify_vector_access(ctx, op, 0, op->results[0].type);
}

static void verify_vector_store(Context *ctx, Op *op) {
    verify_vector_access(ctx, op, 1, op_operand(op, 0)->type);
}

static void verify_prefetch(Context *ctx, Op *op) {
    enum { MOST_LOCAL = 3 };
    verify_access(ctx, op, 0);
    int64_t locality = op_props(op)[AFFINE_PREFETCH_LOCALITY]->integer;
    if (locality < 0 || locality > MOST_LOCAL)
        op_fail(ctx, op, "needs a locality from 0 to %d, not %" PRId64, MOST_LOCAL, locality);
}

const char *const *affine_dma_maps(unsigned kind) {
    static const char *const names[] = {"src_map", "dst_map", "tag_map", NULL};
    return kind == OP_AFFINE_DMA_START ? names : names + 2;
}

// Each memref is followed by its indices. Then come the count, and maybe two operands for a stride.
static void verify_dma(Context *ctx, Op *op) {
    uint32_t at = 0;
    for (const char *const *name = affine_dma_maps(op->kind); *name; name++) {
        const Attr *map = dictionary_get(op->attrs, str_of(*name));
        if (!map || map->kind != ATTR_AFFINE_MAP)
            op_fail(ctx, op, "needs an affine map as '%s'", *name);
        if (at + map_input_count(map) >= op->operand_count ||
            op_operand(op, at)->type->kind != TYPE_MEMREF)
            op_fail(ctx, op, "needs a memref and %u indices from operand #%u on",
                    map_input_count(map), at);
        for (uint32_t i = 1; i <= map_input_count(map); i++)
            if (affine_role(op_operand(op, at + i)) == AFFINE_ROLE_NONE &&
                !is_within_unknown_op(op))
                op_fail(ctx, op, "needs operand #%u to be an affine dim or symbol", at + i);
        at += 1 + map_input_count(map);
    }
    uint32_t rest = op->operand_count - at;
    if (rest != 1 && (rest != 3 || op->kind != OP_AFFINE_DMA_START))
        op_fail(ctx, op, "has %u operands after its tag, where the count of elements stands", rest);
    for (; at < op->operand_count; at++)
        if (op_operand(op, at)->type->kind != TYPE_INDEX)
            op_fail(ctx, op, "needs operand #%u to be an index", at);
}

static const OpDef ops[] = {
#include "dialect/affine/affine.def"
};

const Dialect affine_dialect = {
    .name = "affine", .ops = ops, .op_count = LENGTH_OF(ops), .directives = affine_directives};
