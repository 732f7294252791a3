// Moving reshapes by expansion, whatever the profit.
// RUN: pleat opt --fuse-reshapes=by=expansion --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// The reshape is the op's producer, and the body reads an index.
// CHECK-LABEL: @producer(
// CHECK: tensor.expand_shape{{.*}}tensor<2x3x4xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1, d2)>{{.*}}-> (d0, d1, d2)>{{.*}}-> (d0, d1, d2)>
func.func @producer(%x: tensor<6x4xf32>, %y: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %e = tensor.expand_shape %x [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  %r_init = tensor.empty() : tensor<2x3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%e, %y : tensor<2x3x4xf32>, tensor<2x3x4xf32>) outs(%r_init : tensor<2x3x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %j = linalg.index 1 : index
    %n = arith.index_cast %j : index to i32
    %f = arith.sitofp %n : i32 to f32
    %s = arith.subf %in0, %in1 : f32
    %v = arith.mulf %s, %f : f32
    linalg.yield %v : f32
  } -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

// The reshape is the op's consumer, and one operand is a splat.
// CHECK-LABEL: @consumer(
// CHECK: linalg.generic{{.*}}-> (d0, d1, d2)>{{.*}}-> (d0, d1, d2)>{{.*}}-> (d0, d1, d2)>
// CHECK: tensor.collapse_shape{{.*}}tensor<6x4xf32>
func.func @consumer(%x: tensor<2x3x4xf32>) -> tensor<6x4xf32> {
  %two = arith.constant dense<2.0> : tensor<2x3x4xf32>
  %p_init = tensor.empty() : tensor<2x3x4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x, %two : tensor<2x3x4xf32>, tensor<2x3x4xf32>) outs(%p_init : tensor<2x3x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.mulf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<2x3x4xf32>
  %r = tensor.collapse_shape %p [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  return %r : tensor<6x4xf32>
}

// CHECK-LABEL: @collapsed_producer(
// CHECK: linalg.generic{{.*}}-> (d0, d1, d2)>{{.*}}-> (d2)>{{.*}}-> (d0, d1, d2)>
// CHECK: tensor.collapse_shape{{.*}}tensor<6x4xf32>
func.func @collapsed_producer(%x: tensor<2x3x4xf32>, %b: tensor<4xf32>) -> tensor<6x4xf32> {
  %c = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %r_init = tensor.empty() : tensor<6x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%c, %b : tensor<6x4xf32>, tensor<4xf32>) outs(%r_init : tensor<6x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.subf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<6x4xf32>
  return %r : tensor<6x4xf32>
}

// CHECK-LABEL: @rank_0_operand(
// CHECK: tensor.expand_shape{{.*}}tensor<3x4xf32>
// CHECK: linalg.generic{{.*}}-> (0)>{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
func.func @rank_0_operand(%x: tensor<1xf32>, %y: tensor<12xf32>) -> tensor<3x4xf32> {
  %s = tensor.collapse_shape %x [] : tensor<1xf32> into tensor<f32>
  %p_init = tensor.empty() : tensor<12xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%s, %y : tensor<f32>, tensor<12xf32>) outs(%p_init : tensor<12xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.subf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<12xf32>
  %r = tensor.expand_shape %p [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
