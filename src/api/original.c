#include "api/original.h"

#include "api/handles.h"

// It ends where the op starts. The properties and the result types lie before it.
typedef struct {
    void *handle;
    const OpInfo *info;
    const Attr *attrs;
    Loc loc;
} Original;

uint32_t original_length(const OpInfo *info, uint32_t result_count) {
    return sizeof(Original) / sizeof(void *) + info->prop_count + result_count;
}

static Original *original_of(const Op *op) {
    return (Original *)op - 1;
}

static const Attr **original_props(const Op *op) {
    return (const Attr **)original_of(op) - op->prop_count;
}

static const Type **original_types(const Op *op) {
    return (const Type **)original_props(op) - op->result_count;
}

void record_original(Op *op, void *handle) {
    *original_of(op) = (Original){handle, op->info, op->attrs, op->loc};
    memcpy(original_props(op), op_props(op), op->prop_count * sizeof(Attr *));
    for (uint32_t i = 0; i < op->result_count; i++)
        original_types(op)[i] = op_result_type(op, i);
}

void *pleat_op_unchanged(const PleatOp *op) {
    const Op *it = op_of_handle(op);
    if (!it || !it->has_prefix)
        return NULL;
    const Original *original = original_of(it);
    bool is_same = original->info == it->info && original->attrs == it->attrs &&
                   original->loc.at == it->loc.at && original->loc.attr == it->loc.attr &&
                   memcmp(original_props(it), op_props(it), it->prop_count * sizeof(Attr *)) == 0;
    for (uint32_t i = 0; is_same && i < it->result_count; i++)
        is_same = original_types(it)[i] == op_result_type(it, i);
    return is_same ? original->handle : NULL;
}
