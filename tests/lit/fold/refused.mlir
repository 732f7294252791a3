// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// The element counts agree only modulo 2^64.
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.collapse_shape' op
func.func @collapse_count_overflows(%x: tensor<4611686018427387905x4xf32>) -> tensor<4xf32> {
  %r = tensor.collapse_shape %x [[0, 1]] : tensor<4611686018427387905x4xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// A reassociation with an empty group is invalid and needs a diagnostic.
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.collapse_shape' op
func.func @collapse_empty_group(%x: tensor<5x1xf32>) -> tensor<1x5xf32> {
  %r = tensor.collapse_shape %x [[], [0, 1]] : tensor<5x1xf32> into tensor<1x5xf32>
  return %r : tensor<1x5xf32>
}

// -----

// The literal output_shape disagrees with the static result type.
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.expand_shape' op
func.func @expand_output_shape_contradicts_type(%x: tensor<12xf32>) -> tensor<3x4xf32> {
  %r = tensor.expand_shape %x [[0, 1]] output_shape [2, 7] : tensor<12xf32> into tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// -----

// Only unit dims may collapse to rank 0.
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.collapse_shape' op
func.func @rank0_collapse_loses_elements(%x: tensor<2x2xf32>) -> tensor<f32> {
  %r = tensor.collapse_shape %x [] : tensor<2x2xf32> into tensor<f32>
  return %r : tensor<f32>
}
