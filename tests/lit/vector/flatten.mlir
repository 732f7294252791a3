// RUN: pleat opt -O --check=strict %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt -O %s | mlir-opt -o /dev/null %}

// Folding views into accesses does not bring the old ones back.
// RUN: pleat opt -O --fold-memref-alias-ops %s | FileCheck %s

// No pass that lowers views makes new ones.
// RUN: pleat opt --expand-strided-metadata --canonicalize %s | not grep collapse_shape

// CHECK-LABEL: @contiguous_read
// CHECK: %[[VIEW:.*]] = memref.collapse_shape %arg0 {{\[}}[0], [1], [2, 3]]
// CHECK: %[[FLAT:.*]] = vector.transfer_read %[[VIEW]][%arg1, %arg2, %c0], %{{.*}} {in_bounds = [true]} : memref<3x5x8xf32>, vector<8xf32>
// CHECK-NEXT: return %[[FLAT]]
func.func @contiguous_read(%m: memref<3x5x4x2xf32>, %i: index, %j: index) -> vector<8xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%i, %j, %c0, %c0], %zero {in_bounds = [true, true, true]} : memref<3x5x4x2xf32>, vector<1x4x2xf32>
  %r = vector.shape_cast %v : vector<1x4x2xf32> to vector<8xf32>
  return %r : vector<8xf32>
}

// Rows past the end are elements past the end. The read stays before the store.
// CHECK-LABEL: @padded_rows
// CHECK: arith.minsi %arg1
// CHECK: vector.transfer_read %{{[^{]*}} : memref<?xf32>, vector<8xf32>
// CHECK-NEXT: memref.store
// CHECK-NEXT: return
func.func @padded_rows(%m: memref<?x2xf32>, %i: index, %pad: f32) -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%i, %c0], %pad : memref<?x2xf32>, vector<4x2xf32>
  memref.store %pad, %m[%c0, %c0] : memref<?x2xf32>
  %r = vector.shape_cast %v : vector<4x2xf32> to vector<8xf32>
  return %r : vector<8xf32>
}

// CHECK-LABEL: @strided_masked_write
// CHECK: %[[MASK:.*]] = vector.constant_mask [6] : vector<8xi1>
// CHECK: vector.transfer_write %arg1, %{{.*}}, %[[MASK]] {in_bounds = [true]} : vector<8xf32>, memref<3x12xf32, strided<[40, 1], offset: 5>>
func.func @strided_masked_write(%m: memref<3x6x2xf32, strided<[40, 2, 1], offset: 5>>, %x: vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %mask = vector.constant_mask [3, 2] : vector<4x2xi1>
  %v = vector.shape_cast %x : vector<8xf32> to vector<4x2xf32>
  vector.transfer_write %v, %m[%c1, %c1, %c0], %mask {in_bounds = [true, true]} : vector<4x2xf32>, memref<3x6x2xf32, strided<[40, 2, 1], offset: 5>>
  return
}

// CHECK-LABEL: @some_rows
// CHECK: %[[LOW:.*]] = arith.maxsi %arg1, %c0
// CHECK: %[[ROWS:.*]] = arith.minsi %[[LOW]], %c4
// CHECK: %[[COUNT:.*]] = arith.muli %[[ROWS]], %c2
// CHECK: %[[MASK:.*]] = vector.create_mask %[[COUNT]] : vector<8xi1>
// CHECK: %[[FLAT:.*]] = vector.transfer_read %{{.*}}, %[[MASK]] {{.*}} vector<8xf32>
// CHECK-NEXT: return %[[FLAT]]
func.func @some_rows(%m: memref<6x2xf32>, %n: index, %pad: f32) -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %mask = vector.create_mask %n, %c2 : vector<4x2xi1>
  %v = vector.transfer_read %m[%c0, %c0], %pad, %mask : memref<6x2xf32>, vector<4x2xf32>
  %r = vector.shape_cast %v : vector<4x2xf32> to vector<8xf32>
  return %r : vector<8xf32>
}

