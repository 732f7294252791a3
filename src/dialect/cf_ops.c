// The table of the cf dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/cf.def"
};

const Dialect cf_dialect = {.name = "cf", .ops = ops, .op_count = LENGTH_OF(ops)};
