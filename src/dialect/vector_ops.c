// The table of the vector dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/vector.def"
};

const Dialect vector_dialect = {.name = "vector", .ops = ops, .op_count = LENGTH_OF(ops)};
