// RUN: pleat opt --vector-unroll=shape=2x2 %s -o %t 2> %t.remarks
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t.remarks
// RUN: pleat check --tolerance 0 %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}
// RUN: pleat opt --vector-lower-shape-cast %s -o %t 2> %t.remarks
// RUN: grep -c shape_cast %t | FileCheck %s --check-prefix=LEFT
// RUN: grep -c remark: %t.remarks | FileCheck %s --check-prefix=LEFT
// RUN: pleat check --tolerance 0 %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}
// LEFT: {{^1$}}

// CHECK-LABEL: @fixed_dims
// CHECK-COUNT-2: vector.transfer_read {{.*}} vector<2x[4]xf32>
// CHECK-COUNT-2: arith.mulf {{.*}} : vector<2x[4]xf32>
// CHECK-NOT: arith.mulf
func.func @fixed_dims(%t: tensor<4x7xf32>, %x: vector<4x[4]xf32>, %n: index) -> vector<4x[4]xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 2.0 : f32
  %mask = vector.create_mask %n, %n : vector<4x[4]xi1>
  %y = vector.transfer_read %t[%c0, %c0], %pad, %mask : tensor<4x7xf32>, vector<4x[4]xf32>
  %r = arith.mulf %x, %y : vector<4x[4]xf32>
  return %r : vector<4x[4]xf32>
}

// CHECK-LABEL: @same_rows
// CHECK-NOT: shape_cast
// CHECK-COUNT-3: vector.insert_strided_slice {{.*}} vector<2x[4]xf32> into vector<6x[4]xf32>
func.func @same_rows(%x: vector<2x3x[4]xf32>) -> vector<6x[4]xf32> {
  %r = vector.shape_cast %x : vector<2x3x[4]xf32> to vector<6x[4]xf32>
  return %r : vector<6x[4]xf32>
}

// CHECK-LABEL: @other_rows
// CHECK: vector.scalable.extract {{.*}} vector<[2]xf32> from vector<[6]xf32>
// CHECK: vector.scalable.insert {{.*}} vector<[2]xf32> into vector<[4]xf32>
// CHECK-NOT: shape_cast
func.func @other_rows(%x: vector<2x[6]xf32>) -> vector<3x[4]xf32> {
  %r = vector.shape_cast %x : vector<2x[6]xf32> to vector<3x[4]xf32>
  return %r : vector<3x[4]xf32>
}

// CHECK-LABEL: @inner_fixed_dim
// CHECK-NOT: shape_cast {{.*}} to vector<6x[2]x4xf32>
func.func @inner_fixed_dim(%x: vector<2x3x[2]x4xf32>) -> vector<6x[2]x4xf32> {
  %r = vector.shape_cast %x : vector<2x3x[2]x4xf32> to vector<6x[2]x4xf32>
  return %r : vector<6x[2]x4xf32>
}

// CHECK-LABEL: @stay
// CHECK-NEXT: vector.shape_cast
// CHECK-NEXT: arith.negf {{.*}} : vector<[8]xf32>
// CHECK-NEXT: vector.multi_reduction {{.*}} : vector<[2]x4xf32> to f32
func.func @stay(%x: vector<[2]x4xf32>, %y: vector<[8]xf32>, %s: f32) -> (vector<4x[2]xf32>, vector<[8]xf32>, f32) {
  // REMARK: scalable.mlir:[[@LINE+1]]:8: remark: 'vector.shape_cast' op stays: making vector<[2]x4xf32> into vector<4x[2]xf32> takes a number of moves that depends on vscale
  %a = vector.shape_cast %x : vector<[2]x4xf32> to vector<4x[2]xf32>
  // REMARK: scalable.mlir:[[@LINE+1]]:8: remark: 'arith.negf' op is not unrolled: vector<[8]xf32> exceeds the tile only in scalable dims
  %b = arith.negf %y : vector<[8]xf32>
  // REMARK: scalable.mlir:[[@LINE+1]]:8: remark: 'vector.multi_reduction' op is not unrolled: keeping the order
  %c = vector.multi_reduction <add>, %x, %s [0, 1] : vector<[2]x4xf32> to f32
  return %a, %b, %c : vector<4x[2]xf32>, vector<[8]xf32>, f32
}
