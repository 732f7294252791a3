// What the files that write a kernel share.
#ifndef PLEAT_NATIVE_EMIT_EMITTER_H
#define PLEAT_NATIVE_EMIT_EMITTER_H

#include "native/emit/emit.h"
#include "native/tile/prefetch.h"

typedef struct {
    uint32_t number; // Of its place.
    bool is_needed;  // In the current phase.
    uint32_t copies; // The set of those that have been written in it.
    Prefetch prefetch;
} NodeState;

// A reduction has two phases. While it reduces, the tile is unrolled: a node has a copy for each
// place in the tile that it tells apart. The epilogue then loops over the tile's results.
typedef struct {
    Code *code;
    Arena *arena;
    const Target *target;
    const Kernel *kernel;
    const Tiling *tiling; // Of the current phase.
    const Tiling *chosen; // That of the first.
    NodeState *states;
    bool in_epilogue;
    DimSet open;                      // The loops whose index is defined.
    uint32_t place[MAX_KERNEL_LOOPS]; // In the tile, of the copy being written.
    const char *tail_lanes;           // In use in the last round of a reduced vector loop, or NULL.
    uint32_t access_count;
    ARRAY(Size) parameters; // What the places after those of the accesses hold.
} Emitter;

#define TEXT(e, ...) arena_printf((e)->arena, __VA_ARGS__)

// Whether the lanes of a vector are parts of one result.
static inline bool reduces_lanes(const Emitter *e) {
    return folds_lanes(e->kernel, e->chosen);
}

// loops.c

// A constant, or a multiple of a parameter.
const char *size_text(Emitter *e, Size size);

// Whether the extent is a constant, and not 0.
static inline bool is_fixed(Size extent) {
    return size_is_static(extent) && extent.factor;
}

// The number of tiles in a loop.
const char *trips_text(Emitter *e, uint32_t loop);

// Finds the nodes of a phase. A kernel that reduces nothing has only the first.
void start_phase(Emitter *e, bool is_epilogue);

// Moves to the next place in the tile, the vector loop fastest. Returns false after the last.
bool next_place(Emitter *e, DimSet loops);

// Writes each copy of each node of the phase whose loops are open.
void emit_ready_nodes(Emitter *e);

// The variable that steps from tile to tile.
const char *counter_name(const Emitter *e, uint32_t loop);

void open_loop(Emitter *e, uint32_t loop);

// reduction.c

// Writes all that stands inside the parallel loops.
void emit_reduction(Emitter *e);

// nodes.c

// The variable that holds the index of a loop: for an unrolled one, of the start of the tile.
const char *index_name(const Emitter *e, uint32_t loop);

// The position that a linear form gives to the current copy, without its offset.
const char *position_text(Emitter *e, const Node *node);

// The value of a node in the current copy, as a scalar or as a vector.
const char *value_text(const Emitter *e, NodeId id, uint32_t lanes);

// What follows "load", "store" and "transpose" in the name of the function for an access's vectors.
const char *access_suffix(const Emitter *e, const Node *node);

// Writes the current copy of a node, unless it has been written.
void emit_node(Emitter *e, NodeId id);

// Gives the current copy of the carry of a NODE_REDUCED its next value.
void emit_update(Emitter *e, const Node *reduced);

// Combines two partial results of a NODE_REDUCED, which are vectors.
const char *combined_text(const Emitter *e, const Node *reduced, const char *a, const char *b);

#endif
