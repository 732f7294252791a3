// What the interpreter does with a Datum, besides the operands and results of machine.h.
#ifndef PLEAT_EVAL_DATUM_H
#define PLEAT_EVAL_DATUM_H

#include "eval/machine.h"

// Nothing will read the elements of this tensor again.
static inline void datum_retire(Datum *datum) {
    datum->view->buffer->live_tensors -= datum->is_live_tensor;
    datum->is_live_tensor = false;
}

static inline void datum_clear(Machine *m, Datum *datum) {
    if (!datum->view)
        return;
    datum_retire(datum);
    buffer_release(m->heap, datum->view->buffer);
    heap_free(m->heap, datum->view, sizeof(View));
    datum->view = NULL;
}

// A scalar of this type becomes a view of rank 0.
View datum_boxed(Machine *m, const Datum *datum, const Type *type);

#endif
