// Rewrites of what exporters emit into forms that run faster, or that the planner can do more with.
//
// Each looks at one op that the size analysis is about to visit, and that the user lets it rewrite.
// It returns false and builds nothing, or changes the op or leaves new ops in its place.
#ifndef PLEAT_PASS_FUSION_IDIOMS_H
#define PLEAT_PASS_FUSION_IDIOMS_H

#include "analysis/sizes/sizes.h"

// --- copy_op_idioms.c ---

// A chain of insert_slices that together overwrite their whole destination, side by side along one
// dim, is one tensor.concat:
//
//     insert b at 2 into (insert a at 0 into d : 2 of 5) : 3 of 5   is   concat(a, b)
//
// If bufferization comes next, a chain stays whose pieces could all be computed in their places.
bool concat_from_inserts(Context *ctx, Sizes *sizes, Op *op, bool is_bufferized_next);

// A transpose that is only taken apart need not be stored whole. Each part can then go into the
// kernel that reads it:
//
//     transpose(x : 64x3x8)[i, :, :]   is   transpose(x[:, i, :])
bool slice_before_transpose(Context *ctx, Sizes *sizes, Op *op);

// A loop can take a tile that lies within one row from the tensor as it was before a collapse:
//
//     collapse(x : 2x24)[8 * i] [8]   is   x[8 * i / 24, 8 * i % 24] [1, 8]
bool tile_before_reshape(Context *ctx, Sizes *sizes, Op *op);

// A channel shuffle moves the dim that tells the pieces of a concat apart, so one concat does both:
//
//     transpose(expand(concat(a, b) : 48) : 2x24) : 24x2   is   concat(a : 24x1, b : 24x1)
bool concat_from_shuffle(Context *ctx, Sizes *sizes, Op *op);

// Gives an op that the analysis has just visited, and that takes sizes, the one spelling of each. A
// compiler then sees which buffers are equally large, and reuses them. Returns whether it changed.
//
//     empty(index_cast(index_cast(n) * 16 : i64))   is   empty(n * 16)
bool respell_sizes(Context *ctx, Sizes *sizes, Op *op);

// --- producer_idioms.c ---

// A pointwise op that only a slice reads, maybe through reshapes, need only compute the slice:
//
//     exp(x)[2, :]   is   exp(x[2, :])
bool slice_before_kernel(Context *ctx, Sizes *sizes, Op *op);

// A concat of two equal halves that are slices, or cheap functions of slices, is a kernel that
// chooses between them. That fuses into its reader, which makes a rotary embedding one kernel.
//
//     concat(a : Nx4, b : Nx4)   is   (n, half, i) -> half == 0 ? a[n, i] : b[n, i]   : Nx2x4
bool choice_from_concat(Context *ctx, Sizes *sizes, Op *op);

// --- contraction_idioms.c ---

// Where a batch matmul's right operand is broadcast along the innermost dims of the batch, those
// dims are more rows. It then reads each matrix once, and nothing stores the broadcast.
//
//     (B * G)xMxK times broadcast(BxKxN)   is   Bx(G * M)xK times BxKxN
//
// With no batch left it is a matmul, which a quantized one has to become.
bool drop_broadcast_batch(Context *ctx, Sizes *sizes, Op *op);

// Whether that may apply, as far as types tell.
bool has_broadcast_batch(Context *ctx, const Op *op);

// The low bits of an integer sum depend on the low bits of its terms alone. So a contraction whose
// users all truncate it can sum in their width:
//
//     trunci(matmul(a, b) : i64) : i32   is   matmul(a, b) : i32
bool narrow_contraction(Context *ctx, Sizes *sizes, Op *op);

// A convolution whose windows tile its image, as in a patch embedding, reads each element once. It
// is a matmul of the image, split into patches, and sums in the same order.
//
//     conv(x : 3x32x32, w : Fx3x4x4) at stride 4   is   (8 * 8)x(3 * 4 * 4) times (3 * 4 * 4)xF
bool matmul_from_patches(Context *ctx, Sizes *sizes, Op *op);

// --- gathers.c ---

// A tensor.extract in a generic op, whose indices are loops that span the tensor, is an input.
// PyTorch broadcasts dynamic dims so, with a guard that changes nothing if the loop has `n` steps:
//
//     extract x[n == 1 ? 0 : i, 0]   is   an input x with the map (i, j) -> (i, 0)
bool inputs_from_gathers(Context *ctx, Sizes *sizes, Op *op);

#endif
