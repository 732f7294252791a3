// pleat_call().
#include "api/program.h"
#include "support/mode.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The bytes of an array.
typedef struct {
    uintptr_t start, end;
} Extent;

// In one allocation with its registers and extents.
struct IdleRunner {
    Runner runner;
    Canceller canceller;
    int64_t next_question; // In milliseconds; 0 until the canceller is first asked.
    IdleRunner *next;
    PleatProgram *program;
    PleatCall *call;
    const ThreadMode *host_mode;
    PleatStatus refusal;
    Extent *extents; // Of the inputs, then of the results.
};

// Kernels may look at the first element of an array that has none.
static _Alignas(CACHE_LINE) const char no_elements[CACHE_LINE];

static PleatStatus refuse(PleatCall *call, const char *format, ...) PRINTF_LIKE(2, 3);

static PleatStatus refuse(PleatCall *call, const char *format, ...) {
    va_list args;
    va_start(args, format);
    (void)vsnprintf(call->message, sizeof call->message, format, args);
    va_end(args);
    return PLEAT_BAD_ARGUMENT;
}

// Arrays

static bool count_bytes(const int64_t *sizes, const PleatArrayType *type, size_t *bytes) {
    *bytes = type->element_size;
    for (size_t d = 0; d < type->rank; d++)
        if (sizes[d] < 0 || __builtin_mul_overflow(*bytes, sizes[d], bytes))
            return false;
    return true;
}

static PleatStatus require_usable(PleatCall *call, const char *kind, size_t position,
                                  const void *data, size_t bytes, const PleatArrayType *type) {
    if (bytes && (!data || (uintptr_t)data % type->element_size))
        return refuse(call, "the data of %s %zu is %s", kind, position,
                      data ? "not aligned to its elements" : "NULL");
    return PLEAT_OK;
}

static PleatStatus take_input(IdleRunner *own, size_t position) {
    const PleatProgram *program = own->program;
    PleatCall *call = own->call;
    const PleatArray *input = &call->inputs[position];
    const PleatArrayType *type = &program->signature.inputs[position];
    const char *element = input->element ? input->element : "nothing";
    if (strcmp(element, type->element) != 0 &&
        (strcmp(element, "i64") != 0 || strcmp(type->element, "index") != 0))
        return refuse(call, "input %zu has elements of %s, not of %s", position, element,
                      type->element);
    if (input->rank != type->rank)
        return refuse(call, "input %zu has rank %zu, not %zu", position, input->rank, type->rank);
    for (size_t d = 0; d < type->rank; d++) {
        if (type->sizes[d] == PLEAT_ANY_SIZE)
            own->runner.registers[program->inputs[position].sizes[d]] = input->sizes[d];
        else if (input->sizes[d] != type->sizes[d])
            return refuse(call, "dim %zu of input %zu has size %" PRId64 ", not %" PRId64, d,
                          position, input->sizes[d], type->sizes[d]);
    }
    size_t bytes;
    if (!count_bytes(input->sizes, type, &bytes))
        return refuse(call, "input %zu has a negative size, or too many elements", position);
    PleatStatus status = require_usable(call, "input", position, input->data, bytes, type);
    const int64_t *fixed = program->fixed[position];
    if (status == PLEAT_OK && fixed && *(const int64_t *)input->data != *fixed)
        return refuse(call, "input %zu is %" PRId64 ", but the program was compiled for %" PRId64,
                      position, *(const int64_t *)input->data, *fixed);
    own->extents[position] = (Extent){(uintptr_t)input->data, (uintptr_t)input->data + bytes};
    own->runner.registers[program->inputs[position].address] =
        (intptr_t)(bytes ? input->data : no_elements);
    return status;
}

// Requires that an array which is written shares no byte with the first `count` others.
static PleatStatus require_apart(const IdleRunner *own, size_t written, size_t count) {
    Extent mine = own->extents[written];
    size_t inputs = own->call->input_count;
    for (size_t i = 0; i < count && mine.start < mine.end; i++) {
        Extent other = own->extents[i];
        if (i != written && other.start < other.end && mine.start < other.end &&
            other.start < mine.end)
            return refuse(own->call, "%s %zu is written, and overlaps %s %zu",
                          written < inputs ? "input" : "result",
                          written < inputs ? written : written - inputs,
                          i < inputs ? "input" : "result", i < inputs ? i : i - inputs);
    }
    return PLEAT_OK;
}

static void read_sizes(const IdleRunner *own, size_t position, int64_t *sizes) {
    const HostArray *array = &own->program->results[position];
    for (size_t d = 0; d < array->rank; d++)
        sizes[d] = own->runner.registers[array->sizes[d]];
}

static PleatStatus place_result(IdleRunner *own, size_t position) {
    PleatCall *call = own->call;
    PleatResult *result = &call->results[position];
    const PleatArrayType *type = &own->program->signature.results[position];
    int64_t sizes[MAX_RANK];
    size_t bytes;
    read_sizes(own, position, sizes);
    if (!count_bytes(sizes, type, &bytes))
        return refuse(call, "result %zu has too many elements", position);
    if (bytes > result->capacity && call->allocate) {
        ThreadMode own_mode = mode_switch(own->host_mode);
        void *data = call->allocate(call->user, position, bytes);
        mode_switch(&own_mode);
        if (!data) {
            refuse(call, "result %zu got no memory for its %zu bytes", position, bytes);
            return PLEAT_OUT_OF_MEMORY;
        }
        *result = (PleatResult){data, bytes, result->sizes};
    }
    if (bytes > result->capacity)
        return refuse(call, "result %zu takes %zu bytes, but has room for %zu", position, bytes,
                      result->capacity);
    size_t at = call->input_count + position;
    own->extents[at] = (Extent){(uintptr_t)result->data, (uintptr_t)result->data + bytes};
    own->runner.registers[own->program->results[position].address] =
        (intptr_t)(bytes ? result->data : no_elements);
    PleatStatus status = require_usable(call, "result", position, result->data, bytes, type);
    return status == PLEAT_OK ? require_apart(own, at, at) : status;
}

