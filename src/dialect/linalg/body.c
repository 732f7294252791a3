// The scalar bodies that the names of linalg ops imply. They are MLIR's, op for op.
#include "dialect/arith/arith.h"
#include "dialect/linalg/named.h"
#include "dialect/ops.h"
#include "ir/describe.h"
#include "text/text.h"

// The op that computes a function on each class of types, or 0 where it has no meaning.
typedef struct {
    uint16_t on_floats, on_integers, on_booleans, on_complex;
} FunctionOps;

static const FunctionOps function_ops[] = {
    [BODY_EXP] = {.on_floats = OP_MATH_EXP},
    [BODY_LOG] = {.on_floats = OP_MATH_LOG},
    [BODY_ABS] = {.on_floats = OP_MATH_ABSF},
    [BODY_CEIL] = {.on_floats = OP_MATH_CEIL},
    [BODY_FLOOR] = {.on_floats = OP_MATH_FLOOR},
    [BODY_NEGF] = {.on_floats = OP_ARITH_NEGF},
    [BODY_RECIPROCAL] = {.on_floats = OP_ARITH_DIVF},
    [BODY_ROUND] = {.on_floats = OP_MATH_ROUND},
    [BODY_SQRT] = {.on_floats = OP_MATH_SQRT},
    [BODY_RSQRT] = {.on_floats = OP_MATH_RSQRT},
    [BODY_SQUARE] = {.on_floats = OP_ARITH_MULF},
    [BODY_TANH] = {.on_floats = OP_MATH_TANH},
    [BODY_ERF] = {.on_floats = OP_MATH_ERF},
    [BODY_ADD] = {OP_ARITH_ADDF, OP_ARITH_ADDI, OP_ARITH_ORI, OP_COMPLEX_ADD},
    [BODY_SUB] = {OP_ARITH_SUBF, OP_ARITH_SUBI, 0, OP_COMPLEX_SUB},
    [BODY_MUL] = {OP_ARITH_MULF, OP_ARITH_MULI, OP_ARITH_ANDI, OP_COMPLEX_MUL},
    [BODY_DIV] = {OP_ARITH_DIVF, OP_ARITH_DIVSI, 0, OP_COMPLEX_DIV},
    [BODY_DIV_UNSIGNED] = {.on_integers = OP_ARITH_DIVUI},
    [BODY_MAX] = {OP_ARITH_MAXIMUMF, OP_ARITH_MAXSI, OP_ARITH_MAXSI, 0},
    [BODY_MIN] = {OP_ARITH_MINIMUMF, OP_ARITH_MINSI, OP_ARITH_MINSI, 0},
    [BODY_MAX_UNSIGNED] = {.on_integers = OP_ARITH_MAXUI},
    [BODY_MIN_UNSIGNED] = {.on_integers = OP_ARITH_MINUI},
    [BODY_POWF] = {.on_floats = OP_MATH_POWF},
};

// A body under construction.
typedef struct {
    Builder builder;
    const Op *op; // Whose it will be.
    Value *args, *init;
    LinalgCast cast;
} Body;

static unsigned function_op(const Body *body, NamedBody function, const Type *type) {
    const FunctionOps *ops = &function_ops[function];
    unsigned kind = 0;
    if (type->kind == TYPE_FLOAT)
        kind = ops->on_floats;
    else if (type->kind == TYPE_COMPLEX)
        kind = ops->on_complex;
    else if (type->kind == TYPE_INTEGER && type->signedness == SIGNLESS)
        kind = type->width == 1 ? ops->on_booleans : ops->on_integers;
    if (!kind)
        op_fail(body->builder.ctx, body->op, "cannot compute '%s' on elements of type %s",
                elementwise_kind_enum.cases[function].name, type_text(body->builder.ctx, type));
    return kind;
}

static Value *binary(Body *body, NamedBody function, Value *left, Value *right) {
    Context *ctx = body->builder.ctx;
    if (left->type != right->type)
        op_fail(ctx, body->op, "needs inputs of one element type, but has %s and %s",
                type_text(ctx, left->type), type_text(ctx, right->type));
    return build_binary(&body->builder, function_op(body, function, left->type), left, right);
}

