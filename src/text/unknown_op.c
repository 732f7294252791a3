// The messages for ops that pleat cannot read: those of other dialects, and of other versions of
// MLIR. tests/lit/text applies each remedy.
#include "ir/signature.h"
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
    {"builtin.func", "a 'func.func'"},
    {"linalg.init_tensor", "a 'tensor.empty' of its dynamic sizes"},
    {"linalg.pad_tensor", "a 'tensor.pad' that ends in 'tensor.yield'"},
    {"memref.tensor_store", "a 'bufferization.materialize_in_destination' that is 'writable'"},
    {"scf.foreach_thread", "an 'scf.forall' that ends in 'scf.forall.in_parallel'"},
    {"vector.extractelement", "a 'vector.extract' at a position of type index"},
    {"vector.flat_transpose", "a 'vector.transpose' between shape casts"},
    {"vector.insertelement", "a 'vector.insert' at a position of type index"},
    {"vector.matrix_multiply", "a 'vector.contract' between shape casts"},
    {"vector.splat", "a 'vector.broadcast'"},
};

// Named ops that the version that had them can turn into linalg.generic.
static const char *const generalized[] = {
    "linalg.batch_matmul_transpose_a", "linalg.batch_matmul_transpose_b",
    "linalg.elemwise_binary",          "linalg.elemwise_unary",
    "linalg.matmul_transpose_a",       "linalg.matmul_transpose_b",
    "linalg.matmul_unsigned",
};

// The dot is escaped, or the command would also rename a function @tensor_pack.
static const char *renaming(Arena *arena, Str old, const char *new) {
    Str dialect = dialect_prefix(old);
    return arena_printf(
        arena, "it is now '%s': convert the file with sed 's/\\b%.*s\\%.*s\\b/%s/g'", new,
        STR_ARGS(dialect), (int)(old.length - dialect.length), old.bytes + dialect.length, new);
}

// NULL if the op is not known to have existed.
static const char *remedy_for(Arena *arena, Str name) {
    for (size_t i = 0; i < LENGTH_OF(renamed); i++)
        if (str_is(name, renamed[i].old))
            return renaming(arena, name, renamed[i].new);
    for (size_t i = 0; i < LENGTH_OF(replaced); i++)
        if (str_is(name, replaced[i].old))
            return arena_printf(arena, "write it as %s, or export the program again with MLIR 22",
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

void fail_foreign_syntax(Context *ctx, const char *at, Str name) {
    if (str_is(dialect_prefix(name), "tm_tensor"))
        fail_at(ctx, at,
                "'%.*s' is an op of torch-mlir that pleat can neither rewrite nor run; export the "
                "model with pleat.from_torch of the Python package, which decomposes attention and "
                "scans",
                SHORT_ARGS(name));
    fail_at(ctx, at,
            "'%.*s' is in the custom syntax of a dialect that pleat does not know; convert the "
            "file with 'mlir-opt --mlir-print-op-generic', or with that dialect's own tool, or run "
            "pleat as a plugin: " PLUGIN_COMMAND,
            SHORT_ARGS(name));
}

// Whether this is a property of the op that has no place of its own in the format.
static bool is_unplaced_property(Context *ctx, const OpInfo *info, Str word) {
    if (!word.length || signature_prop(info->signature, attr_string(ctx, word)) < 0)
        return false;
    const char *format = info->def->format;
    return !format || !strstr(format, arena_printf(&ctx->scratch, "$%.*s", STR_ARGS(word)));
}

// Later versions move properties out of the attribute dictionary, op by op. What MLIR 22 writes as
// `{alignment = 8}` becomes `alignment = 8`, `alignment(8)` or `<{alignment = 8}>`.
void refuse_newer_syntax(Reader *reader, const char *at) {
    const OpInfo *info = reader->custom_op;
    if (!info)
        return;
    Parser ahead = reader->parser;
    parser_seek(&ahead, at);
    if (accept(&ahead, "<") && !accept(&ahead, "{"))
        return;
    Str word = peek_keyword(&ahead);
    if (is_unplaced_property(ahead.ctx, info, word))
        fail_at(
            ahead.ctx, at,
            "MLIR 22 does not write '%.*s' of '%s' in this way, but a newer MLIR may; the "
            "generic form carries the op both ways, so give --mlir-print-op-generic to the tool "
            "that wrote this text, and to pleat for text that goes back",
            STR_ARGS(word), info->def->name);
}
