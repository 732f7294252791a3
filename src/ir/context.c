#include "ir/context.h"

#include <stdlib.h>

void context_init(Context *ctx) {
    *ctx = (Context){.arena.failure = &ctx->failure,
                     .scratch.failure = &ctx->failure,
                     .op_arena = &ctx->arena,
                     .thread_limit = 1};
}

void context_free(Context *ctx) {
    FOR_EACH (source, ctx->sources)
        free(source->copy);
    arena_free(&ctx->arena);
    arena_free(&ctx->scratch);
}

void fail_at(Context *ctx, const char *at, const char *format, ...) {
    va_list args;
    va_start(args, format);
    failure_raise(&ctx->failure, at, format, args);
}
