// RUN: pleat opt --canonicalize --check=strict %s | FileCheck %s
// RUN: pleat opt -O --check=strict %s | FileCheck %s

// CHECK-LABEL: @unit_broadcast_and_extract_are_casts
// CHECK-NEXT: vector.shape_cast %arg0 : vector<6xf32> to vector<2x3xf32>
// CHECK-NEXT: return
func.func @unit_broadcast_and_extract_are_casts(%x: vector<6xf32>) -> vector<2x3xf32> {
  %b = vector.broadcast %x : vector<6xf32> to vector<1x1x6xf32>
  %c = vector.shape_cast %b : vector<1x1x6xf32> to vector<1x2x3xf32>
  %r = vector.extract %c[0] : vector<2x3xf32> from vector<1x2x3xf32>
  return %r : vector<2x3xf32>
}

// CHECK-LABEL: @cast_broadcast_transpose
// CHECK-NEXT: vector.broadcast %arg0 : vector<3x1xf32> to vector<3x2xf32>
// CHECK-NEXT: return
func.func @cast_broadcast_transpose(%x: vector<3x1xf32>) -> vector<3x2xf32> {
  %s = vector.shape_cast %x : vector<3x1xf32> to vector<3xf32>
  %b = vector.broadcast %s : vector<3xf32> to vector<2x3xf32>
  %r = vector.transpose %b, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  return %r : vector<3x2xf32>
}

// These are too large for a list of their elements.
// CHECK-LABEL: @transposes_across_casts
// CHECK-NEXT: vector.transpose %arg0, [2, 1, 0] : vector<8x6x10xf32> to vector<10x6x8xf32>
// CHECK-NEXT: return
func.func @transposes_across_casts(%x: vector<8x6x10xf32>) -> vector<10x6x8xf32> {
  %0 = vector.shape_cast %x : vector<8x6x10xf32> to vector<48x10xf32>
  %1 = vector.transpose %0, [1, 0] : vector<48x10xf32> to vector<10x48xf32>
  %2 = vector.shape_cast %1 : vector<10x48xf32> to vector<10x8x6xf32>
  %3 = vector.transpose %2, [0, 2, 1] : vector<10x8x6xf32> to vector<10x6x8xf32>
  return %3 : vector<10x6x8xf32>
}

// CHECK-LABEL: @scalable
// CHECK-NEXT: vector.broadcast %arg0 : vector<4x1xf32> to vector<4x[8]xf32>
// CHECK-NEXT: return
func.func @scalable(%x: vector<4x1xf32>) -> vector<4x[8]xf32> {
  %s = vector.shape_cast %x : vector<4x1xf32> to vector<4xf32>
  %b = vector.broadcast %s : vector<4xf32> to vector<[8]x4xf32>
  %r = vector.transpose %b, [1, 0] : vector<[8]x4xf32> to vector<4x[8]xf32>
  return %r : vector<4x[8]xf32>
}

// CHECK-LABEL: @through_a_scalar
// CHECK-NEXT: vector.broadcast %arg0 : vector<1x1xf32> to vector<2x3xf32>
// CHECK-NEXT: vector.extract %arg0[0, 0] : f32 from vector<1x1xf32>
// CHECK-NEXT: return
func.func @through_a_scalar(%x: vector<1x1xf32>) -> (vector<2x3xf32>, f32) {
  %e = vector.extract %x[0, 0] : f32 from vector<1x1xf32>
  %b = vector.broadcast %e : f32 to vector<2x3xf32>
  %c = vector.shape_cast %x : vector<1x1xf32> to vector<f32>
  %s = vector.extract %c[] : f32 from vector<f32>
  return %b, %s : vector<2x3xf32>, f32
}

// CHECK-LABEL: @extract_of_a_repeat
// CHECK-NEXT: %[[ALL:.*]] = vector.broadcast %arg0 : vector<2x4xf32> to vector<3x2x4xf32>
// CHECK-NEXT: %[[ROW:.*]] = vector.extract %[[ALL]][2, 1]
// CHECK-NEXT: return %arg0, %[[ROW]]
func.func @extract_of_a_repeat(%x: vector<2x4xf32>) -> (vector<2x4xf32>, vector<4xf32>) {
  %b = vector.broadcast %x : vector<2x4xf32> to vector<3x2x4xf32>
  %same = vector.extract %b[2] : vector<2x4xf32> from vector<3x2x4xf32>
  %row = vector.extract %b[2, 1] : vector<4xf32> from vector<3x2x4xf32>
  return %same, %row : vector<2x4xf32>, vector<4xf32>
}

// A cast and a broadcast would do for the last result, but only one op would go.
// CHECK-LABEL: @shared
// CHECK-NEXT: vector.shape_cast
// CHECK-NEXT: %[[B:.*]] = vector.broadcast
// CHECK-NEXT: vector.transpose %[[B]]
// CHECK-NEXT: return
func.func @shared(%x: vector<6xf32>) -> (vector<4x2x3xf32>, vector<2x3x4xf32>) {
  %c = vector.shape_cast %x : vector<6xf32> to vector<2x3xf32>
  %b = vector.broadcast %c : vector<2x3xf32> to vector<4x2x3xf32>
  %t = vector.transpose %b, [1, 2, 0] : vector<4x2x3xf32> to vector<2x3x4xf32>
  return %b, %t : vector<4x2x3xf32>, vector<2x3x4xf32>
}

