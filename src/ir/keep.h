// The attribute `pleat.keep`, with which a user asks that an op stay as it is.
//
// No rewrite changes such an op, and none looks through it: that would take away its uses, and then
// the op. So a rewrite finds the producer of a value here. value_op() is for code that only learns
// from a producer, as a verifier does. An op that reads a buffer's tensor is as opaque, since a
// later read might find other elements.
#ifndef PLEAT_IR_KEEP_H
#define PLEAT_IR_KEEP_H

#include "ir/op.h"

#define KEEP_ATTRIBUTE "pleat.keep"

// Where MLIR notes the maps of a named op, once it has worked them out.
#define MEMOIZED_MAPS STR("linalg.memoized_indexing_maps")

static inline bool op_is_kept(const Op *op) {
    return op->attrs && dictionary_get(op->attrs, STR(KEEP_ATTRIBUTE));
}

// Whether the op has an attribute that pleat does not know. It may speak of the op's loops or of
// where it runs, so the op neither changes its loops nor takes on other work.
static inline bool op_is_annotated(const Op *op) {
    return op->attrs && op->attrs->count > (dictionary_get(op->attrs, MEMOIZED_MAPS) != NULL);
}

// The op that defines `value`, if a rewrite may look through it. Else NULL.
static inline Op *value_producer(const Value *value) {
    Op *op = value_op(value);
    return op && !op_is_kept(op) && !(value->storage & STORAGE_SEALED) ? op : NULL;
}

// The same, if it is of this kind.
static inline Op *value_producer_of_kind(const Value *value, unsigned kind) {
    return value_op_of_kind(value, kind) ? value_producer(value) : NULL;
}

#endif
