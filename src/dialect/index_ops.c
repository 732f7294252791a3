// The table of the index dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/index.def"
};

const Dialect index_dialect = {.name = "index", .ops = ops, .op_count = LENGTH_OF(ops)};
