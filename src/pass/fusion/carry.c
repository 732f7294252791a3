#include "pass/fusion/carry.h"

#include "analysis/effects/storage.h"
#include "analysis/pinning/pinning.h"
#include "dialect/ops.h"
#include "dialect/scf/scf.h"
#include "dialect/tensor/tensor.h"
#include "ir/functions.h"
#include "pass/fusion/lift.h"
#include "pass/fusion/plan.h"
#include "pass/fusion/tiles.h"
#include "pass/reshape.h"

// A tensor's shape as values that dominate the loop or branch.
typedef struct {
    Mixed *sizes;
    uint32_t rank;
} Target;

// A result that is to be carried in another shape.
typedef struct {
    Value *result;
    Target old, new;
    LoopTiles tiling; // Empty unless the loop only touches tiles of it.
} Change;

// The size analysis is done before the first change, which alters types in place.
typedef struct {
    Context *ctx;
    Sizes *sizes;
    Aim aim;
    bool pushes;
    ARRAY(Change) changes;
    ARRAY(bool) is_tiled; // By value id: whether it holds a tensor that is touched tile by tile.
    ARRAY(Op *) invariants;
} Carrier;

static Use *yield_use(const Value *result, uint32_t region) {
    return &op_uses(op_region(result->op, region)->first->last)[result->position];
}

static bool is_movable_reshape(const Carrier *carrier, const Op *op) {
    return op && op->kind != OP_TENSOR_CAST && op_is_reshape(carrier->sizes, op) &&
           user_allows_rewrite(carrier->ctx, op);
}

// What `value` is a reshape of, by a chain that serves nothing else; NULL if it is not one.
static Value *chain_start(const Carrier *carrier, Value *value) {
    Value *start = value;
    while (value_has_one_use(start) && is_movable_reshape(carrier, value_op(start)))
        start = op_operand(start->op, 0);
    return start == value ? NULL : start;
}

// What `value` is reshaped to, if that is its only use; else NULL.
static Value *chain_end(const Carrier *carrier, Value *value) {
    Value *end = value;
    while (value_has_one_use(end) && is_movable_reshape(carrier, end->uses->user) &&
           use_position(end->uses) == 0)
        end = op_result(end->uses->user, 0);
    return end == value ? NULL : end;
}

static SizeShape kept_shape(const Carrier *carrier, Value *value) {
    if (!value)
        return (SizeShape){0};
    Size *sizes = ARENA_NEW(&carrier->ctx->scratch, Size, value->type->rank);
    sizes_of_shape(carrier->sizes, value, sizes);
    return (SizeShape){sizes, value->type->rank};
}

// The shape if both are that one, else no shape.
static SizeShape agreed(SizeShape a, SizeShape b) {
    bool agree = a.sizes && b.sizes && a.rank == b.rank;
    for (uint32_t d = 0; agree && d < a.rank; d++)
        agree = size_same(a.sizes[d], b.sizes[d]);
    return agree ? a : (SizeShape){0};
}

static bool takes_any_shape(const Value *value) {
    const Op *op = value_op(value);
    return op &&
           (op->kind == OP_ARITH_CONSTANT || op->kind == OP_TENSOR_EMPTY || op_is_plain_fill(op));
}

static bool is_available(const Carrier *carrier, SizeShape shape, const Op *op) {
    for (uint32_t d = 0; d < shape.rank; d++)
        if (!sizes_available(carrier->sizes, shape.sizes[d], op))
            return false;
    return shape.sizes != NULL;
}

// The shape that a result has outside its op.
static SizeShape outer_shape(const Carrier *carrier, Value *result) {
    SizeShape after = kept_shape(carrier, chain_end(carrier, result));
    if (result->op->kind == OP_SCF_IF || takes_any_shape(loop_init_use(result)->value))
        return after;
    return agreed(after, kept_shape(carrier, chain_start(carrier, loop_init_use(result)->value)));
}

// The shape that a result has in the block just visited, if it can be computed outside.
static SizeShape inner_shape(const Carrier *carrier, Value *result, uint32_t region) {
    SizeShape shape = kept_shape(carrier, chain_start(carrier, yield_use(result, region)->value));
    if (result->op->kind == OP_SCF_FOR)
        shape = agreed(shape, kept_shape(carrier, chain_end(carrier, loop_carried_arg(result))));
    return is_available(carrier, shape, result->op) ? shape : (SizeShape){0};
}

static Size element_count(const Carrier *carrier, SizeShape shape) {
    Size count = size_constant(1);
    for (uint32_t d = 0; d < shape.rank; d++)
        if (!size_multiply(sizes_algebra(carrier->sizes), count, shape.sizes[d], &count))
            return size_constant(0);
    return count;
}

