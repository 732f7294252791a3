// An expand_shape of LLVM 18 and older has no `output_shape`.
// RUN: pleat opt %s | FileCheck %s

// CHECK-LABEL: @static
// CHECK-NEXT: tensor.expand_shape %arg0 {{.*}} output_shape [2, 3] {note} :
// CHECK-NEXT: tensor.expand_shape %arg1 [] output_shape [1, 1] :
func.func @static(%a: tensor<6xf32>, %b: tensor<f32>) {
  %0 = tensor.expand_shape %a [[0, 1]] {note} : tensor<6xf32> into tensor<2x3xf32>
  %1 = "tensor.expand_shape"(%b) {reassociation = []} : (tensor<f32>) -> tensor<1x1xf32>
  return
}

// CHECK-LABEL: @dynamic
// CHECK: %[[FIRST:.+]] = tensor.dim %arg0, %c0
// CHECK: %[[ROWS:.+]] = arith.divsi %[[FIRST]], %c4
// CHECK: %[[SECOND:.+]] = tensor.dim %arg0, %c1
// CHECK: output_shape [4, %[[ROWS]], %[[SECOND]], 1]
func.func @dynamic(%a: tensor<?x?xf32>) -> tensor<4x?x?x1xf32> {
  %0 = tensor.expand_shape %a [[0, 1], [2, 3]] : tensor<?x?xf32> into tensor<4x?x?x1xf32>
  return %0 : tensor<4x?x?x1xf32>
}

// CHECK-LABEL: @buffer
// CHECK: %[[SIZE:.+]] = memref.dim %arg0, %c0
// CHECK: %[[ROWS:.+]] = arith.divsi %[[SIZE]], %c8
// CHECK: output_shape [%[[ROWS]], 8]
func.func @buffer(%a: memref<?xf32>) -> memref<?x8xf32> {
  %0 = memref.expand_shape %a [[0, 1]] : memref<?xf32> into memref<?x8xf32>
  return %0 : memref<?x8xf32>
}
