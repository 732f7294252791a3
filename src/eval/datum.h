// What the interpreter does with a Datum, besides the operands and results of machine.h.
#ifndef PLEAT_EVAL_DATUM_H
#define PLEAT_EVAL_DATUM_H

#include "eval/machine.h"

static inline void datum_clear(Machine *m, Datum *datum) {
    if (!datum->view)
        return;
    buffer_release(m->heap, datum->view->buffer);
    heap_free(m->heap, datum->view, sizeof(View));
    datum->view = NULL;
}

// A scalar of this type becomes a view of rank 0.
View datum_boxed(Machine *m, const Datum *datum, const Type *type);

#endif
