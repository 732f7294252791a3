// What the API does for the native engine alone: optimising first, and timing.
#include "api/eval.h"
#include "dialect/program/func.h"
#include "ir/location.h"
#include "native/jit/bench.h"
#include "native/jit/compiler.h"
#include "support/system.h"

enum { MAX_THREADS = 1024 };

bool pleat_has_native_engine(void) {
    return has_compiler();
}

static bool report_compiling(void *data, size_t done, size_t total) {
    const Session *session = data;
    const PleatRunOptions *options = &session->options;
    bool goes_on;
    IN_HOST_MODE(session->context,
                 goes_on = options->native.progress(options->user, session->function, done, total));
    return goes_on;
}

NativeOptions native_options(Context *ctx, Session *session) {
    const PleatNativeOptions *options = &session->options.native;
    if (options->threads > MAX_THREADS)
        fail_at(ctx, NULL, "%zu threads are past the limit of %d", options->threads, MAX_THREADS);
    return (NativeOptions){.target = target_find(ctx, options->target),
                           .threads = options->threads ? options->threads : processor_count(),
                           .fuses = !options->unoptimised,
                           .takes_any_size = options->any_size,
                           .progress = options->progress ? report_compiling : NULL,
                           .user = session};
}

typedef struct {
    const PleatModule *module;
    const char *entry;
} Publishing;

static Op *entry_of(Context *ctx, const PleatModule *module, const char *name) {
    Entries entries = list_entries(ctx, module->ir.op);
    return choose_entry(ctx, &entries, name)->op;
}

// Inlining would remove a private entry that has callers.
static void publish_entry(Context *ctx, void *data) {
    const Publishing *publishing = data;
    op_props(entry_of(ctx, publishing->module, publishing->entry))[FUNC_VISIBILITY] = NULL;
}

PleatStatus optimised_copy(PleatModule *module, const PleatRunOptions *options,
                           PleatModule **copy) {
    *copy = NULL;
    if (options->native.unoptimised)
        return PLEAT_OK;
    PleatStatus status = pleat_clone(module, copy);
    if (status == PLEAT_OK)
        status = api_call_on(*copy, PLEAT_BAD_ARGUMENT, publish_entry,
                             &(Publishing){*copy, options->entry});
    return status == PLEAT_OK ? pleat_apply_passes(*copy, "channels-last,fewest-reshapes") : status;
}

Op *optimised_entry(Session *session, const PleatModule *copy) {
    return copy ? entry_of(&session->context->ir, copy, session->options.entry) : NULL;
}

static PleatKernelTime describe_kernel(Context *ctx, const KernelTime *time) {
    const Op *op = time->step->kernel->origin;
    Position position = op->loc.at ? source_position(ctx, op->loc.at) : (Position){0};
    return (PleatKernelTime){.seconds = time->seconds,
                             .launches = time->launches,
                             .op = op->info->name->text,
                             .loops = describe_loops(time, &ctx->arena),
                             .file = position.source ? position.source->name : NULL,
                             .line = position.line,
                             .column = position.column};
}

const PleatTiming *time_last_call(Context *ctx, Session *session) {
    enum { MOST_KERNELS = 100 };
    Timing timing =
        time_repetitions(session->engine, session->options.native.bench_seconds, &ctx->scratch);
    size_t count = timing.kernels.count < MOST_KERNELS ? timing.kernels.count : MOST_KERNELS;
    PleatKernelTime *kernels = ARENA_NEW(&ctx->arena, PleatKernelTime, count);
    for (size_t i = 0; i < count; i++)
        kernels[i] = describe_kernel(ctx, &timing.kernels.items[i]);
    PleatTiming result = {.calls = timing.calls,
                          .threads = timing.threads,
                          .best = timing.best,
                          .median = timing.median,
                          .workspace_bytes = timing.workspace_size,
                          .peak_bytes = peak_memory(),
                          .launches = timing.launches,
                          .kernel_count = count,
                          .kernels = kernels};
    return ARENA_COPY(&ctx->arena, &result, 1);
}
