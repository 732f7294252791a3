// A call as a C file and its header, which need nothing of pleat.
#ifndef PLEAT_NATIVE_STANDALONE_H
#define PLEAT_NATIVE_STANDALONE_H

#include "native/emit/code.h"
#include "native/jit/engine.h"

// An engine that computes nothing, and instead writes each call that it is given over `source` and
// `header`. `name` starts all the public names; a failure is raised unless it is a C identifier.
Engine *standalone_engine(Context *ctx, Arena *arena, const NativeOptions *options,
                          const char *name, Code *source, Code *header);

#endif