// CHECK-LABEL: @kept
// CHECK-NEXT: vector.shape_cast
// CHECK-NEXT: vector.broadcast {{.*}} {pleat.keep}
// CHECK-NEXT: vector.transpose
func.func @kept(%x: vector<3x1xf32>) -> vector<3x2xf32> {
  %s = vector.shape_cast %x : vector<3x1xf32> to vector<3xf32>
  %b = vector.broadcast %s {pleat.keep} : vector<3xf32> to vector<2x3xf32>
  %r = vector.transpose %b, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  return %r : vector<3x2xf32>
}

// MLIR 22 would take a broadcast to 3x2 and a cast for one broadcast, which gives other values.
// CHECK-LABEL: @not_for_mlir_to_misfold
// CHECK-NOT: vector<3x1xf32> to vector<3x2xf32>
// CHECK: return
func.func @not_for_mlir_to_misfold(%x: vector<3x1xf32>) -> vector<2x3x1xf32> {
  %b = vector.broadcast %x : vector<3x1xf32> to vector<2x3x1xf32>
  %t = vector.transpose %b, [1, 0, 2] : vector<2x3x1xf32> to vector<3x2x1xf32>
  %r = vector.shape_cast %t : vector<3x2x1xf32> to vector<2x3x1xf32>
  return %r : vector<2x3x1xf32>
}

// Three of these are one broadcast to 3x2, whose cast MLIR 22 would fold to other values.
// CHECK-LABEL: @no_misfolded_pair
// CHECK-NEXT: vector.shape_cast %arg0 : vector<3x1xf32> to vector<3x1x1xf32>
// CHECK-NEXT: vector.broadcast
// CHECK-NEXT: vector.shape_cast
// CHECK-NEXT: return
func.func @no_misfolded_pair(%x: vector<3x1xf32>) -> vector<2x3x1xf32> {
  %s = vector.shape_cast %x : vector<3x1xf32> to vector<3xf32>
  %b = vector.broadcast %s : vector<3xf32> to vector<2x3xf32>
  %t = vector.transpose %b, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %r = vector.shape_cast %t : vector<3x2xf32> to vector<2x3x1xf32>
  return %r : vector<2x3x1xf32>
}

// As a cast, the transpose would make such a pair.
// CHECK-LABEL: @idle_transpose_of_broadcast
// CHECK-NEXT: vector.broadcast
// CHECK-NEXT: vector.transpose
// CHECK-NEXT: return
func.func @idle_transpose_of_broadcast(%x: vector<2x1xf32>) -> vector<2x2x1xf32> {
  %b = vector.broadcast %x : vector<2x1xf32> to vector<1x2x2xf32>
  %r = vector.transpose %b, [1, 2, 0] : vector<1x2x2xf32> to vector<2x2x1xf32>
  return %r : vector<2x2x1xf32>
}

// So would the last cast, if it moved above the sum.
// CHECK-LABEL: @broadcast_under_sum
// CHECK: arith.addf {{.*}} : vector<3x2xf32>
func.func @broadcast_under_sum(%x: vector<3x1xf32>, %y: vector<2x3x1xf32>) -> vector<2x3x1xf32> {
  %b = vector.broadcast %x : vector<3x1xf32> to vector<3x2xf32>
  %c = vector.shape_cast %y : vector<2x3x1xf32> to vector<3x2xf32>
  %s = arith.addf %b, %c : vector<3x2xf32>
  %r = vector.shape_cast %s : vector<3x2xf32> to vector<2x3x1xf32>
  return %r : vector<2x3x1xf32>
}

// MLIR 22 lowers no transpose of a scalable vector that is returned.
// CHECK-LABEL: @no_new_scalable_transpose
// CHECK-NOT: vector.transpose
// CHECK: return
func.func @no_new_scalable_transpose(%x: vector<2x[2]xf32>) -> vector<2x3x1x[2]xf32> {
  %a = vector.broadcast %x : vector<2x[2]xf32> to vector<1x2x[2]xf32>
  %c = vector.shape_cast %a : vector<1x2x[2]xf32> to vector<2x1x1x[2]xf32>
  %r = vector.broadcast %c : vector<2x1x1x[2]xf32> to vector<2x3x1x[2]xf32>
  return %r : vector<2x3x1x[2]xf32>
}

// Nor does it lower a broadcast of 1x1 to 4x1x[1].
// CHECK-LABEL: @no_stretch_to_scalable_unit
// CHECK-NEXT: vector.broadcast %arg0 : vector<1x1xf32> to vector<2x1x[2]xf32>
// CHECK-NEXT: vector.shape_cast
func.func @no_stretch_to_scalable_unit(%x: vector<1x1xf32>, %y: vector<4xf32>) -> (vector<4x1x[1]xf32>, vector<4xf32>) {
  %b = vector.broadcast %x : vector<1x1xf32> to vector<2x1x[2]xf32>
  %r = vector.shape_cast %b : vector<2x1x[2]xf32> to vector<4x1x[1]xf32>
  return %r, %y : vector<4x1x[1]xf32>, vector<4xf32>
}
