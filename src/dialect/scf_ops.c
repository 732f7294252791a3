// The table of the scf dialect.
#include "dialect/ops.h"

static const OpDef ops[] = {
#include "dialect/scf.def"
};

const Dialect scf_dialect = {.name = "scf", .ops = ops, .op_count = LENGTH_OF(ops)};
