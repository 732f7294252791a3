// The table of the tensor dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/tensor.def"
};

const Dialect tensor_dialect = {.name = "tensor", .ops = ops, .op_count = LENGTH_OF(ops)};
