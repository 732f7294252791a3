// Reading, copying, counting and printing modules.
#include "analysis/sizes/print.h"
#include "api/api.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "ir/builder.h"
#include "ir/functions.h"
#include "ir/verify.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    PleatModule *module;
    Str text;
    PleatReadOptions options;
} Reading;

// Equal names are stored once, since an error may outlive its source.
static const Source *add_source(Context *ctx, const Reading *reading) {
    const PleatReadOptions *options = &reading->options;
    Source source = {attr_string(ctx, str_of(options->name ? options->name : "<string>"))->text,
                     reading->text, .lines_before = options->lines_before};
    ARRAY_PUSH(&ctx->arena, ctx->sources, source);
    Source *added = &ARRAY_LAST(ctx->sources);
    if (options->borrow_text)
        return added;
    if (!(added->copy = malloc(source.text.length + 1))) {
        ctx->sources.count--;
        failure_out_of_memory(&ctx->failure);
    }
    if (source.text.length)
        memcpy(added->copy, source.text.bytes, source.text.length);
    added->text.bytes = added->copy;
    return added;
}

static void read_text(Context *ctx, void *data) {
    Reading *reading = data;
    PleatModule *module = reading->module;
    Str text = add_source(ctx, reading)->text;
    module_share_text(module, text.bytes);
    ArenaMark mark = arena_mark(&ctx->scratch);
    module->ir = read_module(ctx, text);
    arena_release(&ctx->scratch, mark);
    ir_verify(ctx, module->ir.op);
    module->state = ctx->allow_reshape_copies ? MODULE_TO_LEGALIZE : MODULE_VALID;
}

PleatStatus pleat_read(PleatContext *context, const char *text, size_t size,
                       const PleatReadOptions *options, PleatModule **module) {
    if (!(*module = module_new(context)))
        return PLEAT_OUT_OF_MEMORY;
    Reading reading = {*module, {text, size}, options ? *options : (PleatReadOptions){0}};
    const PleatPipeline *pipeline = reading.options.pipeline;
    context->ir.allow_reshape_copies = pipeline && pipeline_legalizes(&pipeline->steps);
    PleatStatus status = api_call_in(*module, PLEAT_ERROR, read_text, &reading);
    context->ir.allow_reshape_copies = false;
    return module_keep_if(status, module);
}

static void verify(Context *ctx, void *root) {
    ir_verify(ctx, root);
}

PleatStatus pleat_verify(PleatModule *module) {
    if (module->state == MODULE_BROKEN)
        return api_refuse(module->context, PLEAT_BAD_ARGUMENT,
                          "a pass failed on this module earlier; read it again");
    PleatStatus status = api_call_in(module, PLEAT_ERROR, verify, module->ir.op);
    if (status == PLEAT_OK)
        module->state = MODULE_VALID;
    return status;
}

PleatStatus api_require_valid(PleatModule *module) {
    return module->state == MODULE_VALID ? PLEAT_OK : pleat_verify(module);
}

PleatStatus api_require_whole(PleatModule *module) {
    return module->is_part ? api_refuse(module->context, PLEAT_BAD_ARGUMENT,
                                        "the module is a part of a program, and cannot be run")
                           : api_require_valid(module);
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
    return status == PLEAT_OK ? api_call_in(module, on_error, body, data) : status;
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
    cloning->copy->ir = (Module){copy, cloning->module->ir.resources};
    cloning->copy->state = cloning->module->state;
    cloning->copy->is_part = cloning->module->is_part;
    module_share_text(cloning->copy, cloning->module->text);
}

PleatStatus pleat_clone(PleatModule *module, PleatModule **copy) {
    *copy = NULL;
    PleatStatus status = api_require_sound(module);
    if (status != PLEAT_OK)
        return status;
    if (!(*copy = module_new(module->context)))
        return PLEAT_OUT_OF_MEMORY;
    return module_keep_if(api_call_in(*copy, PLEAT_ERROR, clone_module, &(Cloning){module, *copy}),
                          copy);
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
                counts->functions += op_is_function(op);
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
