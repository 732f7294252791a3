// pleat_compile() and pleat_describe_kernels().
#include "api/lifting.h"
#include "api/program.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "ir/location.h"
#include "native/jit/load.h"

#include <stdlib.h>

static const char *keep_text(PleatProgram *program, const char *text) {
    return arena_printf(&program->arena, "%s", text);
}

// The interface

// The caller's arrays are dense, which the type of a memref has to allow.
static void make_dense(Context *ctx, uint32_t position, const Type *type, KnownArgument *known) {
    const Layout *layout = &known->layout;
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
    *known = (KnownArgument){dense, .has_value = known->has_value, .value = known->value};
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
        if (callout->kind == CALLOUT_GLOBAL)
            op_fail(ctx, callout->op,
                    "needs `pleat run`: a compiled program cannot change the sizes of a global");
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

static void supply_data(Lifting *lifting, PleatProgram *program, const Program *code) {
    const void **contents = supplied_contents(lifting, code->host);
    const bool *is_read = find_call_registers(&lifting->session->arena, code);
    for (uint32_t i = 0; i < code->host->supplied.count; i++) {
        const Supplied *supplied = code->host->supplied.items[i];
        const void *bytes = contents[i];
        if (!bytes)
            continue;
        if (is_read[supplied->array.address])
            bytes = memcpy(cache_aligned(arena_alloc(&program->arena, supplied->size + CACHE_LINE)),
                           bytes, supplied->size);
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

static void compile_entry(Context *ctx, Lifting *lifting) {
    PleatProgram *program = lifting->data;
    const NativeOptions *options = &lifting->options;
    const Inputs *inputs = &lifting->inputs;
    for (uint32_t i = 0; i < inputs->parameters.count; i++)
        make_dense(ctx, i, inputs->parameters.items[i].declared, &lifting->arguments[i]);
    program->compiler =
        (Compiler){ctx, &program->arena, options->target, options->progress, .user = options->user};
    compiler_open(&program->compiler);

    const Program *code = lift_entry(ctx, lifting);
    describe_inputs(ctx, program, code->host, lifting->arguments, inputs->parameters.count);
    describe_results(ctx, program, code->host);
    keep_complaints(ctx, program, code->host);
    load_kernels(&program->compiler, lifting->request.catalogue);
    program->runnable = make_runnable(&program->arena, code);
    supply_data(lifting, program, code);
    if (options->threads > 1 && may_share_work(code->host))
        program->team = team_start(&program->arena, options->threads);
    if (!prepare_runnable(&program->runnable, &program->arena, program->team))
        failure_out_of_memory(&ctx->failure);
    uint64_t steps = lifting->session->options.max_steps;
    program->step_limit = steps ? steps : UINT64_MAX;
}

static void describe_entry(Context *ctx, Lifting *lifting) {
    Code text = {.arena = &ctx->arena};
    lifting->request.dump = &text;
    lifting->session->options.stand_ins = true; // No data is read.
    lift_entry(ctx, lifting);
    *(const char **)lifting->data = code_text(&text).bytes;
}

PleatStatus pleat_compile(PleatModule *module, const PleatRunOptions *options,
                          PleatProgram **program) {
    *program = malloc(sizeof **program);
    if (!*program)
        return api_refuse(module->context, PLEAT_OUT_OF_MEMORY, "out of memory");
    **program = (PleatProgram){.arena.failure = &module->context->ir.failure,
                               .pool_lock = PTHREAD_MUTEX_INITIALIZER,
                               .globals_lock = PTHREAD_MUTEX_INITIALIZER};
    PleatStatus status = lifting_call(module, options, compile_entry, *program);
    if (status != PLEAT_OK) {
        pleat_program_free(*program);
        *program = NULL;
    }
    return status;
}

PleatStatus pleat_describe_kernels(PleatModule *module, const PleatRunOptions *options,
                                   const char **text) {
    *text = NULL;
    return lifting_call(module, options, describe_entry, text);
}

const PleatSignature *pleat_program_signature(const PleatProgram *program) {
    return &program->signature;
}
