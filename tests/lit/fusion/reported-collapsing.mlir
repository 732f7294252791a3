// Programs of the kinds that users report.
// RUN: pleat opt --fuse-reshapes=by=collapsing --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// Merging the loops of an op moves its operand's expand onto its result.
// CHECK-LABEL: @fuse_by_collapsing(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
// CHECK: tensor.expand_shape{{.*}}tensor<2x3x4xf32>
func.func @fuse_by_collapsing(%x: tensor<6x4xf32>, %bias: tensor<4xf32>) -> tensor<2x3x4xf32> {
  %w = tensor.expand_shape %x [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  %e = tensor.empty() : tensor<2x3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%w, %bias : tensor<2x3x4xf32>, tensor<4xf32>) outs(%e : tensor<2x3x4xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %v = arith.subf %a, %b : f32
    linalg.yield %v : f32
  } -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}
