// The table of the math dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/math.def"
};

const Dialect math_dialect = {.name = "math", .ops = ops, .op_count = LENGTH_OF(ops)};
