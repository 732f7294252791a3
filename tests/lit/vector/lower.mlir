// RUN: pleat opt --vector-lower-shape-cast --check=strict %s | FileCheck %s --implicit-check-not=shape_cast

// A cast between coprime row lengths needs one shuffle for each row of the result.
// CHECK-LABEL: @coprime_rows
// CHECK-NEXT: %[[A:.*]] = vector.extract %arg0[0]
// CHECK-NEXT: %[[B:.*]] = vector.extract %arg0[1]
// CHECK-NEXT: vector.shuffle %[[A]], %[[B]] [0, 1, 2, 3]
// CHECK-NEXT: %[[C:.*]] = vector.extract %arg0[2]
// CHECK-NEXT: vector.shuffle %[[B]], %[[C]] [1, 2, 3, 4]
// CHECK-NEXT: %[[D:.*]] = vector.extract %arg0[3]
// CHECK-NEXT: vector.shuffle %[[C]], %[[D]] [2, 3, 4, 5]
// CHECK-NEXT: ub.poison
// CHECK-COUNT-3: vector.insert %
// CHECK-NEXT: return
func.func @coprime_rows(%x: vector<4x3xf32>) -> vector<3x4xf32> {
  %r = vector.shape_cast %x : vector<4x3xf32> to vector<3x4xf32>
  return %r : vector<3x4xf32>
}

// CHECK-LABEL: @large
// CHECK-NEXT: vector.extract
// CHECK-COUNT-189: = vector.
// CHECK-NEXT: return
func.func @large(%x: vector<64x63xf32>) -> vector<63x64xf32> {
  %r = vector.shape_cast %x : vector<64x63xf32> to vector<63x64xf32>
  return %r : vector<63x64xf32>
}

// Dims that both shapes end in move together.
// CHECK-LABEL: @blocks
// CHECK-COUNT-2: vector.extract {{.*}} vector<3x4x5xf32> from
// CHECK-COUNT-2: vector.insert_strided_slice {{.*}} vector<3x4x5xf32> into
// CHECK-NEXT: return
func.func @blocks(%x: vector<2x3x4x5xf32>) -> vector<6x4x5xf32> {
  %r = vector.shape_cast %x : vector<2x3x4x5xf32> to vector<6x4x5xf32>
  return %r : vector<6x4x5xf32>
}

// CHECK-LABEL: @there_and_back
// CHECK-NEXT: return %arg0
func.func @there_and_back(%x: vector<4x3xf32>) -> vector<4x3xf32> {
  %a = vector.shape_cast %x : vector<4x3xf32> to vector<12xf32>
  %b = vector.shape_cast %a : vector<12xf32> to vector<3x4xf32>
  %r = vector.shape_cast %b : vector<3x4xf32> to vector<4x3xf32>
  return %r : vector<4x3xf32>
}
