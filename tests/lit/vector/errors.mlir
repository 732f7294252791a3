// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'vector.shape_cast' op cannot make vector<2x3xf32> into vector<5xf32>: their element counts differ
func.func @f(%a: vector<2x3xf32>) {
  %0 = vector.shape_cast %a : vector<2x3xf32> to vector<5xf32>
  return
}

// -----

// CHECK: error: 'vector.shape_cast' op cannot make vector<2x[3]xf32> into vector<6xf32>: their numbers of scalable dims differ
func.func @f(%a: vector<2x[3]xf32>) {
  %0 = vector.shape_cast %a : vector<2x[3]xf32> to vector<6xf32>
  return
}

// -----

// CHECK: error: 'vector.bitcast' op cannot make vector<3xf32> into vector<1xf64>: their last dims hold different numbers of bits
func.func @f(%a: vector<3xf32>) {
  %0 = vector.bitcast %a : vector<3xf32> to vector<1xf64>
  return
}

// -----

// CHECK: error: 'vector.broadcast' op cannot make vector<2xf32> into vector<2x4xf32>: only a fixed dim of size 1 can be stretched
func.func @f(%a: vector<2xf32>) {
  %0 = vector.broadcast %a : vector<2xf32> to vector<2x4xf32>
  return
}

// -----

// CHECK: error: 'vector.transpose' op needs a result of type vector<3x2xf32>, not vector<2x3xf32>
func.func @f(%a: vector<2x3xf32>) {
  %0 = vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<2x3xf32>
  return
}

// -----

// CHECK: error: 'vector.shuffle' op picks item 4 of 4
func.func @f(%a: vector<2xf32>) {
  %0 = vector.shuffle %a, %a [4] : vector<2xf32>, vector<2xf32>
  return
}

// -----

// CHECK: error: 'vector.interleave' op needs vector<2x2xf32> to be vector<2xf32> with its last size doubled
func.func @f(%a: vector<2xf32>) {
  %0 = vector.interleave %a, %a : vector<2xf32> -> vector<2x2xf32>
  return
}

// -----

// CHECK: error: 'vector.extract' op has index 2 outside dim 0 of vector<2xf32>
func.func @f(%a: vector<2xf32>) {
  %0 = vector.extract %a[2] : f32 from vector<2xf32>
  return
}

// -----

// CHECK: error: 'vector.insert' op needs a value of type vector<4xf32>, not vector<3xf32>
func.func @f(%a: vector<3xf32>, %b: vector<2x4xf32>) {
  %0 = vector.insert %a, %b [0] : vector<3xf32> into vector<2x4xf32>
  return
}

// -----

// CHECK: error: 'vector.extract_strided_slice' op has 2 elements from 3, outside dim 0 of vector<4xf32>
func.func @f(%a: vector<4xf32>) {
  %0 = vector.extract_strided_slice %a {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

// CHECK: error: 'vector.insert_strided_slice' op needs vector<[2]xf32> to have the scalable dims of vector<[4]xf32>, whole
func.func @f(%a: vector<[2]xf32>, %b: vector<[4]xf32>) {
  %0 = vector.insert_strided_slice %a, %b {offsets = [0], strides = [1]} : vector<[2]xf32> into vector<[4]xf32>
  return
}

// -----

// CHECK: error: 'vector.scalable.extract' op needs a position that is a multiple of 4
func.func @f(%a: vector<[8]xf32>) {
  %0 = vector.scalable.extract %a[2] : vector<4xf32> from vector<[8]xf32>
  return
}

// -----

// CHECK: error: expected a vector of at most 1048576 elements, found vector<4000000000xf32>
func.func @f(%a: vector<4000000000xf32>) {
  vector.to_elements %a : vector<4000000000xf32>
  return
}

// -----

// CHECK: error: 'vector.reduction' op cannot combine elements of type f32 by 'xor'
func.func @f(%a: vector<4xf32>) {
  %0 = vector.reduction <xor>, %a : vector<4xf32> into f32
  return
}

// -----

// CHECK: error: 'vector.multi_reduction' op needs a result of type vector<2xf32>, not vector<4xf32>
func.func @f(%a: vector<2x4xf32>, %b: vector<4xf32>) {
  %0 = vector.multi_reduction <add>, %a, %b [1] : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.contract' op runs loop d0 over 2 elements, unlike dim 0 of vector<3xf32>
func.func @f(%a: vector<2xf32>, %b: vector<3xf32>, %x: f32) {
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %b, %x : vector<2xf32>, vector<3xf32> into f32
  return
}

// -----

// CHECK: error: vector<2x2xf32> and vector<2x2xf32> have no outer product: it takes a vector of rank 1, and its element or another such vector, which is scalable if the first is
func.func @f(%a: vector<2x2xf32>) {
  %0 = vector.outerproduct %a, %a : vector<2x2xf32>, vector<2x2xf32>
  return
}

// -----

// CHECK: error: 'vector.constant_mask' op needs all sizes to be 0 if one is
func.func @f() {
  %0 = vector.constant_mask [2, 0] : vector<4x4xi1>
  return
}

// -----

// CHECK: error: 'vector.mask' op cannot mask 'arith.negf'
func.func @f(%k: vector<4xi1>, %a: vector<4xf32>) {
  %0 = vector.mask %k { arith.negf %a : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.mask' op needs a mask of type vector<4xi1>, not vector<2xi1>
func.func @f(%k: vector<2xi1>, %a: vector<4xf32>) {
  %0 = vector.mask %k { vector.reduction <add>, %a : vector<4xf32> into f32 } : vector<2xi1> -> f32
  return
}

// -----

// CHECK: error: 'vector.load' op needs a last stride of 1, unlike memref<8xf32, strided<[2]>>
func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  %0 = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

// CHECK: error: 'vector.maskedstore' op needs an item for each element of vector<4xf32>, unlike vector<2xi1>
func.func @f(%m: memref<8xf32>, %i: index, %k: vector<2xi1>, %a: vector<4xf32>) {
  vector.maskedstore %m[%i], %k, %a : memref<8xf32>, vector<2xi1>, vector<4xf32>
  return
}

// -----

// CHECK: error: this transfer needs a `permutation_map` that gives each dim of vector<2x4xf32> its own dim of memref<8xf32>, or 0
func.func @f(%m: memref<8xf32>, %i: index, %x: f32) {
  %0 = vector.transfer_read %m[%i], %x : memref<8xf32>, vector<2x4xf32>
  return
}

// -----

// CHECK: error: 'vector.transfer_write' op needs a map from 1 dims to 1 distinct ones, not affine_map<(d0) -> (0)>
func.func @f(%m: memref<8xf32>, %i: index, %a: vector<4xf32>) {
  vector.transfer_write %a, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<8xf32>
  return
}

// -----

// CHECK: error: 'vector.type_cast' op can only move dims between a memref and its vectors, unlike memref<8x4xf32> to memref<4xvector<8xf32>>
func.func @f(%m: memref<8x4xf32>) {
  %0 = vector.type_cast %m : memref<8x4xf32> to memref<4xvector<8xf32>>
  return
}