static Value *float_constant(Body *body, const Type *type, const char *digits) {
    Context *ctx = body->builder.ctx;
    const char *text = arena_printf(&ctx->arena, "%s : %s", digits, type_text(ctx, type));
    return build_constant(&body->builder, read_attr(ctx, str_of(text)));
}

static Value *unary(Body *body, NamedBody function, Value *input) {
    unsigned kind = function_op(body, function, input->type);
    if (function == BODY_RECIPROCAL)
        return build_binary(&body->builder, kind, float_constant(body, input->type, "1.0"), input);
    if (function == BODY_SQUARE)
        return build_binary(&body->builder, kind, input, input);
    return build_value(&body->builder, kind, input->type, &input, 1);
}

// The op that converts one real number to another, or 0.
static unsigned conversion_op(const Type *from, const Type *to, LinalgCast cast) {
    bool is_signed = cast == CAST_SIGNED;
    bool widens = from->width < to->width;
    if (from->kind == TYPE_INDEX && to->kind == TYPE_INTEGER)
        return OP_ARITH_INDEX_CAST;
    if (from->kind == TYPE_FLOAT && to->kind == TYPE_INTEGER)
        return is_signed ? OP_ARITH_FPTOSI : OP_ARITH_FPTOUI;
    if (from->kind == TYPE_INTEGER && to->kind == TYPE_FLOAT)
        return is_signed ? OP_ARITH_SITOFP : OP_ARITH_UITOFP;
    if (from->kind != to->kind || from->width == to->width)
        return 0;
    if (from->kind == TYPE_FLOAT)
        return widens ? OP_ARITH_EXTF : OP_ARITH_TRUNCF;
    if (from->kind == TYPE_INTEGER && widens)
        return is_signed ? OP_ARITH_EXTSI : OP_ARITH_EXTUI;
    return from->kind == TYPE_INTEGER ? OP_ARITH_TRUNCI : 0;
}

static Value *convert(Body *body, Value *value, const Type *type);

static Value *convert_to_complex(Body *body, Value *value, const Type *type) {
    Builder *builder = &body->builder;
    Value *parts[2];
    if (value->type->kind == TYPE_COMPLEX) {
        parts[0] = build_value(builder, OP_COMPLEX_RE, value->type->element, &value, 1);
        parts[1] = build_value(builder, OP_COMPLEX_IM, value->type->element, &value, 1);
        parts[0] = convert(body, parts[0], type->element);
        parts[1] = convert(body, parts[1], type->element);
    } else {
        parts[0] = convert(body, value, type->element);
        parts[1] = float_constant(body, type->element, "0.0");
    }
    return build_value(builder, OP_COMPLEX_CREATE, type, parts, 2);
}

static Value *convert(Body *body, Value *value, const Type *type) {
    Context *ctx = body->builder.ctx;
    if (value->type == type)
        return value;
    if (type->kind == TYPE_COMPLEX && type->element->kind == TYPE_FLOAT)
        return convert_to_complex(body, value, type);
    unsigned kind = conversion_op(value->type, type, body->cast);
    if (!kind)
        op_fail(ctx, body->op, "cannot convert elements of type %s to %s",
                type_text(ctx, value->type), type_text(ctx, type));
    return build_value(&body->builder, kind, type, &value, 1);
}

// An input, in the type of the init.
static Value *input(Body *body, uint32_t position) {
    return convert(body, &body->args[position], body->init->type);
}

static Value *input_less_zero_point(Body *body, uint32_t position) {
    Value *value = input(body, position);
    return binary(body, BODY_SUB, value, input(body, position + 2));
}

static Value *accumulate_product(Body *body, Value *(*factor)(Body *, uint32_t)) {
    Value *left = factor(body, 0);
    return binary(body, BODY_ADD, body->init, binary(body, BODY_MUL, left, factor(body, 1)));
}

static Value *pool(Body *body, NamedBody function, LinalgCast cast) {
    body->cast = cast;
    return binary(body, function, body->init, input(body, 0));
}

