// A copy that escapes has the layout that its type states, and is never freed.
// RUN: split-file %s %t
// RUN: pleat opt --legalize-reshapes=copy=always %t/illegal.mlir -o %t/out.mlir
// RUN: FileCheck %s --implicit-check-not=memref.dealloc < %t/out.mlir
// RUN: %if mlir-opt %{ mlir-opt %t/out.mlir -o /dev/null %}
// RUN: pleat check %t/meant.mlir %t/out.mlir --entry=returned
// RUN: pleat check %t/meant.mlir %t/out.mlir --entry=reversed
// RUN: pleat check %t/meant.mlir %t/out.mlir --entry=dynamic --shapes='memref<2x3x4xf32, strided<[99, 6, 1]>>'

//--- illegal.mlir
// CHECK-LABEL: @returned(
// CHECK: %[[BUFFER:.*]] = memref.alloc() : memref<50xf32>
// CHECK-NEXT: %[[COPY:.*]] = memref.reinterpret_cast %[[BUFFER]] to offset: [0], sizes: [2, 20], strides: [30, 1]
// CHECK-NEXT: %[[ROWS:.*]] = memref.reinterpret_cast %[[BUFFER]] to offset: [0], sizes: [2, 5, 4], strides: [30, 4, 1]
// CHECK-NEXT: memref.copy %subview, %[[ROWS]]
// CHECK-NEXT: return %[[COPY]]
func.func @returned(%m: memref<2x5x6xf32>) -> memref<2x20xf32, strided<[30, 1]>> {
  %v = memref.subview %m[0, 0, 0] [2, 5, 4] [1, 1, 1] : memref<2x5x6xf32> to memref<2x5x4xf32, strided<[30, 6, 1]>>
  %f = memref.collapse_shape %v [[0], [1, 2]] : memref<2x5x4xf32, strided<[30, 6, 1]>> into memref<2x20xf32, strided<[30, 1]>>
  return %f : memref<2x20xf32, strided<[30, 1]>>
}

// CHECK-LABEL: @reversed(
// CHECK: memref.alloc() : memref<23xf32>
// CHECK-NEXT: offset: [22], sizes: [12], strides: [-2]
func.func @reversed(%m: memref<3x4xf32, strided<[6, 1]>>) -> memref<12xf32, strided<[-2], offset: ?>> {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32, strided<[-2], offset: ?>>
  return %f : memref<12xf32, strided<[-2], offset: ?>>
}

// CHECK-LABEL: @dynamic(
// CHECK: memref.alloc(%{{.*}}) : memref<?xf32>
func.func @dynamic(%m: memref<?x?x4xf32, strided<[?, 6, 1]>>) -> memref<?x?xf32, strided<[?, 2], offset: 5>> {
  %f = memref.collapse_shape %m [[0], [1, 2]] : memref<?x?x4xf32, strided<[?, 6, 1]>> into memref<?x?xf32, strided<[?, 2], offset: 5>>
  return %f : memref<?x?xf32, strided<[?, 2], offset: 5>>
}

// CHECK-LABEL: @passed(
// CHECK-NEXT: memref.alloc() : memref<3x4xf32>
// CHECK-NEXT: %[[COPY:.*]] = memref.collapse_shape
// CHECK-NEXT: memref.copy
// CHECK-NEXT: call @use(%[[COPY]])
func.func @passed(%m: memref<3x4xf32, strided<[6, 1]>>) {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
  call @use(%f) : (memref<12xf32>) -> ()
  return
}
func.func private @use(memref<12xf32>)

//--- meant.mlir
func.func @returned(%m: memref<2x5x6xf32>) -> memref<2x20xf32, strided<[30, 1]>> {
  %b = memref.alloc() : memref<2x20xf32, strided<[30, 1]>>
  affine.parallel (%i, %j) = (0, 0) to (2, 20) {
    %x = affine.load %m[%i, %j floordiv 4, %j mod 4] : memref<2x5x6xf32>
    affine.store %x, %b[%i, %j] : memref<2x20xf32, strided<[30, 1]>>
  }
  return %b : memref<2x20xf32, strided<[30, 1]>>
}

func.func @reversed(%m: memref<3x4xf32, strided<[6, 1]>>) -> memref<12xf32, strided<[-2], offset: ?>> {
  %b = memref.alloc() : memref<99xf32>
  %f = memref.reinterpret_cast %b to offset: [50], sizes: [12], strides: [-2] : memref<99xf32> to memref<12xf32, strided<[-2], offset: ?>>
  affine.for %i = 0 to 12 {
    %x = affine.load %m[%i floordiv 4, %i mod 4] : memref<3x4xf32, strided<[6, 1]>>
    affine.store %x, %f[%i] : memref<12xf32, strided<[-2], offset: ?>>
  }
  return %f : memref<12xf32, strided<[-2], offset: ?>>
}

func.func @dynamic(%m: memref<?x?x4xf32, strided<[?, 6, 1]>>) -> memref<?x?xf32, strided<[?, 2], offset: 5>> {
  %b = memref.alloc() : memref<99xf32>
  %f = memref.reinterpret_cast %b to offset: [5], sizes: [2, 12], strides: [40, 2] : memref<99xf32> to memref<?x?xf32, strided<[?, 2], offset: 5>>
  affine.parallel (%i, %j) = (0, 0) to (2, 12) {
    %x = affine.load %m[%i, %j floordiv 4, %j mod 4] : memref<?x?x4xf32, strided<[?, 6, 1]>>
    affine.store %x, %f[%i, %j] : memref<?x?xf32, strided<[?, 2], offset: 5>>
  }
  return %f : memref<?x?xf32, strided<[?, 2], offset: 5>>
}
