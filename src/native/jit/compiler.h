// Turning C text into loaded libraries, with the system's C compiler.
#ifndef PLEAT_NATIVE_JIT_COMPILER_H
#define PLEAT_NATIVE_JIT_COMPILER_H

#include "eval/engine.h"
#include "native/target.h"

// Start with the fields up to `user`, call compiler_open(), and end with compiler_close().
typedef struct {
    Context *ctx;
    Arena *arena;
    const Target *target;
    ProgressFunction *progress; // Counts units. May be NULL.
    void *user;

    const char *program;
    const char *cache; // NULL until it is needed.
    uint64_t toolchain;
    ARRAY(void *) libraries;
} Compiler;

typedef struct {
    Str source;
    void *library; // For dlsym(), until the compiler is closed.
} Unit;

// Whether the program that $PLEAT_CC names exists, or else `cc`.
bool has_compiler(void);

// Raises a failure if it does not.
void compiler_open(Compiler *compiler);

// Loads each unit from the cache, or else compiles it, one for each processor at a time.
void load_units(Compiler *compiler, Unit *units, uint32_t count);

void compiler_close(Compiler *compiler);

#endif
