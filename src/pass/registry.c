#include "pass/registry.h"

#include "pass/passes.h"

const PassDef pass_table[] = {
    {"O", "Fuse through reshapes and simplify: the best of all passes", .on_function = NULL},
    {"canonicalize", "Fold ops, gather constants and remove dead code",
     .on_function = canonicalize},
    {"cse", "Merge equal ops and remove dead code", .on_function = eliminate_common_subexpressions},
    {"linalg-generalize-named-ops", "Rewrite named linalg ops as linalg.generic",
     .on_function = generalize_named_ops},
};

const uint32_t pass_count = LENGTH_OF(pass_table);
