// A program as a C file, its header and its weights, which need nothing of pleat.
#ifndef PLEAT_NATIVE_EMIT_STANDALONE_STANDALONE_H
#define PLEAT_NATIVE_EMIT_STANDALONE_STANDALONE_H

#include "native/emit/standalone/sizing.h"
#include "native/program.h"

typedef struct {
    const char *name; // Starts all the public names. It is a C identifier.
    const ProgramRequest *made_for;
    const Program *program;
    const Sizing *sizing;    // After a dry run, unless it is open.
    const void *const *data; // The bytes of each constant and global in use, by HostCode.supplied.
    bool may_part;           // Large weights stay out of the source.
} StandaloneRequest;

typedef struct {
    const char *source, *header;
    Str weights; // Empty if the source holds them.
} StandaloneFiles;

// The files are in `arena`, and all else that it makes is in the host code's.
StandaloneFiles write_standalone(Arena *arena, const StandaloneRequest *request);

#endif
