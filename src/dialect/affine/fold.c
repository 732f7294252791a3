// Folds of the ops that apply an affine map.
//
// A map is brought to a normal form: it takes in the constants and the affine.apply ops among its
// operands, collects like terms, and keeps one input for each value that it still uses.
#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/common/folds.h"
#include "dialect/ops.h"

// A larger expression stays in its own op. Otherwise each link of a chain would hold all before it.
enum { MAX_COMPOSED_NODES = 48 };

// Maps with more inputs are left alone, and so are sums with more terms.
enum { MAX_INPUTS = 64, MAX_TERMS = 64 };

// A map with its operands: the dims, and then the symbols.
typedef struct {
    const Attr *map;
    Value *operands[MAX_INPUTS];
} Applied;

// Returns what is left of `budget` once each node has taken one, or a negative number.
static int spend_on_nodes(const AffineExpr *expr, int budget) {
    if (!expr->right || budget <= 0)
        return budget - 1;
    return spend_on_nodes(expr->right, spend_on_nodes(expr->left, budget - 1));
}

// MLIR refuses a product of two dims, and a division by one.
static bool is_affine(const AffineExpr *expr) {
    if (!expr->right || !expr->has_dims)
        return true;
    if (expr->kind != AFFINE_ADD && expr->right->has_dims &&
        (expr->kind != AFFINE_MUL || expr->left->has_dims))
        return false;
    return is_affine(expr->left) && is_affine(expr->right);
}

// MLIR lowers a division by a symbol, but not one by a constant that is not positive.
static bool can_be_lowered(const AffineExpr *expr) {
    if (!expr->right)
        return true;
    bool divides = expr->kind != AFFINE_ADD && expr->kind != AFFINE_MUL;
    if (divides && expr->right->kind == AFFINE_CONSTANT && expr->right->value <= 0)
        return false;
    return can_be_lowered(expr->left) && can_be_lowered(expr->right);
}

// Collecting like terms.

typedef struct {
    const AffineExpr *atoms[MAX_TERMS]; // Dims, symbols, then all else in the order that it came.
    int64_t factors[MAX_TERMS];
    uint32_t count;
    int64_t constant;
} Sum;

static bool comes_before(const AffineExpr *a, const AffineExpr *b) {
    return !a->right &&
           (b->right || a->kind < b->kind || (a->kind == b->kind && a->value < b->value));
}

static bool add_atom(Sum *sum, const AffineExpr *atom, int64_t factor) {
    for (uint32_t i = 0; i < sum->count; i++)
        if (sum->atoms[i] == atom)
            return !__builtin_add_overflow(sum->factors[i], factor, &sum->factors[i]);
    if (sum->count == MAX_TERMS)
        return false;
    uint32_t at = sum->count++;
    for (; at && comes_before(atom, sum->atoms[at - 1]); at--) {
        sum->atoms[at] = sum->atoms[at - 1];
        sum->factors[at] = sum->factors[at - 1];
    }
    sum->atoms[at] = atom;
    sum->factors[at] = factor;
    return true;
}

static const AffineExpr *collect_terms(Context *ctx, const AffineExpr *expr);

// Adds `expr * factor`. Returns false if a number overflows or the terms are too many.
static bool add_terms(Context *ctx, Sum *sum, const AffineExpr *expr, int64_t factor) {
    int64_t product;
    if (expr->kind == AFFINE_CONSTANT)
        return !__builtin_mul_overflow(expr->value, factor, &product) &&
               !__builtin_add_overflow(sum->constant, product, &sum->constant);
    if (expr->kind == AFFINE_ADD)
        return add_terms(ctx, sum, expr->left, factor) && add_terms(ctx, sum, expr->right, factor);
    if (expr->kind == AFFINE_MUL && expr->right->kind == AFFINE_CONSTANT)
        return !__builtin_mul_overflow(expr->right->value, factor, &product) &&
               add_terms(ctx, sum, expr->left, product);
    if (expr->right)
        expr = affine_binary(ctx, expr->kind, collect_terms(ctx, expr->left),
                             collect_terms(ctx, expr->right));
    return add_atom(sum, expr, factor);
}

