// A pass leaves any module valid, and the checker finds no difference.
//
// The input is plain MLIR, so that any test is a seed. Its length chooses the pass.
#include "target.h"

enum { STEP_BUDGET = 2000, OPTION_SIZE = 128 };

// Writes "name=choice" for the first option of a pass, or nothing if it has no fixed choices.
static void choose_option(size_t pass, size_t choice, char text[OPTION_SIZE]) {
    PleatPassOption option;
    text[0] = 0;
    if (!pleat_pass_option(pass, 0, &option) || !option.choices)
        return;
    const char *word = option.choices;
    for (; choice; choice--) {
        const char *bar = strchr(word, '|');
        word = bar ? bar + 1 : option.choices;
    }
    (void)snprintf(text, OPTION_SIZE, "%s=%.*s", option.name, (int)strcspn(word, "|"), word);
}

// Every other length gets the first pass, -O, which does the most.
static PleatPipeline *choose_pipeline(PleatContext *context, size_t length) {
    size_t count = pleat_pass_count(), pass = length % 2 ? 0 : length / 2 % count;
    char option[OPTION_SIZE];
    choose_option(pass, length / 2 / count, option);
    PleatPipeline *pipeline;
    if (pleat_pipeline_create(context, &pipeline) != PLEAT_OK ||
        pleat_pipeline_add(pipeline, pleat_pass(pass).name, option) != PLEAT_OK)
        found_fault("choosing a pass", pleat_error(context)->report);
    return pipeline;
}

// Where a copy would be unsafe, or unrolling would make too many ops.
static bool may_refuse(const char *pass, const PleatError *error) {
    return strcmp(pass, "legalize-reshapes") == 0 || strstr(error->message, "max-ops");
}

static void require_no_difference(void *pass, const PleatFinding *finding) {
    if (finding->verdict != PLEAT_DIFFERENT)
        return;
    (void)fprintf(stderr, "%s changed @%s, on %s\n", (const char *)pass, finding->function,
                  finding->shapes ? finding->shapes : "any inputs");
    found_fault(finding->reason, finding->error ? finding->error->report : "");
}

void fuzz(PleatContext *context, const char *bytes, size_t size) {
    PleatPipeline *pipeline = choose_pipeline(context, size);
    const char *pass = pleat_pipeline_pass(pipeline, 0);
    PleatModule *before, *after;
    if (pleat_read(context, bytes, size, &(PleatReadOptions){.pipeline = pipeline}, &before) ||
        pleat_read(context, bytes, size, &(PleatReadOptions){.pipeline = pipeline}, &after))
        return;
    PleatStatus status = pleat_apply(after, pipeline);
    if (status == PLEAT_ERROR && may_refuse(pass, pleat_error(context)))
        return;
    if (!succeeded(context, status, pass) || !succeeded(context, pleat_verify(after), pass))
        return;
    require_round_trip(context, after, (PleatPrintOptions){0});
    PleatCheckOptions options = {
        .run.max_steps = STEP_BUDGET, .report = require_no_difference, .user = (void *)pass};
    PleatVerdict verdict;
    (void)pleat_check(before, after, &options, &verdict);
}
