// The meaning of scalar ops at their edges: where they are poison or undefined, and how they round.
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "ir/verify.h"
#include "text/text.h"

#include <cmocka.h>

typedef struct {
    const char *a, *b; // Constants. Where there is no `b`, it is `a`.
    const char *op;
    const char *expected; // The last result, or "poison" or "undefined".
} Case;

static const Case cases[] = {
    {"127 : i8", "1 : i8", "arith.addi %a, %b : i8", "-128 : i8"},
    {"127 : i8", "1 : i8", "arith.addi %a, %b overflow<nsw> : i8", "poison"},
    {"127 : i8", "1 : i8", "arith.addi %a, %b overflow<nuw> : i8", "-128 : i8"},
    {"0", "1", "arith.subi %a, %b overflow<nuw> : i64", "poison"},
    {"4294967296", NULL, "arith.muli %a, %b overflow<nuw> : i64", "poison"},
    {"-128 : i8", "-1 : i8", "arith.divsi %a, %b : i8", "undefined"},
    {"-9223372036854775808", "-1", "arith.floordivsi %a, %b : i64", "undefined"},
    {"-9223372036854775808", "-1", "arith.remsi %a, %b : i64", "0"},
    {"true", NULL, "arith.divsi %a, %b : i1", "undefined"},
    {"7", "0", "arith.remui %a, %b : i64", "undefined"},
    {"7", "2", "arith.divui %a, %b exact : i64", "poison"},
    {"7", "-2", "arith.ceildivsi %a, %b : i64", "-3"},
    {"7", "-2", "arith.floordivsi %a, %b : i64", "-4"},
    {"1 : i5", "5 : i5", "arith.shli %a, %b : i5", "poison"},
    {"1 : i5", "4 : i5", "arith.shli %a, %b overflow<nsw> : i5", "poison"},
    {"-1 : i5", "4 : i5", "arith.shli %a, %b overflow<nsw> : i5", "-16 : i5"},
    {"-6 : i5", "1 : i5", "arith.shrsi %a, %b exact : i5", "-3 : i5"},
    {"-6 : i5", "2 : i5", "arith.shrui %a, %b exact : i5", "poison"},
    {"-1 : i16", NULL, "arith.trunci %a overflow<nuw> : i16 to i8", "poison"},
    {"-1 : i16", NULL, "arith.trunci %a overflow<nsw> : i16 to i8", "-1 : i8"},
    {"-1 : i7", "1 : i7", "arith.cmpi ugt, %a, %b : i7", "true"},
    {"-1", "1", "arith.addui_extended %a, %b : i64, i1", "true"},
    {"-1", "2", "arith.mulsi_extended %a, %b : i64", "-1"},
    {"-1", "2", "arith.mului_extended %a, %b : i64", "1"},
    {"0 : i9", NULL, "math.ctlz %a : i9", "9 : i9"},
    {"3 : i9", NULL, "math.ctlz %a : i9", "7 : i9"},
    {"-1", "-3", "math.ipowi %a, %b : i64", "-1"},
    {"0", "-3", "math.ipowi %a, %b : i64", "undefined"},
    {"-0.0", "0.0", "arith.maximumf %a, %b : f64", "0.0"},
    {"0.0", "-0.0", "arith.minimumf %a, %b : f64", "-0.0"},
    {"1.0 : f16", "0x7E00 : f16", "arith.maximumf %a, %b : f16", "0x7E00 : f16"},
    {"1.0 : f16", "0x7E00 : f16", "arith.maxnumf %a, %b : f16", "1.0 : f16"},
    {"1.0 : f16", "0x7E00 : f16", "arith.cmpf ult, %a, %b : f16", "true"},
    {"1.0 : f16", "0x7E00 : f16", "arith.cmpf one, %a, %b : f16", "false"},
    {"0.0 : f32", NULL, "arith.divf %a, %b : f32", "0x7FC00000 : f32"},
    {"2048.0 : f16", "1.0 : f16", "arith.addf %a, %b : f16", "2048.0 : f16"},
    {"2049.0", NULL, "arith.truncf %a upward : f64 to f16", "2050.0 : f16"},
    {"-2049.0", NULL, "arith.truncf %a upward : f64 to f16", "-2048.0 : f16"},
    {"-2049.0", NULL, "arith.truncf %a to_nearest_away : f64 to f16", "-2050.0 : f16"},
    {"1.0e9", NULL, "arith.truncf %a toward_zero : f64 to f16", "65504.0 : f16"},
    // 2^60 + 2^36 + 1 is just over a tie, and would be one as a double.
    {"1152921573326323713", NULL, "arith.sitofp %a : i64 to f32", "0x5D800001 : f32"},
    {"-128.9", NULL, "arith.fptosi %a : f64 to i8", "-128 : i8"},
    {"128.0", NULL, "arith.fptosi %a : f64 to i8", "poison"},
    {"-0.9", NULL, "arith.fptoui %a : f64 to i8", "0 : i8"},
    {"-1.0", NULL, "arith.fptoui %a : f64 to i8", "poison"},
    {"1.5 : f4E2M1FN", "4.0 : f8E8M0FNU", "arith.scaling_extf %a, %b : f4E2M1FN, f8E8M0FNU to f32",
     "6.0 : f32"},
    {"2.5 : f32", NULL, "math.roundeven %a : f32", "2.0 : f32"},
    {"2.5 : f32", NULL, "math.round %a : f32", "3.0 : f32"},
    {"0x0400 : f16", NULL, "math.isnormal %a : f16", "true"},
    {"0x03FF : f16", NULL, "math.isnormal %a : f16", "false"},
    {"-2.0", "-3 : i8", "math.fpowi %a, %b : f64, i8", "-0.125"},
    {"0.0", NULL, "math.sincos %a : f64", "1.0"},
    {"3.0 : f32", "4.0 : f32", "complex.create %a, %b : complex<f32>", "[3.0 : f32, 4.0 : f32]"},
    {"0x4080000040400000", NULL, "complex.bitcast %a : i64 to complex<f32>",
     "[3.0 : f32, 4.0 : f32]"},
};

