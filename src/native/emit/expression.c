#include "native/emit/expression.h"

#include "dialect/arith/arith.h"

#include "ir/float.h"
#include "native/emit/code.h"

#include <ctype.h>
#include <inttypes.h>

// Formulas are C in the names of dialect/scalar/scalar.def: `a`, `b` and `c` are the operands,
// which if integers are zero-extended, `sa` and `sb` are sign-extended, and `width` is their width.
// In addition, `$` is the C type of the result.
static const char *const scalar_formulas[OP_KIND_COUNT] = {
#define INTEGER(op, arity, result, status) [OP_##op] = #result,
#define FLOAT(op, arity, result) [OP_##op] = #result,
#define FLOAT_TEST(op, arity, truth) [OP_##op] = #truth,
#define COMPLEX(op, arity, result)
#define OTHER(op, function)
#define SAME(op, other)
#include "dialect/scalar/scalar.def"
};

typedef struct {
    const char *formula;
    Effort effort;
} VectorForm;

// For an op whose scalar formula is right for vectors too.
static const char as_scalar[] = "";

static const VectorForm vector_forms[OP_KIND_COUNT] = {
    [OP_ARITH_ADDI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_SUBI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_MULI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_DIVSI] = {as_scalar, EFFORT_DIVIDING},
    [OP_ARITH_DIVUI] = {as_scalar, EFFORT_DIVIDING},
    [OP_ARITH_REMUI] = {as_scalar, EFFORT_DIVIDING},
    [OP_ARITH_SHLI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_SHRSI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_SHRUI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_ANDI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_ORI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_XORI] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_MAXSI] = {"select_$(sa > sb, sa, sb)", EFFORT_PLAIN},
    [OP_ARITH_MAXUI] = {"select_$(a > b, sa, sb)", EFFORT_PLAIN},
    [OP_ARITH_MINSI] = {"select_$(sa < sb, sa, sb)", EFFORT_PLAIN},
    [OP_ARITH_MINUI] = {"select_$(a < b, sa, sb)", EFFORT_PLAIN},
    [OP_ARITH_ADDF] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_SUBF] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_MULF] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_DIVF] = {as_scalar, EFFORT_DIVIDING},
    [OP_ARITH_NEGF] = {as_scalar, EFFORT_PLAIN},
    [OP_ARITH_MAXIMUMF] = {"maximum_$(a, b)", EFFORT_PLAIN},
    [OP_ARITH_MINIMUMF] = {"minimum_$(a, b)", EFFORT_PLAIN},
    [OP_ARITH_MAXNUMF] = {"maximum_number_$(a, b)", EFFORT_PLAIN},
    [OP_ARITH_MINNUMF] = {"minimum_number_$(a, b)", EFFORT_PLAIN},
    [OP_MATH_ABSF] = {"fabs_$(a)", EFFORT_PLAIN},
    [OP_MATH_ABSI] = {"select_$(sa < 0, ($)-a, sa)", EFFORT_PLAIN},
    [OP_MATH_COPYSIGN] = {"copysign_$(a, b)", EFFORT_PLAIN},
    [OP_MATH_FMA] = {"fma_$(a, b, c)", EFFORT_PLAIN},
    [OP_MATH_ROUND] = {"round_$(a)", EFFORT_PLAIN},
    [OP_MATH_CEIL] = {"ceil_$(a)", EFFORT_PLAIN},
    [OP_MATH_FLOOR] = {"floor_$(a)", EFFORT_PLAIN},
    [OP_MATH_ROUNDEVEN] = {"nearbyint_$(a)", EFFORT_PLAIN},
    [OP_MATH_TRUNC] = {"trunc_$(a)", EFFORT_PLAIN},
    [OP_MATH_SQRT] = {"sqrt_$(a)", EFFORT_DIVIDING},
    [OP_MATH_RSQRT] = {"1 / sqrt_$(a)", EFFORT_DIVIDING},
    [OP_MATH_ACOS] = {"acos_$(a)", EFFORT_LIBRARY},
    [OP_MATH_ACOSH] = {"acosh_$(a)", EFFORT_LIBRARY},
    [OP_MATH_ASIN] = {"asin_$(a)", EFFORT_LIBRARY},
    [OP_MATH_ASINH] = {"asinh_$(a)", EFFORT_LIBRARY},
    [OP_MATH_ATAN] = {"atan_$(a)", EFFORT_LIBRARY},
    [OP_MATH_ATAN2] = {"atan2_$(a, b)", EFFORT_LIBRARY},
    [OP_MATH_ATANH] = {"atanh_$(a)", EFFORT_LIBRARY},
    [OP_MATH_CBRT] = {"cbrt_$(a)", EFFORT_LIBRARY},
    [OP_MATH_COS] = {"cos_$(a)", EFFORT_LIBRARY},
    [OP_MATH_COSH] = {"cosh_$(a)", EFFORT_LIBRARY},
    [OP_MATH_ERF] = {"erf_$(a)", EFFORT_SERIES},
    [OP_MATH_ERFC] = {"erfc_$(a)", EFFORT_LIBRARY},
    [OP_MATH_EXP] = {"exp_$(a)", EFFORT_SERIES},
    [OP_MATH_EXP2] = {"exp2_$(a)", EFFORT_LIBRARY},
    [OP_MATH_EXPM1] = {"expm1_$(a)", EFFORT_LIBRARY},
    [OP_MATH_LOG] = {"log_$(a)", EFFORT_LIBRARY},
    [OP_MATH_LOG10] = {"log10_$(a)", EFFORT_LIBRARY},
    [OP_MATH_LOG1P] = {"log1p_$(a)", EFFORT_LIBRARY},
    [OP_MATH_LOG2] = {"log2_$(a)", EFFORT_LIBRARY},
    [OP_MATH_POWF] = {"pow_$(a, b)", EFFORT_LIBRARY},
    [OP_MATH_SIN] = {"sin_$(a)", EFFORT_LIBRARY},
    [OP_MATH_SINH] = {"sinh_$(a)", EFFORT_LIBRARY},
    [OP_MATH_TAN] = {"tan_$(a)", EFFORT_LIBRARY},
    [OP_MATH_TANH] = {"tanh_$(a)", EFFORT_LIBRARY},
};

