#include "pass/registry.h"

#include "pass/passes.h"

const PassDef pass_table[] = {
    {"O", "Fuse through reshapes and simplify: the best of all passes", .on_function = NULL},
};

const uint32_t pass_count = LENGTH_OF(pass_table);
