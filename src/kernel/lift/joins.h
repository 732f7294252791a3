// Where several ways through the host code meet, and the loops and regions that are built on that.
//
// An integer meets in a register. A tensor meets in a storage of its own, which takes over the
// memory of what arrives if nothing else views that, and else gets a copy. So a loop keeps no more
// than two iterations' worth, and updates its tensor in place. Memory meets as an alias.
//
// A tensor is taken to have the role (see memory.h) that it first arrives with. If it later has
// another, lifting starts over with that join as a mixed one, where the role is a variable too.
#ifndef PLEAT_KERNEL_LIFT_JOINS_H
#define PLEAT_KERNEL_LIFT_JOINS_H

#include "kernel/lift/lifter.h"

typedef struct JoinSlot JoinSlot;

typedef struct {
    uint32_t count;
    JoinSlot *slots;
    const Value *models;
    const Op *op;
    bool is_reached, is_mixed;
    bool is_of_loop; // Its tensors pass carry_tensors() first.
} Join;

// For values like these. `keeps_sizes` may be NULL; else it says which always have the sizes that
// they first arrive with.
Join join_new(Lifter *l, const Value *models, uint32_t count, const bool *keeps_sizes);

// Ends the segment, and passes on what is held. The next instruction is to be a jump to the join.
void join_arrive(Lifter *l, Join *join, Lifted *held);

// Its values, held. If nothing has arrived, the block ends.
Lifted *join_values(Lifter *l, Join *join);

// Returns a value that is held.
typedef Lifted LiftSide(Lifter *l, void *data, bool holds);

// The value of the side that a condition chooses, held. `is_mixed` is as for a Join.
Lifted lift_either(Lifter *l, Size condition, const Type *type, bool is_mixed, LiftSide *side,
                   void *data);

// Takes what is carried into one iteration, and returns what is carried out of it. Both are held.
typedef Lifted *LoopIteration(Lifter *l, void *data, Size index, Lifted *carried);

typedef struct {
    Size lower, upper, step; // The step is positive.
    const Value *models;     // With the next two, as for join_new().
    uint32_t count;
    const bool *keeps_sizes;
    LoopIteration *iteration;
    void *data;
} CountedLoop;

void require_step(Lifter *l, Size step);

// Returns what the last iteration carries out.
Lifted *lift_counted_loop(Lifter *l, const CountedLoop *loop, Lifted *initial);

// Binds the arguments of a region, lifts it, and returns the operands with which it ends, held.
// Those are like `models`.
Lifted *lift_region(Lifter *l, const Region *region, const Lifted *arguments, const Value *models,
                    uint32_t count);

// The same for the body of a function.
Lifted *lift_body(Lifter *l, Op *function, const Lifted *arguments);

#endif
