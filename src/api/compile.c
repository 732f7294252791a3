// pleat_compile() and pleat_describe_kernels().
#include "api/eval.h"
#include "api/program.h"
#include "api/stand_ins.h"
#include "dialect/func.h"
#include "eval/outside.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "ir/location.h"
#include "native/jit/load.h"

#include <stdlib.h>

typedef struct {
    const PleatModule *module;
    PleatModule *optimised;
    PleatProgram *program;
    const char *description;
    bool has_started; // From here on, a failure is the program's and not the caller's.
} Compiling;

static const char *keep_text(PleatProgram *program, const char *text) {
    return arena_printf(&program->arena, "%s", text);
}

// The interface

// The caller's arrays are dense, which the type of a memref has to allow.
static void make_dense(Context *ctx, uint32_t position, const Type *type, Layout *layout) {
    Layout dense;
    layout_identity(layout->sizes, layout->rank, &dense);
    bool fits = layout->is_identity || static_compatible(layout->offset, 0);
    for (uint32_t d = 0; d < layout->rank && !layout->is_identity; d++)
        fits &= layout->strides[d] == DYNAMIC || layout->sizes[d] == 1 ||
                layout->strides[d] == dense.strides[d];
    if (!fits || (type_is_shaped(type) && type->element->kind == TYPE_VECTOR))
        fail_at(ctx, NULL,
                "argument %u is %s, but a compiled program takes dense arrays of scalars", position,
                type_text(ctx, type));
    *layout = dense;
}

static PleatArrayType describe_array(Context *ctx, PleatProgram *program, const Type *element,
                                     const int64_t *sizes, uint32_t rank) {
    return (PleatArrayType){keep_text(program, type_text(ctx, element)),
                            dense_element_size(element), rank,
                            .sizes = ARENA_COPY(&program->arena, sizes, rank)};
}

static HostArray keep_array(PleatProgram *program, HostArray array) {
    return (HostArray){NULL, array.address, array.rank,
                       ARENA_COPY(&program->arena, array.sizes, array.rank)};
}

static void describe_inputs(Context *ctx, PleatProgram *program, const HostCode *host,
                            const KnownArgument *known, uint32_t count) {
    PleatArrayType *types = ARENA_NEW(&program->arena, PleatArrayType, count);
    HostArray *arrays = ARENA_NEW(&program->arena, HostArray, count);
    const int64_t **fixed = ARENA_NEW(&program->arena, const int64_t *, count);
    for (uint32_t i = 0; i < count; i++) {
        const Layout *layout = &known[i].layout;
        const Supplied *supplied = i < host->supplied.count ? host->supplied.items[i] : NULL;
        if (!supplied)
            fail_at(ctx, NULL, "argument %u is too large", i);
        types[i] = describe_array(ctx, program, type_scalar(supplied->array.type), layout->sizes,
                                  layout->rank);
        types[i].is_written = supplied->is_written;
        arrays[i] = keep_array(program, supplied->array);
        fixed[i] = known[i].has_value ? ARENA_COPY(&program->arena, &known[i].value, 1) : NULL;
    }
    program->signature.input_count = count;
    program->signature.inputs = types;
    program->inputs = arrays;
    program->fixed = fixed;
}

// The results are the last callout, unless every call fails before that.
static const Callout *find_results(Context *ctx, const HostCode *host) {
    FOR_EACH (callout, host->callouts) {
        if (callout->kind == CALLOUT_RESULTS)
            return callout;
        op_fail(ctx, callout->op,
                "needs `pleat run`: a compiled program can neither print nor call a "
                "function without a body");
    }
    return NULL;
}

