// Any layout that gives each element its address is read, and printed as MLIR wants it.
// RUN: pleat opt %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt %s | mlir-opt -o /dev/null %}

// CHECK-LABEL: @above_row_gap
// CHECK-NEXT: memref.collapse_shape {{.*}} into memref<6x4xf32, strided<[6, 1]>>
// CHECK-NEXT: return
func.func @above_row_gap(%m: memref<3x2x4xf32, strided<[12, 6, 1]>>) -> memref<6x4xf32, strided<[6, 1]>> {
  %r = memref.collapse_shape %m [[0, 1], [2]] : memref<3x2x4xf32, strided<[12, 6, 1]>> into memref<6x4xf32, strided<[6, 1]>>
  return %r : memref<6x4xf32, strided<[6, 1]>>
}

// CHECK-LABEL: @expand_of_transposed
// CHECK-NEXT: memref.expand_shape {{.*}} into memref<2x3x4xf32, strided<[3, 1, 6]>>
// CHECK-NEXT: return
func.func @expand_of_transposed(%m: memref<6x4xf32, strided<[1, 6]>>) -> memref<2x3x4xf32, strided<[3, 1, 6]>> {
  %r = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 3, 4] : memref<6x4xf32, strided<[1, 6]>> into memref<2x3x4xf32, strided<[3, 1, 6]>>
  return %r : memref<2x3x4xf32, strided<[3, 1, 6]>>
}

// Only one dim of the group can exceed 1, so the stride is known.
// CHECK-LABEL: @provable_stride
// CHECK-NEXT: %[[C:.*]] = memref.collapse_shape {{.*}} {note} : {{.*}} into memref<?xf32, strided<[?]>>
// CHECK-NEXT: memref.cast %[[C]] : {{.*}} to memref<?xf32, strided<[2]>>
func.func @provable_stride(%m: memref<1x?x1xf32, strided<[40, 2, 7]>>) -> memref<?xf32, strided<[2]>> {
  %r = memref.collapse_shape %m [[0, 1, 2]] {note} : memref<1x?x1xf32, strided<[40, 2, 7]>> into memref<?xf32, strided<[2]>>
  return %r : memref<?xf32, strided<[2]>>
}

// CHECK-LABEL: @identity_for_strides
// CHECK-NEXT: %[[C:.*]] = memref.collapse_shape {{.*}} into memref<6xf32, strided<[1]>>
// CHECK-NEXT: memref.cast %[[C]] : {{.*}} to memref<6xf32>
func.func @identity_for_strides(%m: memref<2x3xf32, affine_map<(i, j) -> (i * 3 + j)>>) -> memref<6xf32> {
  %r = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, affine_map<(i, j) -> (i * 3 + j)>> into memref<6xf32>
  return %r : memref<6xf32>
}

// MLIR takes strided<[1]> for the identity.
// CHECK-LABEL: @unit_stride_source
// CHECK-NEXT: %[[E:.*]] = memref.expand_shape {{.*}} into memref<2x3xf32>
// CHECK-NEXT: memref.cast %[[E]] : {{.*}} to memref<2x3xf32, strided<[3, 1]>>
func.func @unit_stride_source(%m: memref<6xf32, strided<[1]>>) -> memref<2x3xf32, strided<[3, 1]>> {
  %r = memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[1]>> into memref<2x3xf32, strided<[3, 1]>>
  return %r : memref<2x3xf32, strided<[3, 1]>>
}

// A cast would promise that the unused stride is 99 at run time.
// CHECK-LABEL: @stride_of_unit_dim
// CHECK-NEXT: %[[E:.*]] = memref.expand_shape {{.*}} into memref<1x4xf32, strided<[?, ?]>>
// CHECK-NEXT: memref.extract_strided_metadata %[[E]]
// CHECK-NEXT: memref.reinterpret_cast %[[E]] to offset: [0], sizes: [1, 4], strides: [99, %strides#1]
func.func @stride_of_unit_dim(%m: memref<4xf32, strided<[?]>>) -> memref<1x4xf32, strided<[99, ?]>> {
  %r = memref.expand_shape %m [[0, 1]] output_shape [1, 4] : memref<4xf32, strided<[?]>> into memref<1x4xf32, strided<[99, ?]>>
  return %r : memref<1x4xf32, strided<[99, ?]>>
}

// MLIR takes no collapse here, and no negative offset as a constant.
// CHECK-LABEL: @empty
// CHECK-NEXT: %[[OFFSET:.*]] = arith.constant -3
// CHECK-NEXT: %[[R:.*]] = memref.reinterpret_cast %arg0 to offset: [%[[OFFSET]]], sizes: [0], strides: [5]
// CHECK-NEXT: memref.cast %[[R]] : {{.*}} to memref<0xf32, strided<[5], offset: -3>>
func.func @empty(%m: memref<0x3xf32, strided<[7, 1]>>) -> memref<0xf32, strided<[5], offset: -3>> {
  %r = memref.collapse_shape %m [[0, 1]] : memref<0x3xf32, strided<[7, 1]>> into memref<0xf32, strided<[5], offset: -3>>
  return %r : memref<0xf32, strided<[5], offset: -3>>
}

// Right only for a size of 1, and MLIR accepts it.
// CHECK-LABEL: @only_at_size_1
// CHECK-NEXT: memref.collapse_shape
// CHECK-NEXT: return
func.func @only_at_size_1(%m: memref<3x?xf32, strided<[1, 5]>>) -> memref<?xf32, strided<[?]>> {
  %r = memref.collapse_shape %m [[0, 1]] : memref<3x?xf32, strided<[1, 5]>> into memref<?xf32, strided<[?]>>
  return %r : memref<?xf32, strided<[?]>>
}
