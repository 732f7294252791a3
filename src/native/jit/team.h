// The threads that run an engine's launches.
//
// They are pleat's own, and end with the engine. OpenMP's would outlive it, which hangs a forked
// child, and its runtime ends the process when it cannot start one.
#ifndef PLEAT_NATIVE_JIT_TEAM_H
#define PLEAT_NATIVE_JIT_TEAM_H

#include "native/runtime.h"
#include "support/arena.h"

typedef struct Team Team;

// Starts a team of `size` threads, of which the caller is one, or of fewer if the system has no
// more to give. It lives in `arena`, and ends with team_stop().
Team *team_start(Arena *arena, uint32_t size);

// 1 for NULL.
uint32_t team_size(const Team *team);

// Runs the launches up to the first fault. With a NULL team, or one that is working for another
// thread, the caller does all the work.
Fault team_run(Team *team, const Launch *launches, uint32_t count, const int64_t *registers);

// `team` may be NULL.
void team_stop(Team *team);

#endif
