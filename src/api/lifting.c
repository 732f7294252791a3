#include "api/lifting.h"

#include "api/stand_ins.h"
#include "eval/layout.h"
#include "eval/outside.h"

typedef struct {
    const PleatModule *module;
    PleatModule *optimised;
    LiftingBody *body;
    Lifting lifting;
} LiftingCall;

// Negative strides can reach below the offset, and then the memory starts that much earlier. The
// offset is left open if that start is.
static void know_strides(KnownArgument *known, View view, const Type *type) {
    type_layout(type, &view);
    bool is_fixed = view.offset != DYNAMIC;
    bool goes_back = is_fixed && view.offset < 0;
    for (uint32_t d = 0; d < view.rank; d++) {
        is_fixed &= view.sizes[d] != DYNAMIC && view.strides[d] != DYNAMIC;
        goes_back |= view.strides[d] < 0 && view.strides[d] != DYNAMIC;
        known->layout.strides[d] = view.strides[d];
    }
    known->layout.is_identity = false;
    known->layout.offset = goes_back && !is_fixed ? DYNAMIC : view.offset;
    if (!is_fixed || !view_count(&view))
        return;
    int64_t lowest;
    int64_t highest;
    if (!view_span(&view, &lowest, &highest) || lowest < -MAX_ELEMENTS || highest > MAX_ELEMENTS) {
        known->layout.offset = DYNAMIC;
        return;
    }
    known->base = lowest < 0 ? -lowest : 0;
    known->layout.offset += known->base;
    known->count = known->base + highest + 1;
}

static KnownArgument know_argument(const Inputs *inputs, const Parameter *parameter) {
    const Type *type = parameter->declared;
    View view = {.rank = type_rank(parameter->shape)};
    type_sizes(parameter->shape, view.sizes);
    KnownArgument known = {.has_value =
                               type->kind == TYPE_INDEX &&
                               inputs->kinds.items[parameter->first + CHOICE_LOW] == CHOICE_FIXED,
                           .value = inputs->choices.items[parameter->first + CHOICE_LOW]};
    layout_identity(view.sizes, view.rank, &known.layout);
    if (parameter->layout)
        know_strides(&known, view, parameter->layout);
    return known;
}

static void prepare_and_run(Context *ctx, Session *session) {
    LiftingCall *call = session->data;
    Lifting *lifting = &call->lifting;
    Entries entries = list_entries(ctx, call->module->ir.op);
    lifting->session = session;
    lifting->entry = choose_entry(ctx, &entries, session->options.entry);
    lifting->inputs = inputs_new(ctx, &session->given, lifting->entry->op, session->options.shapes);
    uint32_t count = lifting->inputs.parameters.count;
    lifting->arguments = ARENA_NEW(&session->arena, KnownArgument, count);
    for (uint32_t i = 0; i < count; i++)
        lifting->arguments[i] =
            know_argument(&lifting->inputs, &lifting->inputs.parameters.items[i]);
    lifting->options = native_options(ctx, session);
    lifting->request =
        (ProgramRequest){{lifting->entry->op, optimised_entry(session, call->optimised),
                          lifting->arguments, .reads_integers = true},
                         lifting->options.target,
                         lifting->options.fuses,
                         .catalogue = &(Catalogue){.arena = &session->arena}};
    session->function = lifting->entry->name;
    call->body(ctx, lifting);
}

PleatStatus lifting_call(PleatModule *module, const PleatRunOptions *options, LiftingBody *body,
                         void *data) {
    PleatRunOptions used = options ? *options : (PleatRunOptions){0};
    used.engine = PLEAT_REFERENCE_ENGINE; // It only gives the data of constants.
    LiftingCall call = {module, .body = body, .lifting.data = data};
    PleatStatus status = api_require_whole(module);
    if (status == PLEAT_OK)
        status = optimised_copy(module, &used, &call.optimised);
    if (status == PLEAT_OK)
        status = session_call(module->context, &used, PLEAT_BAD_ARGUMENT, prepare_and_run, &call);
    pleat_module_destroy(call.optimised);
    return status == PLEAT_BAD_ARGUMENT && call.lifting.has_started ? PLEAT_ERROR : status;
}

const Program *lift_entry(Context *ctx, Lifting *lifting) {
    lifting->has_started = true;
    if (!lifting->session->options.stand_ins)
        require_definitions(ctx, lifting->entry->op);
    return make_program(ctx, &lifting->session->arena, &lifting->request);
}

// Stand-ins are those of a run with the same seed.
const void **supplied_contents(Lifting *lifting, const HostCode *host) {
    Session *session = lifting->session;
    Call call = {&session->runs, lifting->entry->op,
                 .noise = noise_of_round(session->options.seed, 0), .step_limit = UINT64_MAX};
    Machine *outside = outside_of(session->reference, &call);
    const void **contents = ARENA_NEW(&session->arena, const void *, host->supplied.count);
    for (uint32_t i = 0; i < host->supplied.count; i++) {
        const Supplied *supplied = host->supplied.items[i];
        if (supplied->kind == SUPPLIED_ARGUMENT || !supplied->is_used)
            continue;
        View view = supplied->op->result_count ? outside_constant(outside, supplied->op)
                                               : outside_global(outside, supplied->op, false);
        contents[i] = view.buffer->bytes;
    }
    return contents;
}