static Target build_target(const Carrier *carrier, SizeShape shape, Op *op) {
    Builder builder = builder_before(carrier->ctx, op);
    Target target = {ARENA_NEW(&carrier->ctx->scratch, Mixed, shape.rank), shape.rank};
    for (uint32_t d = 0; d < shape.rank; d++)
        target.sizes[d] = build_size(carrier->sizes, &builder, shape.sizes[d]);
    return target;
}

// Sizes that are known before the op are the same in every iteration and branch.
static bool can_change(const Carrier *carrier, Value *result, SizeShape new) {
    SizeShape old = kept_shape(carrier, result);
    if (sizes_contradict(carrier->sizes) || !is_available(carrier, new, result->op) ||
        !is_available(carrier, old, result->op) || agreed(old, new).sizes)
        return false;
    Size count = element_count(carrier, old);
    return !size_is(count, 0) && size_same(count, element_count(carrier, new));
}

static void plan_change(Carrier *carrier, Value *result, SizeShape new, LoopTiles tiling) {
    Change change = {result, build_target(carrier, kept_shape(carrier, result), result->op),
                     build_target(carrier, new, result->op), tiling};
    ARRAY_PUSH(&carrier->ctx->scratch, carrier->changes, change);
}

// Whether a reshape of a tile that this op makes may dissolve in it.
static bool may_take_reshape(const Carrier *carrier, const Op *op) {
    return op &&
           (is_movable_reshape(carrier, op) ||
            (op_has(op, TRAIT_STRUCTURED | TRAIT_ELEMENTWISE) && !op_is_annotated(op) &&
             !(carrier->aim == AIM_NEXT_COMPILER && op_is_known_contraction(carrier->ctx, op))) ||
            op->kind == OP_TENSOR_EXTRACT_SLICE || op->kind == OP_LINALG_SOFTMAX);
}

static bool tiles_may_take_reshapes(const Carrier *carrier, const LoopTiles *tiling) {
    FOR_EACH (tile, tiling->tiles)
        if (tile->op->kind != OP_TENSOR_EXTRACT_SLICE &&
            !may_take_reshape(carrier, value_op(op_operand(tile->op, 0))))
            return false;
    return true;
}

// The shape in which the tiles are computed, if each is reshaped on its way in and out.
static SizeShape shape_of_tiles(const Carrier *carrier, Value *result, const LoopTiles *tiling) {
    SizeShape whole = kept_shape(carrier, result);
    SizeShape shape = {0};
    FOR_EACH (tile, tiling->tiles) {
        bool extracts = tile->op->kind == OP_TENSOR_EXTRACT_SLICE;
        Value *part = extracts ? chain_end(carrier, op_result(tile->op, 0))
                               : chain_start(carrier, op_operand(tile->op, 0));
        if (!part)
            return (SizeShape){0};
        Size *storage = ARENA_NEW(&carrier->ctx->scratch, Size, MAX_RANK);
        SizeShape own = shape_for_tile(carrier->sizes, whole, tile->op, part, storage);
        shape = tile == tiling->tiles.items ? own : agreed(shape, own);
    }
    // One reshape inside is no worse than two outside.
    bool gains = tiling->tiles.count > 1 || takes_any_shape(loop_init_use(result)->value) ||
                 agreed(shape, outer_shape(carrier, result)).sizes;
    return gains ? shape : (SizeShape){0};
}

// Plans a result that the loop touches tile by tile, before the analysis enters the loop.
static void plan_tiled(Carrier *carrier, Value *result) {
    Context *ctx = carrier->ctx;
    LoopTiles tiling;
    if (*TABLE_AT(&ctx->scratch, carrier->is_tiled, loop_carried_arg(result)->id) ||
        !find_tiles(ctx, result, &tiling))
        return;
    FOR_EACH (value, tiling.values)
        *TABLE_AT(&ctx->scratch, carrier->is_tiled, (*value)->id) = true;
    SizeShape new = {0};
    if (!carrier->pushes) {
        sizes_suppose(carrier->sizes);
        new = shape_of_tiles(carrier, result, &tiling);
        sizes_leave(carrier->sizes);
    } else if (tiles_may_take_reshapes(carrier, &tiling)) {
        new = outer_shape(carrier, result);
    }
    if (!can_change(carrier, result, new))
        return;
    SizeShape old = kept_shape(carrier, result);
    sizes_suppose(carrier->sizes);
    bool fits = plan_tiles(ctx, carrier->sizes, &tiling, old, new);
    sizes_leave(carrier->sizes);
    if (fits)
        plan_change(carrier, result, new, tiling);
}

static bool is_carried_whole(Carrier *carrier, const Value *result) {
    return type_is_plain_tensor(result->type) &&
           (result->op->kind == OP_SCF_IF ||
            (result->op->kind == OP_SCF_FOR &&
             !*TABLE_AT(&carrier->ctx->scratch, carrier->is_tiled, loop_carried_arg(result)->id)));
}

