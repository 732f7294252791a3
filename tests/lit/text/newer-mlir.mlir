// The custom forms of LLVM 24 that MLIR 22 cannot read, as iree-opt 3.14 prints them. Each gets
// the remedy. `.ci/run iree` applies that to this file, in both directions.

// RUN: not pleat opt --split-input-file %s 2> %t > %t.out
// RUN: FileCheck %s < %t
// RUN: grep 'newer MLIR.*both ways.*--mlir-print-op-generic' %t | count 12

// CHECK: error: MLIR 22 does not write 'memory_space' of 'bufferization.alloc_tensor'
func.func @f() {
  %0 = bufferization.alloc_tensor() <{memory_space = 1 : i64}> : tensor<4xf32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'fastmath' of 'math.isnan'
func.func @f(%x: f32) {
  %0 = math.isnan %x fastmath<ninf> : f32
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'alignment' of 'memref.alloc'
func.func @f() {
  %0 = memref.alloc() alignment = 64 : memref<4xf32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'alignment' of 'memref.alloca'
func.func @f() {
  %0 = memref.alloca() alignment = 64 : memref<4xf32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'alignment' of 'memref.realloc'
func.func @f(%m: memref<4xf32>) {
  %0 = memref.realloc %m alignment = 8 : memref<4xf32> to memref<8xf32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'nontemporal' of 'memref.load'
func.func @f(%m: memref<f32>) {
  %0 = memref.load %m[] nontemporal(true) : memref<f32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'alignment' of 'memref.store'
func.func @f(%m: memref<f32>, %x: f32) {
  memref.store %x, %m[] alignment(4) : memref<f32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'offsets' of 'vector.extract_strided_slice'
func.func @f(%v: vector<4xf32>) {
  %0 = vector.extract_strided_slice %v offsets = [0], sizes = [2], strides = [1] : vector<4xf32> to vector<2xf32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'offsets' of 'vector.insert_strided_slice'
func.func @f(%v: vector<4xf32>, %w: vector<2xf32>) {
  %0 = vector.insert_strided_slice %w, %v offsets = [2], strides = [1] : vector<2xf32> into vector<4xf32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'alignment' of 'vector.load'
func.func @f(%m: memref<4xf32>, %i: index) {
  %0 = vector.load %m[%i] alignment = 16 : memref<4xf32>, vector<4xf32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'reduction_dim' of 'vector.scan'
func.func @f(%v: vector<2x4xf32>, %w: vector<4xf32>) {
  %0:2 = vector.scan <add>, %v, %w reduction_dim = 0, inclusive = true : vector<2x4xf32>, vector<4xf32>
  return
}

// -----

// CHECK: error: MLIR 22 does not write 'alignment' of 'memref.global'
memref.global "private" constant @table : memref<2xf32> = dense<1.0> alignment = 64

// -----

// Here it is the generic form that differs.
// RUN: FileCheck --check-prefix=DMA %s < %t.out
// DMA: affine.dma_wait %arg0[0], %arg1 : memref<1xi32>
func.func @f(%tag: memref<1xi32>, %n: index) {
  "affine.dma_wait"(%tag, %n) <{tag_map = affine_map<() -> (0)>}> : (memref<1xi32>, index) -> ()
  return
}
