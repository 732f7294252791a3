// What each op makes of integers. An integer stands for its signed value.
#include "analysis/sizes/state.h"
#include "dialect/arith/arith.h"
#include "dialect/common/mixed.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "dialect/scf/scf.h"
#include "ir/affine.h"

// A binary op.
typedef struct {
    uint8_t function; // A SizeFunction.
    bool is_unsigned; // So it is that function only while no operand is negative.
    bool is_shift;    // Its second operand is the exponent of a power of 2.
} Meaning;

static const Meaning meanings[OP_KIND_COUNT] = {
    [OP_ARITH_ADDI] = {.function = ADD},
    [OP_ARITH_SUBI] = {.function = SUBTRACT},
    [OP_ARITH_MULI] = {.function = MULTIPLY},
    [OP_ARITH_SHLI] = {MULTIPLY, .is_shift = true},
    [OP_ARITH_SHRSI] = {DIVIDE_DOWN, .is_shift = true},
    [OP_ARITH_SHRUI] = {DIVIDE, .is_unsigned = true, .is_shift = true},
    [OP_ARITH_DIVSI] = {.function = DIVIDE},
    [OP_ARITH_DIVUI] = {DIVIDE, .is_unsigned = true},
    [OP_ARITH_FLOORDIVSI] = {.function = DIVIDE_DOWN},
    [OP_ARITH_CEILDIVSI] = {.function = DIVIDE_UP},
    [OP_ARITH_CEILDIVUI] = {DIVIDE_UP, .is_unsigned = true},
    [OP_ARITH_REMSI] = {.function = REMAINDER},
    [OP_ARITH_REMUI] = {REMAINDER, .is_unsigned = true},
    [OP_ARITH_MINSI] = {.function = MINIMUM},
    [OP_ARITH_MINUI] = {MINIMUM, .is_unsigned = true},
    [OP_ARITH_MAXSI] = {.function = MAXIMUM},
    [OP_ARITH_MAXUI] = {MAXIMUM, .is_unsigned = true},
    [OP_INDEX_ADD] = {.function = ADD},
    [OP_INDEX_SUB] = {.function = SUBTRACT},
    [OP_INDEX_MUL] = {.function = MULTIPLY},
    [OP_INDEX_DIVS] = {.function = DIVIDE},
    [OP_INDEX_DIVU] = {DIVIDE, .is_unsigned = true},
    [OP_INDEX_FLOORDIVS] = {.function = DIVIDE_DOWN},
    [OP_INDEX_CEILDIVS] = {.function = DIVIDE_UP},
    [OP_INDEX_CEILDIVU] = {DIVIDE_UP, .is_unsigned = true},
    [OP_INDEX_REMS] = {.function = REMAINDER},
    [OP_INDEX_REMU] = {REMAINDER, .is_unsigned = true},
    [OP_INDEX_MINS] = {.function = MINIMUM},
    [OP_INDEX_MINU] = {MINIMUM, .is_unsigned = true},
    [OP_INDEX_MAXS] = {.function = MAXIMUM},
    [OP_INDEX_MAXU] = {MAXIMUM, .is_unsigned = true},
};

bool type_is_countable(const Type *type) {
    return type->kind == TYPE_INDEX ||
           (type->kind == TYPE_INTEGER && type->signedness == SIGNLESS && type->width > 1 &&
            type->width <= 64);
}

bool are_nonnegative(Sizes *sizes, Integer a, Integer b) {
    return (a.range.least >= 0 || size_range(sizes->algebra, a.size).least >= 0) &&
           (b.range.least >= 0 || size_range(sizes->algebra, b.size).least >= 0);
}

static Integer constant_integer(int64_t value) {
    return integer_exactly(size_constant(value), range_exactly(value));
}

static Size own_symbol(Sizes *sizes, const Value *integer) {
    ValueSizes *entry = value_sizes(sizes, integer);
    if (!entry->own_symbol)
        entry->own_symbol = size_symbol(sizes->algebra).symbols;
    return (Size){1, entry->own_symbol};
}

// An integer of which only a range is known. It is the one source of its symbol.
static Integer unexplained(Sizes *sizes, Value *value, Range range) {
    Size size = own_symbol(sizes, value);
    range = range_meet(range_of_width(value->type->width), range);
    size_learn_range(sizes->algebra, size, range);
    add_source(sizes, (SizeSource){.size = size, .value = value});
    return integer_exactly(size, range);
}

