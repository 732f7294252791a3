// RUN: pleat opt --canonicalize --cse %s -o %t
// RUN: FileCheck %s < %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}
// RUN: pleat check %s %t --entry=unit_stride_round_trip --shapes='memref<1x3x4xf32, strided<[50, 4, 1]>>, index=2'
// RUN: pleat check %s %t --entry=one_expansion --shapes='memref<6x8xf32>, index=2'
// RUN: pleat check %s %t --entry=two_steps
// RUN: pleat check %s %t --entry=constants
// RUN: pleat check %s %t --entry=transposes

// CHECK-LABEL: @unit_stride_round_trip(
// CHECK-NOT: _shape
// CHECK: memref.load
func.func @unit_stride_round_trip(%m: memref<1x3x4xf32, strided<[50, 4, 1]>>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %f = memref.collapse_shape %m [[0, 1], [2]] : memref<1x3x4xf32, strided<[50, 4, 1]>> into memref<3x4xf32, strided<[4, 1]>>
  %e = memref.expand_shape %f [[0, 1], [2]] output_shape [1, 3, 4] : memref<3x4xf32, strided<[4, 1]>> into memref<1x3x4xf32, strided<[12, 4, 1]>>
  %r = memref.load %e[%c0, %i, %i] : memref<1x3x4xf32, strided<[12, 4, 1]>>
  return %r : f32
}

// CHECK-LABEL: @dynamic_round_trip(
// CHECK-NEXT: return %arg0
func.func @dynamic_round_trip(%m: memref<?x?xf32>) -> memref<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %f = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %e = memref.expand_shape %f [[0, 1]] output_shape [%rows, %columns] : memref<?xf32> into memref<?x?xf32>
  return %e : memref<?x?xf32>
}

// Equal types do not mean equal sizes.
// CHECK-LABEL: @other_sizes(
// CHECK-NEXT: memref.collapse_shape
// CHECK-NEXT: memref.expand_shape
func.func @other_sizes(%m: memref<?x?xf32>, %p: index, %q: index) -> memref<?x?xf32> {
  %f = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %e = memref.expand_shape %f [[0, 1]] output_shape [%p, %q] : memref<?xf32> into memref<?x?xf32>
  return %e : memref<?x?xf32>
}

// CHECK-LABEL: @one_expansion(
// CHECK-NEXT: memref.expand_shape %arg0 {{.*}} output_shape [%arg1, 3, 8]
// CHECK-NEXT: return
func.func @one_expansion(%m: memref<?x8xf32>, %n: index) -> memref<?x3x8xf32> {
  %e = memref.expand_shape %m [[0, 1], [2, 3]] output_shape [%n, 3, 2, 4] : memref<?x8xf32> into memref<?x3x2x4xf32>
  %c = memref.collapse_shape %e [[0], [1], [2, 3]] : memref<?x3x2x4xf32> into memref<?x3x8xf32>
  return %c : memref<?x3x8xf32>
}

// A dim does not keep a link of the chain alive.
// CHECK-LABEL: @dim_of_link(
// CHECK: %[[ROWS:.*]] = memref.dim %arg0
// CHECK: %[[COUNT:.*]] = arith.muli %[[ROWS]], %c3
// CHECK-NEXT: return %[[COUNT]]
func.func @dim_of_link(%m: memref<?x3xf32>) -> index {
  %c0 = arith.constant 0 : index
  %f = memref.collapse_shape %m [[0, 1]] : memref<?x3xf32> into memref<?xf32>
  %n = memref.dim %f, %c0 : memref<?xf32>
  return %n : index
}

// CHECK-LABEL: @two_steps(
// CHECK-NEXT: memref.collapse_shape %arg0
// CHECK-NEXT: memref.expand_shape
// CHECK-NEXT: return
func.func @two_steps(%m: memref<4x6xf32>) -> memref<3x8xf32> {
  %a = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 2, 6] : memref<4x6xf32> into memref<2x2x6xf32>
  %b = memref.collapse_shape %a [[0, 1, 2]] : memref<2x2x6xf32> into memref<24xf32>
  %c = memref.expand_shape %b [[0, 1, 2]] output_shape [3, 2, 4] : memref<24xf32> into memref<3x2x4xf32>
  %d = memref.collapse_shape %c [[0], [1, 2]] : memref<3x2x4xf32> into memref<3x8xf32>
  return %d : memref<3x8xf32>
}