static bool is_conversion(OpKind op) {
    switch (op) {
    case OP_ARITH_EXTSI:
    case OP_ARITH_EXTUI:
    case OP_ARITH_TRUNCI:
    case OP_ARITH_EXTF:
    case OP_ARITH_TRUNCF:
    case OP_ARITH_SITOFP:
    case OP_ARITH_UITOFP:
    case OP_ARITH_FPTOSI:
    case OP_ARITH_FPTOUI:
        return true;
    default:
        return false;
    }
}

bool is_native_operation(OpKind op, uint32_t mode) {
    if (op == OP_ARITH_TRUNCF)
        return mode == ROUND_NEAREST_EVEN;
    return (scalar_formulas[op] && op != OP_MATH_ISNORMAL) || is_conversion(op) ||
           op == OP_ARITH_SELECT || op == OP_ARITH_BITCAST || op == OP_MATH_FPOWI;
}

// One operation that is being written.
typedef struct {
    Arena *arena;
    const Type *result;
    const Type *types[MAX_NODE_OPERANDS];
    const char *const *operands;
    uint32_t lanes;
    bool keeps_signs; // `a` and `b` mean `sa` and `sb`.
} Site;

// An operand as `a`, `b` or `c` is in a formula. Scalar formulas count on 64 bits.
static const char *unsigned_operand(const Site *site, uint32_t position) {
    const Type *type = site->types[position];
    const char *operand = site->operands[position];
    if (is_float(type) || site->keeps_signs)
        return operand;
    uint32_t bits = site->lanes == 1 ? 64 : held_bits(type);
    const char *cast = c_type(site->arena, 'u', bits, site->lanes);
    if (type->width == bits)
        return arena_printf(site->arena, "(%s)%s", cast, operand);
    return arena_printf(site->arena, "((%s)%s & %#" PRIx64 "U)", cast, operand, width_mask(type));
}

static const char *signed_operand(const Site *site, uint32_t position) {
    const char *operand = site->operands[position];
    bool widens = site->lanes == 1 && held_bits(site->types[position]) == 32;
    return widens ? arena_printf(site->arena, "(i64)%s", operand) : operand;
}

static Str word_meaning(const Site *site, Str word) {
    char last = word.bytes[word.length - 1];
    bool names_operand = last >= 'a' && last <= 'c';
    if (names_operand && word.length == 1)
        return str_of(unsigned_operand(site, last - 'a'));
    if (names_operand && word.length == 2 && word.bytes[0] == 's')
        return str_of(signed_operand(site, last - 'a'));
    if (str_is(word, "$"))
        return str_of(held_type(site->arena, site->result, site->lanes));
    if (str_is(word, "width"))
        return str_of(arena_printf(site->arena, "%uU", site->types[0]->width));
    return word;
}