static void describe_results(Context *ctx, PleatProgram *program, const HostCode *host) {
    const Callout *results = find_results(ctx, host);
    if (!results) {
        const Requirement *last = &ARRAY_LAST(host->requirements);
        char text[FAILURE_MESSAGE_SIZE];
        requirement_text(last->text, NULL, text, sizeof text);
        op_fail(ctx, last->op, "%s", text);
    }
    uint32_t count = results->output_count;
    PleatArrayType *types = ARENA_NEW(&program->arena, PleatArrayType, count);
    HostArray *arrays = ARENA_NEW(&program->arena, HostArray, count);
    for (uint32_t i = 0; i < count; i++) {
        const HostArray *array = &results->arrays[i];
        int64_t sizes[MAX_RANK];
        for (uint32_t d = 0; d < array->rank; d++)
            sizes[d] = host_constant_in(host, array->sizes[d]);
        types[i] = describe_array(ctx, program, type_scalar(array->type), sizes, array->rank);
        arrays[i] = keep_array(program, *array);
    }
    program->signature.result_count = count;
    program->signature.results = types;
    program->results = arrays;
}

static void keep_complaints(Context *ctx, PleatProgram *program, const HostCode *host) {
    Complaint *complaints = ARENA_NEW(&program->arena, Complaint, host->requirements.count);
    const Source *source = NULL;
    const char *file = NULL;
    for (uint32_t i = 0; i < host->requirements.count; i++) {
        const Requirement *requirement = &host->requirements.items[i];
        const Op *op = requirement->op;
        Position position = op->loc.at ? source_position(ctx, op->loc.at) : (Position){0};
        if (position.source != source)
            file = position.source ? keep_text(program, position.source->name) : NULL;
        source = position.source;
        complaints[i] = (Complaint){
            arena_printf(&program->arena, "'%s' op %s", op->info->name->text, requirement->text),
            file, position.line, position.column};
    }
    program->complaints = complaints;
}

// Data

// By register: whether calls read it, and not only the packing of constants before them.
static const bool *find_call_registers(Arena *arena, const Program *code) {
    bool *is_read = ARENA_NEW(arena, bool, code->host->registers.count);
    FOR_EACH (instruction, code->host->code)
        if (instruction->op <= HOST_LOAD)
            is_read[instruction->a] = is_read[instruction->b] = true;
    FOR_EACH (launch, code->launches)
        for (uint32_t i = 0; i < launch->place_count; i++)
            is_read[launch->launch.places[i].base] = true;
    return is_read;
}

static void supply_data(Session *session, PleatProgram *program, const Program *code,
                        Op *function) {
    Call call = {&session->runs, function, .noise = noise_of_round(session->options.seed, 0),
                 .step_limit = UINT64_MAX};
    Machine *outside = outside_of(session->reference, &call);
    const bool *is_read = find_call_registers(&session->arena, code);
    FOR_EACH (item, code->host->supplied) {
        const Supplied *supplied = *item;
        if (supplied->kind == SUPPLIED_ARGUMENT || !supplied->is_used)
            continue;
        View view = supplied->op->result_count ? outside_constant(outside, supplied->op)
                                               : outside_global(outside, supplied->op, false);
        void *bytes = view.buffer->bytes;
        size_t size = (size_t)view.buffer->count * view.buffer->element_size;
        if (is_read[supplied->array.address])
            bytes =
                memcpy(cache_aligned(arena_alloc(&program->arena, size + CACHE_LINE)), bytes, size);
        program->runnable.registers[supplied->array.address] = (intptr_t)bytes;
        program->writes_globals |= supplied->is_written;
    }
}

static bool may_share_work(const HostCode *host) {
    FOR_EACH (instruction, host->code)
        if (instruction->op == HOST_RUN && instruction->b != ZERO_REGISTER)
            return true;
    return false;
}