static Value *integer_as(Body *body, int64_t value, const Type *type) {
    return convert(body, build_constant(&body->builder, attr_i64(body->builder.ctx, value)), type);
}

// One step of the C standard's example of rand().
static Value *next_random(Body *body, Value *state) {
    enum { MULTIPLIER = 1103515245, INCREMENT = 12345 };
    Value *product = binary(body, BODY_MUL, state, integer_as(body, MULTIPLIER, state->type));
    return binary(body, BODY_ADD, product, integer_as(body, INCREMENT, state->type));
}

static Value *random_number(Body *body) {
    static const char two_to_minus_32[] = "2.3283064e-10"; // As MLIR rounds it.
    Context *ctx = body->builder.ctx;
    const Type *f64 = type_float(ctx, FLOAT_F64);
    const Type *i32 = type_integer(ctx, 32, SIGNLESS);
    Value *low = &body->args[0];
    Value *offset = integer_as(body, INT32_MAX, f64);
    Value *column = convert(body, build_linalg_index(&body->builder, 1), i32);
    Value *row = convert(body, build_linalg_index(&body->builder, 0), i32);
    Value *state = next_random(body, binary(body, BODY_ADD, row, &body->args[2]));
    state = next_random(body, binary(body, BODY_ADD, column, state));
    Value *number = binary(body, BODY_ADD, offset, convert(body, state, f64));
    Value *range = binary(body, BODY_SUB, &body->args[1], low);
    Value *scale = binary(body, BODY_MUL, range, float_constant(body, f64, two_to_minus_32));
    number = binary(body, BODY_ADD, binary(body, BODY_MUL, number, scale), low);
    return convert(body, number, body->init->type);
}

static Value *compute(Body *body, NamedBody what) {
    Value *args = body->args;
    switch (what) {
    case BODY_SELECT:
        return build_value(&body->builder, OP_ARITH_SELECT, args[1].type,
                           (Value *[]){&args[0], &args[1], &args[2]}, 3);
    case BODY_FILL:
        return &args[0];
    case BODY_COPY:
        return input(body, 0);
    case BODY_RANDOM:
        return random_number(body);
    case BODY_PRODUCT:
        return accumulate_product(body, input);
    case BODY_QUANTIZED:
        return accumulate_product(body, input_less_zero_point);
    case BODY_POOL_SUM:
        return pool(body, BODY_ADD, CAST_SIGNED);
    case BODY_POOL_MAX:
        return pool(body, BODY_MAX, CAST_SIGNED);
    case BODY_POOL_MIN:
        return pool(body, BODY_MIN, CAST_SIGNED);
    case BODY_POOL_MAX_UNSIGNED:
        return pool(body, BODY_MAX_UNSIGNED, CAST_UNSIGNED);
    case BODY_POOL_MIN_UNSIGNED:
        return pool(body, BODY_MIN_UNSIGNED, CAST_UNSIGNED);
    default:
        return what < BODY_ADD ? unary(body, what, args) : binary(body, what, args, args + 1);
    }
}

static uint32_t body_input_count(NamedBody what) {
    if (what < BODY_ADD || what == BODY_FILL || what == BODY_COPY)
        return 1;
    if (what == BODY_SELECT || what == BODY_RANDOM)
        return 3;
    return what == BODY_QUANTIZED ? 4 : 2;
}

Block *implied_body(Context *ctx, const Op *op, NamedBody body, LinalgCast cast) {
    uint32_t input_count = op->operand_count - 1;
    Block *block = block_new(ctx, op->operand_count, op->loc);
    for (uint32_t i = 0; i < op->operand_count; i++)
        block->args[i].type = linalg_element(op_operand_type(op, i));
    Body state = {builder_at_end(ctx, block, op->loc), op, block->args, &block->args[input_count],
                  cast};
    Value *result = compute(&state, body);
    build_linalg_yield(&state.builder, &result, 1);
    block->is_implied = true;
    return block;
}

// The case that a property holds, or `absent`. The op may not have been checked against its row.
static int64_t enum_or(const Attr *attr, const EnumDef *def, int64_t absent) {
    return attr && attr->kind == ATTR_ENUM && attr->enum_def == def ? attr->integer : absent;
}

