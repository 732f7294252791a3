// What the name of a linalg op implies: its loops, maps and body. For the dialect's own files.
#ifndef PLEAT_DIALECT_LINALG_NAMED_H
#define PLEAT_DIALECT_LINALG_NAMED_H

#include "dialect/common/iterators.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "ir/keep.h"

// Ops of one family have the same properties.
typedef enum {
    FAMILY_PLAIN,
    FAMILY_CASTING,
    FAMILY_WINDOWED,
    // These state their maps, as a linalg.generic does.
    FAMILY_MATMUL,
    FAMILY_CONTRACT,
    FAMILY_ELEMENTWISE,
} NamedFamily;

#define PLAIN_PROPS NULL
#define CASTING_PROPS "cast?: linalg_cast"
#define WINDOWED_PROPS "strides?: elements, dilations?: elements"
#define MATMUL_PROPS "indexing_maps: array<map>, cast?: linalg_cast"
#define CONTRACT_PROPS MATMUL_PROPS
#define ELEMENTWISE_PROPS "indexing_maps: array<map>, kind: elementwise_kind"

typedef enum {
    // One function of the inputs: the cases of #linalg.elementwise_kind. First those of one input,
    BODY_EXP,
    BODY_LOG,
    BODY_ABS,
    BODY_CEIL,
    BODY_FLOOR,
    BODY_NEGF,
    BODY_RECIPROCAL,
    BODY_ROUND,
    BODY_SQRT,
    BODY_RSQRT,
    BODY_SQUARE,
    BODY_TANH,
    BODY_ERF,
    // then those of two,
    BODY_ADD,
    BODY_SUB,
    BODY_MUL,
    BODY_DIV,
    BODY_DIV_UNSIGNED,
    BODY_MAX,
    BODY_MIN,
    BODY_MAX_UNSIGNED,
    BODY_MIN_UNSIGNED,
    BODY_POWF,
    // and of three.
    BODY_SELECT,

    BODY_BY_KIND,   // The one of those that the op's `kind` names.
    BODY_FILL,      // a
    BODY_COPY,      // cast(a)
    BODY_RANDOM,    // A number from a to b, hashed from the seed c and the indices.
    BODY_PRODUCT,   // init + cast(a) * cast(b)
    BODY_QUANTIZED, // init + (cast(a) - cast(c)) * (cast(b) - cast(d))
    BODY_POOL_SUM,  // init + cast(a), and so on.
    BODY_POOL_MAX,
    BODY_POOL_MIN,
    BODY_POOL_MAX_UNSIGNED,
    BODY_POOL_MIN_UNSIGNED,
} NamedBody;

// A row of named.def.
typedef struct {
    NamedFamily family;
    NamedBody body;
    const char *nest;
} NamedOp;

extern const EnumDef linalg_iterator_enum, linalg_cast_enum, elementwise_kind_enum;

// NULL for an op that has no such row.
const NamedOp *named_op(unsigned kind);

static inline bool named_op_states_maps(const NamedOp *named) {
    return named->family >= FAMILY_MATMUL;
}

// How many windows the nest has.
uint32_t named_window_count(const NamedOp *named);

// A structured op's inputs come before its inits.
uint32_t linalg_input_count(const Op *op);

// What a body takes for an operand: an element of a tensor or memref, else the operand itself.
static inline const Type *linalg_element(const Type *type) {
    return type->kind == TYPE_TENSOR || type->kind == TYPE_MEMREF ? type->element : type;
}

static inline uint32_t linalg_rank(const Type *type) {
    return type->kind == TYPE_TENSOR || type->kind == TYPE_MEMREF ? type->rank : 0;
}

// The dims in the verified `dimensions` of a reduction or a broadcast.
DimSet listed_dims(const Attr *list);

typedef struct {
    const Attr *maps; // An array.
    uint32_t loop_count;
    DimSet reductions;
} ImpliedNest;

// The nest in the row of this kind, which has one, with strides and dilations of 1.
const ImpliedNest *default_nest(Context *ctx, unsigned kind);

// The nest that an op's name, properties and operand types imply, whatever maps it states. The
// op's own verifier has passed, and it is no linalg.generic or linalg.contract.
const ImpliedNest *implied_nest(Context *ctx, const Op *op);

// Whether ops of this kind heed a `cast`. MLIR 22 lets batch_reduce_matmul have one, and ignores
// it.
bool named_can_cast(unsigned kind);

// The cast that an op's body makes.
LinalgCast named_cast(const Op *op);

// A new block that computes `body` on the operands of `op`, whose last one is the init. Raises an
// error if their types do not fit.
Block *implied_body(Context *ctx, const Op *op, NamedBody body, LinalgCast cast);

// The `upgrade` hook of ops whose text may omit the body: fills in that, and maps that were left
// out.
Op *imply_body(Builder *builder, Op *op);

// Their `respell` hook. The generic form can give such an op any body, which is then its meaning
// and which the custom form would lose; so unless it is the implied one, the op becomes a
// linalg.generic.
void keep_written_body(Builder *builder, Op *op);

// Whether a named contraction of this kind, which has a nest, can have these three maps.
bool contraction_takes_maps(Context *ctx, unsigned kind, const Attr *const *maps);

#endif
