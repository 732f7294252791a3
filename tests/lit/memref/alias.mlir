// RUN: pleat opt --fold-memref-alias-ops %s -o %t
// RUN: FileCheck %s < %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}
// RUN: pleat check %s %t --entry=dynamic_collapse --shapes='memref<3x4x2xf32>, index=13'
// RUN: pleat check %s %t --entry=dynamic_collapse --shapes='memref<5x1x2xf32>, index=7'
// RUN: pleat check %s %t --entry=chain --shapes='memref<8x6xf32>, index=1, f32'
// RUN: pleat check %s %t --entry=boxes --shapes='memref<8x6xf32>, index=1'
// RUN: pleat check %s %t --entry=across_split_dim
// RUN: pleat check %s %t --entry=transposed_read
// RUN: pleat check %s %t --entry=past_the_end --shapes='memref<4x6xf32>, index=2'
// RUN: pleat check %s %t --entry=rows --shapes='memref<3x8xf32>, index=6'
// RUN: pleat run --engine=reference %t --entry=masked --shapes='memref<2x0x4xf32>, index=0, index=0'
// RUN: pleat check %s %t --entry=masked --shapes='memref<2x3x4xf32>, index=4, index=3'

// CHECK-LABEL: @dynamic_collapse(
// CHECK-NOT: memref.collapse_shape
// CHECK: memref.load %arg0[
func.func @dynamic_collapse(%m: memref<?x?x2xf32>, %i: index) -> f32 {
  %f = memref.collapse_shape %m [[0, 1, 2]] : memref<?x?x2xf32> into memref<?xf32>
  %r = memref.load %f[%i] : memref<?xf32>
  return %r : f32
}

// CHECK-LABEL: @chain(
// CHECK-NOT: memref.
// CHECK: memref.store %arg2, %arg0[{{.*}}] {nontemporal = true}
// CHECK-NOT: memref.
// CHECK: memref.generic_atomic_rmw %arg0[
func.func @chain(%m: memref<8x6xf32>, %i: index, %x: f32) -> f32 {
  %c2 = arith.constant 2 : index
  %s = memref.subview %m[7, %i] [6, 1] [-1, 1] : memref<8x6xf32> to memref<6xf32, strided<[-6], offset: ?>>
  %e = memref.expand_shape %s [[0, 1]] output_shape [2, 3] : memref<6xf32, strided<[-6], offset: ?>> into memref<2x3xf32, strided<[-18, -6], offset: ?>>
  %c = memref.cast %e : memref<2x3xf32, strided<[-18, -6], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  memref.store %x, %c[%i, %c2] {nontemporal = true} : memref<?x?xf32, strided<[?, ?], offset: ?>>
  %r = memref.generic_atomic_rmw %e[%i, %i] : memref<2x3xf32, strided<[-18, -6], offset: ?>> {
  ^bb0(%old: f32):
    memref.atomic_yield %x : f32
  }
  return %r : f32
}

// CHECK-LABEL: @boxes(
// CHECK: memref.subview %arg0[3, %{{.*}}] [2, 1] [4, 1] {{.*}} to memref<2xf32
// CHECK-NEXT: return
func.func @boxes(%m: memref<8x6xf32>, %i: index) -> memref<2xf32, strided<[24], offset: ?>> {
  %a = memref.subview %m[1, 2] [4, 3] [2, 1] : memref<8x6xf32> to memref<4x3xf32, strided<[12, 1], offset: 8>>
  %b = memref.subview %a[1, %i] [2, 1] [2, 1] : memref<4x3xf32, strided<[12, 1], offset: 8>> to memref<2xf32, strided<[24], offset: ?>>
  return %b : memref<2xf32, strided<[24], offset: ?>>
}

// The read steps by 3 elements, not by a row of the source.
// CHECK-LABEL: @across_split_dim(
// CHECK: vector.transfer_read %expand_shape[
func.func @across_split_dim(%m: memref<4x6xf32>) -> vector<2x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xf32> into memref<4x2x3xf32>
  %pad = arith.constant 0.0 : f32
  %r = vector.transfer_read %e[%c1, %c0, %c0], %pad {in_bounds = [true, true]} : memref<4x2x3xf32>, vector<2x3xf32>
  return %r : vector<2x3xf32>
}

