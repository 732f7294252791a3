// The flags that say what the ops of other dialects are.
#ifndef PLEAT_CLI_FOREIGN_H
#define PLEAT_CLI_FOREIGN_H

#include "command.h"

enum { FOREIGN_FLAG_COUNT = 3 };

#define FOREIGN_FLAGS                                                                              \
    {"pure-ops", "NAMES", "Ops of other dialects that touch no memory, split by commas"},          \
        {"function-ops", "NAMES", "Those that are functions, as util.func and gpu.func are"}, {    \
        "enterable-ops", "NAMES", "Those whose regions hold ordinary code, as in gpu.launch"       \
    }

// A command line, among whose flags FOREIGN_FLAGS start at position `first_flag`.
typedef struct {
    const Argument *arguments;
    size_t count;
    int first_flag;
} ForeignOps;

// Has the context go by those flags. `foreign` outlives it.
void declare_foreign_ops(PleatContext *context, ForeignOps *foreign);

#endif
