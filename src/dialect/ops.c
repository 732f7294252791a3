#include "dialect/ops.h"

#include "text/text.h"

void dialects_register(Context *ctx) {
    static const Dialect *const dialects[] = {
        &affine_dialect,
        &arith_dialect,
        &bufferization_dialect,
        &builtin_dialect,
        &cf_dialect,
        &complex_dialect,
        &func_dialect,
        &index_dialect,
        &linalg_dialect,
        &math_dialect,
        &memref_dialect,
        &ml_program_dialect,
        &scf_dialect,
        &tensor_dialect,
        &ub_dialect,
        &vector_dialect,
        NULL,
    };
    op_table_init(ctx, dialects);
    ctx->describe = excerpt_of;
}
