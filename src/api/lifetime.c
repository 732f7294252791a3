// Modules come and go within a context. Each has an arena for its ops, and a share in its text.
#include "api/api.h"
#include "pass/fusion/inspect.h"

#include <stdlib.h>

PleatModule *module_new(PleatContext *context) {
    PleatModule *module = malloc(sizeof *module);
    if (!module) {
        api_refuse(context, PLEAT_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    *module = (PleatModule){context, .ops.failure = &context->ir.failure, .next = context->modules,
                            .link = &context->modules};
    if (module->next)
        module->next->link = &module->next;
    return context->modules = module;
}

PleatStatus module_keep_if(PleatStatus status, PleatModule **module) {
    if (status != PLEAT_OK) {
        pleat_module_destroy(*module);
        *module = NULL;
    }
    return status;
}

void module_share_text(PleatModule *module, const char *text) {
    module->text = text;
    if (text)
        source_of(&module->context->ir, text)->users++;
}

// A constant that points into the text lasts as long as the context, and so then does the text.
static void release_text(Context *ctx, const char *text) {
    Source *source = source_of(ctx, text);
    if (!source || --source->users || source->holds_constants)
        return;
    free(source->copy);
    *source = ARRAY_POP(ctx->sources);
    if (ctx->graph_log)
        ctx->graph_log->lines = (LineIndex){0};
}

void pleat_module_destroy(PleatModule *module) {
    if (!module)
        return;
    *module->link = module->next;
    if (module->next)
        module->next->link = module->link;
    release_text(&module->context->ir, module->text);
    arena_free(&module->ops);
    free(module);
}

PleatStatus api_call_in(PleatModule *module, PleatStatus on_error, ApiBody *body, void *data) {
    Context *ctx = &module->context->ir;
    Arena *outer = ctx->op_arena;
    bool was_part = ctx->is_part;
    ctx->op_arena = &module->ops;
    ctx->is_part = module->is_part;
    PleatStatus status = api_call(module->context, on_error, body, data);
    ctx->op_arena = outer;
    ctx->is_part = was_part;
    return status;
}
