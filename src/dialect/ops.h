// The dialects that pleat knows, a kind for each of their ops, and names for their properties.
#ifndef PLEAT_DIALECT_OPS_H
#define PLEAT_DIALECT_OPS_H

#include "ir/op_table.h"

typedef enum {
    OP_UNREGISTERED,
#define OP(id, ...) OP_##id,
#define PROP_AT(...)
#include "dialect/all.def"
#undef PROP_AT
#undef OP
    OP_KIND_COUNT
} OpKind;

// The positions in op_props().
enum {
#define OP(...)
#define PROP_AT(id, position, ...) id = (position),
#include "dialect/all.def"
#undef PROP_AT
#undef OP
};

// From here on, including a `.def` file gives the items of an array of OpDef.
#define OP(id, ...) {.kind = OP_##id, .name = __VA_ARGS__},
#define PROP_AT(...)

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
