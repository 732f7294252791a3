#include "native/jit/engine.h"

#include "array/number.h"
#include "dialect/program/func.h"
#include "eval/outside.h"
#include "native/jit/load.h"

#include <fenv.h>
#include <inttypes.h>

// One call, in its heap.
typedef struct {
    Call *call;
    Machine *outside;
    const Program *program;
    Runnable runnable;
    ARRAY(View) given;   // By its callouts, in their order.
    uint32_t next_given; // In a repetition.
    bool is_repeated;
} NativeCall;

typedef struct {
    Engine engine;
    Engine *reference;
    NativeOptions options;
    Op *optimised;
    Compiler compiler;
    Catalogue catalogue;
    Team *team; // NULL until a call needs it.
    NativeCall *last;
    Runner runner;
} NativeEngine;

// Arguments

KnownArgument argument_of_view(const Type *type, const View *view) {
    const Buffer *buffer = view->buffer;
    KnownArgument argument = {
        {view->rank, view_is_dense(view) && !view->offset, .offset = view->offset},
        buffer->count,
        buffer->base,
        .has_value = type->kind == TYPE_INDEX};
    memcpy(argument.layout.sizes, view->sizes, view->rank * sizeof *view->sizes);
    memcpy(argument.layout.strides, view->strides, view->rank * sizeof *view->strides);
    argument.layout.is_identity &= !type_is_memref(type) || !type->layout;
    if (argument.has_value)
        argument.value = (int64_t)view_read(view, NULL).scalar.bits;
    return argument;
}

static const KnownArgument *know_arguments(const NativeEngine *native, const Call *call) {
    const Type *signature = function_type(call->function);
    KnownArgument *known = ARENA_NEW(&call->heap->arena, KnownArgument, signature->input_count);
    for (uint32_t i = 0; i < signature->input_count; i++) {
        const Type *type = signature->members[i];
        known[i] = argument_of_view(type, &call->arguments[i]);
        bool is_plain =
            !type_is_shaped(type) || (type_is_ranked(type) && type->kind != TYPE_VECTOR &&
                                      type->rank == known[i].layout.rank);
        if (native->options.takes_any_size && is_plain && known[i].layout.is_identity)
            known[i] = argument_of_type(type);
    }
    return known;
}

static Taint rounding_of(const HostCode *host) {
    static const FloatFormat formats[] = {FLOAT_F16, FLOAT_BF16, FLOAT_F32, FLOAT_F64};
    Taint taint = 0;
    for (size_t i = 0; i < LENGTH_OF(formats); i++)
        if (host->rounds >> formats[i] & 1)
            taint |= rounding_taint(type_float(host->formulas.ctx, formats[i]));
    return taint;
}

static void mark_computed(const HostCode *host, const View *view) {
    const Buffer *buffer = view->buffer;
    if (buffer->taints)
        memset(buffer->taints, rounding_of(host), buffer->taint_stride ? (size_t)buffer->count : 1);
}

static void supply_memory(NativeCall *own) {
    const HostCode *host = own->program->host;
    int64_t *registers = own->runnable.registers;
    for (uint32_t i = 0; i < host->supplied.count; i++) {
        const Supplied *supplied = host->supplied.items[i];
        if (!supplied->is_used && supplied->kind != SUPPLIED_ARGUMENT)
            continue;
        View view = supplied->kind == SUPPLIED_ARGUMENT ? own->call->arguments[i]
                    : supplied->op->result_count
                        ? outside_constant(own->outside, supplied->op)
                        : outside_global(own->outside, supplied->op, supplied->is_written);
        registers[supplied->array.address] = (intptr_t)view.buffer->bytes;
        for (uint32_t d = 0; d < supplied->array.rank; d++)
            if (supplied->shape[d] == DYNAMIC)
                registers[supplied->array.sizes[d]] = view.sizes[d];
        if (supplied->is_written) {
            view.buffer->writes++;
            mark_computed(host, &view);
        }
    }
}

// Callouts

static void *address_in(const Runner *runner, const HostArray *array) {
    return (void *)(intptr_t)runner->registers[array->address]; // NOLINT(performance-no-int-to-ptr)
}

