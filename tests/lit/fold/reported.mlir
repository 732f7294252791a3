// RUN: pleat opt --canonicalize --cse %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt --canonicalize --cse %s | mlir-opt %}

// The types allow two groupings, but the output_shape operands settle which one is meant.
// CHECK-LABEL: @dyn_ambiguous_types_known_sizes(
// CHECK-NEXT: tensor.collapse_shape %arg0 {{\[}}[0, 1], [2], [3]]
// CHECK-NEXT: return
func.func @dyn_ambiguous_types_known_sizes(%x: tensor<?x3x3x?xf32>) -> tensor<?x3x?xf32> {
  %i_a = arith.constant 0 : index
  %a = tensor.dim %x, %i_a : tensor<?x3x3x?xf32>
  %i_b = arith.constant 3 : index
  %b = tensor.dim %x, %i_b : tensor<?x3x3x?xf32>
  %c3 = arith.constant 3 : index
  %m = arith.muli %a, %c3 : index
  %f = tensor.collapse_shape %x [[0, 1, 2, 3]] : tensor<?x3x3x?xf32> into tensor<?xf32>
  %r = tensor.expand_shape %f [[0, 1, 2]] output_shape [%m, 3, %b] : tensor<?xf32> into tensor<?x3x?xf32>
  return %r : tensor<?x3x?xf32>
}

// A re-split with a different static factor next to an unknown size is no single collapse.
// CHECK-LABEL: @dyn_regroup_other_factor(
// CHECK: tensor.collapse_shape %arg0
// CHECK: tensor.expand_shape
func.func @dyn_regroup_other_factor(%x: tensor<?x2x1xf32>) -> tensor<?x6xf32> {
  %f = tensor.collapse_shape %x [[0, 1, 2]] : tensor<?x2x1xf32> into tensor<?xf32>
  %i_n = arith.constant 0 : index
  %n = tensor.dim %f, %i_n : tensor<?xf32>
  %c6 = arith.constant 6 : index
  %q = arith.divui %n, %c6 : index
  %r = tensor.expand_shape %f [[0, 1]] output_shape [%q, 6] : tensor<?xf32> into tensor<?x6xf32>
  return %r : tensor<?x6xf32>
}