bool named_can_cast(unsigned kind) {
    return kind == OP_LINALG_COPY || kind == OP_LINALG_MATMUL || kind == OP_LINALG_BATCH_MATMUL ||
           kind == OP_LINALG_CONTRACT;
}

LinalgCast named_cast(const Op *op) {
    if (!named_can_cast(op->kind))
        return CAST_SIGNED;
    const Attr *cast = op_props(op)[op->kind == OP_LINALG_COPY ? COPY_CAST : MATMUL_CAST];
    return (LinalgCast)enum_or(cast, &linalg_cast_enum, CAST_SIGNED);
}

// A transpose or a broadcast yields its input, as a fill does.
static NamedBody body_of(const Op *op) {
    const NamedOp *named = named_op(op->kind);
    if (!named || named->body != BODY_BY_KIND)
        return named ? named->body : BODY_FILL;
    return (NamedBody)enum_or(op_props(op)[ELEMENTWISE_KIND], &elementwise_kind_enum, BODY_BY_KIND);
}

Op *imply_body(Builder *builder, Op *op) {
    Context *ctx = builder->ctx;
    NamedBody body = body_of(op);
    if (body == BODY_BY_KIND)
        op_fail(ctx, op, "needs a `kind` such as #linalg.elementwise_kind<add>");
    if (op->operand_count != body_input_count(body) + 1)
        op_fail(ctx, op, "needs %u operands in `ins` and one in `outs`, but has %u in all",
                body_input_count(body), op->operand_count);
    if (op->region_count == 1 && !op_body(op))
        region_append(op_region(op, 0), implied_body(ctx, op, body, named_cast(op)));
    const NamedOp *named = named_op(op->kind);
    if (named && named_op_states_maps(named) && named->family != FAMILY_CONTRACT &&
        !op_props(op)[PROP_INDEXING_MAPS])
        op_props(op)[PROP_INDEXING_MAPS] = implied_nest(ctx, op)->maps;
    return op;
}

bool linalg_has_implied_body(const Op *op) {
    return op->info->def->upgrade == imply_body;
}

// Flags such as fast-math only permit other results, so they may differ.
static bool computes_the_same(const Value *written, const Value *implied, const Block *body) {
    if (written->type != implied->type || written->is_argument != implied->is_argument)
        return false;
    if (implied->is_argument)
        return written == &body->args[implied->position];
    const Op *op = implied->op;
    if (written->op->kind != op->kind)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!computes_the_same(op_operand(written->op, i), op_operand(op, i), body))
            return false;
    return op->operand_count ||
           op_props(written->op)[CONSTANT_VALUE] == op_props(op)[CONSTANT_VALUE];
}

typedef struct {
    Context *ctx;
    const Op *op;
    bool is_implied;
} Comparison;

static void compare_bodies(void *data) {
    Comparison *comparison = data;
    const Op *op = comparison->op;
    const Block *written = op_body(op);
    const Block *implied = implied_body(comparison->ctx, op, body_of(op), named_cast(op));
    comparison->is_implied =
        computes_the_same(op_operand(written->last, 0), op_operand(implied->last, 0), written);
    FOR_OPS (inner, written)
        comparison->is_implied &= op_has(inner, TRAIT_PURE);
}

// MLIR's generic form shows a cache of the maps, which the verifier has found to be right.
static void drop_memoized_maps(Context *ctx, Op *op) {
    if (dictionary_get(op->attrs, MEMOIZED_MAPS))
        op->attrs = dictionary_with(ctx, op->attrs, attr_string(ctx, MEMOIZED_MAPS), NULL);
}

void keep_written_body(Builder *builder, Op *op) {
    Context *ctx = builder->ctx;
    drop_memoized_maps(ctx, op);
    if (op_body(op)->is_implied)
        return;
    // The name may imply no body at all for these types.
    Comparison comparison = {ctx, op, false};
    if (!failure_catch(&ctx->failure, compare_bodies, &comparison) && ctx->failure.out_of_memory)
        failure_propagate(&ctx->failure);
    if (!comparison.is_implied)
        linalg_generalize(builder, op);
}
