#include "dialect/arith/arith.h"

#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "ir/dense.h"
#include "ir/verify.h"
#include "text/parser.h"
#include "text/printer.h"

const EnumCase integer_predicate_cases[] = {
    {"eq", CMPI_EQ},
    {"ne", CMPI_NE},
    {"slt", CMPI_SLT},
    {"sle", CMPI_SLE},
    {"sgt", CMPI_SGT},
    {"sge", CMPI_SGE},
    {"ult", CMPI_ULT},
    {"ule", CMPI_ULE},
    {"ugt", CMPI_UGT},
    {"uge", CMPI_UGE},
    {0},
};

static const EnumCase float_predicate_cases[] = {
    {"false", CMPF_FALSE},
    {"oeq", CMPF_OEQ},
    {"ogt", CMPF_OGT},
    {"oge", CMPF_OGE},
    {"olt", CMPF_OLT},
    {"ole", CMPF_OLE},
    {"one", CMPF_ONE},
    {"ord", CMPF_ORD},
    {"ueq", CMPF_UEQ},
    {"ugt", CMPF_UGT},
    {"uge", CMPF_UGE},
    {"ult", CMPF_ULT},
    {"ule", CMPF_ULE},
    {"une", CMPF_UNE},
    {"uno", CMPF_UNO},
    {"true", CMPF_TRUE},
    {0},
};

static const EnumCase fastmath_cases[] = {
    {"none", 0},
    {"reassoc", FASTMATH_REASSOC},
    {"nnan", 1 << 1},
    {"ninf", 1 << 2},
    {"nsz", 1 << 3},
    {"arcp", 1 << 4},
    {"contract", 1 << 5},
    {"afn", 1 << 6},
    {"fast", (1 << 7) - 1},
    {0},
};

static const EnumCase overflow_cases[] = {
    {"none", 0}, {"nsw", NO_SIGNED_WRAP}, {"nuw", NO_UNSIGNED_WRAP}, {0}};

static const EnumCase rounding_cases[] = {
    {"to_nearest_even", ROUND_NEAREST_EVEN},
    {"downward", ROUND_DOWNWARD},
    {"upward", ROUND_UPWARD},
    {"toward_zero", ROUND_TOWARD_ZERO},
    {"to_nearest_away", ROUND_NEAREST_AWAY},
    {0},
};

static const EnumCase atomic_cases[] = {
    {"addf", ATOMIC_ADDF},
    {"addi", ATOMIC_ADDI},
    {"andi", ATOMIC_ANDI},
    {"assign", ATOMIC_ASSIGN},
    {"maximumf", ATOMIC_MAXIMUMF},
    {"maxnumf", ATOMIC_MAXNUMF},
    {"maxs", ATOMIC_MAXS},
    {"maxu", ATOMIC_MAXU},
    {"minimumf", ATOMIC_MINIMUMF},
    {"minnumf", ATOMIC_MINNUMF},
    {"mins", ATOMIC_MINS},
    {"minu", ATOMIC_MINU},
    {"mulf", ATOMIC_MULF},
    {"muli", ATOMIC_MULI},
    {"ori", ATOMIC_ORI},
    {"xori", ATOMIC_XORI},
    {0},
};

static const EnumDef cmpi_enum = {"cmpi_predicate", .width = 64, .cases = integer_predicate_cases};
static const EnumDef cmpf_enum = {"cmpf_predicate", .width = 64, .cases = float_predicate_cases};
static const EnumDef fastmath_enum = {"fastmath", "arith.fastmath", 32, ",",
                                      .cases = fastmath_cases};
static const EnumDef overflow_enum = {"overflow", "arith.overflow", 32, ", ",
                                      .cases = overflow_cases};
static const EnumDef rounding_enum = {"rounding_mode", .width = 32, .cases = rounding_cases};
const EnumDef atomic_kind_enum = {"atomic_kind", .width = 64, .cases = atomic_cases};

unsigned atomic_combiner(int64_t kind) {
    static const OpKind atomic_ops[] = {
        OP_ARITH_ADDF,     OP_ARITH_ADDI,    OP_ARITH_ANDI,  OP_UNREGISTERED,
        OP_ARITH_MAXIMUMF, OP_ARITH_MAXNUMF, OP_ARITH_MAXSI, OP_ARITH_MAXUI,
        OP_ARITH_MINIMUMF, OP_ARITH_MINNUMF, OP_ARITH_MINSI, OP_ARITH_MINUI,
        OP_ARITH_MULF,     OP_ARITH_MULI,    OP_ARITH_ORI,   OP_ARITH_XORI,
    };
    return atomic_ops[kind];
}

