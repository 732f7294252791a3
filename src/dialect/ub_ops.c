// The table of the ub dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/ub.def"
};

const Dialect ub_dialect = {.name = "ub", .ops = ops, .op_count = LENGTH_OF(ops)};
