// What `pleat check` shares with `pleat run` and `pleat opt --check`.
#ifndef PLEAT_CLI_CHECK_H
#define PLEAT_CLI_CHECK_H

#include "command.h"

#include <pleat/eval.h>
#include <stdio.h>

// The first flags of both commands.
enum {
    FLAG_ENTRY,
    FLAG_SHAPES,
    FLAG_SEED,
    FLAG_MAX_STEPS,
    FLAG_ENGINE,
    FLAG_NATIVE_THREADS,
    FLAG_TARGET,
    FLAG_ANY_SIZE,
    RUN_FLAG_COUNT
};

// clang-format off
#define TARGET_FLAG {"target", "NAME", "Native code for avx512, avx2 or portable (default: this machine)"}
#define O0_FLAG {"O0", NULL, "Native code with no passes first, and with each op as it is written"}
#define RUN_FLAGS(entry_help, steps_help, engine_help)                                             \
    {"entry", "NAME", entry_help},                                                                 \
    {"shapes", "LIST", "One item an argument, as in 'tensor<4x6xf32>, index=3'"},                  \
    {"seed", "N", "Draw other inputs (default: 0)"},                                               \
    {"max-steps", "N", steps_help},                                                                \
    {"engine", "NAME", engine_help},                                                               \
    {"threads", "N", "Threads of the native engine (default: one a processor)"},                   \
    TARGET_FLAG,                                                                                   \
    {"any-size", NULL, "Have the native engine compile for all sizes, and not for those of the inputs"}
// clang-format on

// Takes one of these flags. Reports a failure and returns false.
bool take_run_flag(PleatRunOptions *options, const Argument *argument);

// Compares a module after a pass with its copy from before. Reports a difference and returns false;
// where there is no verdict, does the same if `is_strict`, and else warns.
bool check_pass(PleatContext *context, PleatModule *before, PleatModule *after, const char *pass,
                bool is_strict);

#endif
