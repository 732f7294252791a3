// --vector-unroll: which step takes which op.
#include "pass/passes.h"
#include "pass/vector/choice.h"

// A large constant or poison needs no op at run time, so it stays whole for a use that is.
static void unroll_generator(Unroller *unroller, Op *op) {
    TileGrid tiling;
    if (!needs_tiles(unroller, op, op_result_type(op, 0), &tiling))
        return;
    if (!vector_is_generated(op_result(op, 0))) {
        op_remark(unroller->ctx, op, "is not unrolled: it has too many elements to list");
        return;
    }
    add_generated(unroller, op_result(op, 0), &tiling);
    mark_rewritten(unroller, op);
}

static void remark_if_large(Unroller *unroller, Op *op, const Type *type) {
    TileGrid tiling;
    if (needs_tiles(unroller, op, type, &tiling))
        op_remark(unroller->ctx, op, "is not unrolled: each tile would depend on those before it");
}

static void unroll_computation(Unroller *unroller, Op *op, Op *mask) {
    if (op->kind == OP_VECTOR_REDUCTION)
        unroll_reduction(unroller, op, mask);
    else if (op->kind != OP_VECTOR_YIELD)
        unroll_nest(unroller, op, mask);
}

static void unroll_op(Unroller *unroller, Op *op) {
    switch (op->kind) {
    case OP_VECTOR_SHAPE_CAST:
        unroll_shape_cast(unroller, op);
        break;
    case OP_VECTOR_SHUFFLE:
    case OP_VECTOR_INTERLEAVE:
    case OP_VECTOR_DEINTERLEAVE:
        unroll_shuffle(unroller, op);
        break;
    case OP_VECTOR_EXTRACT:
    case OP_VECTOR_EXTRACT_STRIDED_SLICE:
        unroll_extract(unroller, op);
        break;
    case OP_VECTOR_INSERT:
    case OP_VECTOR_INSERT_STRIDED_SLICE:
        unroll_insert(unroller, op);
        break;
    case OP_VECTOR_BITCAST:
        unroll_bitcast(unroller, op);
        break;
    case OP_VECTOR_TO_ELEMENTS:
        unroll_to_elements(unroller, op);
        break;
    case OP_VECTOR_BROADCAST:
        if (vector_splat_source(op_result(op, 0)))
            unroll_generator(unroller, op);
        else
            unroll_nest(unroller, op, NULL);
        break;
    case OP_VECTOR_CONSTANT_MASK:
    case OP_VECTOR_CREATE_MASK:
    case OP_VECTOR_FROM_ELEMENTS:
    case OP_VECTOR_STEP:
        unroll_generator(unroller, op);
        break;
    case OP_VECTOR_MASK:
        unroll_computation(unroller, op_body(op)->first, op);
        break;
    case OP_VECTOR_CONTRACT:
    case OP_VECTOR_FMA:
    case OP_VECTOR_GATHER:
    case OP_VECTOR_LOAD:
    case OP_VECTOR_MASKEDLOAD:
    case OP_VECTOR_MASKEDSTORE:
    case OP_VECTOR_MULTI_REDUCTION:
    case OP_VECTOR_OUTERPRODUCT:
    case OP_VECTOR_REDUCTION:
    case OP_VECTOR_SCATTER:
    case OP_VECTOR_STORE:
    case OP_VECTOR_TRANSFER_READ:
    case OP_VECTOR_TRANSFER_WRITE:
    case OP_VECTOR_TRANSPOSE:
        unroll_computation(unroller, op, NULL);
        break;
    case OP_VECTOR_COMPRESSSTORE:
    case OP_VECTOR_EXPANDLOAD:
        remark_if_large(unroller, op, op_operand_type(op, op->operand_count - 1));
        break;
    case OP_VECTOR_SCAN:
        remark_if_large(unroller, op, op_operand_type(op, 0));
        break;
    case OP_SCF_FOR:
    case OP_SCF_IF:
        unroll_carried_vectors(unroller, op);
        break;
    default:
        if (op_has(op, TRAIT_ELEMENTWISE) && op_result_type(op, 0)->kind == TYPE_VECTOR)
            unroll_nest(unroller, op, NULL);
    }
}

void unroll_vectors(Context *ctx, Op *function, const UnrollOptions *options) {
    Unroller unroller = {.ctx = ctx, .options = options, .step = unroll_op, .folds = true};
    sweep_vectors(&unroller, function);
}
