// RUN: pleat opt --fold-memref-alias-ops %s -o %t
// RUN: FileCheck %s --implicit-check-not=_shape --implicit-check-not=memref.subview \
// RUN:   --implicit-check-not=memref.reinterpret_cast < %t
// RUN: pleat opt --affine-fold-memref-alias-ops --check=strict %s | diff - %t
// RUN: %if mlir-opt %{ mlir-opt --lower-affine %t -o /dev/null %}

// CHECK-LABEL: @load_through_expand(
// CHECK: affine.load %arg0[%arg2 + %arg1 * 6]
func.func @load_through_expand(%m: memref<24xf32>) -> memref<6x4xf32> {
  %e = memref.expand_shape %m [[0, 1]] output_shape [4, 6] : memref<24xf32> into memref<4x6xf32>
  %r = memref.alloc() : memref<6x4xf32>
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 6 {
      %v = affine.load %e[%i, %j] : memref<4x6xf32>
      affine.store %v, %r[%j, %i] : memref<6x4xf32>
    }
  }
  return %r : memref<6x4xf32>
}

// CHECK-LABEL: @store_through_collapse(
// CHECK: affine.store %{{.*}}, %arg0[%[[I:.*]] floordiv symbol(%[[N:.*]]), %[[I]] mod symbol(%[[N]])]
func.func @store_through_collapse(%m: memref<3x?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x?xf32> into memref<?xf32>
  %n = memref.dim %f, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 2 {
    affine.store %x, %f[%i] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: @vector_through_subview(
// CHECK: affine.vector_load %arg0[%[[I:.*]], 2]
// CHECK: affine.vector_store %{{.*}}, %arg0[%[[I]], 4]
!row = memref<4xf32, strided<[1], offset: ?>>
func.func @vector_through_subview(%m: memref<4x6xf32>) {
  affine.for %i = 0 to 4 {
    %row = memref.subview %m[%i, 2] [1, 4] [1, 1] : memref<4x6xf32> to !row
    %v = affine.vector_load %row[0] : !row, vector<2xf32>
    affine.vector_store %v, %row[2] : !row, vector<2xf32>
  }
  return
}

// No map can take the variable of an scf.for.
// CHECK-LABEL: @offset_is_not_affine(
// CHECK: memref.store %arg1, %arg0[%arg2, %c3]
func.func @offset_is_not_affine(%m: memref<4x6xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %row = memref.subview %m[%i, 2] [1, 4] [1, 1] : memref<4x6xf32> to !row
    affine.store %x, %row[1] : !row
  }
  return
}

// CHECK-LABEL: @cast_is_a_reshape(
// CHECK: memref.load %arg0[%c2, %c5]
func.func @cast_is_a_reshape(%m: memref<4x6xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [2, 12], strides: [12, 1] : memref<4x6xf32> to memref<2x12xf32>
  %x = memref.load %v[%c1, %c5] : memref<2x12xf32>
  return %x : f32
}

// CHECK-LABEL: @cast_is_a_box(
// CHECK: affine.load %arg0[21]
func.func @cast_is_a_box(%m: memref<24xf32>) -> f32 {
  %v = memref.reinterpret_cast %m to offset: [4], sizes: [3, 4], strides: [8, 1] : memref<24xf32> to memref<3x4xf32, strided<[8, 1], offset: 4>>
  %x = affine.load %v[2, 1] : memref<3x4xf32, strided<[8, 1], offset: 4>>
  return %x : f32
}

// CHECK-LABEL: @cast_of_any_strides(
// CHECK: affine.load %arg0[5]
!any = memref<6xf32, strided<[?], offset: ?>>
!split = memref<2x3xf32, strided<[?, ?], offset: ?>>
func.func @cast_of_any_strides(%m: !any) -> f32 {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : !any -> memref<f32>, index, index, index
  %outer = affine.apply affine_map<()[s] -> (s * 3)>()[%stride]
  %v = memref.reinterpret_cast %base to offset: [%offset], sizes: [2, 3], strides: [%outer, %stride] : memref<f32> to !split
  %x = affine.load %v[1, 2] : !split
  return %x : f32
}

// CHECK-LABEL: @cast_transposes(
// CHECK: %[[VIEW:.*]] = memref.reinterpret_cast
// CHECK: affine.load %[[VIEW]][1, 2]
func.func @cast_transposes(%m: memref<4x6xf32>) -> f32 {
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [6, 4], strides: [1, 6] : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  %x = affine.load %v[1, 2] : memref<6x4xf32, strided<[1, 6]>>
  return %x : f32
}