// (d0 + d1) * 2 - d0 = d0 + d1 * 2
static const AffineExpr *collect_terms(Context *ctx, const AffineExpr *expr) {
    Sum sum;
    sum.count = 0;
    sum.constant = 0;
    if (!expr->right || !add_terms(ctx, &sum, expr, 1) || sum.constant == INT64_MIN)
        return expr;
    const AffineExpr *total = affine_constant(ctx, 0);
    for (uint32_t i = 0; i < sum.count; i++) {
        if (sum.factors[i] == INT64_MIN) // The text has no way to write it.
            return expr;
        const AffineExpr *factor = affine_constant(ctx, sum.factors[i]);
        total = affine_binary(ctx, AFFINE_ADD, total,
                              affine_binary(ctx, AFFINE_MUL, sum.atoms[i], factor));
    }
    return affine_binary(ctx, AFFINE_ADD, total, affine_constant(ctx, sum.constant));
}

// Composing.

typedef struct {
    Context *ctx;
    Value *values[2][MAX_INPUTS]; // The dims, and the symbols.
    uint32_t counts[2];
    bool is_full;
} Inputs;

static const AffineExpr *input_at(Context *ctx, bool is_symbol, uint32_t position) {
    return is_symbol ? affine_symbol(ctx, position) : affine_dim(ctx, position);
}

// A value is a symbol where it can be, and a dim where it must.
static const AffineExpr *input_for(Inputs *inputs, Value *value, bool is_symbol) {
    int64_t constant;
    if (value_integer(value, &constant) && constant != INT64_MIN)
        return affine_constant(inputs->ctx, constant);
    AffineRole role = affine_role(value);
    is_symbol = role == AFFINE_ROLE_SYMBOL || (is_symbol && role != AFFINE_ROLE_DIM);
    uint32_t position = 0;
    while (position < inputs->counts[is_symbol] && inputs->values[is_symbol][position] != value)
        position++;
    if (position == inputs->counts[is_symbol]) {
        inputs->is_full |= inputs->counts[0] + inputs->counts[1] == MAX_INPUTS;
        if (!inputs->is_full)
            inputs->values[is_symbol][inputs->counts[is_symbol]++] = value;
    }
    return input_at(inputs->ctx, is_symbol, position);
}

static const Op *composable_apply(const Value *value) {
    const Op *apply = value_producer_of_kind(value, OP_AFFINE_APPLY);
    bool is_small = apply && apply->operand_count <= MAX_INPUTS &&
                    spend_on_nodes(affine_op_map(apply)->results[0], MAX_COMPOSED_NODES) >= 0;
    return is_small ? apply : NULL;
}

static const AffineExpr *composed_input(Inputs *inputs, const Op *apply, bool is_symbol) {
    const Attr *map = affine_op_map(apply);
    const AffineExpr *inner[MAX_INPUTS];
    for (uint32_t i = 0; i < apply->operand_count; i++)
        inner[i] = input_for(inputs, op_operand(apply, i), is_symbol || i >= map->dim_count);
    return affine_substitute(inputs->ctx, map->results[0], inner, inner + map->dim_count);
}

static void mark_used(const AffineExpr *expr, DimSet used[2]) {
    if (expr->right) {
        mark_used(expr->left, used);
        mark_used(expr->right, used);
    } else if (expr->kind != AFFINE_CONSTANT) {
        used[expr->kind == AFFINE_SYMBOL] |= dim_bit((uint32_t)expr->value);
    }
}

static void keep_used_inputs(const Inputs *inputs, const AffineExpr **results, uint32_t count,
                             Applied *applied) {
    DimSet used[2] = {0};
    for (uint32_t i = 0; i < count; i++)
        mark_used(results[i], used);
    const AffineExpr *renamed[2][MAX_INPUTS];
    uint32_t operand_count = 0;
    for (uint32_t is_symbol = 0; is_symbol < 2; is_symbol++) {
        for (uint32_t i = 0, position = 0; i < inputs->counts[is_symbol]; i++) {
            if (has_dim(used[is_symbol], i)) {
                renamed[is_symbol][i] = input_at(inputs->ctx, is_symbol, position++);
                applied->operands[operand_count++] = inputs->values[is_symbol][i];
            }
        }
    }
    for (uint32_t i = 0; i < count; i++)
        results[i] = affine_substitute(inputs->ctx, results[i], renamed[0], renamed[1]);
    applied->map = attr_map(inputs->ctx, count_dims(used[0]), count_dims(used[1]), results, count);
}

