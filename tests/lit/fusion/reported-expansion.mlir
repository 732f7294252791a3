// Programs of the kinds that users report.
// RUN: pleat opt --fuse-reshapes=by=expansion --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// Splitting the loops of an op with three permuted maps moves its result's expand onto its operands.
// CHECK-LABEL: @fuse_by_expansion(
// CHECK: tensor.expand_shape{{.*}}tensor<3x4x?x?x2x?xf32>
// CHECK: tensor.expand_shape{{.*}}tensor<3x4x?x?xf32>
// CHECK: linalg.generic{{.*}}-> (d3, d4, d5, d0, d1, d2)>{{.*}}-> (d3, d4, d5, d2)>{{.*}}-> (d0, d1, d2, d3, d4, d5)>
func.func @fuse_by_expansion(%a: tensor<?x?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x2x?x3x4x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c12 = arith.constant 12 : index
  %j = tensor.dim %a, %c0 : tensor<?x?x?xf32>
  %i = tensor.dim %a, %c1 : tensor<?x?x?xf32>
  %k = tensor.dim %a, %c2 : tensor<?x?x?xf32>
  %e = tensor.empty(%i, %k, %j) : tensor<?x?x?xf32>
  %s = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (j, i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, k, j)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%a, %b : tensor<?x?x?xf32>, tensor<?x?xf32>) outs(%e : tensor<?x?x?xf32>) {
  ^bb0(%x: f32, %y: f32, %o: f32):
    %v = arith.subf %x, %y : f32
    linalg.yield %v : f32
  } -> tensor<?x?x?xf32>
  %i_outer = arith.divui %i, %c2 : index
  %j_inner = arith.divui %j, %c12 : index
  %r = tensor.expand_shape %s [[0, 1], [2], [3, 4, 5]] output_shape [%i_outer, 2, %k, 3, 4, %j_inner] : tensor<?x?x?xf32> into tensor<?x2x?x3x4x?xf32>
  return %r : tensor<?x2x?x3x4x?xf32>
}
