// The table of the bufferization dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/bufferization.def"
};

const Dialect bufferization_dialect = {
    .name = "bufferization", .ops = ops, .op_count = LENGTH_OF(ops)};
