#include "support/failure.h"

#include <stdio.h>
#include <string.h>

bool failure_catch(Failure *failure, void (*body)(void *), void *data) {
    jmp_buf *outer = failure->handler;
    jmp_buf handler;
    if (setjmp(handler)) {
        failure->handler = outer;
        return false;
    }
    failure->handler = &handler;
    body(data);
    failure->handler = outer;
    return true;
}

void failure_propagate(Failure *failure) {
    longjmp(*failure->handler, 1);
}

void failure_copy(Failure *failure, const Failure *other) {
    jmp_buf *handler = failure->handler;
    *failure = *other;
    failure->handler = handler;
    failure_propagate(failure);
}

static _Noreturn void PRINTF_LIKE(4, 0)
    record_and_jump(Failure *failure, const char *at, const void *origin, const char *format,
                    va_list args) {
    // An argument may be the previous message, so format into a buffer of our own.
    char message[FAILURE_MESSAGE_SIZE];
    if (vsnprintf(message, sizeof message, format, args) >= (int)sizeof message)
        memcpy(message + sizeof message - sizeof "...", "...", sizeof "...");
    memcpy(failure->message, message, strlen(message) + 1);
    failure->at = at;
    failure->origin = origin;
    failure->out_of_memory = false;
    failure_propagate(failure);
}

void failure_raise(Failure *failure, const char *at, const char *format, va_list args) {
    record_and_jump(failure, at, NULL, format, args);
}

void failure_raise_from(Failure *failure, const char *at, const void *origin, const char *format,
                        ...) {
    va_list args;
    va_start(args, format);
    record_and_jump(failure, at, origin, format, args);
}

void failure_out_of_memory(Failure *failure) {
    static const char message[] = "out of memory";
    memcpy(failure->message, message, sizeof message);
    failure->at = NULL;
    failure->origin = NULL;
    failure->out_of_memory = true;
    failure_propagate(failure);
}
