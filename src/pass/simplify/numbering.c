// Equal ops have the same operands, and most values have few users. So an op is filed under the
// first of its operands that has none filed yet, and is hashed only if there is no such operand.
#include "pass/simplify/numbering.h"

#include "dialect/ops.h"
#include "ir/dense.h"

// Ops that differ only deep inside have one hash. Each would be compared with all the others.
enum { MAX_OPS_PER_HASH = 8 };

// Copies of a body differ in the values that they define, so only the position of one counts.
static inline uint64_t hash_operand(const Value *value, const Block *body) {
    return body && value_block(value) == body ? value->position : (uintptr_t)value;
}

static inline uint64_t hash_operands(uint64_t hash, const Op *op, const Block *body) {
    const Use *uses = op_uses(op);
    if (op_has(op, TRAIT_COMMUTATIVE)) {
        uint64_t left = hash_operand(uses[0].value, body);
        uint64_t right = hash_operand(uses[1].value, body);
        return hash_word(hash_word(hash, left + right), left * right);
    }
    for (uint32_t i = 0; i < op->operand_count; i++)
        hash = hash_word(hash, hash_operand(uses[i].value, body));
    return hash;
}

// It goes one level into regions: enough to tell kernels apart, and each op is hashed only twice.
static uint64_t op_hash(const Op *op) {
    uint64_t hash = hash_operands(op->kind ^ (uintptr_t)op->attrs, op, NULL);
    const Attr **props = op_props(op);
    for (uint32_t i = 0; i < op->prop_count; i++)
        hash = hash_pointer(hash, props[i]);
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Block *body = op_region(op, i)->first;
        for (const Op *inner = body ? body->first : NULL; inner; inner = inner->next) {
            uintptr_t first_prop = inner->prop_count ? (uintptr_t)op_props(inner)[SCALAR_MODE] : 0;
            hash = hash_operands(hash_word(hash, inner->kind ^ first_prop), inner, body);
        }
    }
    return hash_pointer(hash, op->result_count ? op->results[0].type : NULL);
}

static bool same_value(const Numbering *numbering, const Value *a, const Value *b) {
    if (a == b)
        return true;
    const Pairing *pairing =
        a->id < numbering->pairings.count ? &numbering->pairings.items[a->id] : NULL;
    return pairing && pairing->comparison == numbering->comparisons && pairing->partner == b;
}

static bool same_operands(const Numbering *numbering, const Op *a, const Op *b) {
    uint32_t same = 0;
    while (same < a->operand_count &&
           same_value(numbering, op_operand(a, same), op_operand(b, same)))
        same++;
    return same == a->operand_count || (op_has(a, TRAIT_COMMUTATIVE) &&
                                        same_value(numbering, op_operand(a, 0), op_operand(b, 1)) &&
                                        same_value(numbering, op_operand(a, 1), op_operand(b, 0)));
}

static bool same_types(const Value *a, const Value *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (a[i].type != b[i].type)
            return false;
    return true;
}

static void pair_values(Numbering *numbering, const Value *a, const Value *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        *TABLE_AT(&numbering->ctx->scratch, numbering->pairings, a[i].id) =
            (Pairing){&b[i], numbering->comparisons};
}

static bool same_op(Numbering *numbering, const Op *a, const Op *b);

// Regions of several blocks count as different.
static bool same_region(Numbering *numbering, const Block *a, const Block *b) {
    if (!a || !b)
        return a == b;
    if (a->next || b->next || a->arg_count != b->arg_count ||
        !same_types(a->args, b->args, a->arg_count))
        return false;
    pair_values(numbering, a->args, b->args, a->arg_count);
    const Op *left = a->first;
    const Op *right = b->first;
    for (; left && right && same_op(numbering, left, right); left = left->next, right = right->next)
        pair_values(numbering, left->results, right->results, left->result_count);
    return !left && !right;
}

