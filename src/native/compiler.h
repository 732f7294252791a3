// Turning C text into loaded libraries, with the system's C compiler.
#ifndef PLEAT_NATIVE_COMPILER_H
#define PLEAT_NATIVE_COMPILER_H

#include "eval/engine.h"
#include "native/target.h"

#include <limits.h>

// Start with the fields up to `user`, and end with compiler_close().
typedef struct {
    Context *ctx;
    Arena *arena;
    const Target *target;
    ProgressFunction *progress; // Counts units. May be NULL.
    void *user;

    const char *program, *cache; // NULL until they are needed.
    uint64_t toolchain;
    ARRAY(void *) libraries;
} Compiler;

typedef struct {
    Str source;
    bool uses_openmp;
    void *library; // For dlsym(), until the compiler is closed.
} Unit;

// The path of $PLEAT_CC, or else of `cc`. Returns false if there is no such program.
bool find_compiler(char path[PATH_MAX]);

// Loads each unit from the cache, or else compiles it, one for each processor at a time.
void load_units(Compiler *compiler, Unit *units, uint32_t count);

void compiler_close(Compiler *compiler);

#endif
