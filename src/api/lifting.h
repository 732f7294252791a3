// What compiling a program, describing its kernels and writing it as C have in common.
#ifndef PLEAT_API_LIFTING_H
#define PLEAT_API_LIFTING_H

#include "api/eval.h"

typedef struct {
    Session *session;
    const Entry *entry;
    Inputs inputs;
    KnownArgument *arguments; // What the types and the session's `shapes` fix.
    NativeOptions options;
    ProgramRequest request; // For those.
    bool has_started;       // From here on, a failure is the program's and not the caller's.
    void *data;
} Lifting;

typedef void LiftingBody(Context *ctx, Lifting *lifting);

// Optimises a copy of the module, and runs `body` as api_call() would. `options` may be NULL.
PleatStatus lifting_call(PleatModule *module, const PleatRunOptions *options, LiftingBody *body,
                         void *data);

// Makes the program of the request. It may lack no data, unless the options allow stand-ins.
const Program *lift_entry(Context *ctx, Lifting *lifting);

// For each of the host code's supplied arrays, its first contents in the session's memory. NULL for
// an argument, and for what no call uses.
const void **supplied_contents(Lifting *lifting, const HostCode *host);

#endif
