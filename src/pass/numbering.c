#include "pass/numbering.h"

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
uint64_t op_hash(const Op *op) {
    uint64_t hash = hash_operands(op->kind ^ (uintptr_t)op->attrs, op, NULL);
    const Attr **props = op_props(op);
    for (uint32_t i = 0; i < op->prop_count; i++)
        hash = hash_pointer(hash, props[i]);
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Block *body = op_region(op, i)->first;
        for (const Op *inner = body ? body->first : NULL; inner; inner = inner->next) {
            uintptr_t first_prop = inner->prop_count ? (uintptr_t)op_props(inner)[0] : 0;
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

static bool same_op(Numbering *numbering, const Op *a, const Op *b) {
    if (a->info != b->info || a->attrs != b->attrs || a->operand_count != b->operand_count ||
        a->result_count != b->result_count || a->region_count != b->region_count ||
        a->successor_count || b->successor_count ||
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
} Search;

static bool matches(const void *item, const void *key) {
    const Op *known = item;
    const Search *search = key;
    search->numbering->comparisons++;
    return known->block && known != search->op && same_op(search->numbering, known, search->op);
}

Op *numbering_find(Numbering *numbering, const Op *op, uint64_t hash) {
    return hash_set_find(&numbering->ops, hash, matches, &(Search){numbering, op});
}

void numbering_add(Numbering *numbering, Op *op, uint64_t hash) {
    hash_set_add(&numbering->ctx->scratch, &numbering->ops, hash, op);
}

void numbering_add_scoped(Numbering *numbering, Op *op, uint64_t hash) {
    numbering_add(numbering, op, hash);
    ARRAY_PUSH(&numbering->ctx->scratch, numbering->scoped, (HashSlot){hash, op});
}

void numbering_leave(Numbering *numbering, uint32_t scope) {
    while (numbering->scoped.count > scope) {
        HashSlot entry = ARRAY_POP(numbering->scoped);
        hash_set_remove(&numbering->ops, entry.hash, entry.item);
    }
}
