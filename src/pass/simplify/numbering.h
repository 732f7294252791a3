// Value numbering: finding, among the ops that dominate one, another that computes the same.
#ifndef PLEAT_PASS_SIMPLIFY_NUMBERING_H
#define PLEAT_PASS_SIMPLIFY_NUMBERING_H

#include "ir/op.h"

typedef struct {
    const Value *partner;
    uint32_t comparison; // The one in which it is the partner.
} Pairing;

// What leaving a scope takes back: `op` from the set, or if it is NULL, the op under a value.
typedef struct {
    Op *op;
    uint64_t hash_or_value;
} ScopedEntry;

// Start with {.ctx = ...}. It grows in the scratch arena. Ops in it may be erased or edited.
typedef struct {
    Context *ctx;
    ARRAY(Op *) by_operand; // By value: an op that uses it.
    HashSet by_hash;        // The ops that found no place there.
    ARRAY(ScopedEntry) scoped;
    ARRAY(Pairing) pairings; // By value: the same place in the op that its own is compared with.
    uint32_t comparisons;
} Numbering;

// For how long an op may stand for those that follow it.
typedef enum { OFFER_NEVER, OFFER_IN_SCOPE, OFFER_ALWAYS } Offer;

// Returns an op on offer that may stand for `op`: it has the same name, attributes, types and
// regions, the same operands, in either order if it is commutative, and the same `context`, which
// is 0 for an op that depends on nothing else. If there is none, offers `op` and returns NULL.
Op *find_or_offer(Numbering *numbering, Op *op, uint64_t context, Offer offer);

static inline uint32_t numbering_enter(const Numbering *numbering) {
    return numbering->scoped.count;
}

// Forgets the scoped ops that were added since numbering_enter() returned `scope`.
void numbering_leave(Numbering *numbering, uint32_t scope);

#endif
