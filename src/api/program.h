// What pleat_compile() makes, and pleat_call() uses.
#ifndef PLEAT_API_PROGRAM_H
#define PLEAT_API_PROGRAM_H

#include "native/jit/compiler.h"
#include "native/jit/runner.h"

#include <pleat/program.h>
#include <pthread.h>

// A Requirement, apart from the IR.
typedef struct {
    const char *text;
    const char *file;
    uint32_t line, column;
} Complaint;

// A runner that no call is using.
typedef struct IdleRunner IdleRunner;

struct PleatProgram {
    Arena arena; // Nothing is added once the program is compiled.
    Compiler compiler;
    Team *team; // May be NULL.
    Runnable runnable;
    uint64_t step_limit;
    PleatSignature signature;
    const HostArray *inputs, *results; // Without their types.
    const int64_t *const *fixed;       // By input: the one value that an index may have, or NULL.
    const Complaint *complaints;       // By requirement.
    bool writes_globals;

    pthread_mutex_t pool_lock, globals_lock;
    IdleRunner *idle;
};

#endif