// The one callout of a compiled program.
static bool place_results(Runner *runner, uint32_t callout) {
    (void)callout;
    IdleRunner *own = runner->user;
    const PleatCall *call = own->call;
    for (size_t i = 0; i < call->result_count; i++)
        if (call->results[i].sizes)
            read_sizes(own, i, call->results[i].sizes);
    own->refusal = PLEAT_OK;
    for (size_t i = 0; i < call->result_count && own->refusal == PLEAT_OK; i++)
        own->refusal = place_result(own, i);
    return own->refusal == PLEAT_OK;
}

static int cancels(Canceller *canceller) {
    enum { PAUSE = 50 };
    IdleRunner *own = (IdleRunner *)((char *)canceller - offsetof(IdleRunner, canceller));
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    int64_t now = (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
    if (now < own->next_question)
        return false;
    bool is_first = !own->next_question;
    own->next_question = now + PAUSE;
    if (is_first)
        return false;
    ThreadMode own_mode = mode_switch(own->host_mode);
    bool goes_on = own->call->goes_on(own->call->user);
    mode_switch(&own_mode);
    return !goes_on;
}

// Runners

static Team *find_team(Runner *runner) {
    return ((const IdleRunner *)runner->user)->program->team;
}

static IdleRunner *take_runner(PleatProgram *program) {
    pthread_mutex_lock(&program->pool_lock);
    IdleRunner *own = program->idle;
    program->idle = own ? own->next : NULL;
    pthread_mutex_unlock(&program->pool_lock);
    if (own)
        return own;
    size_t arrays = program->signature.input_count + program->signature.result_count;
    own = malloc(sizeof *own + arrays * sizeof(Extent) +
                 program->runnable.register_count * sizeof(int64_t));
    if (!own)
        return NULL;
    Extent *extents = (Extent *)(own + 1);
    *own = (IdleRunner){
        {&program->runnable, (int64_t *)(extents + arrays), find_team, place_results, .user = own},
        .canceller = {cancels},
        .program = program,
        .extents = extents};
    return own;
}

static void give_back(PleatProgram *program, IdleRunner *own) {
    pthread_mutex_lock(&program->pool_lock);
    own->next = program->idle;
    program->idle = own;
    pthread_mutex_unlock(&program->pool_lock);
}

static PleatStatus describe_end(const IdleRunner *own, int end) {
    PleatCall *call = own->call;
    if (end == RUN_REFUSED)
        return own->refusal;
    if (end < 0) {
        refuse(call, "the call %s",
               end == RUN_OUT_OF_MEMORY ? "needs more memory than there is"
               : end == CALL_CANCELLED  ? "was cancelled"
               : end == RUN_OVERFLOWED  ? "makes a size that overflows"
                                        : "takes more steps than its limit");
        return end == RUN_OUT_OF_MEMORY ? PLEAT_OUT_OF_MEMORY : PLEAT_ERROR;
    }
    const Complaint *complaint = &own->program->complaints[end - 1];
    requirement_text(complaint->text, own->runner.registers, call->message, sizeof call->message);
    call->file = complaint->file;
    call->line = complaint->line;
    call->column = complaint->column;
    return PLEAT_ERROR;
}

static PleatStatus run(IdleRunner *own) {
    PleatProgram *program = own->program;
    size_t count = own->call->input_count;
    PleatStatus status = PLEAT_OK;
    runner_reset(&own->runner);
    own->runner.registers[CANCELLER_REGISTER] = own->call->goes_on ? (intptr_t)&own->canceller : 0;
    own->next_question = 0;
    for (size_t i = 0; i < count && status == PLEAT_OK; i++)
        status = take_input(own, i);
    for (size_t i = 0; i < count && status == PLEAT_OK; i++)
        status = program->signature.inputs[i].is_written ? require_apart(own, i, count) : status;
    if (status != PLEAT_OK)
        return status;
    if (program->writes_globals)
        pthread_mutex_lock(&program->globals_lock);
    ThreadMode host_mode = mode_switch(&(ThreadMode){0});
    own->host_mode = &host_mode;
    int end = runner_run(&own->runner, program->step_limit);
    mode_switch(&host_mode);
    own->host_mode = NULL;
    if (program->writes_globals)
        pthread_mutex_unlock(&program->globals_lock);
    return end ? describe_end(own, end) : PLEAT_OK;
}

PleatStatus pleat_call(PleatProgram *program, PleatCall *call) {
    const PleatSignature *signature = &program->signature;
    call->file = NULL;
    call->line = call->column = 0;
    call->message[0] = '\0';
    if (call->input_count != signature->input_count ||
        call->result_count != signature->result_count)
        return refuse(call, "the call has %zu inputs and %zu results, but the function %zu and %zu",
                      call->input_count, call->result_count, signature->input_count,
                      signature->result_count);
    IdleRunner *own = take_runner(program);
    if (!own) {
        refuse(call, "out of memory");
        return PLEAT_OUT_OF_MEMORY;
    }
    own->call = call;
    PleatStatus status = run(own);
    give_back(program, own);
    return status;
}

void pleat_program_free(PleatProgram *program) {
    if (!program)
        return;
    while (program->idle) {
        IdleRunner *own = program->idle;
        program->idle = own->next;
        runner_free(&own->runner);
        free(own);
    }
    team_stop(program->team);
    compiler_close(&program->compiler);
    arena_free(&program->arena);
    free(program);
}
