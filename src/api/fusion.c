#include <pleat/fusion.h>

#include "api/api.h"
#include "pass/explain/report.h"
#include "pass/fusion/inspect.h"

static bool ask_filter(void *data, const Op *op, const Op *into) {
    const PleatContext *context = data;
    bool allows;
    IN_HOST_MODE(context, allows = context->fusion_filter(context->fusion_user, handle_of_op(op),
                                                          handle_of_op(into)));
    return allows;
}

void pleat_set_fusion_filter(PleatContext *context, PleatFusionFilter *filter, void *user) {
    context->fusion_filter = filter;
    context->fusion_user = user;
    context->ir.fusion_hook = (FusionHook){filter ? ask_filter : NULL, context};
}

static void start_log(Context *ctx, void *writer) {
    GraphLog log = {.sink = api_sink(ARENA_COPY(&ctx->arena, (ApiWriter *)writer, 1))};
    ctx->graph_log = ARENA_COPY(&ctx->arena, &log, 1);
}

PleatStatus pleat_set_fusion_log(PleatContext *context, PleatWrite *write, void *user) {
    context->ir.graph_log = NULL;
    ApiWriter writer = {context, write, user, false};
    return write ? api_call(context, PLEAT_ERROR, start_log, &writer) : PLEAT_OK;
}

typedef struct {
    PleatModule *module;
    Aim aim;
    PleatExplainFormat format;
    ApiWriter writer;
} Explaining;

static void explain(Context *ctx, void *data) {
    Explaining *explaining = data;
    Op *module = explaining->module->ir.op;
    Report report = {.ctx = ctx, .sink = api_sink(&explaining->writer)};
    find_blames(ctx, module, explaining->aim, &report.blames, &report.hints);
    if (explaining->format == PLEAT_EXPLAIN_DOT)
        report_as_dot(&report, module);
    else if (explaining->format == PLEAT_EXPLAIN_JSON)
        report_as_json(&report);
    else
        report_as_text(&report);
}

static PleatStatus plan_and_explain(PleatModule *module, Aim aim, PleatExplainFormat format,
                                    PleatWrite *write, void *user) {
    if (format > PLEAT_EXPLAIN_DOT)
        return api_refuse(module->context, PLEAT_BAD_ARGUMENT, "there is no such format");
    PleatStatus status =
        pleat_apply_passes(module, aim == AIM_NEXT_COMPILER ? "O" : "fewest-reshapes");
    if (status != PLEAT_OK)
        return status;
    Explaining explaining = {module, aim, format, {module->context, write, user, false}};
    return api_call_on(module, PLEAT_WRITE_FAILED, explain, &explaining);
}

PleatStatus pleat_explain(PleatModule *module, PleatExplainFormat format, PleatWrite *write,
                          void *user) {
    return plan_and_explain(module, AIM_NEXT_COMPILER, format, write, user);
}

PleatStatus pleat_explain_fewest_reshapes(PleatModule *module, PleatExplainFormat format,
                                          PleatWrite *write, void *user) {
    return plan_and_explain(module, AIM_FEWEST_RESHAPES, format, write, user);
}
