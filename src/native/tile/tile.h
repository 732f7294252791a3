// How a kernel's loops map onto vectors, registers and threads.
//
// One loop runs in the lanes of vectors. A reduction also keeps a *tile* of its results in
// registers, so that each value that it loads serves several of them. For a matmul, that gives the
// usual microkernel; convolutions, poolings and row sums get theirs in the same way.
#ifndef PLEAT_NATIVE_TILE_TILE_H
#define PLEAT_NATIVE_TILE_TILE_H

#include "kernel/kernel.h"
#include "native/target.h"

// Enough for the threads to share a kernel evenly.
enum { WANTED_TASKS = 32 };

// The most results in a tile.
enum { MAX_TILE = 28 };

typedef struct {
    const Costs *costs; // Those of the target that it was chosen for.
    uint32_t vector_loop;
    uint32_t lanes;                    // 1 for scalar code.
    uint32_t unroll[MAX_KERNEL_LOOPS]; // The tile's side in each loop, in scalars or vectors.
    // Where lanes hold parts of one result, the results along the last parallel loop of a tile
    // become the lanes of the epilogue.
    bool gathers_results;
    // A copy that transposes moves square blocks, of the vector loop and this one.
    bool transposes;
    uint32_t across_loop;

    double busy_cycles; // An estimate of the core's own work, for comparing alternatives.

    // The schedule.
    uint32_t order[MAX_KERNEL_LOOPS]; // Of the parallel loops, outermost first.
    uint32_t shared_count;            // So many of those are numbered together as tasks.
    int64_t tasks;                    // Typically.
    // Unless `block` is 0, the whole nest runs over so many indices of `block_loop` at a time. That
    // is the innermost parallel loop or the first reduced one. In the latter case the tiles keep
    // their partial results in memory, which changes the order of no sum.
    uint32_t block_loop;
    int64_t block;
    double cycles; // With the waits for memory.
} Tiling;

Tiling choose_tiling(const Kernel *kernel, const Target *target, Arena *scratch);

// Sets the schedule of a tiling anew, as after its operands have moved.
void choose_schedule(const Kernel *kernel, const Target *target, Tiling *tiling);

// Whether the loop may be shorter than a tile, whose further places then repeat its last index.
bool may_be_short(const Kernel *kernel, const Tiling *tiling, uint32_t loop);

// The number of tiles in the parallel loops from position `first` up to `end` of the tiling's
// order. The other numbers here are typical values.
Size exact_tiles(const Kernel *kernel, const Tiling *tiling, uint32_t first, uint32_t end);

// Whether the vector loop is a reduced one.
static inline bool folds_lanes(const Kernel *kernel, const Tiling *tiling) {
    return tiling->lanes > 1 && tiling->vector_loop >= kernel->parallel_count;
}

// The reduced loops, or else the vector loop.
static inline DimSet inner_loops(const Kernel *kernel, const Tiling *tiling) {
    DimSet reduced = reduced_loops(kernel);
    return reduced ? reduced : dim_bit(tiling->vector_loop) & all_dims(kernel->loop_count);
}

// The tiling of what follows the reduced loops.
Tiling epilogue_tiling(const Kernel *kernel, const Tiling *tiling);

// How far one tile reaches in a loop.
int64_t tile_step(const Tiling *tiling, uint32_t loop);

static inline bool has_lanes_in(const Tiling *tiling, uint32_t loop) {
    return tile_step(tiling, loop) > tiling->unroll[loop];
}

static inline int64_t divide_up(int64_t number, int64_t divisor) {
    return (number + divisor - 1) / divisor;
}

static inline int64_t tile_trips(const Kernel *kernel, const Tiling *tiling, uint32_t loop) {
    return divide_up(typical_extent(kernel, loop), tile_step(tiling, loop));
}

static inline int64_t block_count(const Kernel *kernel, const Tiling *tiling) {
    return tiling->block ? divide_up(typical_extent(kernel, tiling->block_loop), tiling->block) : 1;
}

static inline bool is_blocked(const Tiling *tiling, uint32_t loop) {
    return tiling->block && loop == tiling->block_loop;
}

// Whether the number of the loop's tiles in a block is known only at run time.
static inline bool is_open(const Kernel *kernel, const Tiling *tiling, uint32_t loop) {
    return !is_blocked(tiling, loop) && !size_is_static(kernel->extents[loop]);
}

static inline int64_t trips_in_block(const Kernel *kernel, const Tiling *tiling, uint32_t loop) {
    return is_blocked(tiling, loop) ? tiling->block / tile_step(tiling, loop)
                                    : tile_trips(kernel, tiling, loop);
}

static inline bool keeps_partials(const Kernel *kernel, const Tiling *tiling) {
    return is_blocked(tiling, kernel->parallel_count);
}

// In all the parallel loops.
int64_t tile_count(const Kernel *kernel, const Tiling *tiling);

// How many copies a tile has of a node that varies with these loops.
uint32_t copies_in(const Tiling *tiling, DimSet loops);

// The copies of one carry, without those that hold parts of the same results.
static inline uint32_t tile_results(const Kernel *kernel, const Tiling *tiling) {
    return copies_in(tiling, all_dims(kernel->parallel_count));
}

// The bytes that a tile keeps from one block to the next.
int64_t partials_size(const Kernel *kernel, const Tiling *tiling);

static inline bool is_vector_node(const Tiling *tiling, const Node *node) {
    return tiling->lanes > 1 && has_dim(node->loops, tiling->vector_loop);
}

typedef enum {
    LANES_ADJACENT,
    LANES_EVEN, // A load of every other element.
    LANES_STRIDED,
    LANES_APART, // Each has an index of its own.
} LanePattern;

// How the lanes of a load or store lie in memory.
LanePattern lane_pattern(const Kernel *kernel, const Node *access, uint32_t vector_loop);

// The bytes that a load or store touches within some loops, if none is touched twice.
double access_bytes(const Kernel *kernel, const Node *access, DimSet loops);

#endif
