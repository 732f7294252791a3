// The builders that choose an op or work out a type: what they build verifies, and is as expected.
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "dialect/vector/vector.h"
#include "ir/affine.h"
#include "ir/verify.h"
#include "text/text.h"

#include <cmocka.h>

typedef struct {
    Context ctx;
    Op *module;
    Builder builder; // Before the return of the module's function.
    Value *args;
} Fixture;

static void open_function(Fixture *f, const char *arguments) {
    const char *text = arena_printf(&f->ctx.arena, "func.func @f(%s) { return }", arguments);
    f->module = read_module(&f->ctx, str_of(text)).op;
    Block *body = op_body(op_body(f->module)->first);
    f->builder = builder_before(&f->ctx, body->last);
    f->args = body->args;
}

// Runs a test, and reports an error that it raises.
static void run(void (*test)(void *fixture)) {
    Fixture f;
    context_init(&f.ctx);
    if (!failure_catch(&f.ctx.failure, test, &f))
        fail_msg("%s", f.ctx.failure.message);
    context_free(&f.ctx);
}

// The loops are the letters from `a` on.
typedef struct {
    const char *indices[3];
    uint32_t loop_count;
    LinalgCast cast;
    OpKind kind;
} Contraction;

static const Contraction contractions[] = {
    {{"a", "a", ""}, 1, CAST_SIGNED, OP_LINALG_DOT},
    {{"ba", "a", "b"}, 2, CAST_SIGNED, OP_LINALG_MATVEC},
    {{"a", "ab", "b"}, 2, CAST_SIGNED, OP_LINALG_VECMAT},
    {{"ab", "a", "b"}, 2, CAST_SIGNED, OP_LINALG_VECMAT},
    {{"ba", "a", "b"}, 2, CAST_UNSIGNED, OP_LINALG_CONTRACT},
    {{"ac", "cb", "ab"}, 3, CAST_UNSIGNED, OP_LINALG_MATMUL},
    {{"ab", "ca", "bc"}, 3, CAST_SIGNED, OP_LINALG_MATMUL},
    {{"ac", "cb", "ba"}, 3, CAST_SIGNED, OP_LINALG_MATMUL},
    {{"abd", "acd", "abc"}, 4, CAST_SIGNED, OP_LINALG_BATCH_MATMUL},
    {{"abd", "dc", "abc"}, 4, CAST_SIGNED, OP_LINALG_BATCH_MATMUL},
    {{"bad", "adc", "abc"}, 4, CAST_SIGNED, OP_LINALG_CONTRACT},
    {{"abd", "adc", "bc"}, 4, CAST_SIGNED, OP_LINALG_BATCH_REDUCE_MATMUL},
    {{"abd", "adc", "bc"}, 4, CAST_UNSIGNED, OP_LINALG_CONTRACT},
    {{"dba", "dac", "bc"}, 4, CAST_SIGNED, OP_LINALG_CONTRACT},
    {{"ab", "b", ""}, 2, CAST_SIGNED, OP_LINALG_GENERIC},
    {{"a", "b", "ab"}, 2, CAST_SIGNED, OP_LINALG_GENERIC},
};

// Each loop has its own extent, so the op only verifies if its maps index the operands rightly.
static void build_contractions(void *fixture) {
    Fixture *f = fixture;
    Context *ctx = &f->ctx;
    dialects_register(ctx);
    for (const Contraction *c = contractions; c < contractions + LENGTH_OF(contractions); c++) {
        open_function(f, "%a: i8, %b: i8, %c: i32");
        const Attr *maps[3];
        for (uint32_t i = 0; i < 3; i++) {
            const AffineExpr *indices[MAX_RANK];
            int64_t shape[MAX_RANK];
            uint32_t rank = 0;
            for (const char *loop = c->indices[i]; *loop; loop++, rank++) {
                indices[rank] = affine_dim(ctx, (uint32_t)(*loop - 'a'));
                shape[rank] = 2 + *loop - 'a';
            }
            maps[i] = attr_map(ctx, c->loop_count, 0, indices, rank);
            f->args[i].type = type_tensor(ctx, shape, rank, f->args[i].type, NULL);
        }
        const Type *types[] = {f->args[0].type, f->args[1].type, f->args[2].type};
        op_props(op_parent(f->builder.before))[FUNC_TYPE] =
            attr_type(ctx, type_function(ctx, types, 3, NULL, 0));
        Value *operands[] = {&f->args[0], &f->args[1], &f->args[2]};
        Op *op = build_contraction(&f->builder, operands, maps, c->cast);
        ir_verify(ctx, f->module);
        assert_int_equal(op->kind, c->kind);
        assert_int_equal(op_body(op)->first->kind,
                         c->cast == CAST_SIGNED ? OP_ARITH_EXTSI : OP_ARITH_EXTUI);
    }
}

static void contractions_take_the_most_specific_name(void **state) {
    (void)state;
    run(build_contractions);
}

static Value *expect_type(Fixture *f, Value *value, const char *type) {
    assert_string_equal(type_text(&f->ctx, value->type), type);
    return value;
}

static void build_vector_ops(void *fixture) {
    Fixture *f = fixture;
    Builder *b = &f->builder;
    dialects_register(&f->ctx);
    open_function(f, "%a: vector<2x[4]x3xf32>, %i: index");
    Value *a = &f->args[0];
    Mixed at[] = {mixed_value(&f->args[1]), mixed_constant(1), mixed_constant(2)};
    expect_type(f, build_vector_transpose(b, a, (int64_t[]){1, 2, 0}), "vector<[4]x3x2xf32>");
    Value *row = expect_type(f, build_vector_extract(b, a, at, 2), "vector<3xf32>");
    Value *element = expect_type(f, build_vector_extract(b, a, at, 3), "f32");
    build_vector_insert(b, element, a, at, 3);
    Value *pair = expect_type(f, build_shuffle(b, row, row, (int64_t[]){5, 0}, 2), "vector<2xf32>");
    build_insert_strided_slice(b, pair, a, (int64_t[]){1, 0, 1});
    expect_type(f, build_extract_strided_slice(b, a, (int64_t[]){1, 0, 1}, (int64_t[]){1, 4, 2}),
                "vector<1x[4]x2xf32>");
    build_shape_cast(b, build_vector_broadcast(b, row, a->type),
                     read_type(&f->ctx, STR("vector<[24]xf32>")));
    assert_ptr_equal(build_shape_cast(b, a, a->type), a);
    ir_verify(&f->ctx, f->module);
}

static void vector_builders_infer_their_types(void **state) {
    (void)state;
    run(build_vector_ops);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contractions_take_the_most_specific_name),
        cmocka_unit_test(vector_builders_infer_their_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
