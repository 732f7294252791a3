// RUN: pleat opt --canonicalize --cse %s -o %t
// RUN: FileCheck %s --implicit-check-not=collapse_shape < %t
// RUN: pleat check %s %t --shapes 'tensor<2x6x3xf32>'

// Dividing by the first size shows that it is not 0, also once the division has folded away.
// CHECK: tensor.expand_shape %arg0 {{.*}} output_shape
func.func @f(%a: tensor<?x?x3xf32>) -> tensor<?x3x?x3x1xf32> {
  %0 = tensor.collapse_shape %a [[0, 1], [2]] : tensor<?x?x3xf32> into tensor<?x3xf32>
  %1 = arith.constant 0 : index
  %2 = tensor.dim %a, %1 : tensor<?x?x3xf32>
  %4 = tensor.dim %0, %1 : tensor<?x3xf32>
  %5 = arith.divui %4, %2 : index
  %6 = arith.constant 3 : index
  %7 = arith.divui %5, %6 : index
  %8 = tensor.expand_shape %0 [[0, 1, 2], [3, 4]] output_shape [%2, 3, %7, 3, 1] : tensor<?x3xf32> into tensor<?x3x?x3x1xf32>
  return %8 : tensor<?x3x?x3x1xf32>
}
