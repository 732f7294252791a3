// The settings of a thread that change what C computes: its locale, and how floats round, flush to
// zero and trap.
#ifndef PLEAT_SUPPORT_MODE_H
#define PLEAT_SUPPORT_MODE_H

#include <fenv.h>
#include <locale.h>
#include <stdbool.h>

// With only `locale` set, floats behave as they do when a C program starts.
typedef struct {
    locale_t locale;
    bool has_own_floats;
    fenv_t floats; // If so.
} ThreadMode;

// Puts the calling thread into `mode`, and returns the one that it was in.
ThreadMode mode_switch(const ThreadMode *mode);

#endif
