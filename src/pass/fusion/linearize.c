// A reshape as an indexing map. Reading 264x4 with the loops (i: 8, j: 33, k: 4) is the map
// (i * 33 + j, k), and reading 8x33x4 with (i: 264, k: 4) is (i floordiv 33, i mod 33, k).
#include "ir/affine.h"
#include "pass/fusion/emit.h"

static const AffineExpr *with_constant(Context *ctx, AffineKind kind, const AffineExpr *expr,
                                       Size constant) {
    return expr && size_is_static(constant)
               ? affine_binary(ctx, kind, expr, affine_constant(ctx, constant.factor))
               : NULL;
}

static const AffineExpr *digit_index(Context *ctx, const Nest *nest, const Digit *digit,
                                     const uint8_t *positions) {
    const AffineExpr *index = affine_constant(ctx, 0);
    for (uint32_t i = 0; i < digit->axes.count; i++) {
        uint32_t loop = digit->axes.loops[i];
        const AffineExpr *step = with_constant(ctx, AFFINE_MUL, affine_dim(ctx, positions[loop]),
                                               nest_stride(nest, &digit->axes, loop));
        if (!step || nest_loop(nest, loop)->kind == LOOP_WINDOW)
            return NULL;
        index = affine_binary(ctx, AFFINE_ADD, index, step);
    }
    index = with_constant(ctx, AFFINE_FLOORDIV, index, digit->divisor);
    return size_is(digit->modulus, 0) ? index
                                      : with_constant(ctx, AFFINE_MOD, index, digit->modulus);
}

const Attr *linearized_map(PlanEmitter *emitter, const Access *access, SizeShape shape,
                           const uint8_t *positions, uint32_t loop_count) {
    const Nest *nest = &access->node->nest;
    const AffineExpr *results[MAX_RANK];
    Size stride = size_constant(1);
    for (uint32_t d = shape.rank; d-- > 0;) {
        Digit digit = nest_digit(nest, &access->axes, stride, shape.sizes[d]);
        results[d] = size_is(shape.sizes[d], 1)
                         ? affine_constant(emitter->ctx, 0)
                         : digit_index(emitter->ctx, nest, &digit, positions);
        if (!results[d] || !size_multiply(nest->algebra, stride, shape.sizes[d], &stride))
            return NULL;
    }
    return attr_map(emitter->ctx, loop_count, 0, results, shape.rank);
}
