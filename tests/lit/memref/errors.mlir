// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'memref.alloc' op needs a size for each of the 1 dynamic dims of memref<?xf32>, but has 0
func.func @f(%i: index) {
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

// CHECK: error: 'memref.alloc' op needs 2 symbols in [...] for the layout of memref<4xf32, strided<[?], offset: ?>>, but has 0
func.func @f() {
  %0 = memref.alloc() : memref<4xf32, strided<[?], offset: ?>>
  return
}

// -----

// CHECK: error: 'memref.alloc' op needs an alignment that is a power of two, not 24
func.func @f() {
  %0 = memref.alloc() {alignment = 24} : memref<4xf32>
  return
}

// -----

// CHECK: error: 'memref.alloca' op needs a function or a memref.alloca_scope around it, which frees it
%0 = memref.alloca() : memref<4xf32>

// -----

// CHECK: error: 'memref.alloca_scope.return' op needs operands of the same types as the results of its parent, but #0 is index and not f32
func.func @f(%i: index) {
  %0 = memref.alloca_scope -> (f32) {
    memref.alloca_scope.return %i : index
  }
  return
}

// -----

// CHECK: error: 'memref.realloc' op needs one memory space in memref<4xf32> and memref<8xf32, 1>; memref.memory_space_cast changes it
func.func @f(%m: memref<4xf32>) {
  %0 = memref.realloc %m : memref<4xf32> to memref<8xf32, 1>
  return
}

// -----

// CHECK: error: 'memref.realloc' op needs rank 1, unlike memref<8x4xf32>
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0 = memref.realloc %m : memref<8x4xf32> to memref<8xf32>
  return
}

// -----

// CHECK: error: a memref.global needs a memref of static shape
memref.global @g : memref<?xf32>

// -----

// CHECK: error: 'memref.global' op needs `uninitialized` or the elements of memref<2xf32>, not dense<0> : tensor<2xi32>
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = dense<0> : tensor<2xi32>}> : () -> ()

// -----

// CHECK: error: 'memref.get_global' op refers to @g, which is no memref.global
%0 = memref.get_global @g : memref<2xf32>

// -----

// CHECK: error: 'memref.get_global' op needs the type of @g, memref<3xf32>, not memref<2xf32>
memref.global @g : memref<3xf32>
%0 = memref.get_global @g : memref<2xf32>

// -----

// CHECK: error: 'memref.load' op needs 2 indices into memref<8x4xf32>, but has 1
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0 = memref.load %m[%i] : memref<8x4xf32>
  return
}

// -----

// CHECK: error: 'memref.store' op needs 2 indices into memref<8x4xf32>, but has 0
func.func @f(%m: memref<8x4xf32>, %i: index, %x: f32) {
  memref.store %x, %m[] : memref<8x4xf32>
  return
}

// -----

// CHECK: error: 'memref.copy' op needs one shape in memref<8x4xf32> and memref<4x8xf32>
func.func @f(%m: memref<8x4xf32>, %i: index, %t: memref<4x8xf32>) {
  memref.copy %m, %t : memref<8x4xf32> to memref<4x8xf32>
  return
}

// -----

// CHECK: error: 'memref.atomic_rmw' op cannot apply 'addi' to f32
func.func @f(%m: memref<8x4xf32>, %i: index, %x: f32) {
  %0 = memref.atomic_rmw addi %x, %m[%i, %i] : (f32, memref<8x4xf32>) -> f32
  return
}

// -----

// CHECK: error: 'memref.load' op has effects, so it cannot be in a memref.generic_atomic_rmw
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i, %i] : memref<8x4xf32> {
  ^bb0(%old: f32):
    %x = memref.load %m[%i, %i] : memref<8x4xf32>
    memref.atomic_yield %x : f32
  }
  return
}

// -----

// CHECK: error: 'memref.prefetch' op needs a locality from 0 to 3, not 4
func.func @f(%m: memref<8x4xf32>, %i: index) {
  memref.prefetch %m[%i, %i], read, locality<4>, data : memref<8x4xf32>
  return
}

// -----

// CHECK: error: expected 'write' or 'read', found 'peek'
func.func @f(%m: memref<8x4xf32>, %i: index) {
  memref.prefetch %m[%i, %i], peek, locality<1>, data : memref<8x4xf32>
  return
}

// -----

