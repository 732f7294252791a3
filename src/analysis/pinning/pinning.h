// The ops that users pin: by the `pleat.keep` attribute, or through the context's fusion callback.
#ifndef PLEAT_ANALYSIS_PINNING_PINNING_H
#define PLEAT_ANALYSIS_PINNING_PINNING_H

#include "ir/keep.h"

static inline bool user_allows_fusion(Context *ctx, const Op *op, const Op *into) {
    return !ctx->fusion_hook.allows || ctx->fusion_hook.allows(ctx->fusion_hook.data, op, into);
}

static inline bool user_allows_rewrite(Context *ctx, const Op *op) {
    return !op_is_kept(op) && user_allows_fusion(ctx, op, NULL);
}

#endif
