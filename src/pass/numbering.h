// Value numbering: finding, among the ops that dominate one, another that computes the same.
#ifndef PLEAT_PASS_NUMBERING_H
#define PLEAT_PASS_NUMBERING_H

#include "ir/op.h"

typedef struct {
    const Value *partner;
    uint32_t comparison; // The one in which it is the partner.
} Pairing;

// Start with {.ctx = ...}. It grows in the scratch arena. Ops in it may be erased or edited.
typedef struct {
    Context *ctx;
    HashSet ops;
    ARRAY(HashSlot) scoped;  // The entries that a scope will take back.
    ARRAY(Pairing) pairings; // By value: the same place in the op that its own is compared with.
    uint32_t comparisons;
} Numbering;

// An op that may stand for `op`, or NULL. It has the same name, attributes, types and regions, and
// the same operands, in either order if it is commutative. The caller has ruled out effects.
// Only ops with the same `hash` are compared.
Op *numbering_find(Numbering *numbering, const Op *op, uint64_t hash);

// Equal ops have equal hashes.
uint64_t op_hash(const Op *op);

// Offers `op` to those that follow: for good, or until its scope is left.
void numbering_add(Numbering *numbering, Op *op, uint64_t hash);
void numbering_add_scoped(Numbering *numbering, Op *op, uint64_t hash);

static inline uint32_t numbering_enter(const Numbering *numbering) {
    return numbering->scoped.count;
}

// Forgets the scoped ops that were added since numbering_enter() returned `scope`.
void numbering_leave(Numbering *numbering, uint32_t scope);

#endif
