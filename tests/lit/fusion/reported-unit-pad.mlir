// Programs of the kinds that users report.
// RUN: pleat opt --linalg-fold-unit-extent-dims --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// The padding constant lives inside the pad body while a unit dim is dropped.
// CHECK-LABEL: @unit_dims_pad_local_constant(
// CHECK: tensor.collapse_shape{{.*}}tensor<3xf32>
// CHECK: tensor.pad
// CHECK: tensor.expand_shape{{.*}}tensor<1x5xf32>
func.func @unit_dims_pad_local_constant(%x: tensor<1x3xf32>) -> tensor<1x5xf32> {
  %r = tensor.pad %x low[0, 1] high[0, 1] {
  ^bb0(%j0: index, %j1: index):
    %z = arith.constant -1.0 : f32
    tensor.yield %z : f32
  } : tensor<1x3xf32> to tensor<1x5xf32>
  return %r : tensor<1x5xf32>
}
