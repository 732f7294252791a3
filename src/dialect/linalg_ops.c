// The table of the linalg dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/linalg.def"
};

const Dialect linalg_dialect = {.name = "linalg", .ops = ops, .op_count = LENGTH_OF(ops)};
