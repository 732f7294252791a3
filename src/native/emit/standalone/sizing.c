#include "native/emit/standalone/sizing.h"

#include "native/runtime.h"
#include "native/runtime/host.h"

#include "native/runtime/pool.h"

#define REFUSE(host, op, why)                                                                      \
    op_fail((host)->formulas.ctx, op, "cannot be written as C, since %s; `pleat run` can run it",  \
            why)

// An instruction sets `to` from the register in whose list this is.
typedef struct Dependent {
    Register to;
    const struct Dependent *next;
} Dependent;

static void add_dependent(Arena *arena, const Dependent **list, Register to) {
    *list = ARENA_COPY(arena, (&(Dependent){to, *list}), 1);
}

// For each register that may follow from data, the op that asked for that data; else NULL. Any load
// but that of an index argument reads data.
static const Op **find_readers(const HostCode *host, const LiftRequest *request) {
    Arena *arena = host->formulas.arena;
    const Op **readers = ARENA_NEW(arena, const Op *, host->registers.count);
    const Dependent **dependents = ARENA_NEW(arena, const Dependent *, host->registers.count);
    bool *points_to_index = ARENA_NEW(arena, bool, host->registers.count);
    for (uint32_t i = 0; i < op_body(request->function)->arg_count; i++)
        points_to_index[host->supplied.items[i]->array.address] =
            is_open_index(host->supplied.items[i], &request->arguments[i]);
    ARRAY(Register) pending = {0};
    FOR_EACH (i, host->code) {
        if (i->op < HOST_LOAD) {
            add_dependent(arena, &dependents[i->a], i->to);
            add_dependent(arena, &dependents[i->b], i->to);
        } else if (i->op == HOST_LOAD && !points_to_index[i->a]) {
            bool is_named = (uint32_t)i->to < host->readers.count && host->readers.items[i->to];
            readers[i->to] = is_named ? host->readers.items[i->to] : request->function;
            ARRAY_PUSH(arena, pending, i->to);
        }
    }
    while (pending.count) {
        Register from = ARRAY_POP(pending);
        for (const Dependent *dependent = dependents[from]; dependent;
             dependent = dependent->next) {
            if (!readers[dependent->to]) {
                readers[dependent->to] = readers[from];
                ARRAY_PUSH(arena, pending, dependent->to);
            }
        }
    }
    return readers;
}

static void require_no_data(const HostCode *host, const Op *reader) {
    if (reader)
        REFUSE(host, reader, "it needs a size or a branch that depends on data");
}

static void take_callout(Sizing *sizing, const HostCode *host, const Callout *callout,
                         const Op *const *readers) {
    if (callout->kind == CALLOUT_GLOBAL)
        REFUSE(host, callout->op, "a store may change its sizes");
    if (callout->kind != CALLOUT_RESULTS)
        REFUSE(host, callout->op,
               callout->kind == CALLOUT_PRINT ? "it prints" : "its function has no body");
    sizing->results = callout;
    for (uint32_t i = 0; i < callout->output_count; i++)
        for (uint32_t d = 0; d < callout->arrays[i].rank; d++)
            require_no_data(host, readers[callout->arrays[i].sizes[d]]);
}

// Returns whether the sizing code has it too.
static bool take_instruction(Sizing *sizing, const HostCode *host, const Instruction *i,
                             const Op *const *readers) {
    switch (i->op) {
    case HOST_REQUIRE:
        return !readers[i->a];
    case HOST_JUMP_UNLESS:
        require_no_data(host, readers[i->a]);
        return true;
    case HOST_ALLOCATE:
    case HOST_FREE:
        require_no_data(host, readers[i->a]);
        require_no_data(host, readers[i->to]);
        return true;
    case HOST_CALL:
        take_callout(sizing, host, &host->callouts.items[i->to], readers);
        return false;
    case HOST_RUN:
        return false;
    case HOST_END:
        return true;
    default:
        return !readers[i->to];
    }
}