// CHECK-LABEL: @load_and_store
// CHECK: %[[FLAT:.*]] = vector.load %{{.*}}[%c2] : memref<12xi8>, vector<4xi8>
// CHECK: %[[SUM:.*]] = arith.addi %[[FLAT]], %[[FLAT]]
// CHECK: vector.store %[[SUM]], %{{.*}}[%c1, %c0] : memref<4x4xi8>, vector<4xi8>
// CHECK-NOT: vector.
func.func @load_and_store(%from: memref<6x2xi8>, %to: memref<4x4x1xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = vector.load %from[%c1, %c0] : memref<6x2xi8>, vector<2x2xi8>
  %flat = vector.shape_cast %v : vector<2x2xi8> to vector<4xi8>
  %sum = arith.addi %flat, %flat : vector<4xi8>
  %column = vector.shape_cast %sum : vector<4xi8> to vector<4x1xi8>
  vector.store %column, %to[%c1, %c0, %c0] : memref<4x4x1xi8>, vector<4x1xi8>
  return
}

// CHECK-LABEL: @rows_of_a_tensor
// CHECK: %[[FLAT:.*]] = tensor.collapse_shape %arg0 {{\[}}[0, 1]]
// CHECK: %[[READ:.*]] = vector.transfer_read %[[FLAT]][%c2], %arg1 : tensor<?xf32>, vector<4xf32>
// CHECK: %[[NEG:.*]] = arith.negf %[[READ]]
// CHECK: %[[ONCE:.*]] = vector.transfer_write %[[NEG]], %[[FLAT]][%c0]
// CHECK: %[[TWICE:.*]] = vector.transfer_write %arg2, %[[ONCE]][%c4]
// CHECK: tensor.expand_shape %[[TWICE]] {{.*}} into tensor<?x2xf32>
// CHECK-NEXT: return
func.func @rows_of_a_tensor(%t: tensor<?x2xf32>, %pad: f32, %x: vector<4xf32>) -> (tensor<?x2xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %v = vector.transfer_read %t[%c1, %c0], %pad : tensor<?x2xf32>, vector<2x2xf32>
  %flat = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  %neg = arith.negf %flat : vector<4xf32>
  %w = vector.shape_cast %neg : vector<4xf32> to vector<2x2xf32>
  %once = vector.transfer_write %w, %t[%c0, %c0] : vector<2x2xf32>, tensor<?x2xf32>
  %y = vector.shape_cast %x : vector<4xf32> to vector<2x2xf32>
  %twice = vector.transfer_write %y, %once[%c2, %c0] : vector<2x2xf32>, tensor<?x2xf32>
  return %twice, %neg : tensor<?x2xf32>, vector<4xf32>
}

// What the loop only reads is collapsed before it, and what it carries keeps its shape.
// CHECK-LABEL: @tensors_in_a_loop
// CHECK: tensor.collapse_shape %arg0
// CHECK: scf.for
// CHECK: vector.transfer_read {{.*}} : tensor<8xf32>, vector<4xf32>
// CHECK: vector.transfer_write {{.*}} : vector<2x2xf32>, tensor<4x2xf32>
func.func @tensors_in_a_loop(%from: tensor<4x2xf32>, %to: tensor<4x2xf32>, %x: vector<4xf32>, %pad: f32) -> tensor<4x2xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%t = %to) -> tensor<4x2xf32> {
    %v = vector.transfer_read %from[%i, %c0], %pad : tensor<4x2xf32>, vector<2x2xf32>
    %flat = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
    %sum = arith.addf %flat, %x : vector<4xf32>
    %w = vector.shape_cast %sum : vector<4xf32> to vector<2x2xf32>
    %u = vector.transfer_write %w, %t[%i, %c0] : vector<2x2xf32>, tensor<4x2xf32>
    scf.yield %u : tensor<4x2xf32>
  }
  return %r : tensor<4x2xf32>
}

// CHECK-LABEL: @inside_masks
// CHECK: %[[MASK:.*]] = vector.constant_mask [6] : vector<8xi1>
// CHECK: %[[READ:.*]] = vector.transfer_read %{{.*}}, %[[MASK]] {{.*}} vector<8xf32>
// CHECK: vector.transfer_write %arg1, %{{.*}}, %[[MASK]] {{.*}} vector<8xf32>, memref<12xf32>
// CHECK-NEXT: return %[[READ]]
func.func @inside_masks(%m: memref<6x2xf32>, %x: vector<8xf32>, %pad: f32) -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [3, 2] : vector<4x2xi1>
  %v = vector.mask %mask { vector.transfer_read %m[%c0, %c0], %pad : memref<6x2xf32>, vector<4x2xf32> } : vector<4x2xi1> -> vector<4x2xf32>
  %r = vector.shape_cast %v : vector<4x2xf32> to vector<8xf32>
  %w = vector.shape_cast %x : vector<8xf32> to vector<4x2xf32>
  vector.mask %mask { vector.transfer_write %w, %m[%c0, %c0] : vector<4x2xf32>, memref<6x2xf32> } : vector<4x2xi1>
  return %r : vector<8xf32>
}

