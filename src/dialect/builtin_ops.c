// The table of the builtin dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/builtin.def"
};

const Dialect builtin_dialect = {.name = "builtin", .ops = ops, .op_count = LENGTH_OF(ops)};