// CHECK-LABEL: @transposed_read(
// CHECK: vector.transfer_read %arg0[%c1, %c3], %cst {permutation_map
func.func @transposed_read(%m: memref<4x6xf32>) -> vector<3x2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = memref.expand_shape %m [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xf32> into memref<4x2x3xf32>
  %pad = arith.constant 0.0 : f32
  %r = vector.transfer_read %e[%c1, %c1, %c0], %pad {permutation_map = affine_map<(i, j, k) -> (k, i)>} : memref<4x2x3xf32>, vector<3x2xf32>
  return %r : vector<3x2xf32>
}

// Only a box that ends with the source pads as the source does.
// CHECK-LABEL: @past_the_end(
// CHECK: vector.transfer_read %subview[
// CHECK: vector.transfer_read %arg0[
func.func @past_the_end(%m: memref<4x6xf32>, %i: index) -> (vector<4xf32>, vector<4xf32>) {
  %pad = arith.constant 9.0 : f32
  %head = memref.subview %m[1, 0] [1, 4] [1, 1] : memref<4x6xf32> to memref<4xf32, strided<[1], offset: 6>>
  %tail = memref.subview %m[1, 2] [1, 4] [1, 1] : memref<4x6xf32> to memref<4xf32, strided<[1], offset: 8>>
  %a = vector.transfer_read %head[%i], %pad : memref<4xf32, strided<[1], offset: 6>>, vector<4xf32>
  %b = vector.transfer_read %tail[%i], %pad : memref<4xf32, strided<[1], offset: 8>>, vector<4xf32>
  return %a, %b : vector<4xf32>, vector<4xf32>
}

// Steps of 4 stay in rows of 8. Any other index may not.
// CHECK-LABEL: @rows(
// CHECK: vector.load %collapse_shape[%arg1]
// CHECK: vector.store %{{.*}}, %arg0[
func.func @rows(%m: memref<3x8xf32>, %i: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c24 = arith.constant 24 : index
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x8xf32> into memref<24xf32>
  %v = vector.load %f[%i] : memref<24xf32>, vector<4xf32>
  scf.for %j = %c0 to %c24 step %c4 {
    vector.store %v, %f[%j] : memref<24xf32>, vector<4xf32>
  }
  return
}

// With no lane set, the memref may be empty.
// CHECK-LABEL: @masked(
// CHECK: %[[ROW:.*]] = arith.maxui %dim, %c1
// CHECK: arith.divui %arg1, %[[ROW]]
// CHECK: vector.maskedload %arg0[
// CHECK: vector.mask %{{.*}} { vector.transfer_write %{{.*}}, %arg0[
func.func @masked(%m: memref<2x?x4xf32>, %i: index, %lanes: index) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %other = arith.constant dense<7.0> : vector<4xf32>
  %mask = vector.create_mask %lanes : vector<4xi1>
  %f = memref.collapse_shape %m [[0, 1], [2]] : memref<2x?x4xf32> into memref<?x4xf32>
  %r = vector.maskedload %f[%i, %c0], %mask, %other : memref<?x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.mask %mask { vector.transfer_write %other, %f[%i, %c0] : vector<4xf32>, memref<?x4xf32> } : vector<4xi1>
  return %r : vector<4xf32>
}

// The source has no last stride of 1, which only the vector needs.
// CHECK-LABEL: @kept(
// CHECK: vector.load %cast[
// CHECK: affine.load %arg0[
func.func @kept(%m: memref<8xf32, strided<[?]>>, %i: index) -> (vector<2xf32>, f32) {
  %c = memref.cast %m : memref<8xf32, strided<[?]>> to memref<8xf32>
  %v = vector.load %c[%i] : memref<8xf32>, vector<2xf32>
  %x = affine.load %c[%i] : memref<8xf32>
  return %v, %x : vector<2xf32>, f32
}
