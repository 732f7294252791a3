// The reference engine: runs blocks op by op, and calls functions.
#include "dialect/program/func.h"
#include "eval/access.h"
#include "eval/aliases.h"
#include "eval/datum.h"
#include "eval/shadow.h"

#include <stdio.h>

// A level takes from under one to tens of kilobytes of the C stack, whose usual size is 8 MiB.
enum { MAX_DEPTH = 2000, MAX_STACK_MIB = 6 };

enum { STEPS_BETWEEN_PAUSES = 1 << 16 };

static const OpRunner *const runner_lists[] = {
    affine_runners, bufferization_runners, control_runners,       global_runners,
    linalg_runners, memref_runners,        scf_runners,           tensor_runners,
    vector_runners, vector_memory_runners, vector_reduce_runners,
};

// The place is the id of the running op in each frame, outermost first, and then its demands.
static void record_place(const Machine *m, uint32_t *place) {
    uint32_t level = 0;
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        level++;
    if (level < PLACE_LENGTH)
        place[level] = m->demands;
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        if (--level < PLACE_LENGTH)
            place[level] = frame->op->id;
}

void stop_run(Machine *m, StopKind kind, const char *format, ...) {
    char message[FAILURE_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    m->call->stop.kind = kind;
    m->call->stop.steps = m->call->steps;
    record_place(m, m->call->stop.place);
    op_fail(m->ctx, m->frame ? m->frame->op : m->call->function, "%s", message);
}

static bool holds(Relation relation, int64_t have, int64_t want) {
    switch (relation) {
    case RELATION_EQUAL:
    case RELATION_LAYOUT:
        return have == want;
    case RELATION_AT_MOST:
        return have <= want;
    case RELATION_WITHIN:
        return have >= 0 && have < want;
    case RELATION_MULTIPLE:
        return want <= 0 || have % want == 0;
    case RELATION_DIFFERS:
        return have != want;
    default:
        return false;
    }
}

bool demand(Machine *m, Relation relation, int64_t have, int64_t want) {
    m->demands++;
    if (holds(relation, have, want))
        return true;
    m->call->stop.unmet = (Demand){relation, have, want};
    return false;
}

static bool report_progress(const Machine *m) {
    const Frame *outermost = m->frame;
    while (outermost->caller)
        outermost = outermost->caller;
    const Op *last = op_region(m->call->function, 0)->last->last;
    return m->call->progress(m->call->user, outermost->op->id, last->id);
}

void foresee(Machine *m, uint64_t steps) {
    if (steps > m->call->step_limit - m->call->steps) {
        stop_run(m, STOP_LIMIT,
                 "takes the run past its limit of %" PRIu64 " steps; see --max-steps",
                 m->call->step_limit);
    }
}

void pause_run(Machine *m, uint64_t steps) {
    const Call *call = m->call;
    foresee(m, steps);
    if (call->progress && m->frame && !report_progress(m))
        stop_run(m, STOP_UNSUPPORTED, "was running when the run was cancelled");
    uint64_t left = call->step_limit - call->steps - steps;
    m->next_pause =
        call->steps + steps + (left < STEPS_BETWEEN_PAUSES ? left : STEPS_BETWEEN_PAUSES);
}

RunOp *find_runner(const Op *op) {
    for (size_t i = 0; i < LENGTH_OF(runner_lists); i++)
        for (const OpRunner *runner = runner_lists[i]; runner->run; runner++)
            if (runner->kind == op->kind)
                return runner->run;
    if (op_has(op, TRAIT_STRUCTURED))
        return run_structured_op;
    return op_has(op, TRAIT_CONSTANT) ? run_constant : run_scalar_op;
}

static void begin_op(Machine *m, const Op *op) {
    m->frame->op = op;
    m->demands = 0;
    charge(m, 1);
}

static void release_dying(Machine *m, const Op *op) {
    const Routine *routine = m->frame->routine;
    for (const Value *value = routine->ops[op->id].first_dying; value;
         value = routine->values[value->id].next_dying)
        datum_clear(m, datum_of(m, value));
}

// Runs all but the terminator, and returns that.
static const Op *run_block(Machine *m, const Block *block) {
    for (const Op *op = block->first;; op = op->next) {
        begin_op(m, op);
        if (op_has(op, TRAIT_TERMINATOR))
            return op;
        if (m->frame->routine->ops[op->id].splits_vectors)
            UNSUPPORTED(m, "its operand or result has vectors as elements");
        RunOp **run = &m->interpreter->runners[op->kind];
        if (!*run)
            *run = find_runner(op);
        const Buffer *mark = m->heap->young;
        if (m->has_memory_tensors)
            run_with_aliases(m, op, *run);
        else
            (*run)(m, op);
        if (m->shadows)
            sync_shadows(m);
        heap_sweep(m->heap, mark);
        release_dying(m, op);
    }
}

static void go_deeper(Machine *m) {
    uintptr_t stack = (uintptr_t)__builtin_frame_address(0);
    if (!m->depth)
        m->stack_start = stack;
    if (++m->depth > MAX_DEPTH || stack < m->stack_start - ((uintptr_t)MAX_STACK_MIB << 20)) {
        stop_run(m, STOP_LIMIT,
                 "nests calls and regions deeper than the limit of %d levels or %d MiB of stack",
                 MAX_DEPTH, MAX_STACK_MIB);
    }
}

const Op *run_region(Machine *m, const Region *region) {
    go_deeper(m);
    const Op *end = run_block(m, region->first);
    while (end->successor_count) {
        const Block *next = take_branch(m, end);
        release_dying(m, end);
        pop_values(m, next->args, next->arg_count);
        end = run_block(m, next);
    }
    if (end->kind == OP_UB_UNREACHABLE)
        TRAP(m, "was reached");
    push_operands(m, end, 0, end->operand_count);
    if (!end->region_count) // Whoever runs the regions of a terminator still needs their values.
        release_dying(m, end);
    m->frame->op = region->owner;
    m->depth--;
    return end;
}

static bool is_routine_of(const void *routine, const void *function) {
    return ((const Routine *)routine)->function == function;
}

static const Routine *find_routine(Interpreter *interpreter, Op *function) {
    uint64_t hash = hash_pointer(0, function);
    Routine *routine = hash_set_find(&interpreter->routines, hash, is_routine_of, function);
    if (!routine) {
        routine = routine_new(interpreter->ctx, interpreter->arena, function);
        hash_set_add(interpreter->arena, &interpreter->routines, hash, routine);
    }
    return routine;
}

void run_function(Machine *m, Op *function) {
    const Routine *routine = find_routine(m->interpreter, function);
    size_t size = routine->value_count * sizeof(Datum);
    Frame frame = {m->frame, routine, memset(heap_alloc(m->heap, size), 0, size), function};
    uint64_t stack_bytes = m->stack_bytes;
    m->frame = &frame;
    m->call->notes.assumes_fast_math |= routine->assumes_fast_math;
    pop_values(m, op_body(function)->args, op_body(function)->arg_count);
    run_region(m, op_region(function, 0));
    for (uint32_t id = 0; id < routine->value_count; id++)
        datum_clear(m, &frame.slots[id]);
    heap_free(m->heap, frame.slots, size);
    m->frame = frame.caller;
    m->stack_bytes = stack_bytes;
}

static void add_output(Machine *m, OutputKind kind, uint32_t position, const Type *type,
                       const View *view) {
    if (type_is_memref(type) || is_memory_tensor(type, view))
        require_memory(m, view);
    ARRAY_PUSH(&m->heap->arena, m->call->outputs,
               (Output){kind, position, .type = type, .view = *view});
}

static void collect_outputs(Machine *m, const Type *signature) {
    for (uint32_t i = 0; i < m->stack.count; i++) {
        const Type *type = signature->members[signature->input_count + i];
        View result = datum_boxed(m, &m->stack.items[i], type);
        add_output(m, OUTPUT_RESULT, i, type, &result);
    }
    for (uint32_t i = 0; i < signature->input_count; i++) {
        const View *argument = &m->call->arguments[i];
        if (type_is_memref(signature->members[i]) && !argument->buffer->deallocated)
            add_output(m, OUTPUT_ARGUMENT, i, signature->members[i], argument);
    }
    outside_finish(m, m->call->function);
}

void run_whole_call(Machine *m) {
    const Type *signature = function_type(m->call->function);
    for (uint32_t i = 0; i < signature->input_count; i++)
        push_view(m, &m->call->arguments[i]);
    run_function(m, m->call->function);
    collect_outputs(m, signature);
}

static void run_call(Engine *engine, Call *call) {
    Interpreter *interpreter = (Interpreter *)engine;
    run_whole_call(&(Machine){interpreter, interpreter->ctx, call->heap, .call = call});
}

Engine *reference_engine(Context *ctx, Arena *arena) {
    Interpreter *interpreter = ARENA_NEW(arena, Interpreter, 1);
    interpreter->engine.run = run_call;
    interpreter->ctx = ctx;
    interpreter->arena = arena;
    interpreter->symbols.arena = arena;
    return &interpreter->engine;
}