static bool has_nsw(const Op *op) {
    return op->prop_count && (scalar_mode(op) & NO_SIGNED_WRAP);
}

static bool read_operands(Sizes *sizes, const Op *op, Integer *a, Integer *b) {
    Meaning meaning = meanings[op->kind];
    *a = integer_of(sizes, op_operand(op, 0));
    *b = integer_of(sizes, op_operand(op, 1));
    if (meaning.is_shift) {
        if (!size_is_static(b->size) || b->size.factor < 0 ||
            b->size.factor >= op_result_type(op, 0)->width - 1)
            return false;
        *b = constant_integer(INT64_C(1) << b->size.factor);
    }
    return !meaning.is_unsigned || are_nonnegative(sizes, *a, *b);
}

static Integer evaluate_binary(Sizes *sizes, const Op *op) {
    Meaning meaning = meanings[op->kind];
    Integer a, b;
    if (!read_operands(sizes, op, &a, &b)) {
        bool is_below_b =
            (meaning.function == REMAINDER || meaning.function == MINIMUM) && b.range.least >= 0;
        return unexplained(sizes, op_result(op, 0),
                           is_below_b ? (Range){0, b.range.most - (meaning.function == REMAINDER)}
                                      : RANGE_ANY);
    }
    // A quotient that does not fit is undefined.
    return fit_to_width(sizes, apply_to_integers(sizes, meaning.function, a, b),
                        op_result_type(op, 0)->width, meaning.function > MULTIPLY || has_nsw(op));
}

// MLIR lowers the products of a map with `nsw`, and its sums without.
static bool evaluate_affine(Sizes *sizes, const Op *op, const AffineExpr *expr, Integer *result) {
    static const SizeFunction functions[] = {[AFFINE_ADD] = ADD,
                                             [AFFINE_MUL] = MULTIPLY,
                                             [AFFINE_MOD] = MODULO,
                                             [AFFINE_FLOORDIV] = DIVIDE_DOWN,
                                             [AFFINE_CEILDIV] = DIVIDE_UP};
    if (expr->kind == AFFINE_CONSTANT) {
        *result = constant_integer(expr->value);
        return expr->value != DYNAMIC;
    }
    if (expr->kind == AFFINE_DIM || expr->kind == AFFINE_SYMBOL) {
        uint32_t first = expr->kind == AFFINE_DIM ? 0 : op_props(op)[AFFINE_OP_MAP]->dim_count;
        *result = integer_of(sizes, op_operand(op, first + expr->value));
        return true;
    }
    if (!begin_step(sizes))
        return false;
    Integer right;
    bool known = evaluate_affine(sizes, op, expr->left, result) &&
                 evaluate_affine(sizes, op, expr->right, &right);
    end_step(sizes);
    if (known)
        *result =
            fit_to_width(sizes, apply_to_integers(sizes, functions[expr->kind], *result, right), 64,
                         expr->kind != AFFINE_ADD);
    return known;
}

// An affine.apply, or the least or greatest result of an affine.min or affine.max.
static bool evaluate_map(Sizes *sizes, const Op *op, Integer *result) {
    const Attr *map = op_props(op)[AFFINE_OP_MAP];
    SizeFunction extreme = op->kind == OP_AFFINE_MIN ? MINIMUM : MAXIMUM;
    for (uint32_t i = 0; i < map->count; i++) {
        Integer next;
        if (!evaluate_affine(sizes, op, map->results[i], &next))
            return false;
        *result = i ? apply_to_integers(sizes, extreme, *result, next) : next;
    }
    return map->count != 0;
}

