// Pipelines: passes with their options, as a user names them.
//
// What is unknown or malformed raises an error that names the nearest thing that is known.
#ifndef PLEAT_PASS_PIPELINE_H
#define PLEAT_PASS_PIPELINE_H

#include "pass/registry.h"

// Which functions a step applies to, as the ops around it in a textual pipeline select them.
typedef struct {
    uint32_t modules; // The levels of builtin.module to go down from the root.
    bool functions;   // Only the functions right in those modules, not in deeper ones.
} PassAnchor;

typedef struct {
    const PassDef *pass;
    PassValue values[MAX_PASS_OPTIONS];
    PassAnchor anchor;
} PassStep;

// Lives in the arena of the context that made it. A zeroed pipeline is empty.
typedef ARRAY(PassStep) Pipeline;

// Whether the first pass, as any that `legalizes` becomes, is such a pass.
static inline bool pipeline_legalizes(const Pipeline *pipeline) {
    return pipeline->count && pipeline->items[0].pass->legalizes;
}

// Appends a pass with options such as `by=expansion`, which may be empty.
void pipeline_add(Context *ctx, Pipeline *pipeline, Str name, Str options);

// Appends `builtin.module(inline,func.func(cse,fuse-reshapes{by=expansion}))`, or a plain list.
// The pipeline grows in `arena`.
void pipeline_parse(Context *ctx, Arena *arena, Pipeline *pipeline, const char *text);

#endif
