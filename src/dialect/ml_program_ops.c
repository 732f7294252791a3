// The table of the ml_program dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/ml_program.def"
};

const Dialect ml_program_dialect = {.name = "ml_program", .ops = ops, .op_count = LENGTH_OF(ops)};
