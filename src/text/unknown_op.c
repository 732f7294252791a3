// The message for an op that its dialect does not have, and the ops that older versions had.
#include "support/nearest.h"
#include "text/reader.h"

static const struct {
    const char *old, *new;
} renamed[] = {
    {"arith.maxf", "arith.maximumf"},
    {"arith.minf", "arith.minimumf"},
    {"bufferization.to_memref", "bufferization.to_buffer"},
    {"linalg.tensor_collapse_shape", "tensor.collapse_shape"},
    {"linalg.tensor_expand_shape", "tensor.expand_shape"},
    {"math.abs", "math.absf"},
    {"tensor.pack", "linalg.pack"},
    {"tensor.unpack", "linalg.unpack"},
};

static const struct {
    const char *old, *replacement;
} replaced[] = {
    {"builtin.func", "func.func"},
    {"linalg.init_tensor", "tensor.empty"},
    {"linalg.pad_tensor", "tensor.pad"},
    {"memref.tensor_store", "bufferization.materialize_in_destination"},
    {"scf.foreach_thread", "scf.forall"},
    {"vector.extractelement", "vector.extract"},
    {"vector.flat_transpose", "vector.transpose"},
    {"vector.insertelement", "vector.insert"},
    {"vector.matrix_multiply", "vector.contract"},
    {"vector.splat", "vector.broadcast"},
};

// Named ops that the version that had them can turn into linalg.generic.
static const char *const generalized[] = {
    "linalg.batch_matmul_transpose_a", "linalg.batch_matmul_transpose_b",
    "linalg.elemwise_binary",          "linalg.elemwise_unary",
    "linalg.matmul_transpose_a",       "linalg.matmul_transpose_b",
    "linalg.matmul_unsigned",
};

// NULL if the op is not known to have existed.
static const char *remedy_for(Arena *arena, Str name) {
    for (size_t i = 0; i < LENGTH_OF(renamed); i++)
        if (str_is(name, renamed[i].old))
            return arena_printf(arena, "it is now '%s': convert the file with sed 's/%s\\b/%s/'",
                                renamed[i].new, renamed[i].old, renamed[i].new);
    for (size_t i = 0; i < LENGTH_OF(replaced); i++)
        if (str_is(name, replaced[i].old))
            return arena_printf(arena,
                                "write it as a '%s', or export the program again with MLIR 22",
                                replaced[i].replacement);
    for (size_t i = 0; i < LENGTH_OF(generalized); i++)
        if (str_is(name, generalized[i]))
            return "convert the file with that version's 'mlir-opt --linalg-generalize-named-ops'";
    return NULL;
}

void fail_unknown_op(Context *ctx, const char *at, Str written, Str name) {
    const char *remedy = remedy_for(&ctx->scratch, name);
    if (remedy)
        fail_at(ctx, at, "'%.*s' is an op of an older MLIR; %s", STR_ARGS(name), remedy);
    if (written.length != name.length)
        fail_at(ctx, at, "expected an op, found '%.*s'; there is no '%.*s', so name its dialect",
                SHORT_ARGS(written), SHORT_ARGS(name));
    const Dialect *dialect = dialect_named(ctx, dialect_prefix(name));
    Nearest nearest = {.word = name};
    for (uint32_t i = 0; i < dialect->op_count; i++)
        nearest_offer(&nearest, dialect->ops[i].name);
    fail_at(ctx, at, "MLIR 22 has no op '%.*s'; the nearest is '%s'", SHORT_ARGS(name),
            nearest.name);
}