// A select whose outcome is certain, or that chooses between the two things that it compares, as
// clamps do: select(a < b, a, b) is the minimum, and select(a == b, a, b) is b.
static bool select_size(Sizes *sizes, const Value *condition, Size if_true, Size if_false,
                        Size *size) {
    SizeAlgebra *algebra = sizes->algebra;
    *size = if_true;
    IntegerComparison test;
    if (size_equal(algebra, if_true, if_false))
        return true;
    if (!read_comparison(sizes, condition, &test) ||
        (test.is_unsigned && !are_nonnegative(sizes, test.left, test.right)))
        return false;
    Size left = test.left.size, right = test.right.size;
    Order possible = size_order(algebra, left, right);
    if (!(possible & test.true_for) || !(possible & ~test.true_for)) {
        *size = possible & test.true_for ? if_true : if_false;
        return true;
    }
    Order gives_left;
    if (size_equal(algebra, if_true, left) && size_equal(algebra, if_false, right))
        gives_left = test.true_for;
    else if (size_equal(algebra, if_true, right) && size_equal(algebra, if_false, left))
        gives_left = ORDER_ANY & ~test.true_for;
    else
        return false;
    bool when_less = gives_left & ORDER_LESS;
    bool when_greater = gives_left & ORDER_GREATER;
    *size = when_less != when_greater
                ? apply_to_sizes(sizes, when_less ? MINIMUM : MAXIMUM, left, right)
            : when_less ? left
                        : right;
    return true;
}

static Integer evaluate_select(Sizes *sizes, const Op *op) {
    Integer if_true = integer_of(sizes, op_operand(op, 1));
    Integer if_false = integer_of(sizes, op_operand(op, 2));
    Range range = range_join(if_true.range, if_false.range);
    Size size;
    return select_size(sizes, op_operand(op, 0), if_true.size, if_false.size, &size)
               ? integer_exactly(size, range)
               : unexplained(sizes, op_result(op, 0), range);
}

bool value_is_dim(const Value *index, Value **shaped, uint32_t *dim) {
    const Op *op = value_op(index);
    int64_t position = (int64_t)index->position - METADATA_SIZES;
    if (!op || (op->kind != OP_MEMREF_EXTRACT_STRIDED_METADATA &&
                (!op_has(op, TRAIT_DIM) || !value_integer(op_operand(op, 1), &position))))
        return false;
    *shaped = op_operand(op, 0);
    const Op *cast = value_producer(*shaped);
    if (cast && op_has(cast, TRAIT_CAST) && !type_is_ranked((*shaped)->type))
        *shaped = op_operand(cast, 0);
    *dim = (uint32_t)position;
    return type_is_ranked((*shaped)->type) && position >= 0 && position < (*shaped)->type->rank;
}

static Integer evaluate_dim(Sizes *sizes, Value *index, Range otherwise) {
    Value *shaped;
    uint32_t dim;
    if (!value_is_dim(index, &shaped, &dim))
        return unexplained(sizes, index, otherwise);
    Size size = sizes_of_dim(sizes, shaped, dim);
    sizes->read_derived_dim = !sizes_is_origin(sizes, shaped, dim);
    return shaped->type->shape[dim] == DYNAMIC ? integer_exactly(size, RANGE_OF_SIZES)
                                               : constant_integer(size.factor);
}

// A cast keeps the value if there is room for it, and it extends the sign or has none to extend.
static Integer evaluate_cast(Sizes *sizes, const Op *op, bool extends_sign) {
    Value *source = op_operand(op, 0);
    Value *result = op_result(op, 0);
    bool fills_with_zeros = !extends_sign && source->type->width < result->type->width;
    if (type_is_countable(source->type)) {
        Integer integer = integer_of(sizes, source);
        if (source->type->width == result->type->width)
            return integer;
        if (!fills_with_zeros || are_nonnegative(sizes, integer, integer))
            return fit_to_width(sizes, integer, result->type->width, has_nsw(op));
    }
    return unexplained(sizes, result,
                       fills_with_zeros ? (Range){0, ((Bound)1 << source->type->width) - 1}
                                        : RANGE_ANY);
}

// The bits of a mask that is not negative bound what it leaves.
static Integer evaluate_mask(Sizes *sizes, const Op *op) {
    Range range = RANGE_ANY;
    for (uint32_t i = 0; i < 2; i++) {
        Range mask = integer_of(sizes, op_operand(op, i)).range;
        range = mask.least >= 0 ? range_meet(range, (Range){0, mask.most}) : range;
    }
    return unexplained(sizes, op_result(op, 0), range);
}

enum {
    NO_RULE,
    RULE_DIM,
    RULE_METADATA,
    RULE_LOOP_INDEX,
    RULE_SIGNED_CAST,
    RULE_UNSIGNED_CAST,
    RULE_MASK,
    RULE_SELECT,
    RULE_MAP,
};

