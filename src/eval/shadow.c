#include "eval/shadow.h"

#include "eval/access.h"

struct Shadow {
    View sides[2];    // The source and the copy. Each holds a reference.
    uint64_t seen[2]; // Their counts of writes when they were last equal.
    Shadow *older;
};

static void settle(Machine *m, Shadow *shadow, uint32_t from) {
    const View *to = &shadow->sides[!from];
    if (from)
        require_writable(m, to);
    else
        to->buffer->owner->writes++;
    View elements = reshaped(m, &shadow->sides[from], to->sizes, to->rank);
    view_copy(to, &elements);
    for (uint32_t side = 0; side < 2; side++)
        shadow->seen[side] = shadow->sides[side].buffer->owner->writes;
}

View shadow_new(Machine *m, const Op *op, const int64_t *sizes) {
    const Type *type = op_result(op, 0)->type;
    View copy = new_memref(m, type, sizes, type->rank);
    Shadow *shadow = heap_alloc(m->heap, sizeof *shadow);
    *shadow = (Shadow){{*view_operand(m, op, 0), copy}, .older = m->shadows};
    require_memory(m, &shadow->sides[0]);
    shadow->sides[0].buffer->references++;
    copy.buffer->references++;
    m->shadows = shadow;
    settle(m, shadow, 0);
    return copy;
}

void sync_shadows(Machine *m) {
    for (Shadow **link = &m->shadows; *link;) {
        Shadow *shadow = *link;
        for (uint32_t side = 2; side-- > 0;)
            if (shadow->sides[side].buffer->owner->writes != shadow->seen[side])
                settle(m, shadow, side);
        if (shadow->sides[1].buffer->references > 1) {
            link = &shadow->older;
            continue;
        }
        *link = shadow->older;
        for (uint32_t side = 0; side < 2; side++)
            buffer_release(m->heap, shadow->sides[side].buffer);
        heap_free(m->heap, shadow, sizeof *shadow);
    }
}
