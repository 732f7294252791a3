// RUN: pleat opt --canonicalize --check=strict %s | FileCheck %s

// CHECK-LABEL: @scalable_mask_drops_unit_dims
// CHECK-NEXT: vector.create_mask %arg0 : vector<[4]xi1>
// CHECK-NEXT: return
func.func @scalable_mask_drops_unit_dims(%n: index) -> vector<[4]xi1> {
  %c1 = arith.constant 1 : index
  %m = vector.create_mask %c1, %n, %c1 : vector<1x[4]x1xi1>
  %r = vector.shape_cast %m : vector<1x[4]x1xi1> to vector<[4]xi1>
  return %r : vector<[4]xi1>
}

// CHECK-LABEL: @transposed_and_broadcast
// CHECK-NEXT: %[[TWO:.*]] = arith.constant 2
// CHECK-NEXT: vector.create_mask %[[TWO]], %arg1, %arg0 : vector<2x[4]x3xi1>
// CHECK-NEXT: return
func.func @transposed_and_broadcast(%m: index, %n: index) -> vector<2x[4]x3xi1> {
  %0 = vector.create_mask %m, %n : vector<3x[4]xi1>
  %1 = vector.transpose %0, [1, 0] : vector<3x[4]xi1> to vector<[4]x3xi1>
  %2 = vector.broadcast %1 : vector<[4]x3xi1> to vector<2x[4]x3xi1>
  return %2 : vector<2x[4]x3xi1>
}

// CHECK-LABEL: @merged_and_split
// CHECK-NEXT: vector.constant_mask [8] : vector<16xi1>
// CHECK-NEXT: vector.constant_mask [3] : vector<16xi1>
// CHECK-NEXT: vector.constant_mask [1, 1, 3] : vector<2x2x4xi1>
// CHECK-NEXT: vector.constant_mask [3, 4] : vector<3x[4]xi1>
// CHECK-NEXT: return
func.func @merged_and_split() -> (vector<16xi1>, vector<16xi1>, vector<2x2x4xi1>, vector<3x[4]xi1>) {
  %rows = vector.constant_mask [2, 4] : vector<4x4xi1>
  %0 = vector.shape_cast %rows : vector<4x4xi1> to vector<16xi1>
  %start = vector.constant_mask [1, 3] : vector<4x4xi1>
  %1 = vector.shape_cast %start : vector<4x4xi1> to vector<16xi1>
  %2 = vector.shape_cast %1 : vector<16xi1> to vector<2x2x4xi1>
  %all = vector.constant_mask [12] : vector<[12]xi1>
  %3 = vector.shape_cast %all : vector<[12]xi1> to vector<3x[4]xi1>
  return %0, %1, %2, %3 : vector<16xi1>, vector<16xi1>, vector<2x2x4xi1>, vector<3x[4]xi1>
}

// In a create_mask, 4 is not all of [4].
// CHECK-LABEL: @counted_in_a_scalable_dim
// CHECK: vector.create_mask %{{.*}} : vector<[4]xi1>
// CHECK-NEXT: return
func.func @counted_in_a_scalable_dim() -> vector<[4]xi1> {
  %c4 = arith.constant 4 : index
  %m = vector.create_mask %c4, %c4 : vector<[4]x1xi1>
  %r = vector.shape_cast %m : vector<[4]x1xi1> to vector<[4]xi1>
  return %r : vector<[4]xi1>
}

// CHECK-LABEL: @no_one_mask
// CHECK-COUNT-4: vector.shape_cast
func.func @no_one_mask(%m: index, %n: index) -> (vector<16xi1>, vector<4xi1>, vector<4x4xi1>, vector<4xi1>) {
  %gaps = vector.constant_mask [2, 3] : vector<4x4xi1>
  %0 = vector.shape_cast %gaps : vector<4x4xi1> to vector<16xi1>
  %maybe_empty = vector.create_mask %m, %n : vector<1x4xi1>
  %1 = vector.shape_cast %maybe_empty : vector<1x4xi1> to vector<4xi1>
  %ragged = vector.constant_mask [6] : vector<16xi1>
  %2 = vector.shape_cast %ragged : vector<16xi1> to vector<4x4xi1>
  %kept = vector.constant_mask [1, 2] {pleat.keep} : vector<1x4xi1>
  %3 = vector.shape_cast %kept : vector<1x4xi1> to vector<4xi1>
  return %0, %1, %2, %3 : vector<16xi1>, vector<4xi1>, vector<4x4xi1>, vector<4xi1>
}
