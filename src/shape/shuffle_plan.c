// Each target in turn merges the vectors that hold its lanes, in pairs, until two are left. A merge
// fills its spare lanes for later targets that draw on both of its vectors, and those then find
// their lanes in one vector fewer.
//
// A slot is a place in `wanted`. It always tells where its element is to be had now.
#include "shape/shuffle_plan.h"

typedef struct {
    uint32_t *slots; // Those that it was made to serve. Some may have moved on.
    uint32_t slot_count;
    uint32_t size;
    uint32_t listed_in; // The last call of list_holders() that met it.
} Holder;

typedef struct {
    uint32_t spread; // The vectors that hold its lanes.
    // During a merge: its slots in each of the two vectors, and whether the result takes them.
    uint32_t found[2];
    bool is_taken;
} Target;

typedef struct {
    Arena *arena;
    const ShuffleProblem *problem;
    ShufflePlan plan;
    ARRAY(Holder) holders; // By vector.
    Target *targets;
    uint32_t *target_of; // By slot.
    ARRAY(uint32_t) queue, moving;
    uint32_t listings;
} Planner;

// Sets the queue to the vectors that hold a target's lanes.
static void list_holders(Planner *planner, uint32_t target) {
    const ShuffleProblem *problem = planner->problem;
    planner->queue.count = 0;
    planner->listings++;
    for (uint32_t slot = problem->starts[target]; slot < problem->starts[target + 1]; slot++) {
        uint32_t vector = problem->wanted[slot].vector;
        if (planner->holders.items[vector].listed_in != planner->listings)
            ARRAY_PUSH(planner->arena, planner->queue, vector);
        planner->holders.items[vector].listed_in = planner->listings;
    }
}

// Adds a shuffle of `pair` that gives the elements of the moving slots, and points them at it.
static uint32_t add_shuffle(Planner *planner, const uint32_t *pair) {
    uint32_t count = planner->moving.count;
    uint32_t vector = planner->holders.count;
    uint32_t first_size = planner->holders.items[pair[0]].size;
    int64_t *mask = arena_alloc(planner->arena, count * sizeof *mask);
    for (uint32_t i = 0; i < count; i++) {
        Lane *lane = &planner->problem->wanted[planner->moving.items[i]];
        mask[i] = lane->lane + (lane->vector == pair[0] ? 0 : first_size);
        *lane = (Lane){vector, i};
    }
    Holder holder = {ARENA_COPY(planner->arena, planner->moving.items, count), count, count, 0};
    ARRAY_PUSH(planner->arena, planner->holders, holder);
    ARRAY_PUSH(planner->arena, planner->plan.shuffles, (Shuffle){pair[0], pair[1], count, mask});
    return vector;
}

static Target *target_at(const Planner *planner, uint32_t slot) {
    return &planner->targets[planner->target_of[slot]];
}

// Takes the target's lanes into a merge, if that spares it a shuffle and they fit.
static void offer_room(Target *target, uint32_t *room) {
    uint32_t needed = target->found[0] + target->found[1];
    if (target->is_taken || target->spread <= 2 || !target->found[0] || !target->found[1] ||
        needed > *room)
        return;
    target->is_taken = true;
    target->spread--;
    *room -= needed;
}

static uint32_t merge_pair(Planner *planner, uint32_t target, const uint32_t *pair) {
    planner->moving.count = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const Holder *holder = &planner->holders.items[pair[side]];
        for (uint32_t i = 0; i < holder->slot_count; i++) {
            uint32_t slot = holder->slots[i];
            if (planner->problem->wanted[slot].vector != pair[side])
                continue;
            target_at(planner, slot)->found[side]++;
            ARRAY_PUSH(planner->arena, planner->moving, slot);
        }
    }
    uint32_t room = planner->problem->width;
    offer_room(&planner->targets[target], &room);
    FOR_EACH (slot, planner->moving)
        offer_room(target_at(planner, *slot), &room);

    uint32_t taken = 0;
    FOR_EACH (slot, planner->moving) {
        Target *owner = target_at(planner, *slot);
        owner->found[0] = owner->found[1] = 0;
        if (owner->is_taken)
            planner->moving.items[taken++] = *slot;
    }
    planner->moving.count = taken;
    FOR_EACH (slot, planner->moving)
        target_at(planner, *slot)->is_taken = false;
    return add_shuffle(planner, pair);
}

static uint32_t make_target(Planner *planner, uint32_t target) {
    const ShuffleProblem *problem = planner->problem;
    list_holders(planner, target);
    uint32_t front = 0;
    for (; planner->queue.count - front > 2; front += 2) {
        uint32_t merged = merge_pair(planner, target, &planner->queue.items[front]);
        ARRAY_PUSH(planner->arena, planner->queue, merged);
    }
    uint32_t pair[] = {planner->queue.items[front], ARRAY_LAST(planner->queue)};
    uint32_t start = problem->starts[target];
    uint32_t count = problem->starts[target + 1] - start;
    bool is_there = pair[0] == pair[1] && planner->holders.items[pair[0]].size == count;
    planner->moving.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        is_there &= problem->wanted[start + i].lane == i;
        ARRAY_PUSH(planner->arena, planner->moving, start + i);
    }
    return is_there ? pair[0] : add_shuffle(planner, pair);
}

// Gives each piece the slots that it serves.
static void hold_pieces(Planner *planner, uint32_t slot_count) {
    const ShuffleProblem *problem = planner->problem;
    ARRAY_EXTEND(planner->arena, planner->holders, problem->piece_count);
    Holder *holders = planner->holders.items;
    for (uint32_t slot = 0; slot < slot_count; slot++)
        holders[problem->wanted[slot].vector].slot_count++;
    uint32_t *slots = ARENA_NEW(planner->arena, uint32_t, slot_count);
    for (uint32_t piece = 0; piece < problem->piece_count; piece++) {
        uint32_t served = holders[piece].slot_count;
        holders[piece] = (Holder){.slots = slots, .size = problem->piece_sizes[piece]};
        planner->plan.used_pieces += served > 0;
        slots += served;
    }
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        Holder *holder = &holders[problem->wanted[slot].vector];
        holder->slots[holder->slot_count++] = slot;
    }
}

ShufflePlan plan_shuffles(Arena *arena, const ShuffleProblem *problem) {
    uint32_t slot_count = problem->starts[problem->target_count];
    Planner planner = {.arena = arena,
                       .problem = problem,
                       .plan.targets = ARENA_NEW(arena, uint32_t, problem->target_count),
                       .targets = ARENA_NEW(arena, Target, problem->target_count),
                       .target_of = ARENA_NEW(arena, uint32_t, slot_count)};
    hold_pieces(&planner, slot_count);
    for (uint32_t target = 0; target < problem->target_count; target++) {
        for (uint32_t slot = problem->starts[target]; slot < problem->starts[target + 1]; slot++)
            planner.target_of[slot] = target;
        list_holders(&planner, target);
        planner.targets[target].spread = planner.queue.count;
    }
    for (uint32_t target = 0; target < problem->target_count; target++)
        if (planner.targets[target].spread)
            planner.plan.targets[target] = make_target(&planner, target);
    return planner.plan;
}
