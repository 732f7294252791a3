// Integers as sizes: the arithmetic behind shapes, and the conditions that programs assert on it.
//
// An integer stands for its signed value. Only 64-bit arithmetic is followed, as narrower
// arithmetic wraps at sizes that do occur.
#include "analysis/sizes/state.h"
#include "dialect/arith.h"
#include "dialect/ops.h"
#include "ir/affine.h"

// The functions that become symbols where they do not simplify.
typedef enum {
    NO_FUNCTION,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    DIVIDE_UNSIGNED,
    DIVIDE_DOWN,
    DIVIDE_UP,
    DIVIDE_UP_UNSIGNED,
    REMAINDER,
    REMAINDER_UNSIGNED,
    MODULO,
    MINIMUM,
    MAXIMUM,
} SizeFunction;

static SizeFunction function_of_op(const Op *op) {
    static const uint8_t functions[OP_KIND_COUNT] = {
        [OP_ARITH_ADDI] = ADD,
        [OP_ARITH_SUBI] = SUBTRACT,
        [OP_ARITH_MULI] = MULTIPLY,
        [OP_ARITH_DIVSI] = DIVIDE,
        [OP_ARITH_DIVUI] = DIVIDE_UNSIGNED,
        [OP_ARITH_FLOORDIVSI] = DIVIDE_DOWN,
        [OP_ARITH_CEILDIVSI] = DIVIDE_UP,
        [OP_ARITH_CEILDIVUI] = DIVIDE_UP_UNSIGNED,
        [OP_ARITH_REMSI] = REMAINDER,
        [OP_ARITH_REMUI] = REMAINDER_UNSIGNED,
        [OP_ARITH_MINSI] = MINIMUM,
        [OP_ARITH_MAXSI] = MAXIMUM,
        [OP_INDEX_ADD] = ADD,
        [OP_INDEX_SUB] = SUBTRACT,
        [OP_INDEX_MUL] = MULTIPLY,
        [OP_INDEX_DIVS] = DIVIDE,
        [OP_INDEX_DIVU] = DIVIDE_UNSIGNED,
        [OP_INDEX_FLOORDIVS] = DIVIDE_DOWN,
        [OP_INDEX_CEILDIVS] = DIVIDE_UP,
        [OP_INDEX_CEILDIVU] = DIVIDE_UP_UNSIGNED,
        [OP_INDEX_REMS] = REMAINDER,
        [OP_INDEX_REMU] = REMAINDER_UNSIGNED,
        [OP_INDEX_MINS] = MINIMUM,
        [OP_INDEX_MAXS] = MAXIMUM,
    };
    return (SizeFunction)functions[op->kind];
}

static bool is_nonnegative(Sizes *sizes, Size size) {
    return !(size_order(sizes->algebra, size, size_constant(0)) & ORDER_LESS);
}

bool add_sizes(Sizes *sizes, Size a, Size b, int64_t scale, Size *sum) {
    if (!size_add(sizes->algebra, a, b, scale, sum))
        return false;
    if (size_terms(sizes->algebra, sum->symbols).count)
        add_source(sizes, (SizeSource){.size = {1, sum->symbols}});
    return true;
}

// A division or remainder. Where it runs, its divisor is not 0; where it is exact, rounding does
// not matter; and where no operand is negative, all the ways to round toward 0 are one.
static Size divide(Sizes *sizes, SizeFunction function, Size a, Size b) {
    SizeAlgebra *algebra = sizes->algebra;
    size_learn_nonzero(algebra, b);
    bool is_remainder = function >= REMAINDER;
    bool is_unsigned = function == DIVIDE_UNSIGNED || function == DIVIDE_UP_UNSIGNED ||
                       function == REMAINDER_UNSIGNED;
    bool is_plain = is_nonnegative(sizes, a) && is_nonnegative(sizes, b);
    Size quotient;
    if ((is_plain || !is_unsigned) && size_divide(algebra, a, b, &quotient))
        return is_remainder ? size_constant(0) : quotient;
    if (!is_plain || b.factor == 0)
        return size_apply(algebra, function, a, b);
    bool rounds_up = function == DIVIDE_UP || function == DIVIDE_UP_UNSIGNED;
    if (size_is_static(a) && size_is_static(b))
        return size_constant(is_remainder ? a.factor % b.factor : a.factor / b.factor + rounds_up);
    if (!is_remainder) { // 4 * n / 8 is n / 2.
        int64_t common = size_gcd(a.factor, b.factor);
        a.factor /= common;
        b.factor /= common;
    }
    Size result = size_apply(algebra,
                             is_remainder ? REMAINDER
                             : rounds_up  ? DIVIDE_UP
                                          : DIVIDE,
                             a, b);
    size_learn_nonnegative(algebra, result);
    return result;
}