static bool is_elided(const Op *op) {
    const Attr *value = op_has(op, TRAIT_CONSTANT) ? op_props(op)[CONSTANT_VALUE] : NULL;
    return value && value->kind == ATTR_RESOURCE && resource_is_elided(value->resource);
}

static bool same_op(Numbering *numbering, const Op *a, const Op *b) {
    if (is_elided(a) || a->info != b->info || a->attrs != b->attrs ||
        a->operand_count != b->operand_count || a->result_count != b->result_count ||
        a->region_count != b->region_count || a->successor_count || b->successor_count ||
        memcmp(op_props(a), op_props(b), a->prop_count * sizeof(Attr *)) != 0 ||
        !same_types(a->results, b->results, a->result_count) || !same_operands(numbering, a, b))
        return false;
    for (uint32_t i = 0; i < a->region_count; i++)
        if (!same_region(numbering, op_region(a, i)->first, op_region(b, i)->first))
            return false;
    return true;
}

typedef struct {
    Numbering *numbering;
    const Op *op;
    const Op *erased; // One of the ops that it was compared with.
    uint32_t unequal; // How many others there were.
} Search;

static bool matches(const void *item, const void *key) {
    const Op *known = item;
    Search *search = (Search *)key;
    search->numbering->comparisons++;
    search->erased = known->block ? search->erased : known;
    search->unequal += known->block != NULL;
    return known->block && known != search->op && same_op(search->numbering, known, search->op);
}

static Op *find_or_offer_by_hash(Numbering *numbering, Op *op, uint64_t context, Offer offer) {
    Arena *arena = &numbering->ctx->scratch;
    // Mixing in a word is one to one, so ops that differ only in their context never meet.
    uint64_t hash = hash_word(op_hash(op), context);
    Search search = {numbering, .op = op};
    Op *equal = hash_set_find(&numbering->by_hash, hash, matches, &search);
    if (search.erased)
        hash_set_remove(&numbering->by_hash, hash, search.erased);
    offer = search.unequal < MAX_OPS_PER_HASH ? offer : OFFER_NEVER;
    if (!equal && offer != OFFER_NEVER)
        hash_set_add(arena, &numbering->by_hash, hash, op);
    if (!equal && offer == OFFER_IN_SCOPE)
        ARRAY_PUSH(arena, numbering->scoped, (ScopedEntry){op, hash});
    return equal;
}

// A place stays taken for as long as any op that found it so is on offer. So where one is free, no
// equal op is among the hashed ones.
Op *find_or_offer(Numbering *numbering, Op *op, uint64_t context, Offer offer) {
    Arena *arena = &numbering->ctx->scratch;
    if (op->operand_count && numbering->by_operand.count < numbering->ctx->value_count)
        ARRAY_EXTEND(arena, numbering->by_operand, numbering->ctx->value_count);
    Op **free_place = NULL;
    for (uint32_t i = 0; !context && i < op->operand_count; i++) {
        Op **place = &numbering->by_operand.items[op_operand(op, i)->id];
        if (!*place)
            free_place = free_place ? free_place : place;
        else if ((*place)->kind == op->kind && matches(*place, &(Search){numbering, .op = op}))
            return *place;
    }
    if (!free_place)
        return find_or_offer_by_hash(numbering, op, context, offer);
    if (offer != OFFER_NEVER)
        *free_place = op;
    if (offer == OFFER_IN_SCOPE)
        ARRAY_PUSH(arena, numbering->scoped,
                   (ScopedEntry){NULL, free_place - numbering->by_operand.items});
    return NULL;
}

void numbering_leave(Numbering *numbering, uint32_t scope) {
    while (numbering->scoped.count > scope) {
        ScopedEntry entry = ARRAY_POP(numbering->scoped);
        if (entry.op)
            hash_set_remove(&numbering->by_hash, entry.hash_or_value, entry.op);
        else
            numbering->by_operand.items[entry.hash_or_value] = NULL;
    }
}