static const char *expand(const Site *site, const char *formula) {
    Code code = {.arena = site->arena};
    while (*formula) {
        Str word = {formula, 0};
        while (isalnum((unsigned char)formula[word.length]) || formula[word.length] == '_')
            word.length++;
        word.length += word.length == 0;
        code_append(&code, word_meaning(site, word));
        formula += word.length;
    }
    return code_text(&code).bytes;
}

// By the set of orders for which a predicate holds. Only floats have the sets past ORDER_ANY.
static const char *const comparisons[] = {
    "a < a",
    "a == b",
    "a > b",
    "a >= b",
    "a < b",
    "a <= b",
    "(a < b) | (a > b)",
    "(a == a) & (b == b)",
};

// The result is -1 for true, in an i32.
static const char *comparison_text(const Site *site, OpKind op, uint32_t predicate) {
    unsigned orders = op == OP_ARITH_CMPF ? float_predicate_orders(predicate)
                                          : integer_predicate_orders(predicate);
    bool is_negated = orders & ORDER_NONE;
    const char *formula = comparisons[(is_negated ? ~orders : orders) & ORDER_ANY];
    Site compared = *site;
    compared.keeps_signs = op == OP_ARITH_CMPI && !predicate_is_unsigned(predicate);
    const char *test = expand(&compared, formula);
    if (site->lanes == 1)
        return arena_printf(site->arena, "-%s(%s)", is_negated ? "!" : "", test);
    return arena_printf(site->arena, "CONVERT(%s(%s), i32x%u)", is_negated ? "~" : "", test,
                        site->lanes);
}

static const char *select_text(const Site *site) {
    const char *const *operands = site->operands;
    if (site->lanes == 1)
        return arena_printf(site->arena, "%s ? %s : %s", operands[0], operands[1], operands[2]);
    return arena_printf(site->arena, "select_%s(CONVERT(%s, i%ux%u), %s, %s)",
                        held_type(site->arena, site->result, site->lanes), operands[0],
                        held_bits(site->result), site->lanes, operands[1], operands[2]);
}

static const char *bitcast_text(const Site *site) {
    Arena *arena = site->arena;
    const char *operand = site->operands[0];
    const char *held = held_type(arena, site->result, site->lanes);
    if (is_half(site->types[0]) || is_half(site->result))
        return value_of_stored(arena, site->result,
                               stored_of_value(arena, site->types[0], operand, site->lanes),
                               site->lanes);
    if (site->lanes > 1 || is_float(site->types[0]) == is_float(site->result))
        return arena_printf(arena, "(%s)%s", held, operand);
    return arena_printf(arena, "bits_%s(%s)", held, operand);
}

// The bits that the significand of a conversion's operand needs.
static uint32_t operand_precision(const Kernel *kernel, const Node *conversion) {
    const Node *operand = node_operand(kernel, conversion, 0);
    bool is_extended = operand->kind == NODE_OPERATION &&
                       (operand->op == OP_ARITH_EXTUI ||
                        (operand->op == OP_ARITH_EXTSI && conversion->op == OP_ARITH_SITOFP));
    const Type *type = is_extended ? node_operand(kernel, operand, 0)->type : operand->type;
    return is_float(type) ? float_precision(type->format) : type->width;
}

// Whether going through an f32 on the way to a half could round twice. An integer that an f32
// cannot hold overflows an f16 either way.
static bool rounds_twice(const Kernel *kernel, const Node *conversion) {
    const Type *to = conversion->type;
    return is_half(to) && operand_precision(kernel, conversion) > float_precision(FLOAT_F32) &&
           (conversion->op == OP_ARITH_TRUNCF || to->format != FLOAT_F16);
}

static bool is_exact_in_half(const Kernel *kernel, const Node *conversion) {
    return is_half(conversion->type) && !is_float(node_operand(kernel, conversion, 0)->type) &&
           operand_precision(kernel, conversion) <= float_precision(conversion->type->format);
}

static const char *conversion_text(const Site *site, const Kernel *kernel, const Node *node) {
    OpKind op = node->op;
    Arena *arena = site->arena;
    bool is_unsigned = op == OP_ARITH_EXTUI || op == OP_ARITH_UITOFP;
    const char *operand = is_unsigned ? unsigned_operand(site, 0) : site->operands[0];
    const char *to = op == OP_ARITH_FPTOUI
                         ? c_type(arena, 'u', held_bits(site->result), site->lanes)
                         : held_type(arena, site->result, site->lanes);
    const char *text = site->lanes > 1 ? arena_printf(arena, "CONVERT(%s, %s)", operand, to)
                       : rounds_twice(kernel, node)
                           ? arena_printf(arena, "round_to_odd((f64)%s)", operand)
                           : arena_printf(arena, "(%s)%s", to, operand);
    return is_exact_in_half(kernel, node) ? text : settled(arena, site->result, text, site->lanes);
}

