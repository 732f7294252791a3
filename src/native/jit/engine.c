#include "native/jit/engine.h"

#include "ir/parallel.h"
#include "native/emit/catalogue.h"
#include "native/emit/emit.h"
#include "native/jit/compiler.h"
#include "native/trace.h"

#include <dlfcn.h>
#include <fenv.h>

// Of kernel text in one unit. Less is not worth reading the runtime again, and more would make the
// progress coarse.
enum { SMALLEST_UNIT = 4 << 10, LARGEST_UNIT = 128 << 10 };

typedef struct {
    Engine engine;
    NativeOptions options;
    Interpreter *interpreter;
    Compiler compiler;
    Catalogue catalogue;
    uint32_t compiled; // Of the catalogue's listings.
    Team *team;        // NULL until a call needs it.
    Replay replay;
} NativeEngine;

// Compiling

typedef ARRAY(Unit) Units;

static uint32_t count_units(size_t size) {
    size_t processors = processor_count();
    if (size < processors * SMALLEST_UNIT)
        return (uint32_t)(size / SMALLEST_UNIT + 1);
    return (uint32_t)(divide_up((int64_t)size, LARGEST_UNIT * processors) * processors);
}

// Deals each new kernel to the unit with the least text so far.
static Units deal_kernels(const NativeEngine *native, uint32_t *unit_of) {
    Arena *scratch = &native->compiler.ctx->scratch;
    Listing *const *listings = native->catalogue.listings.items + native->compiled;
    uint32_t count = native->catalogue.listings.count - native->compiled;
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++)
        size += listings[i]->text.length;
    uint32_t unit_count = count_units(size);
    if (unit_count > count)
        unit_count = count;
    Code *codes = ARENA_NEW(scratch, Code, unit_count);
    for (uint32_t u = 0; u < unit_count; u++)
        codes[u].arena = scratch;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t u = 0; u < unit_count; u++)
            unit_of[i] = codes[u].text.count < codes[unit_of[i]].text.count ? u : unit_of[i];
        code_line(&codes[unit_of[i]], "int kernel%u", i);
        code_append(&codes[unit_of[i]], listings[i]->text);
    }
    Units units = {0};
    for (uint32_t u = 0; u < unit_count; u++) {
        Code unit = {.arena = scratch};
        unit_to_c(&unit, native->options.target, code_text(&codes[u]));
        ARRAY_PUSH(scratch, units, (Unit){.source = code_text(&unit)});
    }
    return units;
}

static void *find_symbol(Context *ctx, const Unit *unit, const char *name) {
    void *symbol = dlsym(unit->library, name);
    if (!symbol)
        fail_at(ctx, NULL, "the C compiler made a library that lacks '%s'", name);
    return symbol;
}

static void compile_new_kernels(NativeEngine *native) {
    Context *ctx = native->compiler.ctx;
    uint32_t count = native->catalogue.listings.count - native->compiled;
    if (!count)
        return;
    ArenaMark mark = arena_mark(&ctx->scratch);
    uint32_t *unit_of = ARENA_NEW(&ctx->scratch, uint32_t, count);
    Units units = deal_kernels(native, unit_of);
    load_units(&native->compiler, units.items, units.count);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = arena_printf(&ctx->scratch, "kernel%u", i);
        native->catalogue.listings.items[native->compiled + i]->function =
            (KernelFunction *)find_symbol(ctx, &units.items[unit_of[i]], name);
    }
    native->compiled += count;
    arena_release(&ctx->scratch, mark);
}

// Running

static const Place *find_places(const Plan *plan, const Kernel *kernel, const uint8_t *workspace) {
    ARRAY(Place) places = {0};
    FOR_EACH (node, kernel->nodes) {
        const Storage *storage = node->storage;
        if (!storage)
            continue;
        const uint8_t *base =
            storage->kind == STORAGE_TEMPORARY ? workspace : storage->buffer->bytes;
        ARRAY_PUSH(plan->arena, places, (Place){0, (intptr_t)base + access_offset(node)});
    }
    return places.items;
}

static _Noreturn void report_check(Machine *m, const Kernel *kernel, int number, int64_t culprit) {
    const Node *check = kernel->nodes.items;
    while (check->kind != NODE_CHECK || --number)
        check++;
    fail_check(m, check, culprit);
}

static Team *engine_team(NativeEngine *native) {
    if (!native->team)
        native->team = team_start(native->compiler.arena, native->options.threads);
    return native->team;
}

static void run_plan(Tracer *tracer, Plan *plan, bool is_last) {
    (void)is_last;
    NativeEngine *native = tracer->user;
    Machine *m = &tracer->machine;
    Listing **listings = catalogue_steps(&native->catalogue, plan);
    m->call->stop.kind = STOP_UNSUPPORTED; // If compiling fails, other inputs will not help.
    compile_new_kernels(native);
    m->call->stop.kind = STOP_NONE;
    FOR_EACH (storage, plan->storages)
        if ((*storage)->kind == STORAGE_KEPT)
            give_bytes(tracer, *storage);
    uint8_t *workspace = cache_aligned(heap_alloc(m->heap, plan->workspace_size + CACHE_LINE));
    native->replay.workspace_size += plan->workspace_size;
    Launch *launches = ARENA_NEW(plan->arena, Launch, plan->steps.count);
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        const Step *step = &plan->steps.items[i];
        launches[i] = (Launch){listings[i]->function, find_places(plan, step->kernel, workspace),
                               step->tiling.tasks, step->is_joined};
        if (i >= plan->once_count) {
            ARRAY_PUSH(plan->arena, native->replay.launches, launches[i]);
            ARRAY_PUSH(plan->arena, native->replay.steps, step);
        }
    }
    // Other threads round only to nearest.
    if (plan->wants_threads && fegetround() == FE_TONEAREST)
        native->replay.team = engine_team(native);
    Fault fault = team_run(native->replay.team, launches, plan->steps.count);
    if (fault.check)
        report_check(m, plan->steps.items[fault.launch].kernel, fault.check, fault.culprit);
}

static void run_call(Engine *engine, Call *call) {
    NativeEngine *native = (NativeEngine *)engine;
    native->replay = (Replay){0};
    Tracer tracer = {.target = native->options.target,
                     .fuses = native->options.fuses,
                     .use_plan = run_plan,
                     .user = native};
    trace_call(&tracer, native->interpreter, call);
}

Engine *native_engine(Context *ctx, Arena *arena, const NativeOptions *options) {
    if (!target_runs_here(options->target))
        fail_at(ctx, NULL, "this processor cannot run the target '%s'", options->target->name);
    NativeEngine native = {
        .engine = {run_call},
        .options = *options,
        .interpreter = tracing_interpreter(ctx, arena),
        .compiler = {ctx, arena, options->target, options->progress, .user = options->user},
        .catalogue.arena = arena};
    compiler_open(&native.compiler);
    return ARENA_COPY(arena, &native, 1);
}

void native_engine_close(Engine *engine) {
    NativeEngine *native = (NativeEngine *)engine;
    team_stop(native->team);
    compiler_close(&native->compiler);
}

const Replay *last_replay(const Engine *engine) {
    return &((const NativeEngine *)engine)->replay;
}
