// RUN: pleat opt --canonicalize --cse %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt --canonicalize --cse %s | mlir-opt %}

// CHECK-LABEL: @static_regroup(
// CHECK-NEXT: tensor.collapse_shape %arg0 {{\[}}[0, 1], [2]] {{.*}} into tensor<6x5xf32>
// CHECK-NEXT: tensor.expand_shape {{.*}} output_shape [3, 2, 5]
// CHECK-NEXT: return
func.func @static_regroup(%x: tensor<2x3x5xf32>) -> tensor<3x2x5xf32> {
  %a = tensor.collapse_shape %x [[0, 1, 2]] : tensor<2x3x5xf32> into tensor<30xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [3, 10] : tensor<30xf32> into tensor<3x10xf32>
  %c = tensor.expand_shape %b [[0], [1, 2]] output_shape [3, 2, 5] : tensor<3x10xf32> into tensor<3x2x5xf32>
  return %c : tensor<3x2x5xf32>
}

// Starting from the argument would take two ops, and the flat tensor would stay.
// CHECK-LABEL: @shared_link_adds_no_op(
// CHECK-NEXT: %[[FLAT:.*]] = tensor.collapse_shape %arg0
// CHECK-NEXT: tensor.expand_shape %[[FLAT]] {{.*}} output_shape [3, 2, 2]
// CHECK-NEXT: return
func.func @shared_link_adds_no_op(%x: tensor<2x6xf32>) -> (tensor<12xf32>, tensor<3x2x2xf32>) {
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<2x6xf32> into tensor<12xf32>
  %b = tensor.expand_shape %a [[0, 1, 2]] output_shape [3, 2, 2] : tensor<12xf32> into tensor<3x2x2xf32>
  return %a, %b : tensor<12xf32>, tensor<3x2x2xf32>
}

// CHECK-LABEL: @shared_link_goes_with_its_last_user(
// CHECK-NEXT: tensor.expand_shape %arg0 {{.*}} output_shape [2, 2, 3]
// CHECK-NEXT: tensor.expand_shape %arg0 {{.*}} output_shape [2, 3, 2]
// CHECK-NEXT: return
func.func @shared_link_goes_with_its_last_user(%x: tensor<2x6xf32>) -> (tensor<2x2x3xf32>, tensor<2x3x2xf32>) {
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<2x6xf32> into tensor<12xf32>
  %b = tensor.expand_shape %a [[0, 1, 2]] output_shape [2, 2, 3] : tensor<12xf32> into tensor<2x2x3xf32>
  %c = tensor.expand_shape %a [[0, 1, 2]] output_shape [2, 3, 2] : tensor<12xf32> into tensor<2x3x2xf32>
  return %b, %c : tensor<2x2x3xf32>, tensor<2x3x2xf32>
}