// One row needs no view.
// CHECK-LABEL: @one_row
// CHECK: %[[ROW:.*]] = vector.transfer_read %arg0[%c1, %c0], %arg1 : tensor<3x?xf32>, vector<[4]xf32>
// CHECK-NEXT: %[[NEG:.*]] = arith.negf %[[ROW]]
// CHECK-NEXT: vector.transfer_write %[[NEG]], %arg0[%c0, %c1] : vector<[4]xf32>, tensor<3x?xf32>
func.func @one_row(%t: tensor<3x?xf32>, %pad: f32) -> tensor<3x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = vector.transfer_read %t[%c1, %c0], %pad : tensor<3x?xf32>, vector<1x[4]xf32>
  %row = vector.extract %v[0] : vector<[4]xf32> from vector<1x[4]xf32>
  %neg = arith.negf %row : vector<[4]xf32>
  %w = vector.broadcast %neg : vector<[4]xf32> to vector<1x[4]xf32>
  %r = vector.transfer_write %w, %t[%c0, %c1] : vector<1x[4]xf32>, tensor<3x?xf32>
  return %r : tensor<3x?xf32>
}

// CHECK-LABEL: @casts_cancel_instead
// CHECK-NOT: {{shape_cast|collapse_shape}}
// CHECK: return
func.func @casts_cancel_instead(%m: memref<4x2xf32>, %pad: f32) -> vector<4x2xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad : memref<4x2xf32>, vector<4x2xf32>
  %flat = vector.shape_cast %v : vector<4x2xf32> to vector<8xf32>
  %neg = arith.negf %flat : vector<8xf32>
  %r = vector.shape_cast %neg : vector<8xf32> to vector<4x2xf32>
  return %r : vector<4x2xf32>
}

// The rest stay.

// CHECK-LABEL: @short_rows
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @short_rows(%m: memref<4x3xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad : memref<4x3xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @rows_of_unknown_length
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @rows_of_unknown_length(%m: memref<4x?xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad : memref<4x?xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @gaps_between_rows
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @gaps_between_rows(%m: memref<4x2xf32, strided<[3, 1]>>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad : memref<4x2xf32, strided<[3, 1]>>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @padded_columns
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @padded_columns(%m: memref<4x2xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = vector.transfer_read %m[%c0, %c1], %pad : memref<4x2xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @transposed
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @transposed(%m: memref<2x2xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x2xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @repeated
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @repeated(%m: memref<2x2xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (0, j)>} : memref<2x2xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @masked_columns
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @masked_columns(%m: memref<4x2xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [2, 1] : vector<2x2xi1>
  %v = vector.transfer_read %m[%c0, %c0], %pad, %mask : memref<4x2xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @packed
// CHECK: vector.transfer_read {{.*}}, vector<2x2xi4>
// CHECK-NEXT: vector.shape_cast
func.func @packed(%m: memref<4x2xi4>, %pad: i4) -> vector<4xi4> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad : memref<4x2xi4>, vector<2x2xi4>
  %r = vector.shape_cast %v : vector<2x2xi4> to vector<4xi4>
  return %r : vector<4xi4>
}

// CHECK-LABEL: @rows_of_a_slice
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @rows_of_a_slice(%t: tensor<4x3xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %s = tensor.extract_slice %t[0, 1] [4, 2] [1, 1] : tensor<4x3xf32> to tensor<4x2xf32>
  %v = vector.transfer_read %s[%c0, %c0], %pad : tensor<4x2xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @annotated
// CHECK: vector.transfer_read {{.*}}my.tile = [2, 2]{{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @annotated(%m: memref<4x2xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad {my.tile = [2, 2]} : memref<4x2xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: @shared
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @shared(%m: memref<4x2xf32>, %pad: f32) -> (vector<4xf32>, vector<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad : memref<4x2xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r, %v : vector<4xf32>, vector<2x2xf32>
}

// CHECK-LABEL: @kept
// CHECK: vector.transfer_read {{.*}}, vector<2x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @kept(%m: memref<4x2xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0, %c0], %pad {pleat.keep} : memref<4x2xf32>, vector<2x2xf32>
  %r = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  return %r : vector<4xf32>
}
