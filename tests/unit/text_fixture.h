// A context with all dialects, and text to text through the reader, the verifier and the printer.
#ifndef PLEAT_TESTS_TEXT_FIXTURE_H
#define PLEAT_TESTS_TEXT_FIXTURE_H

#include "dialect/ops.h"
#include "ir/location.h"
#include "ir/verify.h"
#include "text/text.h"

#include <cmocka.h>

static inline int make_context(void **state) {
    Context *ctx = *state = test_malloc(sizeof *ctx);
    context_init(ctx);
    dialects_register(ctx);
    return 0;
}

static inline int free_context(void **state) {
    context_free(*state);
    test_free(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_context, free_context)

typedef struct {
    Context *ctx;
    ARRAY(char) bytes;
} Text;

static inline void append_bytes(void *data, const char *bytes, size_t size) {
    Text *text = data;
    ARRAY_RESERVE(&text->ctx->arena, text->bytes, text->bytes.count + size + 1);
    memcpy(text->bytes.items + text->bytes.count, bytes, size);
    text->bytes.count += (uint32_t)size;
    text->bytes.items[text->bytes.count] = '\0';
}

static inline void append(Text *text, const char *piece, size_t times) {
    while (times--)
        append_bytes(text, piece, strlen(piece));
}

typedef struct {
    Str input;
    PrintOptions options;
    Text output;
} Trip;

static inline void run_trip(void *data) {
    Trip *trip = data;
    Context *ctx = trip->output.ctx;
    Module module = read_module(ctx, trip->input);
    ir_verify(ctx, module.op);
    write_module(ctx, module, &trip->options, (Sink){append_bytes, &trip->output});
}

// What is printed, or "line:column: message". The reader gets a copy with nothing after it.
static inline const char *reprint_with(Context *ctx, Str input, PrintOptions options) {
    input.bytes = arena_copy(&ctx->arena, input.bytes, input.length);
    ctx->sources.count = 0;
    ARRAY_PUSH(&ctx->arena, ctx->sources, (Source){.name = "in", .text = input});
    Trip trip = {input, options, {.ctx = ctx}};
    if (failure_catch(&ctx->failure, run_trip, &trip))
        return trip.output.bytes.items;
    Position position = source_position(ctx, ctx->failure.at);
    return arena_printf(&ctx->arena, "%u:%u: %s", (unsigned)position.line,
                        (unsigned)position.column, ctx->failure.message);
}

static inline const char *reprint(Context *ctx, const char *input) {
    return reprint_with(ctx, str_of(input), (PrintOptions){0});
}

static inline void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("no '%s' in '%.300s'", part, text);
}

#endif