// If the first dim is 0, %n may be anything.
// CHECK-LABEL: @no_cancelling_of_zero(
// CHECK: tensor.collapse_shape
// CHECK: tensor.expand_shape {{.*}} output_shape [%dim, %arg1]
func.func @no_cancelling_of_zero(%x: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %x, %c0 : tensor<?x?xf32>
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [%d, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %b : tensor<?x?xf32>
}

// CHECK-LABEL: @a_divisor_is_not_zero(
// CHECK-NEXT: return %arg0
func.func @a_divisor_is_not_zero(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %x, %c0 : tensor<?x?xf32>
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %all = tensor.dim %a, %c0 : tensor<?xf32>
  %n = arith.divui %all, %d : index
  %b = tensor.expand_shape %a [[0, 1]] output_shape [%d, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %b : tensor<?x?xf32>
}

// Only the product of %n and %m is known.
// CHECK-LABEL: @through_unknown_factors(
// CHECK-NEXT: tensor.collapse_shape %arg0 {{\[}}[0, 1], [2]]
// CHECK-NEXT: return
func.func @through_unknown_factors(%x: tensor<?x?x3xf32>, %n: index, %m: index) -> tensor<?x3xf32> {
  %a = tensor.collapse_shape %x [[0, 1, 2]] : tensor<?x?x3xf32> into tensor<?xf32>
  %b = tensor.expand_shape %a [[0, 1, 2]] output_shape [%n, %m, 3] : tensor<?xf32> into tensor<?x?x3xf32>
  %c = tensor.collapse_shape %b [[0, 1], [2]] : tensor<?x?x3xf32> into tensor<?x3xf32>
  return %c : tensor<?x3xf32>
}

// Collapsing first would need an expansion with two dynamic sizes in a group.
// CHECK-LABEL: @general_reshape_expands_first(
// CHECK: tensor.expand_shape %arg0 {{.*}} into tensor<?x2x3x?xf32>
// CHECK-NEXT: tensor.collapse_shape {{.*}} {{\[}}[0, 1], [2, 3]]
// CHECK-NEXT: return
func.func @general_reshape_expands_first(%x: tensor<?x6x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %x, %c0 : tensor<?x6x?xf32>
  %m = tensor.dim %x, %c2 : tensor<?x6x?xf32>
  %rows = arith.muli %n, %c2 : index
  %columns = affine.apply affine_map<()[s0] -> (s0 * 3)>()[%m]
  %shape = tensor.from_elements %rows, %columns : tensor<2xindex>
  %r = tensor.reshape %x(%shape) : (tensor<?x6x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: @general_reshape_stays(
// CHECK-NEXT: tensor.reshape %arg0(%arg1)
// CHECK-NEXT: return
func.func @general_reshape_stays(%x: tensor<?x4xf32>, %shape: tensor<2xi32>) -> tensor<?x?xf32> {
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %r = tensor.reshape %a(%shape) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: @general_reshape_of_constant_shape(
// CHECK-NEXT: tensor.expand_shape %arg0 {{.*}} output_shape [2, 3]
// CHECK-NEXT: tensor.cast
// CHECK-NEXT: return
func.func @general_reshape_of_constant_shape(%x: tensor<6xf32>) -> tensor<?x?xf32> {
  %shape = arith.constant dense<[2, 3]> : tensor<2xi64>
  %r = tensor.reshape %x(%shape) : (tensor<6xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: @whole_slices(
// CHECK-NEXT: return %arg0
func.func @whole_slices(%x: tensor<1x?x4xf32>) -> tensor<1x?x4xf32> {
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c1 : tensor<1x?x4xf32>
  %a = tensor.extract_slice %x[0, 0, 0] [1, %n, 4] [1, 1, 1] : tensor<1x?x4xf32> to tensor<?x4xf32>
  %e = tensor.empty(%n) : tensor<1x?x4xf32>
  %b = tensor.insert_slice %a into %e[0, 0, 0] [1, %n, 4] [1, 1, 1] : tensor<?x4xf32> into tensor<1x?x4xf32>
  return %b : tensor<1x?x4xf32>
}

// CHECK-LABEL: @partial_slice_stays(
// CHECK-NEXT: tensor.extract_slice
func.func @partial_slice_stays(%x: tensor<1x?xf32>, %n: index) -> tensor<?xf32> {
  %a = tensor.extract_slice %x[0, 0] [1, %n] [1, 1] : tensor<1x?xf32> to tensor<?xf32>
  return %a : tensor<?xf32>
}

// CHECK-LABEL: @real_transpose_stays(
// CHECK: linalg.transpose
func.func @real_transpose_stays(%x: tensor<2x1x2xf32>) -> tensor<2x1x2xf32> {
  %e = tensor.empty() : tensor<2x1x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x1x2xf32>) outs(%e : tensor<2x1x2xf32>) permutation = [2, 1, 0]
  return %t : tensor<2x1x2xf32>
}

// CHECK-LABEL: @encoded_stays(
// CHECK-NEXT: tensor.collapse_shape
// CHECK-NEXT: tensor.expand_shape
func.func @encoded_stays(%x: tensor<2x3xf32, "tiled">) -> tensor<2x3xf32, "tiled"> {
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xf32, "tiled"> into tensor<6xf32, "tiled">
  %b = tensor.expand_shape %a [[0, 1]] output_shape [2, 3] : tensor<6xf32, "tiled"> into tensor<2x3xf32, "tiled">
  return %b : tensor<2x3xf32, "tiled">
}

// This fails when it runs, and no static op could say the same.
// CHECK-LABEL: @sizes_that_disagree(
// CHECK: tensor.cast
// CHECK: tensor.expand_shape
func.func @sizes_that_disagree(%x: tensor<6xf32>) -> tensor<?x2xf32> {
  %c2 = arith.constant 2 : index
  %a = tensor.cast %x : tensor<6xf32> to tensor<?xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [%c2, 2] : tensor<?xf32> into tensor<?x2xf32>
  return %b : tensor<?x2xf32>
}

// CHECK-LABEL: @a_dead_user_shares_nothing(
// CHECK-NEXT: tensor.collapse_shape %arg0
// CHECK-NEXT: tensor.expand_shape
// CHECK-NEXT: return
func.func @a_dead_user_shares_nothing(%x: tensor<4x3xf32>) -> tensor<2x3x2xf32> {
  %a = tensor.expand_shape %x [[0, 1], [2]] output_shape [2, 2, 3] : tensor<4x3xf32> into tensor<2x2x3xf32>
  %b = tensor.collapse_shape %a [[0], [1, 2]] : tensor<2x2x3xf32> into tensor<2x6xf32>
  %c = tensor.expand_shape %b [[0], [1, 2]] output_shape [2, 3, 2] : tensor<2x6xf32> into tensor<2x3x2xf32>
  %dead = math.exp %b : tensor<2x6xf32>
  return %c : tensor<2x3x2xf32>
}

// CHECK-LABEL: @a_kept_link_ends_the_chain(
// CHECK-NEXT: tensor.collapse_shape {{.*}} {pleat.keep}
// CHECK-NEXT: tensor.expand_shape
func.func @a_kept_link_ends_the_chain(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %a = tensor.collapse_shape %x [[0, 1]] {pleat.keep} : tensor<2x3xf32> into tensor<6xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %b : tensor<2x3xf32>
}

// CHECK-LABEL: @to_rank_0_from_static_ones(
// CHECK-NEXT: tensor.cast %arg0 : tensor<?x?xf32> to tensor<1x1xf32>
// CHECK-NEXT: tensor.collapse_shape
// CHECK-NEXT: return
func.func @to_rank_0_from_static_ones(%x: tensor<?x?xf32>, %shape: tensor<0xindex>) -> tensor<f32> {
  %r = tensor.reshape %x(%shape) : (tensor<?x?xf32>, tensor<0xindex>) -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: @counts_that_overflow(
// CHECK-NEXT: tensor.cast
// CHECK-NEXT: tensor.collapse_shape {{.*}} into tensor<?xf32>
func.func @counts_that_overflow(%x: tensor<4611686018427387904x8xf32>) -> tensor<?xf32> {
  %a = tensor.cast %x : tensor<4611686018427387904x8xf32> to tensor<?x8xf32>
  %b = tensor.collapse_shape %a [[0, 1]] : tensor<?x8xf32> into tensor<?xf32>
  return %b : tensor<?xf32>
}
