// The table of the func dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/func.def"
};

const Dialect func_dialect = {.name = "func", .ops = ops, .op_count = LENGTH_OF(ops)};
