// No pass rewrites a marked op, or looks through it.
// RUN: pleat opt --canonicalize --check=strict %s | FileCheck %s
// RUN: pleat opt --vector-unroll=shape=2 --check=strict %s | FileCheck %s
// RUN: pleat opt --vector-lower-shape-cast --check=strict %s | FileCheck %s

// CHECK-LABEL: @casts(
// CHECK-NEXT: %[[FLAT:.*]] = vector.shape_cast %arg0 {pleat.keep} : vector<2x4xf32> to vector<8xf32>
// CHECK: vector.{{.*}} %[[FLAT]]
func.func @casts(%x: vector<2x4xf32>) -> vector<4x2xf32> {
  %0 = vector.shape_cast %x {pleat.keep} : vector<2x4xf32> to vector<8xf32>
  %1 = vector.shape_cast %0 : vector<8xf32> to vector<4x2xf32>
  return %1 : vector<4x2xf32>
}

// CHECK-LABEL: @splat(
// CHECK-NEXT: %[[ALL:.*]] = vector.broadcast %arg0 {pleat.keep} : f32 to vector<8xf32>
// CHECK-NEXT: vector.extract %[[ALL]][3]
func.func @splat(%x: f32) -> f32 {
  %0 = vector.broadcast %x {pleat.keep} : f32 to vector<8xf32>
  %1 = vector.extract %0[3] : f32 from vector<8xf32>
  return %1 : f32
}

// CHECK-LABEL: @masked(
// CHECK-NEXT: vector.mask %arg1 { vector.reduction <add>, %arg0 {pleat.keep} : vector<8xf32>
func.func @masked(%x: vector<8xf32>, %mask: vector<8xi1>) -> f32 {
  %0 = vector.mask %mask { vector.reduction <add>, %x {pleat.keep} : vector<8xf32> into f32 }
      : vector<8xi1> -> f32
  return %0 : f32
}
