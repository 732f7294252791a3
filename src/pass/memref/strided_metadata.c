// --expand-strided-metadata: each subview and reshape of a memref becomes a reinterpret_cast of its
// buffer, with the offset, sizes and strides computed in the open.
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "ir/keep.h"
#include "pass/passes.h"
#include "pass/rewrite.h"

// The pointer belongs to the allocation, which these views share with their source.
static bool skip_views_of_pointer(Op *op) {
    const Op *view = value_producer(op_operand(op, 0));
    if (!view || (view->kind != OP_MEMREF_REINTERPRET_CAST && view->kind != OP_MEMREF_CAST))
        return false;
    op_set_operand(op, 0, op_operand(view, 0));
    return true;
}

// The sources come first, so each view reads the metadata that the one before it computed.
static bool expand_op(Context *ctx, Op *op, void *data) {
    (void)data;
    Builder builder = builder_before(ctx, op);
    switch (op->kind) {
    case OP_MEMREF_SUBVIEW:
    case OP_MEMREF_COLLAPSE_SHAPE:
    case OP_MEMREF_EXPAND_SHAPE:
        op_replace(op, build_view_from_metadata(&builder, op));
        return true;
    case OP_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX:
        return skip_views_of_pointer(op);
    default:
        return false;
    }
}

void expand_strided_metadata(Context *ctx, Op *function) {
    rewrite_and_simplify(ctx, function, expand_op);
}
