// How an error leaves the library: by a jump to the nearest failure_catch().
//
// All memory belongs to arenas, so the jump leaks nothing and callers need no error paths.
#ifndef PLEAT_SUPPORT_FAILURE_H
#define PLEAT_SUPPORT_FAILURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

enum { FAILURE_MESSAGE_SIZE = 1024 };

typedef struct {
    jmp_buf *handler;
    bool out_of_memory;
    const char *at;     // The byte of source text at fault, or NULL.
    const void *origin; // What else tells its place, or NULL. In the IR, that is a location.
    char message[FAILURE_MESSAGE_SIZE];
} Failure;

// Runs `body(data)`. Returns false if it raised a failure, which `failure` then describes.
bool failure_catch(Failure *failure, void (*body)(void *), void *data);

// Records an error and jumps. A message that does not fit ends in "...".
_Noreturn void failure_raise(Failure *failure, const char *at, const char *format, va_list args)
    PRINTF_LIKE(3, 0);

// The same, with an origin.
_Noreturn void failure_raise_from(Failure *failure, const char *at, const void *origin,
                                  const char *format, ...) PRINTF_LIKE(4, 5);

_Noreturn void failure_out_of_memory(Failure *failure);

// Raises the failure that `other`, such as another thread's, describes.
_Noreturn void failure_copy(Failure *failure, const Failure *other);

// Passes on the failure that an inner failure_catch() has just reported.
_Noreturn void failure_propagate(Failure *failure);

#endif