// A block that can still be freed is in a register that some instruction frees.
static size_t most_blocks(const HostCode *host) {
    bool *is_owner = ARENA_NEW(host->formulas.arena, bool, host->registers.count);
    size_t owners = 0;
    FOR_EACH (i, host->code) {
        if ((i->op == HOST_ALLOCATE || i->op == HOST_FREE) && !is_owner[i->to]) {
            is_owner[i->to] = true;
            owners++;
        }
    }
    size_t most = 1;
    while (most <= owners)
        most *= 2;
    return most;
}

static bool takes_numbers(const HostCode *host, const LiftRequest *request) {
    bool takes = false;
    for (uint32_t i = 0; i < op_body(request->function)->arg_count; i++) {
        const Supplied *argument = host->supplied.items[i];
        takes |= is_open_index(argument, &request->arguments[i]);
        for (uint32_t d = 0; d < argument->array.rank; d++)
            takes |= argument->shape[d] == DYNAMIC;
    }
    return takes;
}

// The addresses lie past any pool.
static const int64_t *first_registers(const HostCode *host) {
    int64_t *registers =
        ARENA_COPY(host->formulas.arena, host->registers.items, host->registers.count);
    for (uint32_t i = 0; i < host->supplied.count; i++)
        registers[host->supplied.items[i]->array.address] =
            2 * (LARGEST_POOL + 1) + (int64_t)i * POOL_ALIGNMENT;
    return registers;
}

Sizing make_sizing(const HostCode *host, const LiftRequest *request) {
    Arena *arena = host->formulas.arena;
    FOR_EACH (supplied, host->supplied)
        if ((*supplied)->kind == SUPPLIED_GLOBAL && (*supplied)->is_written &&
            (*supplied)->op->kind != OP_MEMREF_GLOBAL)
            REFUSE(host, (*supplied)->op, "the function stores to it");
    Sizing sizing = {.is_open = takes_numbers(host, request), .most_blocks = most_blocks(host)};
    sizing.tables_size = POOL_TABLE_FACTOR * sizing.most_blocks * sizeof(PoolRange);
    sizing.first_registers = first_registers(host);
    const Op **readers = find_readers(host, request);
    int32_t *positions = ARENA_NEW(arena, int32_t, host->code.count);
    for (uint32_t i = 0; i < host->code.count; i++) {
        positions[i] = (int32_t)sizing.code.count;
        if (take_instruction(&sizing, host, &host->code.items[i], readers))
            ARRAY_PUSH(arena, sizing.code, host->code.items[i]);
    }
    FOR_EACH (i, sizing.code)
        if (i->op == HOST_JUMP_UNLESS)
            i->to = positions[i->to];
    return sizing;
}

// Sizing code has neither launches nor callouts.
static int host_launch(Host *host, int first, int end, int is_shared) {
    (void)host, (void)first, (void)end, (void)is_shared;
    return CALL_REFUSED;
}

static int host_call(Host *host, int callout) {
    (void)host, (void)callout;
    return CALL_REFUSED;
}

int run_sizing(Sizing *sizing, const HostCode *host, const LiftRequest *request,
               uint64_t step_limit) {
    static const int64_t one = 1;
    Arena *arena = host->formulas.arena;
    sizing->registers = ARENA_COPY(arena, sizing->first_registers, host->registers.count);
    for (uint32_t i = 0; i < op_body(request->function)->arg_count; i++) {
        const Supplied *argument = host->supplied.items[i];
        if (is_open_index(argument, &request->arguments[i]))
            sizing->registers[argument->array.address] = (intptr_t)&one;
        for (uint32_t d = 0; d < argument->array.rank; d++)
            if (argument->shape[d] == DYNAMIC)
                sizing->registers[argument->array.sizes[d]] = one;
    }
    Pool pool = pool_start(arena_alloc(arena, sizing->tables_size), sizing->most_blocks,
                           POOL_ALIGNMENT, LARGEST_POOL);
    int end = run_host(&(Host){sizing->code.items, sizing->registers, step_limit, &pool});
    sizing->pool_size = (size_t)pool.peak;
    return end;
}
