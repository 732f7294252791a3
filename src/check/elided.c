// Two constants whose data is __elided__ are never equal, but nothing tells which of AFTER's is
// which of BEFORE's. Any pairing will do, so the trials give all the same data, and this counts: if
// more of one kind matter to BEFORE than AFTER reads at all, no pairing can make the two the same.
#include "check/trial.h"

#include "eval/layout.h"
#include "ir/describe.h"

#include <stdlib.h>

// What the runs that show which constants matter may cost, past the first few.
enum { FREE_RUNS = 4, MOST_RUNS = 256, MOST_STEPS = 1 << 25 };

// A reshape keeps the element type and the number of elements.
static int by_kind(const void *a, const void *b) {
    const Type *left = ((const Elided *)a)->type;
    const Type *right = ((const Elided *)b)->type;
    int64_t counts[] = {count_elements(left->shape, left->rank),
                        count_elements(right->shape, right->rank)};
    if (counts[0] != counts[1])
        return counts[0] < counts[1] ? -1 : 1;
    uintptr_t elements[] = {(uintptr_t)left->element, (uintptr_t)right->element};
    return (elements[0] > elements[1]) - (elements[0] < elements[1]);
}

typedef struct {
    const Elided *items;
    uint32_t count;
} Holders;

static Holders sorted_elided(Arena *arena, const Call *call) {
    Elided *items = ARENA_COPY(arena, call->notes.elided.items, call->notes.elided.count);
    if (call->notes.elided.count)
        qsort(items, call->notes.elided.count, sizeof *items, by_kind);
    return (Holders){items, call->notes.elided.count};
}

// Takes those of this kind, and all before them, off the front of the list.
static Holders take_kind(Holders *list, const Elided *kind) {
    Holders taken = {list->items, 0};
    for (; list->count && by_kind(list->items, kind) <= 0; list->items++, list->count--) {
        if (by_kind(list->items, kind) < 0)
            taken.items++;
        else
            taken.count++;
    }
    return taken;
}

typedef struct {
    Check *check;
    uint64_t digest; // Of what BEFORE gives.
    uint64_t first_steps;
    uint32_t runs;
} Counting;

static bool matters(Counting *counting, const Elided *constant) {
    Check *check = counting->check;
    counting->runs++;
    return !run_before(check, (Manner){.altered = constant->holder}) ||
           outputs_digest(&check->calls[BEFORE]) != counting->digest;
}

static void count_kind(Counting *counting, Holders before, uint32_t after_count) {
    Check *check = counting->check;
    Context *ctx = check->search->inputs->ctx;
    uint32_t needed = 0;
    for (uint32_t i = 0; i < before.count && needed + (before.count - i) > after_count; i++) {
        bool is_spent =
            counting->runs >= MOST_RUNS ||
            (counting->runs >= FREE_RUNS && check->steps - counting->first_steps > MOST_STEPS);
        needed += !is_spent && matters(counting, &before.items[i]);
        if (is_spent || needed > after_count) {
            set_finding(
                check, is_spent ? VERDICT_NONE : VERDICT_DIFFERENT,
                arena_printf(&ctx->scratch,
                             "BEFORE reads %u __elided__ constants like %s, which are never "
                             "equal, but AFTER only %u",
                             before.count, type_text(ctx, before.items->type), after_count));
            return;
        }
    }
}

void count_elided(Check *check) {
    Arena *scratch = &check->search->inputs->ctx->scratch;
    if (!check->calls[BEFORE].notes.elided.count)
        return;
    Holders before = sorted_elided(scratch, &check->calls[BEFORE]);
    Holders after = sorted_elided(scratch, &check->calls[AFTER]);
    Counting counting = {check, outputs_digest(&check->calls[BEFORE]), .first_steps = check->steps};
    while (before.count && !has_finding(check)) {
        Elided kind = *before.items;
        uint32_t after_count = take_kind(&after, &kind).count;
        count_kind(&counting, take_kind(&before, &kind), after_count);
    }
}
