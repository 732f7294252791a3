#include "native/rehearsal.h"

#include "native/trace.h"

typedef struct {
    Engine engine;
    Interpreter *interpreter;
    Engine *next;
    Op *optimised;
    bool trusts_arguments;
} RehearsingEngine;

typedef struct {
    Interpreter *interpreter;
    Heap heap;
    Call call;
    Tracer tracer;
} Rehearsal;

// Tracing marks buffers as recorded, written or freed, so it gets its own. It leaves their bytes
// alone, and those stay shared.
static const View *shadow_arguments(Heap *heap, const Call *call) {
    uint32_t count = op_body(call->function)->arg_count;
    View *views = ARENA_COPY(&heap->arena, call->arguments, count);
    for (View *view = views; view < views + count; view++) {
        view->buffer = ARENA_COPY(&heap->arena, view->buffer, 1);
        view->buffer->owner = view->buffer;
    }
    return views;
}

static void rehearse(void *data) {
    Rehearsal *rehearsal = data;
    rehearsal->call.arguments = shadow_arguments(&rehearsal->heap, &rehearsal->call);
    trace_call(&rehearsal->tracer, rehearsal->interpreter, &rehearsal->call);
}

static void run_call(Engine *engine, Call *call) {
    const RehearsingEngine *self = (RehearsingEngine *)engine;
    Failure *failure = &self->interpreter->ctx->failure;
    Rehearsal rehearsal = {self->interpreter, .heap.arena.failure = failure, .call = *call,
                           .tracer.known_elements = self->trusts_arguments ? SKIM_ELEMENTS : 0};
    rehearsal.call.heap = &rehearsal.heap;
    bool has_ended = failure_catch(failure, rehearse, &rehearsal);
    arena_free(&rehearsal.heap.arena);
    if (has_ended) {
        call->function = self->optimised;
    } else if (!rehearsal.tracer.needs_run) {
        call->stop = rehearsal.call.stop;
        call->steps = rehearsal.call.steps;
        failure_propagate(failure);
    }
    self->next->run(self->next, call);
}

Engine *rehearsing_engine(Context *ctx, Arena *arena, Engine *next, Op *optimised,
                          bool trusts_arguments) {
    RehearsingEngine self = {
        {run_call}, tracing_interpreter(ctx, arena), next, optimised, trusts_arguments};
    return ARENA_COPY(arena, &self, 1);
}