// CHECK-LABEL: @sizes(
// CHECK-DAG: %[[TWO:.*]] = arith.constant 2
// CHECK-NOT: memref.
// CHECK: return %arg0, %arg1, %[[TWO]], %arg0
func.func @sizes(%n: index, %k: index) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n) : memref<1x?xf32>
  %f = memref.collapse_shape %a [[0, 1]] : memref<1x?xf32> into memref<?xf32>
  %s = memref.subview %a[0, 0] [1, %k] [1, 1] : memref<1x?xf32> to memref<?xf32, strided<[1]>>
  %u = memref.cast %a : memref<1x?xf32> to memref<*xf32>
  %0 = memref.dim %f, %c0 : memref<?xf32>
  %1 = memref.dim %s, %c0 : memref<?xf32, strided<[1]>>
  %2 = memref.rank %u : memref<*xf32>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %a : memref<1x?xf32> -> memref<f32>, index, index, index, index, index
  return %0, %1, %2, %strides#0 : index, index, index, index
}

// CHECK-LABEL: @constants(
// CHECK: %[[BOX:.*]] = memref.subview %arg0[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
// CHECK-NEXT: %[[BUFFER:.*]] = memref.alloc() : memref<4xf32>
// CHECK-NEXT: memref.copy %[[BOX]], %[[BUFFER]]
// CHECK-NEXT: memref.load %[[BUFFER]]
func.func @constants(%m: memref<8xf32>) -> f32 {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %hidden = memref.cast %m : memref<8xf32> to memref<?xf32>
  %s = memref.subview %hidden[%c2] [%c4] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %a = memref.alloc(%c4) : memref<?xf32>
  memref.copy %s, %a : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32>
  %r = memref.load %a[%c2] : memref<?xf32>
  return %r : f32
}

// As constants these would make the ops invalid, though they may never run.
// CHECK-LABEL: @bad_constants(
// CHECK: memref.subview %arg0[%c7]
// CHECK: memref.alloc(%c-1)
func.func @bad_constants(%m: memref<8xf32>) -> (memref<4xf32, strided<[1], offset: ?>>, memref<?xf32>) {
  %c7 = arith.constant 7 : index
  %minus = arith.constant -1 : index
  %s = memref.subview %m[%c7] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %a = memref.alloc(%minus) : memref<?xf32>
  return %s, %a : memref<4xf32, strided<[1], offset: ?>>, memref<?xf32>
}

// CHECK-LABEL: @no_ops(
// CHECK-NEXT: return %arg0
func.func @no_ops(%m: memref<?xf32>, %x: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  %all = memref.subview %m[0] [%n] [1] : memref<?xf32> to memref<?xf32>
  %unranked = memref.cast %all : memref<?xf32> to memref<*xf32>
  %ranked = memref.cast %unranked : memref<*xf32> to memref<?xf32>
  %away = memref.memory_space_cast %ranked : memref<?xf32> to memref<?xf32, 1>
  %back = memref.memory_space_cast %away : memref<?xf32, 1> to memref<?xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %back : memref<?xf32> -> memref<f32>, index, index, index
  %same = memref.reinterpret_cast %base to offset: [0], sizes: [%size], strides: [1] : memref<f32> to memref<?xf32>
  memref.copy %same, %m : memref<?xf32> to memref<?xf32>
  %unread = memref.alloc() : memref<f32>
  memref.store %x, %unread[] : memref<f32>
  memref.dealloc %unread : memref<f32>
  return %same : memref<?xf32>
}

// CHECK-LABEL: @transposes(
// CHECK-NEXT: memref.transpose %arg0 (d0, d1, d2) -> (d2, d1, d0)
// CHECK-NEXT: return
func.func @transposes(%m: memref<2x3x4xf32>) -> memref<4x3x2xf32, strided<[1, 4, 12]>> {
  %a = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  %b = memref.transpose %a (i, j, k) -> (j, i, k) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<4x3x2xf32, strided<[1, 4, 12]>>
  return %b : memref<4x3x2xf32, strided<[1, 4, 12]>>
}

// Ops of other dialects look through a cast too, unless that shows that their sizes differ.
// CHECK-LABEL: @other_users(
// CHECK: %[[HIDDEN:.*]] = memref.cast %arg0
// CHECK-NEXT: vector.transfer_read %arg0[
// CHECK-NEXT: affine.store %arg2, %arg0[
// CHECK-NEXT: linalg.fill ins(%arg2 : f32) outs(%arg0 :
// CHECK-NEXT: linalg.abs ins(%[[HIDDEN]] :
func.func @other_users(%m: memref<8xf32>, %small: memref<4xf32>, %x: f32, %i: index) -> vector<4xf32> {
  %c = memref.cast %m : memref<8xf32> to memref<?xf32>
  %v = vector.transfer_read %c[%i], %x : memref<?xf32>, vector<4xf32>
  affine.store %x, %c[%i] : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%c : memref<?xf32>)
  linalg.abs ins(%c : memref<?xf32>) outs(%small : memref<4xf32>)
  return %v : vector<4xf32>
}