// CHECK: error: 'memref.dma_start' op needs an index as operand 5
func.func @f(%m: memref<f32>, %i: index) {
  memref.dma_start %m[], %m[], %i, %m[], %i : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

// CHECK: error: 'memref.dim' op needs a memref with a dim, not memref<f32>
func.func @f(%m: memref<f32>, %i: index) {
  %0 = memref.dim %m, %i : memref<f32>
  return
}

// -----

// CHECK: error: 'memref.extract_strided_metadata' op needs as results memref<f32>, an offset, 2 sizes and 2 strides
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0:4 = memref.extract_strided_metadata %m : memref<8x4xf32> -> memref<f32>, index, index, index
  return
}

// -----

// CHECK: error: 'memref.cast' op cannot change the rank or a static size, stride or offset, as from memref<1x4xf32, strided<[9, 1]>> to memref<1x4xf32>; memref.reinterpret_cast can
func.func @f(%m: memref<1x4xf32, strided<[9, 1]>>) {
  %0 = memref.cast %m : memref<1x4xf32, strided<[9, 1]>> to memref<1x4xf32>
  return
}

// -----

// CHECK: error: 'memref.cast' op needs a ranked memref on at least one side
func.func @f(%m: memref<*xf32>) {
  %0 = memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

// CHECK: error: 'memref.memory_space_cast' op changes only the memory space, so it gives memref<8x4xf32, 1>, not memref<?x4xf32, 1>
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0 = memref.memory_space_cast %m : memref<8x4xf32> to memref<?x4xf32, 1>
  return
}

// -----

// CHECK: error: 'memref.reinterpret_cast' op needs the constant 32 as item 0 of its sizes, to give memref<32xf32>
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [1] : memref<8x4xf32> to memref<32xf32>
  return
}

// -----

// CHECK: error: 'memref.subview' op gives memref<2x2xf32, strided<[4, 1], offset: 4>>, whose layout is not that of memref<2x2xf32>
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0 = memref.subview %m[1, 0] [2, 2] [1, 1] : memref<8x4xf32> to memref<2x2xf32>
  return
}

// -----

// CHECK: error: 'memref.subview' op drops a unit dim that MLIR takes for an earlier one with the same stride; keep it, and drop it with memref.collapse_shape
func.func @f(%m: memref<4x4x4xf32, strided<[?, 2, ?]>>) {
  %0 = memref.subview %m[0, 0, 0] [1, 2, 1] [1, 1, 1] : memref<4x4x4xf32, strided<[?, 2, ?]>> to memref<1x2xf32, strided<[?, 2]>>
  return
}

// -----

// CHECK: error: 'memref.subview' op needs a layout that strides describe, unlike memref<8xf32, affine_map<(d0) -> (d0 mod 3)>>
func.func @f(%m: memref<8xf32, affine_map<(i) -> (i mod 3)>>) {
  %0 = memref.subview %m[0] [2] [1] : memref<8xf32, affine_map<(i) -> (i mod 3)>> to memref<2xf32>
  return
}

// -----

// CHECK: error: 'memref.expand_shape' op needs the constant 4 in 'output_shape' for dim 1 of memref<?x4xf32>
func.func @f(%m: memref<?xf32>, %i: index) {
  %0 = memref.expand_shape %m [[0, 1]] output_shape [%i, %i] : memref<?xf32> into memref<?x4xf32>
  return
}

// -----

// CHECK: error: 'memref.collapse_shape' op pairs rank 0 only with static sizes of 1, unlike memref<?xf32>
func.func @f(%m: memref<?xf32>) {
  %0 = memref.collapse_shape %m [] : memref<?xf32> into memref<f32>
  return
}

// -----

// CHECK: error: 'memref.reshape' op needs a shape of 1 sizes for memref<32xf32>, not memref<2xindex>
func.func @f(%m: memref<8x4xf32>, %i: index, %s: memref<2xindex>) {
  %0 = memref.reshape %m(%s) : (memref<8x4xf32>, memref<2xindex>) -> memref<32xf32>
  return
}

// -----

// CHECK: error: 'memref.transpose' op needs a permutation of 2 dims, not affine_map<(d0, d1) -> (d0, d0)>
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<8x4xf32> to memref<8x8xf32>
  return
}

// -----

// CHECK: error: 'memref.transpose' op gives memref<4x8xf32, strided<[1, 4]>>, not memref<4x8xf32>
func.func @f(%m: memref<8x4xf32>, %i: index) {
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<8x4xf32> to memref<4x8xf32>
  return
}

// -----

// CHECK: error: 'memref.view' op needs the identity layout, unlike memref<64xi8, strided<[2]>>
func.func @f(%m: memref<64xi8, strided<[2]>>, %i: index) {
  %0 = memref.view %m[%i][] : memref<64xi8, strided<[2]>> to memref<4xf32>
  return
}