// A reshape that is valid wherever its source is, and whose source is from outside its region.
static bool is_invariant(const Carrier *carrier, const Op *op) {
    return op->operand_count == 1 && value_block(op_operand(op, 0))->region != op->block->region &&
           is_movable_reshape(carrier, op) &&
           (op->kind == OP_TENSOR_COLLAPSE_SHAPE || !type_dynamic_dims(op_operand(op, 0)->type));
}

static void visit_regions(Carrier *carrier, Op *op);

static void visit_block(Carrier *carrier, Block *block) {
    bool is_nested = op_has(block->region->owner, TRAIT_CONTROL_FLOW);
    FOR_OPS (op, block) {
        if (op_holds_code(op))
            visit_regions(carrier, op);
        sizes_visit(carrier->sizes, op);
        if (is_nested && !carrier->pushes && is_invariant(carrier, op))
            ARRAY_PUSH(&carrier->ctx->scratch, carrier->invariants, op);
    }
}

static void visit_regions(Carrier *carrier, Op *op) {
    bool is_loop = op_has(op, TRAIT_TILING_LOOP);
    bool carries = (is_loop || op->kind == OP_SCF_IF) && !op_touches_buffer(op) &&
                   user_allows_rewrite(carrier->ctx, op);
    uint32_t count = carries ? op->result_count : 0;
    SizeShape *shapes = ARENA_NEW(&carrier->ctx->scratch, SizeShape, count);
    sizes_learn(carrier->sizes, op);
    for (uint32_t i = 0; is_loop && i < count; i++)
        if (type_is_plain_tensor(op_result_type(op, i)))
            plan_tiled(carrier, op_result(op, i));
    for (uint32_t region = 0; region < op->region_count; region++) {
        FOR_BLOCKS (block, op_region(op, region)) {
            sizes_enter(carrier->sizes, block);
            visit_block(carrier, block);
            for (uint32_t i = 0; i < count && !carrier->pushes; i++) {
                if (!is_carried_whole(carrier, op_result(op, i)))
                    continue;
                SizeShape shape = inner_shape(carrier, op_result(op, i), region);
                shapes[i] = region ? agreed(shapes[i], shape) : shape;
            }
            sizes_leave(carrier->sizes);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        Value *result = op_result(op, i);
        if (!is_carried_whole(carrier, result))
            continue;
        SizeShape new = carrier->pushes ? outer_shape(carrier, result) : shapes[i];
        if (can_change(carrier, result, new))
            plan_change(carrier, result, new, (LoopTiles){0});
    }
}

// These reshapes are general ones, for the folder to make the best of.
static void reshape_use(Context *ctx, Use *use, Target target) {
    Builder builder = builder_before(ctx, use->user);
    use_set(use, build_tensor_reshape(&builder, use->value, target.sizes, target.rank));
}

// Gives the value another type, and its uses a reshape of it back to the one that they had.
static void retype(Builder builder, Value *value, const Type *type, Target old) {
    const Type *old_type = value->type;
    Value former = {.type = old_type};
    value_replace(value, &former);
    value->type = type;
    Value *back = build_tensor_reshape(&builder, value, old.sizes, old.rank);
    value_replace(&former, build_tensor_cast(&builder, back, old_type));
}

static void apply_change(Context *ctx, const Change *change) {
    Value *result = change->result;
    Op *op = result->op;
    bool is_tiled = change->tiling.tiles.count;
    for (uint32_t region = 0; region < op->region_count && !is_tiled; region++)
        reshape_use(ctx, yield_use(result, region), change->new);
    if (op->kind != OP_SCF_IF)
        reshape_use(ctx, loop_init_use(result), change->new);
    const Type *type = (is_tiled ? loop_init_use(result) : yield_use(result, 0))->value->type;
    if (is_tiled)
        apply_tiles(ctx, &change->tiling, type);
    else if (op->kind == OP_SCF_FOR)
        retype(builder_before(ctx, op_body(op)->first), loop_carried_arg(result), type,
               change->old);
    retype((Builder){ctx, op->block, op->next, op->loc}, result, type, change->old);
}

static bool move_reshapes(Context *ctx, Op *function, Aim aim, bool pushes) {
    spread_storage_marks(ctx, function);
    Carrier carrier = {.ctx = ctx, .sizes = sizes_new(ctx), .aim = aim, .pushes = pushes};
    visit_regions(&carrier, function);
    FOR_EACH (item, carrier.invariants) {
        Op *op = *item;
        Op *owner = op_parent(op);
        op_detach(op);
        op_insert(owner->block, owner, op);
    }
    FOR_EACH (change, carrier.changes)
        apply_change(ctx, change);
    return carrier.changes.count || carrier.invariants.count;
}

bool push_reshapes_in(Context *ctx, Op *function, Aim aim) {
    return move_reshapes(ctx, function, aim, true);
}

bool pull_reshapes_out(Context *ctx, Op *function, Aim aim) {
    return move_reshapes(ctx, function, aim, false);
}
