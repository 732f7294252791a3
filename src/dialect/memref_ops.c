// The table of the memref dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/memref.def"
};

const Dialect memref_dialect = {.name = "memref", .ops = ops, .op_count = LENGTH_OF(ops)};
