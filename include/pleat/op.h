// Looking at one op, as callbacks do.
#ifndef PLEAT_OP_H
#define PLEAT_OP_H

#include <pleat/pleat.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PleatOp PleatOp;

// Such as "linalg.generic". It lives as long as the context.
const char *pleat_op_name(const PleatOp *op);

// Whether the op has a discardable attribute of this name.
bool pleat_op_has_attribute(const PleatOp *op, const char *name);

typedef struct {
    const char *file;    // The name given to pleat_read(), or NULL if the op is from no text.
    size_t line, column; // From 1, in bytes.
} PleatPosition;

// Where the op, or the one that it was made from, stands in the text that was read. It takes time
// in proportion to the text before that.
PleatPosition pleat_op_position(const PleatContext *context, const PleatOp *op);

#ifdef __cplusplus
}
#endif

#endif
