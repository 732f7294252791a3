// What MLIR reads but does not print.
// RUN: pleat opt %s | FileCheck %s

#same = affine_map<(i) -> (i)>
#trait = {note, iterator_types = ["parallel"], indexing_maps = [#same]}

// CHECK-LABEL: @trait
// CHECK-NEXT: linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : memref<4xf32>) attrs = {note} {
func.func @trait(%a: memref<4xf32>) {
  linalg.generic #trait outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: @implied_body
// CHECK-NEXT: linalg.sub ins(
func.func @implied_body(%a: memref<4xf32>) {
  "linalg.sub"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = arith.subf %x, %y : f32
    linalg.yield %0 : f32
  }) {linalg.memoized_indexing_maps = [#same, #same, #same]} : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  return
}

// The body is what the op means, whatever its name.
// CHECK-LABEL: @other_body
// CHECK-NEXT: linalg.generic
// CHECK: arith.subf %in_0, %in
func.func @other_body(%a: memref<4xf32>) {
  "linalg.sub"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = arith.subf %y, %x : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @other_types
// CHECK-NEXT: linalg.generic
// CHECK: math.absi
func.func @other_types(%a: memref<4xi32>) {
  "linalg.abs"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: i32, %y: i32):
    %0 = math.absi %x : i32
    linalg.yield %0 : i32
  }) : (memref<4xi32>, memref<4xi32>) -> ()
  return
}
