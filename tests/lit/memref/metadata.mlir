// RUN: pleat opt --expand-strided-metadata %s -o %t
// RUN: FileCheck %s --implicit-check-not=_shape --implicit-check-not=memref.subview < %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}
// RUN: pleat check %s %t --entry=two_unknown_sizes --shapes='memref<8x3xf32>, index=2, index=4'
// RUN: pleat check %s %t --entry=two_unknown_sizes --shapes='memref<0x3xf32>, index=5, index=0'
// RUN: pleat check %s %t --entry=column --shapes='memref<3x1xf32, strided<[5, 1]>>, index=2'
// RUN: pleat check %s %t --entry=unit_at_run_time --shapes='memref<4x1xf32, strided<[5, 1]>>, index=2'
// RUN: pleat check %s %t --entry=unit_at_run_time --shapes='memref<1x4xf32, strided<[5, 2]>>, index=2'
// RUN: pleat check %s %t --entry=chain --shapes='memref<8x6xf32>, index=2'

// CHECK-LABEL: @two_unknown_sizes(
// CHECK: %[[STRIDE:.*]] = arith.muli %arg2, %c3
// CHECK-NEXT: memref.reinterpret_cast %arg0 to offset: [0], sizes: [%arg1, %arg2, 3], strides: [%[[STRIDE]], 3, 1]
func.func @two_unknown_sizes(%m: memref<?x3xf32>, %p: index, %q: index) -> memref<?x?x3xf32> {
  %r = memref.expand_shape %m [[0, 1], [2]] output_shape [%p, %q, 3] : memref<?x3xf32> into memref<?x?x3xf32>
  return %r : memref<?x?x3xf32>
}

// CHECK-LABEL: @column(
// CHECK: memref.reinterpret_cast %arg0 to offset: [0], sizes: [%sizes#0], strides: [%strides#0]
func.func @column(%m: memref<?x1xf32, strided<[?, 1]>>, %i: index) -> f32 {
  %f = memref.collapse_shape %m [[0, 1]] : memref<?x1xf32, strided<[?, 1]>> into memref<?xf32, strided<[?]>>
  %r = memref.load %f[%i] : memref<?xf32, strided<[?]>>
  return %r : f32
}

// CHECK-LABEL: @unit_at_run_time(
// CHECK: %[[IS_UNIT:.*]] = arith.cmpi eq, %sizes#1, %c1
// CHECK-NEXT: %[[STRIDE:.*]] = arith.select %[[IS_UNIT]], %strides#0, %strides#1
// CHECK-NEXT: strides: [%[[STRIDE]]]
func.func @unit_at_run_time(%m: memref<?x?xf32, strided<[?, ?]>>, %i: index) -> f32 {
  %f = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32, strided<[?, ?]>> into memref<?xf32, strided<[?]>>
  %r = memref.load %f[%i] : memref<?xf32, strided<[?]>>
  return %r : f32
}

// CHECK-LABEL: @chain(
// CHECK-NOT: memref.
// CHECK: memref.reinterpret_cast %arg0 to offset: [%[[OFFSET:.*]]], sizes: [2, 3], strides: [-18, -6]
// CHECK-NOT: memref.
// CHECK: return %reinterpret_cast, %[[OFFSET]], %c-6
func.func @chain(%m: memref<8x6xf32>, %i: index) -> (memref<2x3xf32, strided<[-18, -6], offset: ?>>, index, index) {
  %s = memref.subview %m[7, %i] [6, 1] [-1, 1] : memref<8x6xf32> to memref<6xf32, strided<[-6], offset: ?>>
  %e = memref.expand_shape %s [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[-6], offset: ?>> into memref<2x3xf32, strided<[-18, -6], offset: ?>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %e : memref<2x3xf32, strided<[-18, -6], offset: ?>> -> memref<f32>, index, index, index, index, index
  return %e, %offset, %strides#1 : memref<2x3xf32, strided<[-18, -6], offset: ?>>, index, index
}

// CHECK-LABEL: @pointer(
// CHECK-NEXT: memref.extract_aligned_pointer_as_index %arg0
// CHECK-NEXT: return
func.func @pointer(%m: memref<8xf32>) -> index {
  %s = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %p = memref.extract_aligned_pointer_as_index %s : memref<4xf32, strided<[1], offset: 2>> -> index
  return %p : index
}
