// pleat_run().
#include "api/eval.h"
#include "api/stand_ins.h"
#include "check/compare.h"
#include "ir/symbols.h"

#include <ctype.h>

typedef struct {
    const PleatModule *module;
    PleatModule *optimised;
    const PleatArray *inputs;
    size_t input_count;
    PleatOutputs outputs;
    bool has_started; // From here on, a failure is the program's and not the caller's.
} Running;

// Whether a shell reads it back as it is.
static bool is_plain_word(const char *word) {
    while (isalnum((unsigned char)*word) || (*word && strchr("_.:-", *word)))
        word++;
    return !*word;
}

const Entry *choose_entry(Context *ctx, const Entries *entries, const char *name) {
    if (name || !entries->count)
        return find_entry(ctx, entries, name ? name : "main", "the module");
    const Entry *first = entries->items; // Of the public ones, if there are any.
    uint32_t public_count = 0;
    for (uint32_t i = entries->count; i-- > 0;) {
        if (symbol_is_public(entries->items[i].op)) {
            first = &entries->items[i];
            public_count++;
        }
    }
    if (public_count == 1 || entries->count == 1)
        return first;
    FOR_EACH (entry, *entries)
        if (strcmp(entry->name, "main") == 0)
            return entry;
    fail_at(ctx, NULL,
            "the module has %u public functions and no @main; choose one, as in --entry %s",
            public_count, is_plain_word(first->name) ? first->name : "NAME");
}

static const char *keep_text(Context *ctx, const char *text) {
    return text ? arena_copy(&ctx->arena, text, strlen(text) + 1) : NULL;
}

static void keep_outputs(Context *ctx, const Call *call, PleatOutputs *kept) {
    PleatOutput *outputs = ARENA_NEW(&ctx->arena, PleatOutput, call->outputs.count);
    kept->outputs = outputs;
    FOR_EACH (output, call->outputs) {
        if (!output_is_unwritten(output)) {
            outputs[kept->count++] = (PleatOutput){keep_text(ctx, output_name(ctx, output)),
                                                   array_of_view(ctx, call->heap, &output->view)};
        }
    }
}

static void run_entry(Context *ctx, Session *session) {
    Running *running = session->data;
    Entries entries = list_entries(ctx, running->module->ir.op);
    const Entry *entry = choose_entry(ctx, &entries, session->options.entry);
    Inputs inputs = inputs_new(ctx, &session->given, entry->op, session->options.shapes);
    if (running->input_count > inputs.parameters.count) {
        fail_at(ctx, NULL, "there is an input for argument %zu, but @%s has %u arguments",
                running->input_count - 1, entry->name, inputs.parameters.count);
    }
    bool has_inputs = false;
    for (uint32_t i = 0; i < running->input_count; i++) {
        if (running->inputs[i].element) {
            View data = view_of_array(ctx, &session->given, &running->inputs[i]);
            inputs_give(&inputs, &session->given, i, &data);
            has_inputs = true;
        }
    }
    bool is_timed =
        session->engine != session->reference && session->options.native.bench_seconds > 0;
    bool has_stand_ins = session->options.stand_ins || is_timed;
    if (has_inputs && !has_stand_ins)
        require_arguments(ctx, entry, &inputs);
    running->has_started = true;
    if (!has_stand_ins)
        require_definitions(ctx, entry->op);
    running->outputs.function = session->function = keep_text(ctx, entry->name);
    Search search = session_search(session, entry->op, &inputs, UINT64_MAX);
    if (session->engine != session->reference)
        native_engine_substitute(session->engine, optimised_entry(session, running->optimised));
    if (!search_inputs(&search, (Trial){0})) {
        const char *shapes = search.stop.kind == STOP_TRAP ? search_failed_shapes(&search) : NULL;
        fail_at(ctx, search.failure.at, "%s%s%s%s", search.failure.message,
                shapes ? " (no inputs that work were found; these were --shapes '" : "",
                shapes ? shapes : "", shapes ? "')" : "");
    }
    running->outputs.shapes = keep_text(ctx, inputs_text(&inputs, &ctx->scratch));
    keep_outputs(ctx, &search.call, &running->outputs);
    if (is_timed)
        running->outputs.timing = time_last_call(ctx, session);
}

PleatStatus pleat_run(PleatModule *module, const PleatRunOptions *options, const PleatArray *inputs,
                      size_t input_count, PleatOutputs *outputs) {
    Running running = {.module = module, .inputs = inputs, .input_count = input_count};
    PleatStatus status = api_require_whole(module);
    if (status == PLEAT_OK && options && options->engine == PLEAT_NATIVE_ENGINE)
        status = optimised_copy(module, options, &running.optimised);
    if (status == PLEAT_OK)
        status = session_call(module->context, options, PLEAT_BAD_ARGUMENT, run_entry, &running);
    pleat_module_destroy(running.optimised);
    *outputs = status == PLEAT_OK ? running.outputs : (PleatOutputs){0};
    return status == PLEAT_BAD_ARGUMENT && running.has_started ? PLEAT_ERROR : status;
}
