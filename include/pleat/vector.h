// Steering --vector-unroll from C.
#ifndef PLEAT_VECTOR_H
#define PLEAT_VECTOR_H

#include <pleat/op.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Gives `op` its tile, or returns false to leave the op alone. `shape` has the `rank` sizes that
// the op would be split along: those of its result, of the vector that it stores or reduces, or of
// a contraction's loops. `tile` has as many, and starts as the pass's options would have it. Each
// must end as at least 1; one past the shape means all of it, and a scalable dim stays whole in any
// case.
//
// An scf.for or scf.if is asked once for each vector that it gives. The function must not use the
// module, and runs on several threads at once if pleat_set_threads() allows them.
typedef bool PleatTileChooser(void *user, const PleatOp *op, const int64_t *shape, size_t rank,
                              int64_t *tile);

// Makes vector-unroll ask `chooser`, in all modules of the context. With NULL the options decide.
void pleat_set_tile_chooser(PleatContext *context, PleatTileChooser *chooser, void *user);

#ifdef __cplusplus
}
#endif

#endif
