// The table of the arith dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/arith.def"
};

const Dialect arith_dialect = {.name = "arith", .ops = ops, .op_count = LENGTH_OF(ops)};
