#include "eval/mirror.h"

#include "eval/access.h"

struct Mirror {
    View sides[2];    // The source and the copy. Each holds a reference.
    uint64_t seen[2]; // Their counts of writes when they were last equal.
    Mirror *older;
};

static void settle(Machine *m, Mirror *mirror, uint32_t from) {
    const View *to = &mirror->sides[!from];
    if (from)
        require_writable(m, to);
    else
        to->buffer->owner->writes++;
    View elements = reshaped(m, &mirror->sides[from], to->sizes, to->rank);
    view_copy(to, &elements);
    for (uint32_t side = 0; side < 2; side++)
        mirror->seen[side] = mirror->sides[side].buffer->owner->writes;
}

View mirror_new(Machine *m, const Op *op, const int64_t *sizes) {
    const Type *type = op_result(op, 0)->type;
    View copy = new_memref(m, type, sizes, type->rank);
    Mirror *mirror = heap_alloc(m->heap, sizeof *mirror);
    *mirror = (Mirror){{*view_operand(m, op, 0), copy}, .older = m->mirrors};
    require_memory(m, &mirror->sides[0]);
    mirror->sides[0].buffer->references++;
    copy.buffer->references++;
    m->mirrors = mirror;
    settle(m, mirror, 0);
    return copy;
}

void sync_mirrors(Machine *m) {
    for (Mirror **link = &m->mirrors; *link;) {
        Mirror *mirror = *link;
        for (uint32_t side = 2; side-- > 0;)
            if (mirror->sides[side].buffer->owner->writes != mirror->seen[side])
                settle(m, mirror, side);
        if (mirror->sides[1].buffer->references > 1) {
            link = &mirror->older;
            continue;
        }
        *link = mirror->older;
        for (uint32_t side = 0; side < 2; side++)
            buffer_release(m->heap, mirror->sides[side].buffer);
        heap_free(m->heap, mirror, sizeof *mirror);
    }
}
