// Simplifying seeded random scalar programs keeps their values on every small input.
#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "dialect/scalar/scalar.h"
#include "eval/noise.h"
#include "ir/float.h"
#include "ir/verify.h"
#include "pass/passes.h"

#include <cmocka.h>
#include <math.h>

enum { PROGRAMS = 6000, STEPS = 7, RESULTS = 3, NARROW = 3, WIDE = 5, MAX_VALUES = 256 };

typedef enum { BIT, NARROW_INTEGER, WIDE_INTEGER, HALF, SINGLE, SORT_COUNT } Sort;

static const double floats[] = {0.0, -0.0, 1, -1, 0.1, INFINITY, -INFINITY, NAN};

// The arguments are a bit, two narrow integers and a half. An input gives each some of its bits.
enum { ARGUMENTS = 4, INPUTS = 1 << (1 + 2 * NARROW) };

typedef struct {
    Context ctx;
    Builder builder;
    Noise noise;
    uint64_t draws;
    const Type *types[SORT_COUNT];
    ARRAY(Value *) values[SORT_COUNT];
} Writer;

static uint32_t draw(Writer *w, size_t bound) {
    return (uint32_t)(noise_bits(w->noise, w->draws++) % bound);
}

#define DRAW_FROM(w, list) (list)[draw(w, LENGTH_OF(list))]

static Value *draw_constant(Writer *w, Sort sort) {
    const Type *type = w->types[sort];
    const int64_t integers[] = {
        0, 1, -1, 2, 3, INT64_C(1) << (type->width - 1), (int64_t)draw(w, 32)};
    uint64_t bits = sort >= HALF ? float_from_double(type->format, DRAW_FROM(w, floats))
                                 : (uint64_t)DRAW_FROM(w, integers);
    return build_constant(&w->builder, scalar_to_attr(&w->ctx, type, (Scalar){bits, 0}));
}

// Mostly one of the latest, so that ops form the short chains that folds look for.
static Value *draw_value(Writer *w, Sort sort) {
    uint32_t count = w->values[sort].count;
    if (!count || draw(w, 4) == 0)
        return draw_constant(w, sort);
    return w->values[sort].items[count - 1 - draw(w, count < 3 ? count : 3)];
}

static Value *draw_cast(Writer *w, unsigned kind, Sort from, Sort to) {
    Value *source = draw_value(w, from);
    return build_value(&w->builder, kind, w->types[to], &source, 1);
}

static Value *draw_binary(Writer *w, unsigned kind, Sort sort) {
    Value *left = draw_value(w, sort);
    return build_binary(&w->builder, kind, left, draw_value(w, sort));
}

static Value *draw_comparison(Writer *w) {
    Sort sort = draw(w, SORT_COUNT);
    Value *left = draw_value(w, sort);
    Value *right = draw_value(w, sort);
    return sort >= HALF ? build_cmpf(&w->builder, draw(w, CMPF_TRUE + 1), left, right)
                        : build_cmpi(&w->builder, draw(w, CMPI_UGE + 1), left, right);
}

static Value *draw_integer_op(Writer *w, Sort sort) {
    static const unsigned common[] = {OP_ARITH_ADDI, OP_ARITH_SUBI, OP_ARITH_MULI,
                                      OP_ARITH_ANDI, OP_ARITH_ORI,  OP_ARITH_XORI};
    static const unsigned rare[] = {
        OP_ARITH_DIVSI, OP_ARITH_DIVUI, OP_ARITH_CEILDIVSI, OP_ARITH_CEILDIVUI, OP_ARITH_FLOORDIVSI,
        OP_ARITH_REMSI, OP_ARITH_REMUI, OP_ARITH_SHLI,      OP_ARITH_SHRSI,     OP_ARITH_SHRUI,
        OP_ARITH_MAXSI, OP_ARITH_MAXUI, OP_ARITH_MINSI,     OP_ARITH_MINUI};
    Sort other = draw(w, WIDE_INTEGER + 1);
    if (other != sort && draw(w, 2))
        return draw_cast(w,
                         other > sort ? OP_ARITH_TRUNCI
                         : draw(w, 2) ? OP_ARITH_EXTSI
                                      : OP_ARITH_EXTUI,
                         other, sort);
    if (sort == BIT && draw(w, 2))
        return draw_comparison(w);
    return draw_binary(w, draw(w, 3) ? DRAW_FROM(w, common) : DRAW_FROM(w, rare), sort);
}

static Value *draw_float_op(Writer *w, Sort sort) {
    static const unsigned kinds[] = {OP_ARITH_ADDF,    OP_ARITH_SUBF,     OP_ARITH_MULF,
                                     OP_ARITH_DIVF,    OP_ARITH_MAXIMUMF, OP_ARITH_MINIMUMF,
                                     OP_ARITH_MAXNUMF, OP_ARITH_MINNUMF};
    if (draw(w, 2))
        return draw_binary(w, DRAW_FROM(w, kinds), sort);
    if (draw(w, 2))
        return draw_cast(w, OP_ARITH_NEGF, sort, sort);
    return sort == HALF ? draw_cast(w, OP_ARITH_TRUNCF, SINGLE, HALF)
                        : draw_cast(w, OP_ARITH_EXTF, HALF, SINGLE);
}

static Value *draw_op(Writer *w, Sort sort) {
    if (draw(w, 8))
        return sort >= HALF ? draw_float_op(w, sort) : draw_integer_op(w, sort);
    Value *condition = draw_value(w, BIT);
    Value *if_true = draw_value(w, sort);
    return build_select(&w->builder, condition, if_true, draw_value(w, sort));
}

