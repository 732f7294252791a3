// Programs of the kinds that users report.
// RUN: pleat opt --fuse-reshapes=by=linearization --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// Linearization moves the split into the indexing map, as (d0 * 33 + d1, d2).
// CHECK-LABEL: @fuse_by_linearization(
// CHECK: linalg.generic{{.*}}-> (d0 * 33 + d1, d2)>{{.*}}-> (d0, d1, d2)>{{.*}}-> (d0, d1, d2)>
#id = affine_map<(i, j) -> (i, j)>
func.func @fuse_by_linearization(%x: tensor<264x4xf32>) -> tensor<8x33x4xf32> {
  %two = arith.constant dense<2.0> : tensor<264x4xf32>
  %e = tensor.empty() : tensor<264x4xf32>
  %y = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x, %two : tensor<264x4xf32>, tensor<264x4xf32>) outs(%e : tensor<264x4xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %v = arith.mulf %a, %b : f32
    linalg.yield %v : f32
  } -> tensor<264x4xf32>
  %r = tensor.expand_shape %y [[0, 1], [2]] output_shape [8, 33, 4] : tensor<264x4xf32> into tensor<8x33x4xf32>
  return %r : tensor<8x33x4xf32>
}
