#include "pass/registry.h"

#include "pass/passes.h"

const PassDef pass_table[] = {
    {"O", "Fuse through reshapes and simplify: the best of all passes", .on_function = NULL},
    {"linalg-generalize-named-ops", "Rewrite named linalg ops as linalg.generic",
     .on_function = generalize_named_ops},
};

const uint32_t pass_count = LENGTH_OF(pass_table);