bool value_written_integer(const Value *value, int64_t *integer) {
    const Op *op = value_op(value);
    const Attr *constant = op && op_has(op, TRAIT_CONSTANT) ? op_props(op)[CONSTANT_VALUE] : NULL;
    if (!constant || constant->kind != ATTR_INTEGER || constant->type->width > 64)
        return false;
    *integer = constant->integer;
    return true;
}

bool value_integer(const Value *value, int64_t *integer) {
    return value_producer(value) && value_written_integer(value, integer);
}

uint64_t dense_bits(const Attr *dense, size_t index) {
    uint64_t bits = 0;
    dense_read(dense, index, 1, &bits);
    return wrap_to_width(bits, dense->type->element->width);
}

bool value_uniform(const Value *value, uint64_t *bits) {
    const Attr *constant = value_constant(value);
    const Type *element = type_scalar(value->type);
    if (!constant || element->kind == TYPE_COMPLEX || !scalar_type_fits(element))
        return false;
    if (constant->kind == ATTR_INTEGER || constant->kind == ATTR_FLOAT)
        *bits = wrap_to_width(constant->bits, element->width);
    else if (constant->kind == ATTR_DENSE && dense_is_splat(constant))
        *bits = dense_bits(constant, 0);
    else
        return false;
    return true;
}

Value *value_inverted(const Value *value) {
    const Op *op = value_producer_of_kind(value, OP_ARITH_XORI);
    uint64_t bits;
    bool inverts = op && value_uniform(op_operand(op, 1), &bits) &&
                   sign_extend(bits, type_scalar(value->type)->width) == -1;
    return inverts ? op_operand(op, 0) : NULL;
}

Value *build_constant(Builder *builder, const Attr *value) {
    Value *result = build_value(builder, OP_ARITH_CONSTANT, attr_value_type(value), NULL, 0);
    op_props(result->op)[CONSTANT_VALUE] = value;
    return result;
}

Value *build_index_constant(Builder *builder, int64_t value) {
    return build_constant(builder, attr_index(builder->ctx, value));
}

// A constant moves to the top of its function and becomes a global, so it takes its memory even if
// the op that it replaces would never have run.
Value *build_splat_constant(Builder *builder, const Type *type, const Attr *element) {
    enum { MAX_ELEMENTS = 1 << 30 };
    bool is_small = type->kind == TYPE_VECTOR || type->kind == TYPE_TENSOR;
    int64_t count = 1; // Without the dims of size 0, beside which strides may still overflow.
    for (uint32_t d = 0; is_small && type->kind == TYPE_TENSOR && d < type->rank; d++)
        is_small = type->shape[d] != DYNAMIC &&
                   !__builtin_mul_overflow(count, type->shape[d] ? type->shape[d] : 1, &count) &&
                   count <= MAX_ELEMENTS;
    return element && is_small ? build_constant(builder, attr_splat(builder->ctx, type, element))
                               : NULL;
}

Value *build_uniform_for(Builder *builder, const Op *op, uint32_t result, uint64_t bits) {
    const Type *type = op->results[result].type;
    const Type *element = type_scalar(type);
    if (!scalar_type_fits(element))
        return NULL;
    const Attr *number = scalar_to_attr(builder->ctx, element, (Scalar){bits, 0});
    if (!op_is_of_dialect(op, &index_dialect) || (type->kind != TYPE_INDEX && type->width != 1))
        return type == element ? build_constant(builder, number)
                               : build_splat_constant(builder, type, number);
    unsigned kind = type->kind == TYPE_INDEX ? OP_INDEX_CONSTANT : OP_INDEX_BOOL_CONSTANT;
    Value *constant = build_value(builder, kind, type, NULL, 0);
    op_props(constant->op)[CONSTANT_VALUE] = number;
    return constant;
}

Value *build_mixed(Builder *builder, Mixed index) {
    return index.value ? index.value : build_index_constant(builder, index.constant);
}

Value *build_binary(Builder *builder, unsigned kind, Value *left, Value *right) {
    return build_value(builder, kind, left->type, (Value *[]){left, right}, 2);
}

