// Named ops without maps let reshapes pass along the dims that they treat alike.
// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s --implicit-check-not='tensor.{{.*}}_shape %%' < %t
// RUN: pleat opt --fewest-reshapes --check=strict %s -o /dev/null
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// A split of the batch before a named softmax and the merge after it cancel.
// CHECK-LABEL: func.func @softmax(
// CHECK: linalg.softmax dimension(2) ins(%arg0
func.func @softmax(%x: tensor<?x5x5xf32>) -> tensor<?x5x5xf32> {
  %i_n = arith.constant 0 : index
  %n = tensor.dim %x, %i_n : tensor<?x5x5xf32>
  %c3 = arith.constant 3 : index
  %w = arith.divui %n, %c3 : index
  %s = tensor.expand_shape %x [[0, 1], [2], [3]] output_shape [%w, 3, 5, 5] : tensor<?x5x5xf32> into tensor<?x3x5x5xf32>
  %d = tensor.empty(%w) : tensor<?x3x5x5xf32>
  %m = linalg.softmax dimension(3) ins(%s : tensor<?x3x5x5xf32>) outs(%d : tensor<?x3x5x5xf32>) -> tensor<?x3x5x5xf32>
  %r = tensor.collapse_shape %m [[0, 1], [2], [3]] : tensor<?x3x5x5xf32> into tensor<?x5x5xf32>
  return %r : tensor<?x5x5xf32>
}

// The dim that it runs along keeps its bounds.
// CHECK-LABEL: func.func @softmax_axis(
// CHECK: tensor.collapse_shape
// CHECK: linalg.softmax dimension(1)
// CHECK: tensor.expand_shape
func.func @softmax_axis(%x: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %k = tensor.collapse_shape %x [[0], [1, 2]] : tensor<2x3x4xf32> into tensor<2x12xf32>
  %d = tensor.empty() : tensor<2x12xf32>
  %s = linalg.softmax dimension(1) ins(%k : tensor<2x12xf32>) outs(%d : tensor<2x12xf32>)
      -> tensor<2x12xf32>
  %r = tensor.expand_shape %s [[0], [1, 2]] output_shape [2, 3, 4] : tensor<2x12xf32> into tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

// A bitcast has no such dim.
// CHECK-LABEL: func.func @bitcast(
// CHECK-NEXT: tensor.bitcast %arg0
func.func @bitcast(%x: tensor<2x3xi32>) -> tensor<2x3xui32> {
  %k = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %b = tensor.bitcast %k : tensor<6xi32> to tensor<6xui32>
  %r = tensor.expand_shape %b [[0, 1]] output_shape [2, 3] : tensor<6xui32> into tensor<2x3xui32>
  return %r : tensor<2x3xui32>
}
