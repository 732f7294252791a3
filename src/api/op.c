#include <pleat/op.h>

#include "api/api.h"
#include "ir/location.h"

const char *pleat_op_name(const PleatOp *op) {
    return op_of_handle(op)->info->name->text;
}

bool pleat_op_has_attribute(const PleatOp *op, const char *name) {
    return dictionary_get(op_of_handle(op)->attrs, str_of(name)) != NULL;
}

PleatPosition pleat_op_position(const PleatContext *context, const PleatOp *op) {
    const char *at = op_of_handle(op)->loc.at;
    Position position = at ? source_position(&context->ir, at) : (Position){0};
    return position.source ? (PleatPosition){position.source->name, position.line, position.column}
                           : (PleatPosition){0};
}