static Size choose_extreme(Sizes *sizes, SizeFunction function, Size a, Size b) {
    Order order = size_order(sizes->algebra, a, b);
    if (!(order & ORDER_GREATER))
        return function == MINIMUM ? a : b;
    if (!(order & ORDER_LESS))
        return function == MINIMUM ? b : a;
    return size_apply(sizes->algebra, function, a, b);
}

static Size apply(Sizes *sizes, SizeFunction function, Size a, Size b) {
    a = size_normal(sizes->algebra, a);
    b = size_normal(sizes->algebra, b);
    Size result;
    if (function == MINIMUM || function == MAXIMUM)
        return choose_extreme(sizes, function, a, b);
    if (function >= DIVIDE)
        return divide(sizes, function, a, b);
    bool fits = function == MULTIPLY ? size_multiply(sizes->algebra, a, b, &result)
                                     : add_sizes(sizes, a, b, function == ADD ? 1 : -1, &result);
    return fits ? result : size_apply(sizes->algebra, function, a, b);
}

static bool evaluate_affine(Sizes *sizes, const Op *op, const AffineExpr *expr, Size *size) {
    static const SizeFunction functions[] = {[AFFINE_ADD] = ADD,
                                             [AFFINE_MUL] = MULTIPLY,
                                             [AFFINE_MOD] = MODULO,
                                             [AFFINE_FLOORDIV] = DIVIDE_DOWN,
                                             [AFFINE_CEILDIV] = DIVIDE_UP};
    if (expr->kind == AFFINE_CONSTANT) {
        *size = size_constant(expr->value);
        return expr->value != DYNAMIC;
    }
    if (expr->kind == AFFINE_DIM || expr->kind == AFFINE_SYMBOL) {
        uint32_t first = expr->kind == AFFINE_DIM ? 0 : op_props(op)[0]->dim_count;
        *size = integer_size(sizes, op_operand(op, first + expr->value));
        return true;
    }
    if (!begin_step(sizes))
        return false;
    Size right;
    bool known = evaluate_affine(sizes, op, expr->left, size) &&
                 evaluate_affine(sizes, op, expr->right, &right);
    end_step(sizes);
    if (known)
        *size = apply(sizes, functions[expr->kind], *size, right);
    return known;
}

// An affine.apply, or the least or greatest result of an affine.min or affine.max.
static bool evaluate_map(Sizes *sizes, const Op *op, Size *size) {
    const Attr *map = op_props(op)[0];
    for (uint32_t i = 0; i < map->count; i++) {
        Size next;
        if (!evaluate_affine(sizes, op, map->results[i], &next))
            return false;
        *size = i ? apply(sizes, op->kind == OP_AFFINE_MIN ? MINIMUM : MAXIMUM, *size, next) : next;
    }
    return map->count != 0;
}

// Whether a Size can stand for a value of this type.
static bool is_countable(const Type *type) {
    return type->kind == TYPE_INDEX ||
           (type->kind == TYPE_INTEGER && type->width > 1 && type->width <= 64);
}

typedef struct {
    Size left, right;
    Order true_for;
} Comparison;

