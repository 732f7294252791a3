// RUN: pleat opt -O %s | FileCheck %s
// RUN: pleat opt -O %s | pleat check %s - --shapes 'tensor<64xf32>, tensor<2x32xf32>'

// A size that the input computes late is computed from the arguments where a rewrite needs it
// sooner, and keeps no fused tensor alive.
// CHECK-LABEL: @learnt_later(
// CHECK-NOT: tensor.dim %{{[0-9]}}
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
// CHECK-NOT: tensor.dim
func.func @learnt_later(%x: tensor<?xf32>, %y: tensor<?x32xf32>) -> tensor<?x32xf32> {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %e = math.exp %x : tensor<?xf32>
  %n = tensor.dim %e, %c0 : tensor<?xf32>
  %q = arith.divsi %n, %c32 : index
  %s = tensor.expand_shape %e [[0, 1]] output_shape [%q, 32] : tensor<?xf32> into tensor<?x32xf32>
  %r = arith.addf %s, %y : tensor<?x32xf32>
  return %r : tensor<?x32xf32>
}
