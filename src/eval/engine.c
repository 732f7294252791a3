#include "eval/engine.h"

bool call_catching(Context *ctx, Call *call, void (*body)(void *), void *data) {
    if (failure_catch(&ctx->failure, body, data))
        return true;
    if (ctx->failure.out_of_memory)
        failure_propagate(&ctx->failure);
    if (call->stop.kind == STOP_NONE) // An argument is too large, or the heap is full.
        call->stop.kind = STOP_LIMIT;
    return false;
}