// Most of a function's ops are of one sort.
static Op *draw_function(Writer *w) {
    Context *ctx = &w->ctx;
    static const Sort arguments[ARGUMENTS] = {BIT, NARROW_INTEGER, NARROW_INTEGER, HALF};
    const Type *inputs[ARGUMENTS];
    for (uint32_t i = 0; i < ARGUMENTS; i++)
        inputs[i] = w->types[arguments[i]];
    w->builder = builder_at_end(ctx, block_new(ctx, 0, (Loc){0}), (Loc){0});
    Op *function =
        build_function(&w->builder, STR("f"), type_function(ctx, inputs, ARGUMENTS, NULL, 0));
    w->builder.block = op_body(function);
    memset(w->values, 0, sizeof w->values);
    for (uint32_t i = 0; i < ARGUMENTS; i++)
        ARRAY_PUSH(&ctx->arena, w->values[arguments[i]], &op_body(function)->args[i]);
    Sort favourite = draw(w, 2) ? NARROW_INTEGER : draw(w, SORT_COUNT);
    Value *results[RESULTS];
    const Type *outputs[RESULTS];
    for (uint32_t step = 0; step < STEPS; step++) {
        Sort sort = draw(w, 3) ? favourite : draw(w, SORT_COUNT);
        results[step % RESULTS] = draw_op(w, sort);
        outputs[step % RESULTS] = w->types[sort];
        ARRAY_PUSH(&ctx->arena, w->values[sort], results[step % RESULTS]);
    }
    build_return(&w->builder, results, RESULTS);
    op_props(function)[FUNC_TYPE] =
        attr_type(ctx, type_function(ctx, inputs, ARGUMENTS, outputs, RESULTS));
    return function;
}

typedef struct {
    bool is_defined; // No op gave poison or was undefined.
    uint64_t results[RESULTS];
} Outcome;

static Outcome run(const Op *function, uint32_t input) {
    Scalar values[MAX_VALUES] = {
        {input & 1, 0},
        {wrap_to_width(input >> 1, NARROW), 0},
        {input >> (1 + NARROW), 0},
        {float_from_double(FLOAT_F16, floats[(input + input / 8) % LENGTH_OF(floats)]), 0},
    };
    const Op *op = op_body(function)->first;
    for (; op->next; op = op->next) {
        Scalar operands[MAX_SCALAR_OPERANDS];
        for (uint32_t i = 0; i < op->operand_count; i++)
            operands[i] = values[op_operand(op, i)->id];
        ScalarOp scalar;
        if (!scalar_resolve(op, &scalar))
            assert_true(scalar_from_attr(op_props(op)[CONSTANT_VALUE], &values[op->results[0].id]));
        else if (scalar_run(&scalar, operands, &values[op->results[0].id]) != SCALAR_DEFINED)
            return (Outcome){0};
    }
    Outcome outcome = {.is_defined = true};
    for (uint32_t i = 0; i < RESULTS; i++) {
        const Value *result = op_operand(op, i);
        uint64_t bits = values[result->id].bits;
        bool is_nan =
            result->type->kind == TYPE_FLOAT && isnan(float_to_double(result->type->format, bits));
        outcome.results[i] = is_nan ? UINT64_MAX : bits;
    }
    return outcome;
}

static uint32_t count_after(Context *ctx, Op *function, void pass(Context *, Op *)) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    ir_number(ctx, function);
    pass(ctx, function);
    ir_verify(ctx, function);
    arena_release(&ctx->scratch, mark);
    return ctx->op_count;
}

static void check_programs(void *data) {
    Writer *w = data;
    Context *ctx = &w->ctx;
    dialects_register(ctx);
    w->types[BIT] = type_bool(ctx);
    w->types[NARROW_INTEGER] = type_integer(ctx, NARROW, SIGNLESS);
    w->types[WIDE_INTEGER] = type_integer(ctx, WIDE, SIGNLESS);
    w->types[HALF] = type_float(ctx, FLOAT_F16);
    w->types[SINGLE] = type_float(ctx, FLOAT_F32);
    uint32_t shortened = 0;
    for (uint32_t program = 0; program < PROGRAMS; program++) {
        Op *function = draw_function(w);
        uint32_t live = count_after(ctx, function, remove_dead_code);
        Outcome before[INPUTS];
        for (uint32_t input = 0; input < INPUTS; input++)
            before[input] = run(function, input);
        uint32_t left = count_after(ctx, function, simplify);
        shortened += left < live;
        for (uint32_t input = 0; input < INPUTS; input++) {
            Outcome after = run(function, input);
            if (before[input].is_defined &&
                (!after.is_defined ||
                 memcmp(before[input].results, after.results, sizeof after.results) != 0))
                fail_msg("program %u differs on input %u", program, input);
        }
        if (count_after(ctx, function, simplify) != left)
            fail_msg("a second sweep changes program %u", program);
    }
    assert_true(shortened > PROGRAMS / 2);
}

static void one_sweep_keeps_values_and_leaves_nothing(void **state) {
    (void)state;
    Writer writer = {0};
    context_init(&writer.ctx);
    if (!failure_catch(&writer.ctx.failure, check_programs, &writer))
        fail_msg("%s", writer.ctx.failure.message);
    context_free(&writer.ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_sweep_keeps_values_and_leaves_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
