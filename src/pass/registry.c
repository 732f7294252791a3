#include "pass/registry.h"

#include "pass/passes.h"

// The help of an option that steers mlir-opt's search, which pleat does not make.
#define IGNORED "No effect; scripts for mlir-opt pass it"

const PassDef pass_table[] = {
    {"O", "Fuse through reshapes and simplify: the best of all passes", .on_function = NULL},
    {"canonicalize", "Fold ops, gather constants and remove dead code",
     .options = {{"max-iterations", NULL, IGNORED},
                 {"region-simplify", "normal|aggressive|disabled", IGNORED},
                 {"top-down", "true|false|1|0", IGNORED}},
     .on_function = canonicalize},
    {"cse", "Merge equal ops and remove dead code", .on_function = eliminate_common_subexpressions},
    {"linalg-generalize-named-ops", "Rewrite named linalg ops as linalg.generic",
     .on_function = generalize_named_ops},
};

const uint32_t pass_count = LENGTH_OF(pass_table);
