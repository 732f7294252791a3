// pleat_emit_c().
#include "api/eval.h"
#include "api/stand_ins.h"
#include "eval/layout.h"
#include "eval/outside.h"
#include "ir/describe.h"
#include "native/emit/standalone/standalone.h"

enum { LONGEST_NAME = 200 };

typedef struct {
    const PleatModule *module;
    PleatModule *optimised;
    const char *name;
    bool may_part;
    StandaloneFiles files;
    bool has_started; // From here on, a failure is the program's and not the caller's.
} Emitting;

static void require_identifier(Context *ctx, const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    size_t length = strspn(name, letters);
    if (!length || name[length] || length > LONGEST_NAME || (*name >= '0' && *name <= '9'))
        fail_at(ctx, NULL, "the name '%s' is no C identifier", name);
}

// Negative strides can reach below the offset, and then the memory starts that much earlier.
// Returns false if a stride, the offset or that start is open.
static bool know_strides(KnownArgument *known, View view, const Type *type) {
    type_layout(type, &view);
    bool has_sizes = true;
    bool has_strides = view.offset != DYNAMIC;
    bool goes_back = view.offset < 0;
    for (uint32_t d = 0; d < view.rank; d++) {
        has_sizes &= view.sizes[d] != DYNAMIC;
        has_strides &= view.strides[d] != DYNAMIC;
        goes_back |= view.strides[d] < 0;
        known->layout.strides[d] = view.strides[d];
    }
    known->layout.is_identity = false;
    known->layout.offset = view.offset;
    if (!has_strides || !has_sizes || !view_count(&view))
        return has_strides && (has_sizes || !goes_back);
    int64_t lowest;
    int64_t highest;
    if (!view_span(&view, &lowest, &highest) || lowest < -MAX_ELEMENTS || highest > MAX_ELEMENTS)
        return false;
    known->base = lowest < 0 ? -lowest : 0;
    known->layout.offset += known->base;
    known->count = known->base + highest + 1;
    return true;
}

// From the types and `shapes` alone, with no data.
static const KnownArgument *know_arguments(Context *ctx, Arena *arena, const Entry *entry,
                                           const Inputs *inputs) {
    KnownArgument *known = ARENA_NEW(arena, KnownArgument, inputs->parameters.count);
    for (uint32_t i = 0; i < inputs->parameters.count; i++) {
        const Parameter *parameter = &inputs->parameters.items[i];
        View view = {.rank = type_rank(parameter->shape)};
        type_sizes(parameter->shape, view.sizes);
        layout_identity(view.sizes, view.rank, &known[i].layout);
        if (parameter->layout && !know_strides(&known[i], view, parameter->layout))
            fail_at(ctx, NULL,
                    "the C code is made for fixed strides and offsets; argument %u of @%s is %s, "
                    "so give its own with --shapes",
                    i, entry->name, type_text(ctx, parameter->declared));
        known[i].has_value = parameter->declared->kind == TYPE_INDEX &&
                             inputs->kinds.items[parameter->first + KNOB_LOW] == KNOB_FIXED;
        known[i].value = inputs->knobs.items[parameter->first + KNOB_LOW];
    }
    return known;
}

static const void **find_data(Session *session, Call *call, const HostCode *host) {
    Machine *outside = outside_of(session->reference, call);
    const void **data = ARENA_NEW(&session->arena, const void *, host->supplied.count);
    for (uint32_t i = 0; i < host->supplied.count; i++) {
        const Supplied *supplied = host->supplied.items[i];
        if (supplied->kind == SUPPLIED_ARGUMENT || !supplied->is_used)
            continue;
        View view = supplied->op->result_count ? outside_constant(outside, supplied->op)
                                               : outside_global(outside, supplied->op, false);
        data[i] = view.buffer->bytes;
    }
    return data;
}

static void emit_entry(Context *ctx, Session *session) {
    Emitting *emitting = session->data;
    Entries entries = list_entries(ctx, emitting->module->ir.op);
    const Entry *entry = choose_entry(ctx, &entries, session->options.entry);
    Inputs inputs = inputs_new(ctx, &session->given, entry->op, session->options.shapes);
    NativeOptions options = native_options(ctx, session);
    Catalogue catalogue = {.arena = &session->arena};
    ProgramRequest request = {{entry->op, optimised_entry(session, emitting->optimised),
                               .arguments = know_arguments(ctx, &session->arena, entry, &inputs)},
                              options.target,
                              options.fuses,
                              .catalogue = &catalogue};
    require_identifier(ctx, emitting->name);
    emitting->has_started = true;
    if (!session->options.stand_ins)
        require_definitions(ctx, entry->op);
    const Program *program = make_program(ctx, &session->arena, &request);

    // Stand-ins are those of a run with the same seed.
    Call call = session_search(session, entry->op, &inputs, DEFAULT_STEPS).request;
    inputs_start(&inputs, session->options.seed, 0, 0, GUESS_DISTINCT);
    call.noise = inputs.noise;

    // Code that reaches no results fails at any size, and a dry run tells why.
    Sizing sizing = make_sizing(program->host, &request.lift);
    int end = sizing.is_open && sizing.results
                  ? 0
                  : run_sizing(&sizing, program->host, &request.lift, call.step_limit);
    if (end)
        fail_call(&call, program->host, sizing.registers, end);
    StandaloneRequest files = {
        emitting->name,    &request, program, &sizing, find_data(session, &call, program->host),
        emitting->may_part};
    emitting->files = write_standalone(&ctx->arena, &files);
}

static PleatStatus emit(PleatModule *module, const PleatRunOptions *options, const char *name,
                        PleatCode *code, PleatWeights *weights) {
    PleatRunOptions used = options ? *options : (PleatRunOptions){0};
    used.engine = PLEAT_REFERENCE_ENGINE; // It only gives data, and nothing is compiled.
    PleatStatus status = api_require_valid(module);
    Emitting emitting = {module, .name = name ? name : "model", .may_part = weights != NULL};
    if (status == PLEAT_OK)
        status = optimised_copy(module, &used, &emitting.optimised);
    if (status == PLEAT_OK)
        status = session_call(module->context, &used, PLEAT_BAD_ARGUMENT, emit_entry, &emitting);
    const StandaloneFiles *files = &emitting.files;
    *code = (PleatCode){files->source, files->header};
    if (weights)
        *weights = (PleatWeights){files->weights.bytes, files->weights.length};
    return status == PLEAT_BAD_ARGUMENT && emitting.has_started ? PLEAT_ERROR : status;
}

PleatStatus pleat_emit_c(PleatModule *module, const PleatRunOptions *options, const char *name,
                         PleatCode *code) {
    return emit(module, options, name, code, NULL);
}

PleatStatus pleat_emit_c_and_weights(PleatModule *module, const PleatRunOptions *options,
                                     const char *name, PleatCode *code, PleatWeights *weights) {
    return emit(module, options, name, code, weights);
}
