// Reading, copying, counting and printing modules.
#include "analysis/sizes/print.h"
#include "api/api.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "ir/builder.h"
#include "ir/verify.h"

#include <stdio.h>

typedef struct {
    PleatContext *context;
    Str text;
    PleatReadOptions options;
    PleatModule *module;
} Reading;

static void read_text(Context *ctx, void *data) {
    Reading *reading = data;
    const PleatReadOptions *options = &reading->options;
    const char *name = options->name ? options->name : "<string>";
    Source source = {.name = arena_copy(&ctx->arena, name, strlen(name) + 1),
                     .text = reading->text,
                     .lines_before = options->lines_before};
    if (!options->borrow_text)
        source.text.bytes = arena_copy(&ctx->arena, source.text.bytes, source.text.length);
    ARRAY_PUSH(&ctx->arena, ctx->sources, source);

    ArenaMark mark = arena_mark(&ctx->scratch);
    Module module = read_module(ctx, source.text);
    arena_release(&ctx->scratch, mark);
    ir_verify(ctx, module.op);
    ModuleState state = ctx->allow_reshape_copies ? MODULE_TO_LEGALIZE : MODULE_VALID;
    PleatModule read = {reading->context, module, state};
    reading->module = ARENA_COPY(&ctx->arena, &read, 1);
}

PleatStatus pleat_read(PleatContext *context, const char *text, size_t size,
                       const PleatReadOptions *options, PleatModule **module) {
    Reading reading = {context, {text, size}, options ? *options : (PleatReadOptions){0}, NULL};
    const PleatPipeline *pipeline = reading.options.pipeline;
    context->ir.allow_reshape_copies = pipeline && pipeline_legalizes(&pipeline->steps);
    PleatStatus status = api_call(context, PLEAT_ERROR, read_text, &reading);
    context->ir.allow_reshape_copies = false;
    *module = reading.module;
    return status;
}

static void verify(Context *ctx, void *root) {
    ir_verify(ctx, root);
}

PleatStatus pleat_verify(PleatModule *module) {
    if (module->state == MODULE_BROKEN)
        return api_refuse(module->context, PLEAT_BAD_ARGUMENT,
                          "a pass failed on this module earlier; read it again");
    PleatStatus status = api_call(module->context, PLEAT_ERROR, verify, module->ir.op);
    if (status == PLEAT_OK)
        module->state = MODULE_VALID;
    return status;
}

PleatStatus api_require_valid(PleatModule *module) {
    return module->state == MODULE_VALID ? PLEAT_OK : pleat_verify(module);
}

PleatStatus api_require_sound(PleatModule *module) {
    PleatStatus status = module->state == MODULE_TO_LEGALIZE ? PLEAT_OK : api_require_valid(module);
    if (status != PLEAT_ERROR)
        return status;
    module->context->ir.allow_reshape_copies = true;
    status = pleat_verify(module);
    module->context->ir.allow_reshape_copies = false;
    if (status == PLEAT_OK)
        module->state = MODULE_TO_LEGALIZE;
    return status;
}

PleatStatus api_call_on(PleatModule *module, PleatStatus on_error, ApiBody *body, void *data) {
    PleatStatus status = api_require_valid(module);
    return status == PLEAT_OK ? api_call(module->context, on_error, body, data) : status;
}

typedef struct {
    const PleatModule *module;
    PleatModule *copy;
} Cloning;

static void clone_module(Context *ctx, void *data) {
    Cloning *cloning = data;
    Op *root = cloning->module->ir.op;
    ir_number(ctx, root);
    Builder builder = builder_at_end(ctx, block_new(ctx, 0, root->loc), root->loc);
    Op *copy = build_clone(&builder, root, &(ValueMap){0});
    op_detach(copy);
    cloning->copy = ARENA_COPY(&ctx->arena, cloning->module, 1);
    cloning->copy->ir.op = copy;
}

PleatStatus pleat_clone(PleatModule *module, PleatModule **copy) {
    Cloning cloning = {module, NULL};
    PleatStatus status = api_require_sound(module);
    if (status == PLEAT_OK)
        status = api_call(module->context, PLEAT_ERROR, clone_module, &cloning);
    *copy = cloning.copy;
    return status;
}

bool pleat_write_file(void *file, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

static void write_or_fail(void *data, const char *bytes, size_t size) {
    ApiWriter *writer = data;
    IN_HOST_MODE(writer->context, writer->has_failed = !writer->write(writer->user, bytes, size));
    if (writer->has_failed)
        fail_at(&writer->context->ir, NULL, "the output could not be written");
}

Sink api_sink(ApiWriter *writer) {
    return (Sink){write_or_fail, writer};
}

typedef struct {
    PleatModule *module;
    PrintOptions options;
    ApiWriter writer;
} Printing;

static void print_module(Context *ctx, void *data) {
    Printing *printing = data;
    write_module(ctx, printing->module->ir, &printing->options, api_sink(&printing->writer));
}

PleatStatus pleat_print(PleatModule *module, const PleatPrintOptions *options, PleatWrite *write,
                        void *user) {
    Printing printing = {.module = module, .writer = {module->context, write, user, false}};
    if (options)
        printing.options = (PrintOptions){
            .generic = options->generic,
            .debug_info = options->locations,
            .local_scope = options->local_scope,
            .elide_elements = options->elide && options->elide_above < INT64_MAX,
            .element_limit = (int64_t)options->elide_above,
        };
    return api_call_on(module, PLEAT_WRITE_FAILED, print_module, &printing);
}

static void print_module_sizes(Context *ctx, void *data) {
    Printing *printing = data;
    print_sizes(ctx, printing->module->ir.op, api_sink(&printing->writer));
}

PleatStatus pleat_print_sizes(PleatModule *module, PleatWrite *write, void *user) {
    Printing printing = {.module = module, .writer = {module->context, write, user, false}};
    return api_call_on(module, PLEAT_WRITE_FAILED, print_module_sizes, &printing);
}

static void count_inside(const Op *parent, PleatCounts *counts) {
    for (uint32_t i = 0; i < parent->region_count; i++) {
        FOR_BLOCKS (block, op_region(parent, i)) {
            FOR_OPS (op, block) {
                counts->ops++;
                counts->functions += op_defines_function(op);
                counts->reshapes += op_is_listed_reshape(op);
                counts->kernels += op_has(op, TRAIT_STRUCTURED);
                count_inside(op, counts);
            }
        }
    }
}

PleatCounts pleat_count(const PleatModule *module) {
    PleatCounts counts = {0};
    count_inside(module->ir.op, &counts);
    return counts;
}
