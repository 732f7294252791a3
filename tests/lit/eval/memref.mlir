// Strided views, raw bytes, and globals.
// RUN: pleat run --engine=reference %s --entry views | FileCheck %s --check-prefix VIEWS
// RUN: pleat run --engine=reference %s --entry bytes | FileCheck %s --check-prefix BYTES
// RUN: pleat run --engine=reference %s --entry globals | FileCheck %s --check-prefix GLOBALS
// RUN: pleat run --engine=reference %s --entry ownership | FileCheck %s --check-prefix OWNERSHIP

memref.global constant @count : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global @total : memref<i32> = dense<10>
memref.global @untouched : memref<i32> = dense<0>
ml_program.global public mutable @state(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>

!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!line = memref<?xi32, strided<[?], offset: ?>>

// A dim that is 1 only at run time gives the merged dim no stride.
// VIEWS: [2, 5]
// VIEWS: [6, 4, 2]
// VIEWS: index = 1
// VIEWS: index = 3
func.func @views() -> (!line, memref<3xi32, strided<[-2], offset: 5>>, index, index) {
  %x = memref.get_global @count : memref<2x3xi32>
  %column = memref.subview %x[0, 1] [2, 1] [1, 1]
      : memref<2x3xi32> to memref<2x1xi32, strided<[3, 1], offset: 1>>
  %unknown = memref.cast %column : memref<2x1xi32, strided<[3, 1], offset: 1>> to !any
  %line = memref.collapse_shape %unknown [[0, 1]] : !any into !line
  %base, %offset, %size, %stride = memref.extract_strided_metadata %line
      : !line -> memref<i32>, index, index, index
  %backwards = memref.reinterpret_cast %base to offset: [5], sizes: [3], strides: [-2]
      : memref<i32> to memref<3xi32, strided<[-2], offset: 5>>
  return %line, %backwards, %offset, %stride
      : !line, memref<3xi32, strided<[-2], offset: 5>>, index, index
}

// BYTES: [uninitialised, 1065353216]
// BYTES: [7, uninitialised]
func.func @bytes() -> (memref<2xi32>, memref<2xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %raw = memref.alloc() : memref<8xi8>
  %floats = memref.view %raw[%c4][] : memref<8xi8> to memref<1xf32>
  %one = arith.constant 1.0 : f32
  memref.store %one, %floats[%c0] : memref<1xf32>
  %words = memref.view %raw[%c0][] : memref<8xi8> to memref<2xi32>
  %small = memref.alloc() : memref<1xi8>
  %seven = arith.constant 7 : i8
  affine.store %seven, %small[0] : memref<1xi8>
  %grown = memref.realloc %small : memref<1xi8> to memref<2xi8>
  return %words, %grown : memref<2xi32>, memref<2xi8>
}

// GLOBALS:      result 0: i32 = 10
// GLOBALS-NEXT: global @total: i32 = 13
// GLOBALS-NEXT: global @state: 2xi32
// GLOBALS-NEXT: [2, 4]
func.func @globals() -> i32 {
  %total = memref.get_global @total : memref<i32>
  %three = arith.constant 3 : i32
  %old = memref.atomic_rmw addi %three, %total[] : (i32, memref<i32>) -> i32
  %state = ml_program.global_load @state : tensor<2xi32>
  %twice = arith.addi %state, %state : tensor<2xi32>
  ml_program.global_store @state = %twice : tensor<2xi32>
  return %old : i32
}

// What is retained is not freed, and its owner changes.
// OWNERSHIP: i1 = true
// OWNERSHIP: [4, 5, 6]
func.func @ownership() -> (i1, memref<2x3xi32>) {
  %x = memref.get_global @count : memref<2x3xi32>
  %kept = bufferization.clone %x : memref<2x3xi32> to memref<2x3xi32>
  %gone = memref.alloc() : memref<2xi32>
  %true = arith.constant true
  %owned = bufferization.dealloc (%kept, %gone, %gone : memref<2x3xi32>, memref<2xi32>, memref<2xi32>)
      if (%true, %true, %true) retain (%kept : memref<2x3xi32>)
  return %owned, %kept : i1, memref<2x3xi32>
}

// RUN: pleat run --engine=reference %s --entry vectors | FileCheck %s --check-prefix VECTORS
// VECTORS: [4, 5, 6]
func.func @vectors() -> vector<3xi32> {
  %rows = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %whole = memref.alloca() : memref<vector<2x3xi32>>
  memref.store %rows, %whole[] : memref<vector<2x3xi32>>
  %split = vector.type_cast %whole : memref<vector<2x3xi32>> to memref<2xvector<3xi32>>
  %row = affine.load %split[1] : memref<2xvector<3xi32>>
  return %row : vector<3xi32>
}
