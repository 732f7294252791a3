// MLIR prints attributes on these two ops where it cannot read them. The generic form keeps them.
// RUN: pleat opt %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt %s | mlir-opt -o /dev/null %}

// CHECK: "memref.prefetch"({{.*}} {note}
// CHECK: "memref.dma_start"({{.*}} {note}
func.func @f(%m: memref<f32>, %n: index) {
  memref.prefetch %m[], read, locality<1>, data {note} : memref<f32>
  "memref.dma_start"(%m, %m, %n, %m) {note} : (memref<f32>, memref<f32>, index, memref<f32>) -> ()
  return
}
