// The table of passes, by name. Adding a pass is adding a row to registry.c.
#ifndef PLEAT_PASS_REGISTRY_H
#define PLEAT_PASS_REGISTRY_H

#include "ir/op.h"

enum { MAX_PASS_OPTIONS = 7 };

typedef struct {
    const char *name;
    const char *choices; // Such as "never|always", the default first; NULL if the value is free.
    const char *help;
} PassOption;

// What the user gave for one option. All zero if nothing was given.
typedef struct {
    const char *text;
    uint32_t choice; // The position of `text` among the option's choices.
} PassValue;

// A pass runs one of the module hooks on each module, inner ones first, and then one of the
// function hooks on each function with a body. Hooks may be NULL. Each is given verified IR,
// freshly numbered by ir_number(), and may leave memory in the scratch arena. Function hooks may
// run in threads: see ir/parallel.h. `values` has an item for each option.
typedef struct {
    const char *name;
    const char *help;
    PassOption options[MAX_PASS_OPTIONS];
    // It repairs the reshapes that ctx->allow_reshape_copies lets through, so it runs first.
    bool legalizes;
    // It makes no sense without `on_module`, which does not run within func.func(...).
    bool needs_module;
    // Refuses malformed free values with fail_at(), when the pipeline is made.
    void (*check_values)(Context *ctx, const PassValue *values);
    void (*on_module)(Context *ctx, Op *module);
    void (*on_module_with)(Context *ctx, Op *module, const PassValue *values);
    void (*on_function)(Context *ctx, Op *function);
    void (*on_function_with)(Context *ctx, Op *function, const PassValue *values);
} PassDef;

extern const PassDef pass_table[];
extern const uint32_t pass_count;

static inline uint32_t pass_option_count(const PassDef *pass) {
    uint32_t count = 0;
    while (count < MAX_PASS_OPTIONS && pass->options[count].name)
        count++;
    return count;
}

#endif
