// What work costs on a kind of processor, in cycles unless a name says otherwise. The planner and
// the search for tiles compare their alternatives by these numbers alone.
#ifndef PLEAT_NATIVE_COSTS_H
#define PLEAT_NATIVE_COSTS_H

// How hard an operation is: an addition, a division, a polynomial, or a call of libmvec.
typedef enum { EFFORT_PLAIN, EFFORT_DIVIDING, EFFORT_SERIES, EFFORT_LIBRARY, EFFORT_COUNT } Effort;

typedef struct Costs {
    // The core: from starting one thing to starting the next.
    double operation[EFFORT_COUNT];
    double rounding_to_half; // After an operation in f16 or bf16.
    double convert_f16, convert_bf16;
    double access; // A load or a store.
    double vector_load,
        scalar_load;              // Of the cache's bandwidth, even where the ports hide the load.
    double lane;                  // Each lane of what has no vector form.
    double round;                 // Of a loop.
    double fold;                  // To halve the lanes of two vectors.
    double tile;                  // To start and to leave the reduced loops.
    double transposed_lane;       // Each lane of a block that is transposed.
    double call;                  // Of a kernel.
    double block, partial_result; // Each tile in a block of a reduction, and each of its results.

    // An operation's result is ready after `latency` and `latency_factor` times its own cycles.
    double latency, latency_factor;
    double look_ahead; // The latency of a chain so long that the core overlaps nothing with it.

    // Code takes time to compile and to fetch, so each copy of a node in a tile must gain so many
    // cycles and such a share.
    double copy, copy_share;

    // The first cache. Elements that lie a multiple of `conflicting_stride` apart evict each other
    // if there are more than it has ways. Each lane of a vector, and each scalar of a tile, pays.
    double first_cache_bytes, first_cache_ways;
    int conflicting_stride;
    double conflicting_lane, conflicting_scalar;

    // Fetches from the second cache, and from beyond it.
    double near_bytes_per_cycle, far_bytes_per_cycle;
    double near_exposed,
        far_exposed;       // The share that takes time although arithmetic could hide it.
    double covering_share; // So much of a core's work can hide fetches.
    double scatter_factor; // Many short rows come so many times as slowly, unless prefetched.
    double streams, further_stream; // Memory feeds only so many streams of vectors at full speed.
    // A byte that a band spares. A store brings its line in, and later takes it out again.
    double far_load, far_store;
    double unpanelled_share; // Lost where an operand's rows meet in sets and straddle lines.

    double handover; // Less work than this is done before another thread has started on it.
} Costs;

#endif