static bool read_comparison(Sizes *sizes, const Value *condition, Comparison *comparison) {
    const Op *op = value_op(condition);
    if (!op || (op->kind != OP_ARITH_CMPI && op->kind != OP_INDEX_CMP) ||
        !is_countable(op_operand(op, 0)->type))
        return false;
    IntegerPredicate predicate = compare_predicate(op);
    comparison->left = integer_size(sizes, op_operand(op, 0));
    comparison->right = integer_size(sizes, op_operand(op, 1));
    comparison->true_for = integer_predicate_orders(predicate);
    return !predicate_is_unsigned(predicate) ||
           (is_nonnegative(sizes, comparison->left) && is_nonnegative(sizes, comparison->right));
}

// A select whose outcome is certain, or that chooses between the two things that it compares, as
// clamps do: select(a < b, a, b) is the minimum, and select(a == b, a, b) is b.
static bool evaluate_select(Sizes *sizes, const Op *op, Size *size) {
    Comparison test;
    if (!read_comparison(sizes, op_operand(op, 0), &test))
        return false;
    SizeAlgebra *algebra = sizes->algebra;
    Order possible = size_order(algebra, test.left, test.right);
    if (!(possible & test.true_for) || !(possible & ~test.true_for)) {
        *size = integer_size(sizes, op_operand(op, possible & test.true_for ? 1 : 2));
        return true;
    }
    Size if_true = integer_size(sizes, op_operand(op, 1));
    Size if_false = integer_size(sizes, op_operand(op, 2));
    if (size_equal(algebra, if_true, if_false)) {
        *size = if_true;
        return true;
    }
    Order gives_left;
    if (size_equal(algebra, if_true, test.left) && size_equal(algebra, if_false, test.right))
        gives_left = test.true_for;
    else if (size_equal(algebra, if_true, test.right) && size_equal(algebra, if_false, test.left))
        gives_left = ORDER_ANY & ~test.true_for;
    else
        return false;
    bool when_less = gives_left & ORDER_LESS;
    bool when_greater = gives_left & ORDER_GREATER;
    *size = when_less != when_greater
                ? apply(sizes, when_less ? MINIMUM : MAXIMUM, test.left, test.right)
            : when_less ? test.left
                        : test.right;
    return true;
}

bool op_reads_dim(const Op *op, Value **shaped, uint32_t *dim) {
    int64_t index;
    if ((op->kind != OP_TENSOR_DIM && op->kind != OP_MEMREF_DIM) ||
        !value_integer(op_operand(op, 1), &index))
        return false;
    *shaped = op_operand(op, 0);
    const Op *cast = value_op_of_kind(*shaped, OP_TENSOR_CAST);
    if (cast && !type_is_ranked((*shaped)->type))
        *shaped = op_operand(cast, 0);
    *dim = (uint32_t)index;
    return type_is_ranked((*shaped)->type) && index >= 0 && index < (*shaped)->type->rank;
}

static bool evaluate_dim(Sizes *sizes, const Op *op, Size *size) {
    Value *tensor;
    uint32_t dim;
    if (!op_reads_dim(op, &tensor, &dim))
        return false;
    *size = sizes_of_dim(sizes, tensor, dim);
    sizes->read_tensor = !sizes_is_origin(sizes, tensor, dim);
    return true;
}

// A cast to 64 bits keeps the value if it extends the sign or has nothing to extend.
static bool evaluate_cast(Sizes *sizes, const Op *op, bool extends_sign, Size *size) {
    Value *source = op_operand(op, 0);
    if (!is_countable(source->type) || (!extends_sign && source->type->width != 64))
        return false;
    *size = integer_size(sizes, source);
    return true;
}