void promise_no_overflow(Context *ctx, Op *op) {
    op_props(op)[OVERFLOW_FLAGS] = attr_enum(ctx, &overflow_enum, NO_SIGNED_WRAP);
}

static Value *build_comparison(Builder *builder, unsigned kind, unsigned predicate, Value *left,
                               Value *right) {
    const Type *type = type_with_element(builder->ctx, left->type, type_bool(builder->ctx));
    Value *result = build_value(builder, kind, type, (Value *[]){left, right}, 2);
    op_props(result->op)[COMPARE_PREDICATE] = attr_i64(builder->ctx, predicate);
    return result;
}

Value *build_cmpi(Builder *builder, IntegerPredicate predicate, Value *left, Value *right) {
    return build_comparison(builder, OP_ARITH_CMPI, predicate, left, right);
}

Value *build_cmpf(Builder *builder, FloatPredicate predicate, Value *left, Value *right) {
    return build_comparison(builder, OP_ARITH_CMPF, predicate, left, right);
}

Value *build_not(Builder *builder, Value *condition) {
    Value *truth = build_constant(builder, attr_bool(builder->ctx, true));
    return build_binary(builder, OP_ARITH_XORI, condition, truth);
}

Value *build_select(Builder *builder, Value *condition, Value *if_true, Value *if_false) {
    Value *operands[] = {condition, if_true, if_false};
    return build_value(builder, OP_ARITH_SELECT, if_true->type, operands, LENGTH_OF(operands));
}

enum { MAX_DIGITS = sizeof "-9223372036854775808" };

// Writes backwards from `end`, and returns where the number starts.
static char *prepend_decimal(char *end, int64_t value) {
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--end = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--end = '-';
    return end;
}

static char *prepend_text(char *end, const char *text) {
    for (size_t length = strlen(text); length;)
        *--end = text[--length];
    return end;
}

void name_integer(Printer *printer, const Op *op, const char *prefix, const Attr *integer,
                  const char *suffix) {
    char name[3 * MAX_DIGITS];
    char *end = name + sizeof name;
    char *start = prepend_text(end, suffix);
    if (integer->type->kind == TYPE_INTEGER)
        start = prepend_text(prepend_decimal(start, integer->type->width), "_i");
    start = prepend_text(prepend_decimal(start, integer->integer), prefix);
    name_value(printer, op_result(op, 0), (Str){start, (size_t)(end - start)});
}

static void name_wide_constant(Printer *printer, const Op *op, const Attr *integer) {
    const char *text = attr_to_text(printer->ctx, integer);
    int digits = (int)strspn(text, "-0123456789");
    const char *name =
        arena_printf(&printer->ctx->scratch, "c%.*s_i%u", digits, text, integer->type->width);
    name_value(printer, op_result(op, 0), str_of(name));
}

static void name_constant(Printer *printer, const Op *op) {
    const Attr *value = op_props(op)[CONSTANT_VALUE];
    if (value->kind != ATTR_INTEGER)
        name_value(printer, op_result(op, 0), STR("cst"));
    else if (value->type->width == 1)
        name_value(printer, op_result(op, 0), value->integer ? STR("true") : STR("false"));
    else if (value->type->width > 64)
        name_wide_constant(printer, op, value);
    else
        name_integer(printer, op, "c", value, "");
}

// A constant times vector.vscale is %c4_vscale.
static void name_product(Printer *printer, const Op *op) {
    for (uint32_t side = 0; side < 2; side++) {
        const Attr *factor = value_constant(op_operand(op, side));
        const Op *other = value_op(op_operand(op, 1 - side));
        if (factor && factor->kind == ATTR_INTEGER && other && !other->operand_count &&
            str_is(attr_text(other->info->name), "vector.vscale"))
            name_integer(printer, op, "c", factor, "_vscale");
    }
}