// A bound that is no NaN spares the care for two of them, and one that is no zero that for its
// sign.
static const char *clamp_formula(const Kernel *kernel, const Node *node) {
    const Node *bound = node_operand(kernel, node, 1);
    if (bound->kind != NODE_CONSTANT)
        return NULL;
    double value = float_to_double(bound->type->format, bound->bits);
    if (value > 0 || value < 0)
        return node->op == OP_ARITH_MAXIMUMF ? "at_least_$(a, b)" : "at_most_$(a, b)";
    return node->op == OP_ARITH_MAXIMUMF && bound->bits == 0 ? "at_least_$(a, b) + b" : NULL;
}

static const char *formula_of(const Kernel *kernel, const Node *node, uint32_t lanes) {
    OpKind op = node->op;
    if ((op == OP_ARITH_MAXIMUMF || op == OP_ARITH_MINIMUMF) && lanes > 1 &&
        clamp_formula(kernel, node))
        return clamp_formula(kernel, node);
    if (op == OP_MATH_FMA && node->mode == FMA_CONTRACTED)
        return lanes == 1 ? "MULTIPLY_ADD(a, b, c)" : "multiply_add_$(a, b, c)";
    if (op == OP_MATH_FMA && node->mode == FMA_PAIRS)
        return lanes == 1 ? "multiply_add_pairs(a, b, c)" : "multiply_add_pairs_$(a, b, c)";
    if (op == OP_MATH_FMA && is_half(node->type))
        return "round_to_odd(fma((f64)a, (f64)b, (f64)c))";
    if (op == OP_ARITH_MULI && node->mode == MULTIPLY_PAIRS)
        return lanes == 1 ? "multiply_pairs(sa, sb)" : "multiply_pairs_$(sa, sb)";
    if (op == OP_ARITH_MULI && node->mode == MULTIPLY_BYTES)
        return lanes == 1 ? "multiply_bytes(sa, sb)" : "multiply_bytes_$(sa, sb)";
    if (op == OP_MATH_FPOWI)
        return "($)copysign(pow(fabs((f64)a), (f64)sb), sb % 2 ? a : 1)";
    if (lanes == 1 || vector_forms[op].formula == as_scalar)
        return scalar_formulas[op];
    return vector_forms[op].formula;
}

const char *operation_text(Arena *arena, const Kernel *kernel, const Node *node,
                           const char *const *operands, uint32_t lanes) {
    Site site = {arena, node->type, .operands = operands, .lanes = lanes};
    for (uint32_t i = 0; i < node->operand_count; i++)
        site.types[i] = node_operand(kernel, node, i)->type;
    OpKind op = node->op;
    if (op == OP_ARITH_CMPI || op == OP_ARITH_CMPF)
        return comparison_text(&site, op, node->mode);
    if (op == OP_ARITH_SELECT)
        return select_text(&site);
    if (op == OP_ARITH_BITCAST)
        return bitcast_text(&site);
    if (is_conversion(op))
        return conversion_text(&site, kernel, node);
    const char *exact = expand(&site, formula_of(kernel, node, lanes));
    if (is_float(site.types[0]) && !is_float(node->type))
        exact = arena_printf(arena, "(%s) != 0", exact);
    return settled(arena, node->type, exact, lanes);
}

bool has_vector_form(const Kernel *kernel, const Node *node) {
    OpKind op = node->op;
    if (is_conversion(op))
        return !rounds_twice(kernel, node);
    if (op == OP_MATH_FMA && is_half(node->type))
        return false;
    return vector_forms[op].formula || op == OP_ARITH_CMPI || op == OP_ARITH_CMPF ||
           op == OP_ARITH_SELECT || op == OP_ARITH_BITCAST;
}

bool is_library_call(const Node *node) {
    return node->kind == NODE_OPERATION && vector_forms[node->op].effort == EFFORT_LIBRARY;
}

double conversion_cycles(const Costs *costs, const Type *type) {
    return !is_half(type)              ? 0
           : type->format == FLOAT_F16 ? costs->convert_f16
                                       : costs->convert_bf16;
}

double operation_cycles(const Costs *costs, const Node *node) {
    return costs->operation[vector_forms[node->op].effort] +
           (is_half(node->type) ? costs->rounding_to_half : 0);
}
