// The dialects that pleat knows, and a kind for each of their ops.
#ifndef PLEAT_DIALECT_OPS_H
#define PLEAT_DIALECT_OPS_H

#include "ir/op_table.h"

// In the order of the list in ops.c.
typedef enum {
    OP_UNREGISTERED,
#define OP(id, ...) OP_##id,
#include "dialect/affine.def"
#include "dialect/arith.def"
#include "dialect/bufferization.def"
#include "dialect/builtin.def"
#include "dialect/cf.def"
#include "dialect/complex.def"
#include "dialect/func.def"
#include "dialect/index.def"
#include "dialect/linalg.def"
#include "dialect/math.def"
#include "dialect/memref.def"
#include "dialect/ml_program.def"
#include "dialect/scf.def"
#include "dialect/tensor.def"
#include "dialect/ub.def"
#include "dialect/vector.def"
#undef OP
    OP_KIND_COUNT
} OpKind;

// From here on, including a `.def` file gives the items of an array of OpDef.
#define OP(id, ...) {.kind = OP_##id, .name = __VA_ARGS__},

extern const Dialect affine_dialect;
extern const Dialect arith_dialect;
extern const Dialect bufferization_dialect;
extern const Dialect builtin_dialect;
extern const Dialect cf_dialect;
extern const Dialect complex_dialect;
extern const Dialect func_dialect;
extern const Dialect index_dialect;
extern const Dialect linalg_dialect;
extern const Dialect math_dialect;
extern const Dialect memref_dialect;
extern const Dialect ml_program_dialect;
extern const Dialect scf_dialect;
extern const Dialect tensor_dialect;
extern const Dialect ub_dialect;
extern const Dialect vector_dialect;

// Makes a new context know them all. Raises a failure if memory runs out.
void dialects_register(Context *ctx);

#endif
