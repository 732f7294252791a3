#include "native/jit/team.h"

#include "native/runtime/threads.h"
#include "support/system.h"
#include "support/thread.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

// How often a thread looks before it sleeps. Waking it takes longer than many kernels do, but while
// it spins, it may keep the thread that it waits for off the processor.
enum { SPINS = 5000, SPINS_IN_A_CROWD = 100 };

enum { LINE_SIZE = 64 };

typedef struct {
    Thread thread;
    Team *team;
    int number;
} Member;

// A run is: all meet, all run their shares, all meet. What the caller writes before the first
// meeting is therefore seen by all, and what they write is seen after the second.
struct Team {
    Member *members; // By number. The caller is 0.
    atomic_uint size;
    uint32_t spins;
    pid_t process;          // That has the threads.
    const Launch *launches; // NULL tells them to end.
    int count;
    const int64_t *registers;
    atomic_bool is_taken;
    Common common;
    Claims claims[MOST_SLOTS];
    // Threads read `meetings` in a loop, so it shares no cache line with what others write.
    char before[LINE_SIZE];
    atomic_uint meetings;
    char after[LINE_SIZE];
    atomic_uint arrivals, sleepers;
};

static void await_meeting(Team *team, unsigned meeting) {
    for (uint32_t i = 0; i < team->spins; i++) {
        if (team->meetings != meeting)
            return;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    team->sleepers++;
    while (team->meetings == meeting)
        sleep_on(&team->meetings, meeting);
    team->sleepers--;
}

// Returns once all threads have called it.
static void meet(void *data) {
    Team *team = data;
    unsigned meeting = team->meetings;
    unsigned arrivals = ++team->arrivals;
    if (arrivals < team->size) {
        await_meeting(team, meeting);
        return;
    }
    atomic_store_explicit(&team->arrivals, 0, memory_order_relaxed);
    team->meetings++;
    if (team->sleepers)
        wake_sleepers(&team->meetings);
}

static void take_part(Team *team, int number) {
    run_thread(team->launches, team->count, team->registers, number, (int)team->size, &team->common,
               meet, team);
    meet(team);
}

static void serve(void *data) {
    const Member *member = data;
    for (meet(member->team); member->team->launches; meet(member->team))
        take_part(member->team, member->number);
}

// Returns whether all could start. No meeting ends before the caller comes, so the size may shrink.
static bool start_members(Team *team, uint32_t size) {
    team->size = size;
    team->spins = size > processor_count() ? SPINS_IN_A_CROWD : SPINS;
    for (uint32_t i = 1; i < size; i++) {
        Member *member = &team->members[i];
        *member = (Member){{serve, .data = member}, team, (int)i};
        if (!thread_start(&member->thread)) {
            team->size = i;
            return false;
        }
    }
    return true;
}

// A team that met the system's limit has taken all of something, such as address space, which the
// rest of the run needs too.
Team *team_start(Arena *arena, uint32_t size) {
    Team *team = ARENA_NEW(arena, Team, 1);
    team->members = ARENA_NEW(arena, Member, size);
    team->process = getpid();
    while (!start_members(team, size)) {
        team_stop(team);
        size = (team->size + 1) / 2;
    }
    return team;
}

// A callback may have forked, and the child has none of the threads.
uint32_t team_size(const Team *team) {
    return team && team->process == getpid() ? team->size : 1;
}

Fault team_run(Team *team, const Launch *launches, uint32_t count, const int64_t *registers) {
    Common common = {.first.launch = (int)count};
    if (team_size(team) == 1 || atomic_exchange(&team->is_taken, true)) {
        run_thread(launches, (int)count, registers, 0, 1, &common, meet, team);
        return common.first;
    }
    team->launches = launches;
    team->count = (int)count;
    team->registers = registers;
    team->common = common;
    if (team->size <= MOST_SLOTS)
        team->common.claims = memset(team->claims, 0, team->size * sizeof(Claims));
    meet(team);
    take_part(team, 0);
    Fault fault = team->common.first;
    team->is_taken = false;
    return fault;
}

void team_stop(Team *team) {
    if (team_size(team) == 1)
        return;
    team->launches = NULL;
    meet(team);
    for (uint32_t i = 1; i < team->size; i++)
        thread_join(&team->members[i].thread);
}
