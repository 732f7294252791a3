// RUN: pleat opt --allow-unregistered-dialect %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt --allow-unregistered-dialect %s | mlir-opt --allow-unregistered-dialect %}

// CHECK-LABEL: @size_of_local_buffer
// CHECK: affine.for %{{.*}} = 0 to %dim {
func.func @size_of_local_buffer(%n: index) {
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to 4 {
    %m = memref.alloc(%i, %n) : memref<?x?xf32>
    %size = memref.dim %m, %c1 : memref<?x?xf32>
    affine.for %j = 0 to %size {
    }
  }
  return
}

// MLIR prints this as %arg1[%0#0, %0#1], which it cannot read.
// CHECK-LABEL: @two_results_of_one_op
// CHECK: "affine.load"(%arg1, %0#0, %0#1)
// CHECK: affine.load %arg1[%0#1, 0]
func.func @two_results_of_one_op(%n: index, %m: memref<4x4xf32>) {
  %i:2 = affine.delinearize_index %n into (4, 4) : index, index
  %a = "affine.load"(%m, %i#0, %i#1) <{map = affine_map<(i, j) -> (i, j)>}> : (memref<4x4xf32>, index, index) -> f32
  %b = affine.load %m[%i#1, 0] : memref<4x4xf32>
  return
}
