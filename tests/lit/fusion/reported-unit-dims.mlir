// Programs of the kinds that users report.
// RUN: pleat opt --linalg-fold-unit-extent-dims --canonicalize --cse --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// Unit dims at both ends of a split have to be dropped without breaking the grouping.
// CHECK-LABEL: @unit_dims_both_ends(
// CHECK: tensor.collapse_shape{{.*}}tensor<6xf32>
// CHECK: tensor.expand_shape{{.*}}tensor<2x3xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
// CHECK: tensor.expand_shape{{.*}}tensor<2x3x1x1xf32>
func.func @unit_dims_both_ends(%x: tensor<1x6x1xf32>) -> tensor<2x3x1x1xf32> {
  %k = tensor.collapse_shape %x [[0, 1], [2]] : tensor<1x6x1xf32> into tensor<6x1xf32>
  %e = tensor.expand_shape %k [[0, 1], [2, 3]] output_shape [2, 3, 1, 1] : tensor<6x1xf32> into tensor<2x3x1x1xf32>
  %e_r = tensor.empty() : tensor<2x3x1x1xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k, l) -> (i, j, k, l)>, affine_map<(i, j, k, l) -> (i, j, k, l)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%e : tensor<2x3x1x1xf32>) outs(%e_r : tensor<2x3x1x1xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.mulf %p0, %p0 : f32
    linalg.yield %v : f32
  } -> tensor<2x3x1x1xf32>
  return %r : tensor<2x3x1x1xf32>
}

// A loop of extent 1 in one operand is unknown in another.
// CHECK-LABEL: @unit_dims_dynamic_operand(
// CHECK: tensor.collapse_shape{{.*}}tensor<?xf32>
// CHECK: tensor.collapse_shape{{.*}}tensor<3xf32>
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: tensor.expand_shape{{.*}}tensor<1x3xf32>
func.func @unit_dims_dynamic_operand(%x: tensor<?x3xf32>, %y: tensor<1x3xf32>) -> tensor<?x3xf32> {
  %i_n = arith.constant 0 : index
  %n = tensor.dim %x, %i_n : tensor<?x3xf32>
  %e_r = tensor.empty(%n) : tensor<?x3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %y : tensor<?x3xf32>, tensor<1x3xf32>) outs(%e_r : tensor<?x3xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}