static size_t bytes_of(const View *view) {
    return (size_t)view_count(view) * view->buffer->element_size;
}

static void answer(NativeCall *own, const Runner *runner, const Callout *callout) {
    Heap *heap = own->call->heap;
    const HostCode *host = own->program->host;
    uint32_t count = callout->input_count + callout->output_count;
    View *views = heap_alloc(heap, count * sizeof(View));
    for (uint32_t i = 0; i < count; i++) {
        const HostArray *array = &callout->arrays[i];
        int64_t sizes[MAX_RANK];
        for (uint32_t d = 0; d < array->rank; d++)
            sizes[d] = runner->registers[array->sizes[d]];
        views[i] = outside_value(own->outside, array->type, sizes, array->rank);
        if (i < callout->input_count)
            memcpy(views[i].buffer->bytes, address_in(runner, array), bytes_of(&views[i]));
        else
            ARRAY_PUSH(&heap->arena, own->given, views[i]);
        mark_computed(host, &views[i]);
        if (callout->kind == CALLOUT_RESULTS)
            ARRAY_PUSH(&heap->arena, own->call->outputs,
                       (Output){OUTPUT_RESULT, i, .type = array->type, .view = views[i]});
    }
    if (callout->kind == CALLOUT_PRINT)
        outside_print(own->outside, callout->arrays[0].type, views);
    else if (callout->kind == CALLOUT_GLOBAL)
        outside_store(own->outside, callout->op, views);
    else if (callout->kind == CALLOUT_DECLARED)
        outside_respond(own->outside, callout->callee, views, views + callout->input_count);
    heap_free(heap, views, count * sizeof(View));
}

// A repetition may take another course, since a call can change its arguments.
static bool call_out(Runner *runner, uint32_t number) {
    NativeCall *own = ((NativeEngine *)runner->user)->last;
    const Callout *callout = &own->program->host->callouts.items[number];
    if (!own->is_repeated)
        answer(own, runner, callout);
    for (uint32_t i = 0; i < callout->output_count; i++) {
        const HostArray *array = &callout->arrays[callout->input_count + i];
        const View *view =
            own->next_given < own->given.count ? &own->given.items[own->next_given++] : NULL;
        if (!view || view->rank != array->rank || view->buffer->element != type_scalar(array->type))
            return false;
        for (uint32_t d = 0; d < array->rank; d++)
            if (view->sizes[d] != runner->registers[array->sizes[d]])
                return false;
        if (callout->kind == CALLOUT_RESULTS)
            runner->registers[array->address] = (intptr_t)view->buffer->bytes;
        else
            memcpy(address_in(runner, array), view->buffer->bytes, bytes_of(view));
    }
    return true;
}

// Calls

// Other threads round only to nearest.
static Team *find_team(Runner *runner) {
    NativeEngine *native = runner->user;
    if (fegetround() != FE_TONEAREST)
        return NULL;
    if (!native->team)
        native->team = team_start(native->compiler.arena, native->options.threads);
    return native->team;
}

void fail_call(Call *call, const HostCode *host, const int64_t *registers, int end) {
    static const Relation relations[] = {
        [MUST_HOLD] = RELATION_NONE,        [MUST_EQUAL] = RELATION_EQUAL,
        [MUST_NOT_PASS] = RELATION_AT_MOST, [MUST_LIE_BELOW] = RELATION_WITHIN,
        [MUST_DIVIDE] = RELATION_MULTIPLE,  [MUST_DIFFER] = RELATION_DIFFERS};
    Context *ctx = host->formulas.ctx;
    call->stop.kind = end > 0 ? STOP_TRAP : STOP_LIMIT;
    if (end == RUN_OUT_OF_STEPS)
        op_fail(ctx, call->function,
                "takes the run past its limit of %" PRIu64 " steps; see --max-steps",
                call->step_limit);
    if (end < 0)
        op_fail(ctx, call->function, "%s",
                end == RUN_OVERFLOWED ? "makes a size that overflows"
                                      : "needs more memory than there is");
    const Requirement *failed = &host->requirements.items[end - 1];
    char text[FAILURE_MESSAGE_SIZE];
    requirement_text(failed->text, registers, text, sizeof text);
    call->stop.unmet =
        (Demand){relations[failed->obligation], registers[failed->have], registers[failed->want]};
    call->stop.is_assertion = failed->op->kind == OP_CF_ASSERT;
    call->stop.steps = call->steps;
    call->stop.place[0] = failed->op->id;
    op_fail(ctx, failed->op, "%s", text);
}

