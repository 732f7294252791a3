// The table of the complex dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/complex.def"
};

const Dialect complex_dialect = {.name = "complex", .ops = ops, .op_count = LENGTH_OF(ops)};