// For the ops that have no Meaning.
static const uint8_t rules[OP_KIND_COUNT] = {
    [OP_TENSOR_DIM] = RULE_DIM,
    [OP_MEMREF_DIM] = RULE_DIM,
    [OP_MEMREF_EXTRACT_STRIDED_METADATA] = RULE_METADATA,
    [OP_LINALG_INDEX] = RULE_LOOP_INDEX,
    [OP_ARITH_INDEX_CAST] = RULE_SIGNED_CAST,
    [OP_ARITH_EXTSI] = RULE_SIGNED_CAST,
    [OP_ARITH_TRUNCI] = RULE_SIGNED_CAST,
    [OP_INDEX_CASTS] = RULE_SIGNED_CAST,
    [OP_ARITH_INDEX_CASTUI] = RULE_UNSIGNED_CAST,
    [OP_ARITH_EXTUI] = RULE_UNSIGNED_CAST,
    [OP_INDEX_CASTU] = RULE_UNSIGNED_CAST,
    [OP_ARITH_ANDI] = RULE_MASK,
    [OP_INDEX_AND] = RULE_MASK,
    [OP_ARITH_SELECT] = RULE_SELECT,
    [OP_AFFINE_APPLY] = RULE_MAP,
    [OP_AFFINE_MIN] = RULE_MAP,
    [OP_AFFINE_MAX] = RULE_MAP,
};

bool has_integer_rule(const Op *op) {
    return rules[op->kind] || meanings[op->kind].function || op->kind == OP_ARITH_CONSTANT ||
           op->kind == OP_INDEX_CONSTANT;
}

static Integer evaluate_result(Sizes *sizes, Value *result) {
    const Op *op = result->op;
    Integer integer;
    switch (rules[op->kind]) {
    case RULE_DIM:
        return evaluate_dim(sizes, result, RANGE_OF_SIZES);
    case RULE_METADATA:
        return evaluate_dim(sizes, result, RANGE_ANY);
    case RULE_LOOP_INDEX:
        return unexplained(sizes, result, (Range){0, INT64_MAX - 1});
    case RULE_SIGNED_CAST:
        return evaluate_cast(sizes, op, true);
    case RULE_UNSIGNED_CAST:
        return evaluate_cast(sizes, op, false);
    case RULE_MASK:
        return evaluate_mask(sizes, op);
    case RULE_SELECT:
        return evaluate_select(sizes, op);
    case RULE_MAP:
        return evaluate_map(sizes, op, &integer) ? integer : unexplained(sizes, result, RANGE_ANY);
    default:
        return meanings[op->kind].function ? evaluate_binary(sizes, op)
                                           : unexplained(sizes, result, RANGE_ANY);
    }
}

// The variable of a loop lies between its bounds, and is a multiple of whatever divides both its
// first value and its step.
// Reads the lower bound, the upper bound and the step of an induction variable that is signed.
static bool read_bounds(const Value *argument, Mixed *bounds) {
    const Op *loop = argument->block->region ? argument->block->region->owner : NULL;
    if (loop && loop->kind == OP_SCF_FOR) {
        for (uint32_t i = LOOP_LOWER; i <= LOOP_STEP; i++)
            bounds[i] = mixed_value(op_operand(loop, i));
        return argument->position == 0 && !for_is_unsigned(loop);
    }
    if (!loop || loop->kind != OP_SCF_FORALL ||
        argument->position >= op_props(loop)[FORALL_LOWER]->count ||
        op_props(loop)[FORALL_LOWER]->count > MAX_RANK)
        return false;
    for (uint32_t i = LOOP_LOWER, next = 0; i <= LOOP_STEP; i++) {
        Mixed list[MAX_RANK];
        next = mixed_read(loop, op_props(loop)[i], next, list);
        bounds[i] = list[argument->position];
    }
    return true;
}

static Integer integer_of_mixed(Sizes *sizes, Mixed index) {
    return index.value ? integer_of(sizes, index.value) : constant_integer(index.constant);
}