static void verify_constant(Context *ctx, Op *op) {
    const Attr *value = op_props(op)[CONSTANT_VALUE];
    const Type *type = op->results[0].type;
    // Another dialect may have its own kind of elements, as IREE has for parameters.
    if (value->kind == ATTR_STRING || (value->kind == ATTR_OPAQUE && !type_is_shaped(type)))
        op_fail(ctx, op, "needs an integer, a float or elements, not %s", attr_to_text(ctx, value));
    if (type->kind == TYPE_INTEGER && type->signedness != SIGNLESS)
        op_fail(ctx, op, "needs a signless type such as i%u, not %s", type->width,
                type_text(ctx, type));
    if (type->kind == TYPE_VECTOR && type->scalable &&
        (value->kind != ATTR_DENSE || !dense_is_splat(value)))
        op_fail(ctx, op, "needs one value for all the elements of a scalable vector");
}

// The condition's type is written only where it is not i1.
static void parse_select(Parser *parser, OpState *state) {
    for (uint32_t group = 0; group < 3; group++) {
        if (group)
            expect(parser, ",");
        parse_operand(parser, &state->operands[group]);
    }
    parse_attrs(parser, state);
    expect(parser, ":");
    const Type *condition = type_bool(parser->ctx);
    const Type *result = parse_type(parser);
    if (accept(parser, ",")) {
        condition = result;
        result = parse_type(parser);
    }
    LIST_PUSH(parser, state->operand_types[0], condition);
    LIST_PUSH(parser, state->result_types[0], result);
}

static void print_select(Printer *printer, const Op *op) {
    print_text(printer, " ");
    print_operands(printer, op, all_operands(op));
    print_attrs(printer, op, 0);
    print_text(printer, " : ");
    if (type_is_shaped(op_operand(op, 0)->type)) {
        print_type(printer, op_operand(op, 0)->type);
        print_text(printer, ", ");
    }
    print_type(printer, op->results[0].type);
}

static void verify_select(Context *ctx, Op *op) {
    const Type *condition = op_operand(op, 0)->type;
    const Type *each = type_with_element(ctx, op->results[0].type, type_bool(ctx));
    if (condition != type_bool(ctx) && condition != each)
        op_fail(ctx, op, "needs a condition of type i1 or %s, not %s", type_text(ctx, each),
                type_text(ctx, condition));
}

static _Noreturn void fail_cast(Context *ctx, const Op *op, const char *need) {
    op_fail(ctx, op, "cannot cast %s to %s: %s", type_text(ctx, op_operand(op, 0)->type),
            type_text(ctx, op->results[0].type), need);
}

static uint32_t tensor_rank(const Type *type) {
    return type->kind == TYPE_TENSOR ? type->rank : 0;
}

// Tensors must agree even in which of their sizes are dynamic.
static void verify_cast(Context *ctx, Op *op) {
    const Type *from = op_operand(op, 0)->type;
    const Type *to = op->results[0].type;
    if (!type_is_shaped(from) && !type_is_shaped(to))
        return;
    uint32_t rank = tensor_rank(from);
    if (!shapes_are_compatible(from, to) || rank != tensor_rank(to) ||
        (rank && type_dynamic_dims(from) != type_dynamic_dims(to)))
        fail_cast(ctx, op, "the shapes must be the same");
}

static int64_t bits_gained(const Op *op) {
    return (int64_t)type_scalar(op->results[0].type)->width -
           type_scalar(op_operand(op, 0)->type)->width;
}

static void verify_widening(Context *ctx, Op *op) {
    verify_cast(ctx, op);
    if (bits_gained(op) <= 0)
        fail_cast(ctx, op, "the result must be wider");
}

static void verify_narrowing(Context *ctx, Op *op) {
    verify_cast(ctx, op);
    if (bits_gained(op) >= 0)
        fail_cast(ctx, op, "the result must be narrower");
}

static void verify_bitcast(Context *ctx, Op *op) {
    verify_cast(ctx, op);
    if (bits_gained(op) != 0)
        fail_cast(ctx, op, "the widths must be the same");
}

static void verify_index_cast(Context *ctx, Op *op) {
    verify_cast(ctx, op);
    if (type_scalar(op_operand(op, 0)->type)->kind == type_scalar(op->results[0].type)->kind)
        fail_cast(ctx, op, "one must hold indices and the other integers");
}

static const OpDef ops[] = {
#include "dialect/arith/arith.def"
};

static const EnumDef *const enums[] = {
    &cmpi_enum, &cmpf_enum, &fastmath_enum, &overflow_enum, &rounding_enum, &atomic_kind_enum, NULL,
};

const Dialect arith_dialect = {
    .name = "arith", .ops = ops, .op_count = LENGTH_OF(ops), .enums = enums};