// A re-split whose sizes are unrelated to the source sizes must not become a collapse.
// CHECK-LABEL: @dyn_resplit_not_a_collapse(
// CHECK-NEXT: tensor.collapse_shape %arg0
// CHECK-NEXT: tensor.expand_shape {{.*}} output_shape [%arg1, %arg2]
func.func @dyn_resplit_not_a_collapse(%x: tensor<?x2x?xf32>, %a: index, %b: index) -> tensor<?x?xf32> {
  %f = tensor.collapse_shape %x [[0, 1, 2]] : tensor<?x2x?xf32> into tensor<?xf32>
  %r = tensor.expand_shape %f [[0, 1]] output_shape [%a, %b] : tensor<?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// Flattening two unknown dims and restoring them from the same tensor.dim values is the identity.
// CHECK-LABEL: @dyn_roundtrip_same_sizes(
// CHECK-NEXT: return %arg0
func.func @dyn_roundtrip_same_sizes(%x: tensor<?x?x5xf32>) -> tensor<?x?x5xf32> {
  %i_a = arith.constant 0 : index
  %a = tensor.dim %x, %i_a : tensor<?x?x5xf32>
  %i_b = arith.constant 1 : index
  %b = tensor.dim %x, %i_b : tensor<?x?x5xf32>
  %f = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x?x5xf32> into tensor<?x5xf32>
  %r = tensor.expand_shape %f [[0, 1], [2]] output_shape [%a, %b, 5] : tensor<?x5xf32> into tensor<?x?x5xf32>
  return %r : tensor<?x?x5xf32>
}

// Splitting a static last dim behind an unknown one by way of a flat tensor is one expand.
// CHECK-LABEL: @dyn_split_heads_through_flat(
// CHECK-NOT: collapse_shape
// CHECK: tensor.expand_shape %arg0 {{\[}}[0], [1], [2, 3]] output_shape [2, %dim, 2, 3]
// CHECK-NEXT: return
func.func @dyn_split_heads_through_flat(%x: tensor<2x?x6xf32>) -> tensor<2x?x2x3xf32> {
  %i_a = arith.constant 1 : index
  %a = tensor.dim %x, %i_a : tensor<2x?x6xf32>
  %f = tensor.collapse_shape %x [[0, 1, 2]] : tensor<2x?x6xf32> into tensor<?xf32>
  %r = tensor.expand_shape %f [[0, 1, 2, 3]] output_shape [2, %a, 2, 3] : tensor<?xf32> into tensor<2x?x2x3xf32>
  return %r : tensor<2x?x2x3xf32>
}

// A flatten and re-split with one unknown size on the narrow side is a single collapse.
// CHECK-LABEL: @dyn_static_tail_compose(
// CHECK-NEXT: tensor.collapse_shape %arg0 {{\[}}[0, 1], [2, 3]]
// CHECK-NEXT: return
func.func @dyn_static_tail_compose(%x: tensor<?x?x3x2xf32>) -> tensor<?x6xf32> {
  %f = tensor.collapse_shape %x [[0, 1, 2, 3]] : tensor<?x?x3x2xf32> into tensor<?xf32>
  %i_n = arith.constant 0 : index
  %n = tensor.dim %f, %i_n : tensor<?xf32>
  %c6 = arith.constant 6 : index
  %q = arith.divui %n, %c6 : index
  %r = tensor.expand_shape %f [[0, 1]] output_shape [%q, 6] : tensor<?xf32> into tensor<?x6xf32>
  return %r : tensor<?x6xf32>
}

// An output_shape value given for a static result dim shifts the sizes read for later dims.
// CHECK-LABEL: @expand_value_for_static_dim(
// CHECK-NEXT: tensor.expand_shape %arg0 {{.*}} output_shape [2, 3, 5]
// CHECK-NEXT: tensor.cast
// CHECK-NEXT: return
func.func @expand_value_for_static_dim(%x: tensor<6x5xf32>) -> tensor<2x?x?xf32> {
  %d = tensor.cast %x : tensor<6x5xf32> to tensor<?x?xf32>
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %r = tensor.expand_shape %d [[0, 1], [2]] output_shape [%c2, %c3, %c5] : tensor<?x?xf32> into tensor<2x?x?xf32>
  return %r : tensor<2x?x?xf32>
}

// A trip through a rank-0 tensor between unit shapes is one expand.
// CHECK-LABEL: @rank0_roundtrip(
// CHECK-NEXT: tensor.expand_shape %arg0 {{\[}}[0, 1, 2]]
// CHECK-NEXT: return
func.func @rank0_roundtrip(%x: tensor<1xf32>) -> tensor<1x1x1xf32> {
  %s = tensor.collapse_shape %x [] : tensor<1xf32> into tensor<f32>
  %r = tensor.expand_shape %s [] output_shape [1, 1, 1] : tensor<f32> into tensor<1x1x1xf32>
  return %r : tensor<1x1x1xf32>
}

// A general reshape whose shape operand merges the two leading unknown dims is a collapse.
// CHECK-LABEL: @reshape_op_is_a_collapse(
// CHECK-NEXT: tensor.collapse_shape %arg0 {{\[}}[0, 1], [2]]
// CHECK-NEXT: return
func.func @reshape_op_is_a_collapse(%x: tensor<?x?x3xf32>) -> tensor<?x3xf32> {
  %i_a = arith.constant 0 : index
  %a = tensor.dim %x, %i_a : tensor<?x?x3xf32>
  %i_b = arith.constant 1 : index
  %b = tensor.dim %x, %i_b : tensor<?x?x3xf32>
  %c3 = arith.constant 3 : index
  %m = arith.muli %a, %b : index
  %s = tensor.from_elements %m, %c3 : tensor<2xindex>
  %r = tensor.reshape %x(%s) : (tensor<?x?x3xf32>, tensor<2xindex>) -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// A transpose that only moves a unit dim keeps element order and merges with the next reshape.
// CHECK-LABEL: @unit_transpose_is_a_reshape(
// CHECK-NEXT: tensor.collapse_shape %arg0
// CHECK-NEXT: return
func.func @unit_transpose_is_a_reshape(%x: tensor<3x2x1x4xf32>) -> tensor<6x4xf32> {
  %e_t = tensor.empty() : tensor<1x3x2x4xf32>
  %t = linalg.transpose ins(%x : tensor<3x2x1x4xf32>) outs(%e_t : tensor<1x3x2x4xf32>) permutation = [2, 0, 1, 3]
  %r = tensor.collapse_shape %t [[0, 1, 2], [3]] : tensor<1x3x2x4xf32> into tensor<6x4xf32>
  return %r : tensor<6x4xf32>
}

// With a zero dim the element count does not fix the unknown size, so the pair is not the identity.
// CHECK-LABEL: @zero_size_resplit(
// CHECK-NEXT: return %arg1
func.func @zero_size_resplit(%x: tensor<0x?xf32>, %n: index) -> index {
  %f = tensor.collapse_shape %x [[0, 1]] : tensor<0x?xf32> into tensor<?xf32>
  %e = tensor.expand_shape %f [[0, 1]] output_shape [0, %n] : tensor<?xf32> into tensor<0x?xf32>
  %i_r = arith.constant 1 : index
  %r = tensor.dim %e, %i_r : tensor<0x?xf32>
  return %r : index
}

// A reshape of a resource-backed constant only needs a new type.
// CHECK-LABEL: @resource_constant_reshape(
// CHECK-NEXT: arith.constant dense_resource<blob> : tensor<2x3xf32>
// CHECK-NEXT: return
func.func @resource_constant_reshape() -> tensor<2x3xf32> {
  %w = arith.constant dense_resource<blob> : tensor<6xf32>
  %r = tensor.expand_shape %w [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
{-#
  dialect_resources: { builtin: { blob: "0x04000000000000400000804000000041000080410000004200008042" } }
#-}
