#include "native/jit/runner.h"

#include "native/runtime/host.h"

#include <stdlib.h>

_Static_assert((int)RUN_OVERFLOWED == CALL_OVERFLOWED &&
                   (int)RUN_OUT_OF_MEMORY == CALL_OUT_OF_MEMORY &&
                   (int)RUN_OUT_OF_STEPS == CALL_OUT_OF_STEPS && (int)RUN_REFUSED == CALL_REFUSED,
               "both name the same ends");

_Static_assert(CANCELLER_REGISTER == 2, "is_cancelled() reads it");

// Its bytes start at the next cache line.
struct Chunk {
    Chunk *next;
    size_t size;
};

// A chunk that replaces a smaller one is larger by this share, so that growing sizes seldom need
// one.
enum { HEADROOM_SHARE = 2 };

static const Launch *copy_launches(Arena *arena, const PlannedLaunches *planned) {
    Launch *launches = ARENA_NEW(arena, Launch, planned->count);
    for (uint32_t i = 0; i < planned->count; i++) {
        const PlannedLaunch *item = &planned->items[i];
        launches[i] = item->launch;
        launches[i].function = item->listing->function;
        launches[i].places = ARENA_COPY(arena, item->launch.places, item->place_count);
    }
    return launches;
}

Runnable make_runnable(Arena *arena, const Program *program) {
    const HostCode *host = program->host;
    return (Runnable){ARENA_COPY(arena, host->code.items, host->code.count),
                      copy_launches(arena, &program->launches),
                      copy_launches(arena, &program->preparing),
                      program->launches.count,
                      program->preparing.count,
                      ARENA_COPY(arena, host->registers.items, host->registers.count),
                      host->registers.count,
                      program->prepared,
                      program->scratch,
                      program->prepared_size,
                      program->scratch_size};
}

bool prepare_runnable(Runnable *runnable, Arena *arena, Team *team) {
    if (!runnable->preparing_count)
        return true;
    runnable->registers[runnable->prepared] =
        (intptr_t)cache_aligned(arena_alloc(arena, runnable->prepared_size + CACHE_LINE));
    void *scratch = aligned_alloc(CACHE_LINE, runnable->scratch_size + CACHE_LINE);
    if (!scratch)
        return false;
    runnable->registers[runnable->scratch] = (intptr_t)scratch;
    team_run(team, runnable->preparing, runnable->preparing_count, runnable->registers);
    free(scratch);
    return true;
}

// Memory

static int64_t address_of(const Chunk *chunk) {
    return (intptr_t)chunk + CACHE_LINE;
}

static void move_chunk(Chunk **link, Chunk **list) {
    Chunk *chunk = *link;
    *link = chunk->next;
    chunk->next = *list;
    *list = chunk;
}

// Takes the smallest spare chunk that will do. If none will, the largest makes way for a new one.
static int64_t host_allocate(Host *host, int64_t size) {
    Runner *runner = host->user;
    Chunk **best = NULL;
    Chunk **largest = NULL;
    for (Chunk **link = &runner->spare; *link; link = &(*link)->next) {
        if ((*link)->size >= (size_t)size && (!best || (*link)->size < (*best)->size))
            best = link;
        if (!largest || (*link)->size > (*largest)->size)
            largest = link;
    }
    if (best) {
        move_chunk(best, &runner->used);
        return address_of(runner->used);
    }
    if (size < 0 || size > INT64_MAX / 2)
        return 0;
    size_t room = (size_t)size;
    if (largest) {
        Chunk *old = *largest;
        *largest = old->next;
        runner->held_bytes -= old->size;
        room = old->size + old->size / HEADROOM_SHARE > room
                   ? old->size + old->size / HEADROOM_SHARE
                   : room;
        free(old);
    }
    room = (room / CACHE_LINE + 1) * CACHE_LINE;
    Chunk *chunk = aligned_alloc(CACHE_LINE, CACHE_LINE + room);
    if (!chunk)
        return 0;
    *chunk = (Chunk){runner->used, room};
    runner->used = chunk;
    runner->held_bytes += room;
    return address_of(chunk);
}

static void host_free(Host *host, int64_t address) {
    Runner *runner = host->user;
    Chunk **link = &runner->used;
    while (*link && address_of(*link) != address)
        link = &(*link)->next;
    if (*link)
        move_chunk(link, &runner->spare);
}

// Calls

static int host_launch(Host *host, int first, int end, int is_shared) {
    Runner *runner = host->user;
    Team *team = is_shared ? runner->find_team(runner) : NULL;
    Fault fault = runner->launch ? runner->launch(runner, team, (uint32_t)first, (uint32_t)end)
                                 : team_run(team, runner->runnable->launches + first,
                                            (uint32_t)(end - first), host->registers);
    host->registers[CULPRIT_REGISTER] = fault.culprit;
    return fault.check;
}

static int host_call(Host *host, int callout) {
    Runner *runner = host->user;
    return runner->call_out(runner, (uint32_t)callout) ? 0 : CALL_REFUSED;
}

static void take_back_chunks(Runner *runner) {
    while (runner->used)
        move_chunk(&runner->used, &runner->spare);
}

int runner_run(Runner *runner, uint64_t step_limit) {
    Host host = {runner->runnable->code, runner->registers, step_limit, runner};
    take_back_chunks(runner);
    int end = run_host(&host);
    runner->steps = step_limit - host.steps_left;
    return end;
}

void runner_free(Runner *runner) {
    take_back_chunks(runner);
    while (runner->spare) {
        Chunk *chunk = runner->spare;
        runner->spare = chunk->next;
        free(chunk);
    }
    runner->held_bytes = 0;
}
