// The table of the affine dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/affine.def"
};

const Dialect affine_dialect = {.name = "affine", .ops = ops, .op_count = LENGTH_OF(ops)};
