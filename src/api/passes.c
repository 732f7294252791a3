// Listing passes, making pipelines and running them.
#include "api/api.h"
#include "ir/verify.h"
#include "pass/manager.h"

#ifdef NDEBUG
enum { VERIFY_EVERY_PASS = false };
#else
enum { VERIFY_EVERY_PASS = true };
#endif

size_t pleat_pass_count(void) {
    return pass_count;
}

PleatPass pleat_pass(size_t index) {
    return (PleatPass){pass_table[index].name, pass_table[index].help};
}

bool pleat_pass_option(size_t index, size_t position, PleatPassOption *option) {
    if (position >= pass_option_count(&pass_table[index]))
        return false;
    const PassOption *found = &pass_table[index].options[position];
    *option = (PleatPassOption){found->name, found->choices, found->help};
    return true;
}

static void allocate_pipeline(Context *ctx, void *pipeline) {
    *(PleatPipeline **)pipeline = ARENA_NEW(&ctx->arena, PleatPipeline, 1);
}

PleatStatus pleat_pipeline_create(PleatContext *context, PleatPipeline **pipeline) {
    *pipeline = NULL;
    PleatStatus status = api_call(context, PLEAT_ERROR, allocate_pipeline, pipeline);
    if (status == PLEAT_OK)
        (*pipeline)->context = context;
    return status;
}

typedef struct {
    Pipeline *steps;
    const char *text, *options;
    Arena *arena;
} Addition;

static void add_pass(Context *ctx, void *data) {
    Addition *addition = data;
    pipeline_add(ctx, addition->steps, str_of(addition->text), str_of(addition->options));
}

PleatStatus pleat_pipeline_add(PleatPipeline *pipeline, const char *name, const char *options) {
    Addition addition = {&pipeline->steps, name, .options = options ? options : ""};
    return api_call(pipeline->context, PLEAT_BAD_ARGUMENT, add_pass, &addition);
}

static void parse_passes(Context *ctx, void *data) {
    Addition *addition = data;
    pipeline_parse(ctx, addition->arena, addition->steps, addition->text);
}

PleatStatus pleat_pipeline_parse(PleatPipeline *pipeline, const char *text) {
    Addition addition = {&pipeline->steps, text, .arena = &pipeline->context->ir.arena};
    return api_call(pipeline->context, PLEAT_BAD_ARGUMENT, parse_passes, &addition);
}

size_t pleat_pipeline_length(const PleatPipeline *pipeline) {
    return pipeline->steps.count;
}

const char *pleat_pipeline_pass(const PleatPipeline *pipeline, size_t step) {
    return pipeline->steps.items[step].pass->name;
}

typedef struct {
    PleatModule *module;
    const PassStep *step;
} Application;

static void apply_step(Context *ctx, void *data) {
    Application *application = data;
    PleatModule *module = application->module;
    module->state = MODULE_BROKEN; // It stays so if the pass raises a failure.
    ctx->remarks.count = 0;
    run_pass(ctx, module->ir.op, application->step);
    // A legalizing pass does not reach ops outside the functions that it is anchored on.
    if (VERIFY_EVERY_PASS || application->step->pass->legalizes)
        ir_verify(ctx, module->ir.op);
    module->state = MODULE_VALID;
    api_deliver_remarks(module->context);
}

PleatStatus pleat_apply_step(PleatModule *module, const PleatPipeline *pipeline, size_t step) {
    if (step >= pipeline->steps.count)
        return api_refuse(module->context, PLEAT_BAD_ARGUMENT, "the pipeline has no such step");
    Application application = {module, &pipeline->steps.items[step]};
    PleatStatus status =
        application.step->pass->legalizes ? api_require_sound(module) : api_require_valid(module);
    return status == PLEAT_OK ? api_call_in(module, PLEAT_ERROR, apply_step, &application) : status;
}

PleatStatus pleat_apply(PleatModule *module, const PleatPipeline *pipeline) {
    PleatStatus status = PLEAT_OK;
    for (size_t step = 0; status == PLEAT_OK && step < pipeline->steps.count; step++)
        status = pleat_apply_step(module, pipeline, step);
    return status;
}

PleatStatus pleat_apply_passes(PleatModule *module, const char *text) {
    PleatPipeline pipeline = {.context = module->context};
    Addition addition = {&pipeline.steps, text, .arena = &module->ops};
    PleatStatus status = api_call(module->context, PLEAT_BAD_ARGUMENT, parse_passes, &addition);
    return status == PLEAT_OK ? pleat_apply(module, &pipeline) : status;
}
