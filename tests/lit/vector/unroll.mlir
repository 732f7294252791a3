// RUN: pleat opt --vector-unroll=shape=2x2 --check=strict %s | FileCheck %s
// RUN: pleat opt --vector-unroll='shape=native bits=256' --check=strict %s | FileCheck %s --check-prefix=NATIVE

// CHECK-LABEL: @fits
// CHECK-NEXT: vector.shape_cast %arg0 : vector<4xf32> to vector<2x2xf32>
// CHECK-NEXT: return
func.func @fits(%x: vector<4xf32>) -> vector<2x2xf32> {
  %r = vector.shape_cast %x : vector<4xf32> to vector<2x2xf32>
  return %r : vector<2x2xf32>
}

// Where a slice will do, there is no shuffle.
// CHECK-LABEL: @slices
// CHECK-NEXT: %[[A:.*]] = vector.extract_strided_slice %arg0 {offsets = [0], sizes = [4], strides = [1]}
// CHECK-NEXT: %[[B:.*]] = vector.shape_cast %[[A]] : vector<4xf32> to vector<2x2xf32>
// CHECK-NOT: shuffle
// CHECK: vector.insert_strided_slice %[[B]], %{{.*}} {offsets = [0, 0], strides = [1, 1]}
func.func @slices(%x: vector<8xf32>) -> vector<4x2xf32> {
  %r = vector.shape_cast %x : vector<8xf32> to vector<4x2xf32>
  return %r : vector<4x2xf32>
}

// CHECK-LABEL: @flat_to_square
// CHECK-COUNT-4: vector.shuffle
// CHECK-NOT: vector.shuffle
// CHECK-COUNT-4: vector.insert_strided_slice {{.*}} vector<2x2xf32> into vector<4x4xf32>
// CHECK-NEXT: return
func.func @flat_to_square(%x: vector<16xf32>) -> vector<4x4xf32> {
  %r = vector.shape_cast %x : vector<16xf32> to vector<4x4xf32>
  return %r : vector<4x4xf32>
}

// Whole rows move, so the shuffles pick rows and nothing is cast.
// CHECK-LABEL: @rows_to_square
// CHECK-NOT: shape_cast
// CHECK: vector.shuffle %{{.*}} [0, 2] : vector<2x2xf32>, vector<2x2xf32>
// CHECK-NOT: shape_cast
func.func @rows_to_square(%x: vector<2x8xf32>) -> vector<4x4xf32> {
  %r = vector.shape_cast %x : vector<2x8xf32> to vector<4x4xf32>
  return %r : vector<4x4xf32>
}

// CHECK-LABEL: @edge_tiles
// CHECK-DAG: vector<2x2xi1> into vector<3x5xi1>
// CHECK-DAG: vector<2x1xi1> into vector<3x5xi1>
// CHECK-DAG: vector<{{(1x)?}}2xi1> into vector<3x5xi1>
func.func @edge_tiles(%x: vector<5x3xi1>) -> vector<3x5xi1> {
  %r = vector.shape_cast %x : vector<5x3xi1> to vector<3x5xi1>
  return %r : vector<3x5xi1>
}

// CHECK-LABEL: @reductions
// CHECK: %[[A:.*]] = vector.reduction <add>, %{{[0-9]+}} : vector<2xf32> into f32
// CHECK: vector.reduction <add>, %{{.*}}, %[[A]] : vector<2xf32> into f32
// CHECK: %[[B:.*]] = arith.addf %{{.*}} fastmath<reassoc> : vector<2xf32>
// CHECK-NEXT: vector.reduction <add>, %[[B]] fastmath<reassoc>
// CHECK-NEXT: return
func.func @reductions(%x: vector<4xf32>) -> (f32, f32) {
  %a = vector.reduction <add>, %x : vector<4xf32> into f32
  %b = vector.reduction <add>, %x fastmath<reassoc> : vector<4xf32> into f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: @alignment
// CHECK: vector.load %arg0[%c0] {alignment = 16 : i64} : memref<4xf32>, vector<2xf32>
// CHECK: vector.load %arg0[%c2] : memref<4xf32>, vector<2xf32>
func.func @alignment(%m: memref<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %r = vector.load %m[%c0] {alignment = 16} : memref<4xf32>, vector<4xf32>
  return %r : vector<4xf32>
}

// The widest element of each op decides.
// NATIVE-LABEL: @widths
// NATIVE-COUNT-2: arith.addi {{.*}} : vector<32xi8>
// NATIVE-COUNT-16: arith.extsi {{.*}} : vector<4xi8> to vector<4xi64>
func.func @widths(%x: vector<64xi8>) -> vector<64xi64> {
  %a = arith.addi %x, %x : vector<64xi8>
  %r = arith.extsi %a : vector<64xi8> to vector<64xi64>
  return %r : vector<64xi64>
}

// Three rounds of eight shuffles, where each row alone would take seven.
// NATIVE-LABEL: @transpose
// NATIVE-COUNT-24: vector.shuffle {{.*}} : vector<8xf32>, vector<8xf32>
// NATIVE-NOT: vector.shuffle
func.func @transpose(%x: vector<8x8xf32>) -> vector<8x8xf32> {
  %r = vector.transpose %x, [1, 0] : vector<8x8xf32> to vector<8x8xf32>
  return %r : vector<8x8xf32>
}