static bool evaluate(Sizes *sizes, const Op *op, Size *size) {
    switch (op->kind) {
    case OP_TENSOR_DIM:
    case OP_MEMREF_DIM:
        return evaluate_dim(sizes, op, size);
    case OP_ARITH_INDEX_CAST:
    case OP_ARITH_EXTSI:
    case OP_INDEX_CASTS:
        return evaluate_cast(sizes, op, true, size);
    case OP_ARITH_INDEX_CASTUI:
    case OP_INDEX_CASTU:
        return evaluate_cast(sizes, op, false, size);
    case OP_ARITH_SELECT:
        return evaluate_select(sizes, op, size);
    case OP_AFFINE_APPLY:
    case OP_AFFINE_MIN:
    case OP_AFFINE_MAX:
        return evaluate_map(sizes, op, size);
    default:
        if (!function_of_op(op))
            return false;
        Size left = integer_size(sizes, op_operand(op, 0));
        *size = apply(sizes, function_of_op(op), left, integer_size(sizes, op_operand(op, 1)));
        return true;
    }
}

static Size own_symbol(Sizes *sizes, const Value *integer) {
    ValueSizes *entry = value_sizes(sizes, integer);
    if (!entry->own_symbol)
        entry->own_symbol = size_symbol(sizes->algebra).symbols;
    return (Size){1, entry->own_symbol};
}

static void define_integer(Sizes *sizes, Value *integer) {
    bool read_before = sizes->read_tensor;
    sizes->read_tensor = false;
    Size size;
    bool known = false;
    if (value_op(integer) && integer->type->width == 64 && begin_step(sizes)) {
        known = evaluate(sizes, value_op(integer), &size);
        end_step(sizes);
    }
    if (!known)
        size = own_symbol(sizes, integer);
    if (integer->type->kind == TYPE_INDEX || integer->type->signedness == SIGNLESS)
        add_source(sizes, (SizeSource){.size = size, .value = integer});
    if (integer->type->kind == TYPE_INDEX && !sizes->read_tensor)
        offer_value(sizes, size, integer);
    ValueSizes *entry = value_sizes(sizes, integer);
    entry->sizes = ARENA_COPY(&sizes->ctx->scratch, &size, 1);
    entry->scope = current_scope(sizes);
    entry->holds_tensor = sizes->read_tensor;
    sizes->read_tensor = read_before;
}

Size integer_size(Sizes *sizes, Value *integer) {
    int64_t constant;
    if (value_integer(integer, &constant) && constant != DYNAMIC)
        return size_constant(constant);
    if (!scope_is_open(sizes, value_sizes(sizes, integer)->scope))
        define_integer(sizes, integer);
    const ValueSizes *entry = value_sizes(sizes, integer);
    sizes->read_tensor |= entry->holds_tensor;
    return size_normal(sizes->algebra, *entry->sizes);
}

// n % c == 0 makes n equal to c * (n / c).
static void learn_exact_division(Sizes *sizes, const Value *zero) {
    const Op *op = value_op(zero);
    if (!op || zero->type->width != 64 || function_of_op(op) != REMAINDER)
        return;
    Size dividend = integer_size(sizes, op_operand(op, 0));
    Size divisor = integer_size(sizes, op_operand(op, 1));
    Size quotient = apply(sizes, DIVIDE, dividend, divisor);
    learn_equal(sizes, dividend, apply(sizes, MULTIPLY, divisor, quotient));
}

static void learn_comparison(Sizes *sizes, const Value *condition) {
    Comparison test;
    if (!read_comparison(sizes, condition, &test))
        return;
    if (test.true_for == ORDER_EQUAL) {
        if (size_is(test.right, 0))
            learn_exact_division(sizes, op_operand(value_op(condition), 0));
        learn_equal(sizes, test.left, test.right);
    } else if (size_is_static(test.right) && test.right.factor >= 0) {
        if (!(test.true_for & ORDER_LESS))
            size_learn_nonnegative(sizes->algebra, test.left);
        if (!(test.true_for & (test.right.factor ? ORDER_LESS : ORDER_EQUAL)))
            size_learn_nonzero(sizes->algebra, test.left);
    }
}

void learn_condition(Sizes *sizes, const Value *condition) {
    const Op *both = value_op_of_kind(condition, OP_ARITH_ANDI);
    if (!both) {
        learn_comparison(sizes, condition);
    } else if (begin_step(sizes)) {
        learn_condition(sizes, op_operand(both, 0));
        learn_condition(sizes, op_operand(both, 1));
        end_step(sizes);
    }
}
