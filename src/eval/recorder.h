// How another engine uses the interpreter: it records the work on elements, to do it later, and
// leaves sizes, views and control flow to the interpreter.
//
// The elements of a buffer that has a recorder are not known yet. So the code that runs an op
// reaches elements only through buffer_read(), buffer_write(), view_copy() and operate(), and looks
// at their bits only through decisive_integer().
#ifndef PLEAT_EVAL_RECORDER_H
#define PLEAT_EVAL_RECORDER_H

#include "eval/operation.h"

struct Recorder {
    // Takes charge of a new buffer, which has no bytes.
    void (*adopt)(Recorder *recorder, Buffer *buffer);
    // These two return pending elements.
    Element (*read)(Recorder *recorder, const Buffer *buffer, int64_t at);
    Element (*operate)(Recorder *recorder, const Operation *operation, const Element *operands);
    void (*write)(Recorder *recorder, Buffer *buffer, int64_t at, Element element);
    void (*copy)(Recorder *recorder, const View *to, const View *from);
    // Does the work that a pending element waits for, and returns its value.
    Element (*reveal)(Recorder *recorder, Element pending);
};

// The value that the one element of this buffer will have.
static inline Element pending_element(Buffer *buffer) {
    return (Element){{(uintptr_t)buffer, 0}, TAINT_PENDING};
}

static inline Buffer *pending_buffer(Element pending) {
    return (Buffer *)(uintptr_t)pending.scalar.bits; // NOLINT(performance-no-int-to-ptr)
}

#endif
