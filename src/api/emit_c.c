// pleat_emit_c().
#include "api/lifting.h"
#include "ir/describe.h"
#include "native/emit/standalone/standalone.h"

enum { LONGEST_NAME = 200 };

typedef struct {
    const char *name;
    bool may_part;
    StandaloneFiles files;
} Emitting;

static void require_identifier(Context *ctx, const char *name) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    size_t length = strspn(name, letters);
    if (!length || name[length] || length > LONGEST_NAME || (*name >= '0' && *name <= '9'))
        fail_at(ctx, NULL, "the name '%s' is no C identifier", name);
}

static void require_fixed_strides(Context *ctx, const Lifting *lifting) {
    for (uint32_t i = 0; i < lifting->inputs.parameters.count; i++) {
        const Layout *layout = &lifting->arguments[i].layout;
        bool is_open = layout->offset == DYNAMIC;
        for (uint32_t d = 0; d < layout->rank; d++)
            is_open |= layout->strides[d] == DYNAMIC;
        if (is_open && !layout->is_identity)
            fail_at(ctx, NULL,
                    "the C code is made for fixed strides and offsets; argument %u of @%s is %s, "
                    "so give its own with --shapes",
                    i, lifting->entry->name,
                    type_text(ctx, lifting->inputs.parameters.items[i].declared));
    }
}

static void emit_entry(Context *ctx, Lifting *lifting) {
    Emitting *emitting = lifting->data;
    LiftRequest *lift = &lifting->request.lift;
    require_fixed_strides(ctx, lifting);
    require_identifier(ctx, emitting->name);
    lift->reads_integers = false; // The workspace is measured without the arguments' data.
    const Program *program = lift_entry(ctx, lifting);

    // Code that reaches no results fails at any size, and a dry run tells why.
    Call call =
        session_search(lifting->session, lift->function, &lifting->inputs, DEFAULT_STEPS).request;
    Sizing sizing = make_sizing(program->host, lift);
    int end = sizing.is_open && sizing.results
                  ? 0
                  : run_sizing(&sizing, program->host, lift, call.step_limit);
    if (end)
        fail_call(&call, program->host, sizing.registers, end);
    StandaloneRequest files = {emitting->name,
                               &lifting->request,
                               program,
                               &sizing,
                               supplied_contents(lifting, program->host),
                               emitting->may_part};
    emitting->files = write_standalone(&ctx->arena, &files);
}

static PleatStatus emit(PleatModule *module, const PleatRunOptions *options, const char *name,
                        PleatCode *code, PleatWeights *weights) {
    Emitting emitting = {name ? name : "model", .may_part = weights != NULL};
    PleatStatus status = lifting_call(module, options, emit_entry, &emitting);
    const StandaloneFiles *files = &emitting.files;
    *code = (PleatCode){files->source, files->header};
    if (weights)
        *weights = (PleatWeights){files->weights.bytes, files->weights.length};
    return status;
}

PleatStatus pleat_emit_c(PleatModule *module, const PleatRunOptions *options, const char *name,
                         PleatCode *code) {
    return emit(module, options, name, code, NULL);
}

PleatStatus pleat_emit_c_and_weights(PleatModule *module, const PleatRunOptions *options,
                                     const char *name, PleatCode *code, PleatWeights *weights) {
    return emit(module, options, name, code, weights);
}
