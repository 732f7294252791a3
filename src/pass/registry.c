#include "pass/registry.h"

#include "pass/equal_dims.h"
#include "pass/inline.h"
#include "pass/passes.h"

// Folds may move a cast away from its read, and bring others next to a read or a write.
static void run_optimize(Context *ctx, Op *function) {
    flatten_reads(ctx, function);
    optimize(ctx, function);
    flatten_transfers(ctx, function);
}

static void run_fuse_reshapes(Context *ctx, Op *function, const PassValue *values) {
    fuse_reshapes(ctx, function, (ReshapeMethod)values[0].choice);
}

static void run_legalize_reshapes(Context *ctx, Op *function, const PassValue *values) {
    legalize_reshapes(ctx, function, (CopyPolicy)values[0].choice);
}

static void check_dims_option(Context *ctx, const PassValue *values) {
    check_equal_dims(ctx, values[0].text);
}

static void run_equal_dims(Context *ctx, Op *module, const PassValue *values) {
    assert_equal_dims(ctx, module, values[0].text, values[1].text);
}

static UnrollOptions unroll_options(Context *ctx, const PassValue *values) {
    return parse_unroll_options(ctx, values[1].text, values[2].text, values[0].text);
}

static void check_unroll_options(Context *ctx, const PassValue *values) {
    unroll_options(ctx, values);
}

static void run_vector_unroll(Context *ctx, Op *function, const PassValue *values) {
    UnrollOptions options = unroll_options(ctx, values);
    unroll_vectors(ctx, function, &options);
}

static void run_lower_shape_cast(Context *ctx, Op *function, const PassValue *values) {
    UnrollOptions options = unroll_options(ctx, values);
    lower_shape_casts(ctx, function, &options);
}

#define MAX_OPS_HELP "Fail rather than make more ops in one function (default: 1000000)"

// The help of an option that steers mlir-opt's search, which pleat does not make.
#define IGNORED "No effect; scripts for mlir-opt pass it"

const PassDef pass_table[] = {
    {"O", "Fuse through reshapes and simplify, so that the next compiler makes faster code",
     .on_module = inline_small_functions, .on_function = run_optimize},
    {"fewest-reshapes", "The same for a back end with free strides: contractions take any loops",
     .on_module = inline_small_functions, .on_function = remove_most_reshapes},
    {"channels-last", "Put the channels of convolutions last, which may reorder their sums",
     .on_module = inline_small_functions, .on_function = put_channels_last},
    {"equal-dims",
     "Assert that dynamic dims of a function's arguments are equal, so that later passes know it",
     {{"dims", NULL, "ARGUMENT:DIM for each, counted from 0, as in 1:2,2:2"},
      {"function", NULL, "Its name (default: the one public function)"}},
     .needs_module = true,
     .check_values = check_dims_option,
     .on_module_with = run_equal_dims},
    {"canonicalize", "Fold ops, gather constants and remove dead code",
     .options = {{"disable-patterns", NULL, IGNORED},
                 {"enable-patterns", NULL, IGNORED},
                 {"max-iterations", NULL, IGNORED},
                 {"max-num-rewrites", NULL, IGNORED},
                 {"region-simplify", "normal|aggressive|disabled", IGNORED},
                 {"test-convergence", "false|true", IGNORED},
                 {"top-down", "true|false", IGNORED}},
     .on_function = canonicalize_function},
    {"cse", "Merge equal ops and remove dead code", .on_function = eliminate_common_subexpressions},
    {"linalg-fuse-elementwise-ops", "Fuse linalg ops, through the reshapes between them",
     .on_function = fuse_elementwise_ops},
    {"linalg-fold-unit-extent-dims", "Drop the unit dims of generic ops, slices, pads and concats",
     .options = {{"use-rank-reducing-slices", "false|true", IGNORED}},
     .on_function = fold_unit_extent_dims},
    {"fuse-reshapes",
     "Move reshapes through linalg ops by one method, whatever the profit",
     {{"by", "expansion|collapsing|linearization",
       "Split loops, merge loops, or fold the reshape into indexing maps"}},
     .on_function_with = run_fuse_reshapes},
    {"inline", "Replace calls with the functions that they call, then canonicalize",
     .options = {{"default-pipeline", NULL, IGNORED},
                 {"inlining-threshold", NULL, IGNORED},
                 {"max-iterations", NULL, IGNORED},
                 {"op-pipelines", NULL, IGNORED}},
     .needs_module = true, .on_module = inline_calls, .on_function = canonicalize_function},
    {"linalg-generalize-named-ops", "Rewrite named linalg ops as linalg.generic",
     .on_function = generalize_named_ops},
    {"fold-memref-alias-ops", "Make loads and stores of memref views index the source",
     .on_function = fold_memref_alias_ops},
    {"affine-fold-memref-alias-ops", "The same, by the name that MLIR has for affine accesses",
     .on_function = fold_memref_alias_ops},
    {"expand-strided-metadata", "Turn memref subviews and reshapes into reinterpret_casts",
     .on_function = expand_strided_metadata},
    {"legalize-reshapes",
     "Accept a memref.collapse_shape that is no view, and index or copy it",
     {{"copy", "safe|always", "With always, also copy where that cannot be proved safe"}},
     .on_function_with = run_legalize_reshapes,
     .legalizes = true},
    {"vector-unroll",
     "Split vector ops, shape casts included, into ops on tiles",
     {{"max-ops", NULL, MAX_OPS_HELP},
      {"shape", NULL, "The tile, such as 2x4, or native for one register (the default)"},
      {"bits", NULL, "The width of a register for shape=native (default: this processor's)"}},
     .check_values = check_unroll_options,
     .on_function_with = run_vector_unroll},
    {"vector-lower-shape-cast",
     "Turn each vector.shape_cast into extracts, shuffles and inserts of rows",
     {{"max-ops", NULL, MAX_OPS_HELP}},
     .check_values = check_unroll_options,
     .on_function_with = run_lower_shape_cast},
};

const uint32_t pass_count = LENGTH_OF(pass_table);