static void compile_call(NativeEngine *native, NativeCall *own) {
    Call *call = own->call;
    Context *ctx = native->compiler.ctx;
    ProgramRequest request = {
        {call->function, native->optimised, know_arguments(native, call), .reads_integers = true},
        native->options.target,
        native->options.fuses,
        .catalogue = &native->catalogue};
    call->stop.kind = STOP_UNSUPPORTED; // If compiling fails, other inputs will not help.
    own->program = make_program(ctx, &call->heap->arena, &request);
    load_kernels(&native->compiler, &native->catalogue);
    call->stop.kind = STOP_NONE;
    own->runnable = make_runnable(&call->heap->arena, own->program);
}

static void output_arguments(Call *call, const HostCode *host, const int64_t *registers) {
    const Type *signature = function_type(call->function);
    for (uint32_t i = 0; i < signature->input_count; i++)
        if (type_is_memref(signature->members[i]) && !registers[host->supplied.items[i]->freed])
            ARRAY_PUSH(&call->heap->arena, call->outputs,
                       (Output){OUTPUT_ARGUMENT, i, .type = signature->members[i],
                                .view = call->arguments[i]});
}

static void run_call(Engine *engine, Call *call) {
    enum { WORTH_THREADS = 1 << 20 };
    NativeEngine *native = (NativeEngine *)engine;
    Arena *arena = &call->heap->arena;
    NativeCall *own = native->last = ARENA_NEW(arena, NativeCall, 1);
    *own = (NativeCall){call, .outside = outside_of(native->reference, call)};
    compile_call(native, own);
    supply_memory(own);
    Runner *runner = &native->runner;
    runner_free(runner);
    *runner = (Runner){&own->runnable, ARENA_NEW(arena, int64_t, own->runnable.register_count),
                       find_team, call_out, .user = native};
    if (!prepare_runnable(&own->runnable, arena,
                          own->runnable.prepared_size > WORTH_THREADS ? find_team(runner) : NULL))
        failure_out_of_memory(&native->compiler.ctx->failure);
    runner_reset(runner);
    int end = runner_run(runner, call->step_limit);
    call->steps += runner->steps;
    if (end)
        fail_call(call, own->program->host, runner->registers, end);
    output_arguments(call, own->program->host, runner->registers);
    outside_finish(own->outside, own->program->host->function);
}

Engine *native_engine(Context *ctx, Arena *arena, Engine *reference, const NativeOptions *options) {
    NativeEngine native = {
        .engine = {run_call},
        .reference = reference,
        .options = *options,
        .compiler = {ctx, arena, options->target, options->progress, .user = options->user},
        .catalogue.arena = arena};
    compiler_open(&native.compiler);
    return ARENA_COPY(arena, &native, 1);
}

void native_engine_substitute(Engine *engine, Op *optimised) {
    ((NativeEngine *)engine)->optimised = optimised;
}

void native_engine_close(Engine *engine) {
    NativeEngine *native = (NativeEngine *)engine;
    runner_free(&native->runner);
    team_stop(native->team);
    compiler_close(&native->compiler);
}

const Program *last_program(const Engine *engine) {
    return ((const NativeEngine *)engine)->last->program;
}

Runner *last_runner(Engine *engine) {
    return &((NativeEngine *)engine)->runner;
}

void repeat_last_call(Engine *engine) {
    NativeEngine *native = (NativeEngine *)engine;
    native->last->is_repeated = true;
    native->last->next_given = 0;
    runner_reset(&native->runner);
    runner_run(&native->runner, 2 * native->last->call->steps + 1);
}