static void check_case(Context *ctx, const Case *c) {
    const char *text =
        arena_printf(&ctx->arena, "%%a = arith.constant %s\n%%b = arith.constant %s\n%s", c->a,
                     c->b ? c->b : c->a, c->op);
    Op *module = read_module(ctx, str_of(text)).op;
    ir_verify(ctx, module);
    const Op *op = op_body(module)->last;
    Scalar operands[MAX_SCALAR_OPERANDS];
    for (uint32_t i = 0; i < op->operand_count; i++)
        assert_true(
            scalar_from_attr(op_props(op_operand(op, i)->op)[CONSTANT_VALUE], &operands[i]));
    ScalarOp scalar;
    Scalar results[MAX_SCALAR_RESULTS];
    assert_true(scalar_resolve(op, &scalar));
    ScalarStatus status = scalar_run(&scalar, operands, results);
    ScalarStatus wanted = strcmp(c->expected, "poison") == 0      ? SCALAR_POISON
                          : strcmp(c->expected, "undefined") == 0 ? SCALAR_UNDEFINED
                                                                  : SCALAR_DEFINED;
    uint32_t last = op->result_count - 1;
    const Attr *value = scalar_to_attr(ctx, op->results[last].type, results[last]);
    if (status != wanted ||
        (status == SCALAR_DEFINED && value != read_attr(ctx, str_of(c->expected))))
        fail_msg("%s\ngives %s with status %d, not %s", text, attr_to_text(ctx, value), status,
                 c->expected);
}

static void check_cases(void *ctx) {
    dialects_register(ctx);
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        check_case(ctx, &cases[i]);
}

static void edges_have_their_values(void **state) {
    (void)state;
    Context ctx;
    context_init(&ctx);
    if (!failure_catch(&ctx.failure, check_cases, &ctx))
        fail_msg("%s", ctx.failure.message);
    context_free(&ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(edges_have_their_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