// The normal form of `map`, or of the expressions of a set, on the op's operands from `first` on.
// Returns false if it has none.
static bool normalize(Context *ctx, const Op *op, const Attr *map, uint32_t first,
                      Applied *applied) {
    uint32_t input_count = map_input_count(map);
    if (input_count > MAX_INPUTS || map->count > MAX_RANK)
        return false;
    Inputs inputs = {.ctx = ctx};
    const AffineExpr *replaced[MAX_INPUTS] = {0};
    // Symbols that were there come first, and the inputs of composed ops last, as in MLIR.
    for (uint32_t n = 0; n < input_count; n++) {
        uint32_t i = (n + map->dim_count) % input_count;
        if (!composable_apply(op_operand(op, first + i)))
            replaced[i] = input_for(&inputs, op_operand(op, first + i), i >= map->dim_count);
    }
    for (uint32_t i = 0; i < input_count; i++)
        if (!replaced[i])
            replaced[i] =
                composed_input(&inputs, op_operand(op, first + i)->op, i >= map->dim_count);
    const AffineExpr *results[MAX_RANK];
    for (uint32_t i = 0; i < map->count; i++) {
        const AffineExpr *result =
            map->kind == ATTR_INTEGER_SET ? map->results[i]->left : map->results[i];
        results[i] =
            collect_terms(ctx, affine_substitute(ctx, result, replaced, replaced + map->dim_count));
        if (inputs.is_full || !is_affine(results[i]) || !can_be_lowered(results[i]))
            return false;
    }
    keep_used_inputs(&inputs, results, map->count, applied);
    return true;
}

static bool is_applied_as(const Op *op, uint32_t prop, uint32_t first, const Applied *applied) {
    bool same = op_props(op)[prop] == applied->map;
    for (uint32_t i = 0; same && i < map_input_count(applied->map); i++)
        same = op_operand(op, first + i) == applied->operands[i];
    return same;
}

// Replaces `op` with one that has `applied` in place of the map in `prop` and its operands.
static bool reapply(Builder *builder, Op *op, uint32_t prop, uint32_t first,
                    const Applied *applied) {
    uint32_t old_count = map_input_count(op_props(op)[prop]);
    uint32_t count = map_input_count(applied->map);
    Op *copy = build_like(builder, op, op->operand_count - old_count + count, op->result_count);
    op_props(copy)[prop] = applied->map;
    for (uint32_t i = 0; i < copy->operand_count; i++)
        op_set_operand(copy, i,
                       i < first           ? op_operand(op, i)
                       : i < first + count ? applied->operands[i - first]
                                           : op_operand(op, i - count + old_count));
    for (uint32_t i = 0; i < op->result_count; i++) {
        copy->results[i].type = op->results[i].type;
        value_replace(op_result(op, i), op_result(copy, i));
    }
    if (op->kind == OP_AFFINE_FOR)
        affine_for_set_segments(builder->ctx, copy);
    op_erase(op);
    return true;
}

// Of the results of a min or a max, a repeated one adds nothing, and one constant is enough.
static const Attr *without_redundant_results(Context *ctx, const Attr *map, bool is_min) {
    const AffineExpr *kept[MAX_RANK];
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        const AffineExpr *result = map->results[i];
        uint32_t at = 0;
        while (at < count && kept[at] != result &&
               (kept[at]->kind != AFFINE_CONSTANT || result->kind != AFFINE_CONSTANT))
            at++;
        if (at == count)
            kept[count++] = result;
        else if ((result->value < kept[at]->value) == is_min)
            kept[at] = result;
    }
    return attr_map(ctx, map->dim_count, map->symbol_count, kept, count);
}