static Integer evaluate_argument(Sizes *sizes, Value *argument) {
    Mixed bounds[LOOP_INITS];
    if (!read_bounds(argument, bounds))
        return unexplained(sizes, argument, RANGE_ANY);
    Integer lower = integer_of_mixed(sizes, bounds[LOOP_LOWER]);
    Integer upper = integer_of_mixed(sizes, bounds[LOOP_UPPER]);
    Integer step = integer_of_mixed(sizes, bounds[LOOP_STEP]);
    if (argument->block->region->owner->kind == OP_SCF_FORALL && step.range.least <= 0)
        return unexplained(sizes, argument, RANGE_ANY);
    Range range =
        range_meet((Range){lower.range.least, INT64_MAX}, range_where(ORDER_LESS, upper.range));
    Size granule = size_constant(size_gcd(lower.size.factor, step.size.factor));
    if (granule.factor < 2)
        return unexplained(sizes, argument, range);
    Size count = size_apply(sizes->algebra, DIVIDE, own_symbol(sizes, argument), granule);
    Size size = apply_to_sizes(sizes, MULTIPLY, count, granule);
    size_learn_range(sizes->algebra, size, range);
    return integer_exactly(size, range);
}

static void define_integer(Sizes *sizes, Value *value) {
    bool read_before = sizes->read_derived_dim;
    sizes->read_derived_dim = false;
    Integer integer;
    if (begin_step(sizes)) {
        integer =
            value->is_argument ? evaluate_argument(sizes, value) : evaluate_result(sizes, value);
        end_step(sizes);
    } else {
        integer = unexplained(sizes, value, RANGE_ANY);
    }
    ValueSizes *entry = value_sizes(sizes, value);
    entry->integer = ARENA_COPY(&sizes->ctx->scratch, &integer, 1);
    entry->scope = current_scope(sizes);
    entry->reads_derived_dim = sizes->read_derived_dim;
    sizes->read_derived_dim = read_before;
}

Integer integer_of(Sizes *sizes, Value *value) {
    int64_t constant;
    if (value_integer(value, &constant) && constant != DYNAMIC)
        return constant_integer(constant);
    if (!scope_is_open(sizes, value_sizes(sizes, value)->scope))
        define_integer(sizes, value);
    const ValueSizes *entry = value_sizes(sizes, value);
    sizes->read_derived_dim |= entry->reads_derived_dim;
    Integer integer = *entry->integer;
    if (scope_is_open(sizes, entry->tested_in))
        integer.range = range_meet(integer.range, *entry->tested);
    integer.size = size_normal(sizes->algebra, integer.size);
    integer.unwrapped = size_normal(sizes->algebra, integer.unwrapped);
    return integer;
}

void learn_exact_division(Sizes *sizes, const Op *op) {
    SizeFunction function = meanings[op->kind].function;
    Integer a, b;
    if ((function != REMAINDER && function != DIVIDE) || !read_operands(sizes, op, &a, &b))
        return;
    Size quotient = apply_to_sizes(sizes, DIVIDE, a.size, b.size);
    learn_equal(sizes, a.size, apply_to_sizes(sizes, MULTIPLY, b.size, quotient));
}

bool op_is_remainder(const Op *op) {
    return meanings[op->kind].function == REMAINDER;
}

// An elementwise op is poison if an operand is, but for the side that a select does not take.
static bool passes_poison_on(const Op *op) {
    return op->kind == OP_AFFINE_APPLY || meanings[op->kind].function ||
           (op_has(op, TRAIT_ELEMENTWISE) && op->kind != OP_ARITH_SELECT);
}

void learn_defined(Sizes *sizes, Value *value) {
    if (!type_is_countable(value->type) || value_constant(value) ||
        scope_is_open(sizes, value_sizes(sizes, value)->defined_in))
        return;
    Size size = integer_of(sizes, value).size;
    value_sizes(sizes, value)->defined_in = current_scope(sizes);
    const Op *op = value_op(value);
    if (op && passes_poison_on(op) && begin_step(sizes)) {
        for (uint32_t i = 0; i < op->operand_count; i++)
            learn_defined(sizes, op_operand(op, i));
        end_step(sizes);
    }
    if (op && meanings[op->kind].function == DIVIDE && op->prop_count && scalar_mode(op))
        learn_exact_division(sizes, op);
    SizeSource source = {.size = size, .value = value, .since = sizes->clock};
    add_source(sizes, source);
    offer_value(sizes, source);
}