static void compile_entry(Context *ctx, Session *session) {
    Compiling *compiling = session->data;
    PleatProgram *program = compiling->program;
    Entries entries = list_entries(ctx, compiling->module->ir.op);
    const Entry *entry = choose_entry(ctx, &entries, session->options.entry);
    const Type *signature = function_type(entry->op);
    KnownArgument *known = open_arguments(session, entry);
    for (uint32_t i = 0; i < signature->input_count; i++)
        make_dense(ctx, i, signature->members[i], &known[i].layout);
    NativeOptions options = native_options(ctx, session);
    program->compiler =
        (Compiler){ctx, &program->arena, options.target, options.progress, .user = options.user};
    session->function = entry->name;
    if (!target_runs_here(options.target))
        fail_at(ctx, NULL, "this processor cannot run the target '%s'", options.target->name);
    compiler_open(&program->compiler);
    compiling->has_started = true;
    if (!session->options.stand_ins)
        require_definitions(ctx, entry->op);

    Catalogue catalogue = {.arena = &session->arena};
    ProgramRequest request = {
        {entry->op, optimised_entry(session, compiling->optimised), known, .reads_integers = true},
        options.target,
        options.fuses,
        .catalogue = &catalogue};
    const Program *code = make_program(ctx, &session->arena, &request);
    describe_inputs(ctx, program, code->host, known, signature->input_count);
    describe_results(ctx, program, code->host);
    keep_complaints(ctx, program, code->host);
    load_kernels(&program->compiler, &catalogue);
    program->runnable = make_runnable(&program->arena, code);
    supply_data(session, program, code, entry->op);
    if (options.threads > 1 && may_share_work(code->host))
        program->team = team_start(&program->arena, options.threads);
    if (!prepare_runnable(&program->runnable, &program->arena, program->team))
        failure_out_of_memory(&ctx->failure);
    program->step_limit = session->options.max_steps ? session->options.max_steps : UINT64_MAX;
}

static void describe_entry(Context *ctx, Session *session) {
    Compiling *compiling = session->data;
    Entries entries = list_entries(ctx, compiling->module->ir.op);
    const Entry *entry = choose_entry(ctx, &entries, session->options.entry);
    NativeOptions options = native_options(ctx, session);
    Code text = {.arena = &ctx->arena};
    ProgramRequest request = {{entry->op, optimised_entry(session, compiling->optimised),
                               open_arguments(session, entry), .reads_integers = true},
                              options.target,
                              options.fuses,
                              &(Catalogue){.arena = &session->arena},
                              &text};
    compiling->has_started = true;
    make_program(ctx, &session->arena, &request);
    compiling->description = code_text(&text).bytes;
}

static PleatStatus lift_in_session(PleatModule *module, const PleatRunOptions *options,
                                   SessionBody *body, Compiling *compiling) {
    PleatRunOptions used = options ? *options : (PleatRunOptions){0};
    used.engine = PLEAT_REFERENCE_ENGINE; // It only gives the data of constants.
    compiling->module = module;
    PleatStatus status = api_require_valid(module);
    if (status == PLEAT_OK)
        status = optimised_copy(module, &used, &compiling->optimised);
    if (status == PLEAT_OK)
        status = session_call(module->context, &used, PLEAT_BAD_ARGUMENT, body, compiling);
    return status == PLEAT_BAD_ARGUMENT && compiling->has_started ? PLEAT_ERROR : status;
}

PleatStatus pleat_compile(PleatModule *module, const PleatRunOptions *options,
                          PleatProgram **program) {
    *program = malloc(sizeof **program);
    if (!*program)
        return api_refuse(module->context, PLEAT_OUT_OF_MEMORY, "out of memory");
    **program = (PleatProgram){.arena.failure = &module->context->ir.failure,
                               .pool_lock = PTHREAD_MUTEX_INITIALIZER,
                               .globals_lock = PTHREAD_MUTEX_INITIALIZER};
    PleatStatus status =
        lift_in_session(module, options, compile_entry, &(Compiling){.program = *program});
    if (status != PLEAT_OK) {
        pleat_program_free(*program);
        *program = NULL;
    }
    return status;
}

PleatStatus pleat_describe_kernels(PleatModule *module, const PleatRunOptions *options,
                                   const char **text) {
    Compiling compiling = {0};
    PleatStatus status = lift_in_session(module, options, describe_entry, &compiling);
    *text = compiling.description;
    return status;
}

const PleatSignature *pleat_program_signature(const PleatProgram *program) {
    return &program->signature;
}