// Other folds can turn a symbol into a value that varies with a loop. If the map cannot take that
// as a dim, only a min or a max may still apply it.
static bool fold_misplaced_symbols(Builder *builder, Op *op) {
    const Attr *map = affine_op_map(op);
    uint32_t symbol = map->dim_count;
    while (symbol < op->operand_count && affine_role(op_operand(op, symbol)) != AFFINE_ROLE_DIM)
        symbol++;
    if (op->kind != OP_AFFINE_APPLY || symbol == op->operand_count)
        return false;
    Op *max = build_op(builder, OP_AFFINE_MAX, (OpCounts){op->operand_count, .results = 1});
    op_props(max)[AFFINE_OP_MAP] = map;
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(max, i, op_operand(op, i));
    max->results[0].type = op->results[0].type;
    return fold_to(op, op_result(max, 0));
}

bool fold_affine_apply(Builder *builder, Op *op) {
    Applied applied;
    if (!normalize(builder->ctx, op, affine_op_map(op), 0, &applied))
        return fold_misplaced_symbols(builder, op);
    if (applied.map->count > 1)
        applied.map =
            without_redundant_results(builder->ctx, applied.map, op->kind == OP_AFFINE_MIN);
    const AffineExpr *first = applied.map->results[0];
    if (applied.map->count == 1 && first->kind == AFFINE_CONSTANT)
        return fold_to(op, build_index_constant(builder, first->value));
    if (applied.map->count == 1 && !first->right)
        return fold_to(op, applied.operands[0]);
    if (applied.map->count == 1 && op->kind != OP_AFFINE_APPLY)
        return fold_to(op, build_affine_apply(builder, applied.map, applied.operands));
    return !is_applied_as(op, 0, 0, &applied) && reapply(builder, op, 0, 0, &applied);
}

bool fold_affine_access(Builder *builder, Op *op) {
    const Attr *map = affine_op_map(op);
    uint32_t first = op->operand_count - map_input_count(map);
    Applied applied;
    return normalize(builder->ctx, op, map, first, &applied) &&
           !is_applied_as(op, 0, first, &applied) && reapply(builder, op, 0, first, &applied);
}

bool fold_affine_bounds(Builder *builder, Op *op) {
    uint32_t first = 0;
    for (uint32_t bound = AFFINE_FOR_LOWER; bound <= AFFINE_FOR_UPPER; bound++) {
        const Attr *map = op_props(op)[bound];
        Applied applied;
        bool is_number = map->count == 1 && !map_input_count(map);
        if (!is_number && normalize(builder->ctx, op, map, first, &applied)) {
            if (op->kind == OP_AFFINE_FOR)
                applied.map =
                    without_redundant_results(builder->ctx, applied.map, bound == AFFINE_FOR_UPPER);
            if (!is_applied_as(op, bound, first, &applied))
                return reapply(builder, op, bound, first, &applied);
        }
        first += map_input_count(map);
    }
    return false;
}

// A set is a map whose results are compared with 0.
static const Attr *with_constraints(Context *ctx, const Attr *map, const Attr *set) {
    const AffineExpr *constraints[MAX_RANK];
    for (uint32_t i = 0; i < set->count; i++)
        constraints[i] =
            affine_constraint(ctx, map->results[i], set->results[i]->kind == AFFINE_IS_ZERO);
    Attr attr = {.results = constraints,
                 .count = set->count,
                 .kind = ATTR_INTEGER_SET,
                 .dim_count = map->dim_count,
                 .symbol_count = map->symbol_count};
    return attr_intern(ctx, &attr, sizeof *constraints);
}

bool fold_affine_condition(Builder *builder, Op *op) {
    Applied applied;
    if (!normalize(builder->ctx, op, affine_op_map(op), 0, &applied))
        return false;
    applied.map = with_constraints(builder->ctx, applied.map, affine_op_map(op));
    return !is_applied_as(op, 0, 0, &applied) && reapply(builder, op, 0, 0, &applied);
}
