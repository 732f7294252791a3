// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'tensor.cast' op cannot change the rank or a static size, as from tensor<4xf32> to tensor<5xf32>
func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

// CHECK: error: 'tensor.bitcast' op needs elements of one width, but has 32 and 16 bits
func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.bitcast %a : tensor<4xf32> to tensor<4xi16>
  return
}

// -----

// CHECK: error: 'tensor.dim' op needs a tensor with a dim, not tensor<f32>
func.func @f(%a: tensor<f32>, %i: index) {
  %0 = tensor.dim %a, %i : tensor<f32>
  return
}

// -----

// CHECK: error: 'tensor.collapse_shape' op needs its dims in order, but group 0 has 2 : i64 in place of 1
func.func @f(%a: tensor<2x3x4xf32>) {
  %0 = tensor.collapse_shape %a [[0, 2], [1]] : tensor<2x3x4xf32> into tensor<8x3xf32>
  return
}

// -----

// CHECK: error: 'tensor.collapse_shape' op groups 2 dims, but tensor<2x3x4xf32> has 3
func.func @f(%a: tensor<2x3x4xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<2x3x4xf32> into tensor<6xf32>
  return
}

// -----

// CHECK: error: 'tensor.collapse_shape' op needs dim 0 of tensor<6xf32> to be ?, the size of its group in tensor<2x?xf32>
func.func @f(%a: tensor<2x?xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<2x?xf32> into tensor<6xf32>
  return
}

// -----

// CHECK: error: 'tensor.expand_shape' op needs 2 sizes in 'output_shape', but has 1
func.func @f(%a: tensor<6xf32>) {
  %0 = tensor.expand_shape %a [[0, 1]] output_shape [2] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

// CHECK: error: 'tensor.expand_shape' op has no 'output_shape', as in LLVM 18 and older, and the sizes in group 0 of tensor<?x?xf32> are ambiguous; add `output_shape [...]` after the groups
func.func @f(%a: tensor<?xf32>) {
  %0 = tensor.expand_shape %a [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>
  return
}

// -----

// CHECK: error: 'tensor.expand_shape' op has no 'output_shape', as in LLVM 18 and older, and the sizes in group 0 of tensor<?x0xf32> are ambiguous; add `output_shape [...]` after the groups
func.func @f(%a: tensor<?xf32>) {
  %0 = tensor.expand_shape %a [[0, 1]] : tensor<?xf32> into tensor<?x0xf32>
  return
}

// -----

// CHECK: error: 'tensor.reshape' op cannot make the 6 elements of tensor<6xf32> into the 8 of tensor<2x4xf32>
func.func @f(%a: tensor<6xf32>, %s: tensor<2xi32>) {
  %0 = tensor.reshape %a(%s) : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.empty' op needs a size for each of the 1 dynamic dims of tensor<?xf32>, but has 0
func.func @f() {
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

// CHECK: error: 'tensor.from_elements' op needs a static type of 2 elements, not tensor<3xf32>
func.func @f(%x: f32) {
  %0 = tensor.from_elements %x, %x : tensor<3xf32>
  return
}

// -----

// CHECK: error: 'tensor.yield' op yields f32 as an element of tensor<3xf16>
func.func @f(%x: f32) {
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<3xf16>
  return
}

// -----

// CHECK: error: 'tensor.pad' op gives dim 0 the size 7, unlike tensor<8xf32>
func.func @f(%a: tensor<4xf32>, %x: f32) {
  %0 = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  return
}

// -----

// CHECK: error: 'tensor.concat' op has inputs whose sizes in dim 1 differ
func.func @f(%a: tensor<4x2xf32>, %b: tensor<4x3xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<4x2xf32>, tensor<4x3xf32>) -> tensor<8x?xf32>
  return
}

// -----

// CHECK: error: 'tensor.extract' op needs 2 indices into tensor<4x2xf32>, but has 1
func.func @f(%a: tensor<4x2xf32>, %i: index) {
  %0 = tensor.extract %a[%i] : tensor<4x2xf32>
  return
}

// -----

// CHECK: error: 'tensor.gather' op indexes tensor<4x5xf32> by tensor<3x1xi32>, which does not give tensor<3x4xf32>
func.func @f(%a: tensor<4x5xf32>, %at: tensor<3x1xi32>) {
  %0 = tensor.gather %a[%at] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xi32>) -> tensor<3x4xf32>
  return
}

// -----

// CHECK: error: 'tensor.scatter' op needs `unique`: indices that repeat have no meaning
func.func @f(%a: tensor<3xf32>, %b: tensor<4xf32>, %at: tensor<3x1xi32>) {
  %0 = tensor.scatter %a into %b[%at] scatter_dims([0]) : (tensor<3xf32>, tensor<4xf32>, tensor<3x1xi32>) -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'tensor.extract_slice' op leaves dim 0 of tensor<8xf32>: it takes 4 elements from 2 in steps of 2
func.func @f(%a: tensor<8xf32>) {
  %0 = tensor.extract_slice %a[2] [4] [2] : tensor<8xf32> to tensor<4xf32>
  return
}

// -----

// CHECK: error: 'tensor.extract_slice' op starts at 8, outside dim 0 of tensor<8xf32>
func.func @f(%a: tensor<8xf32>, %i: index) {
  %0 = tensor.extract_slice %a[8] [%i] [1] : tensor<8xf32> to tensor<?xf32>
  return
}

// -----

// CHECK: error: 'tensor.insert_slice' op has sizes that give the shape of tensor<2x4xf32>, less any unit dims, not that of tensor<4xf32>
func.func @f(%a: tensor<4xf32>, %b: tensor<8x8xf32>) {
  %0 = tensor.insert_slice %a into %b[0, 0] [2, 4] [1, 1] : tensor<4xf32> into tensor<8x8xf32>
  return
}
