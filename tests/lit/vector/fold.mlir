// RUN: pleat opt --canonicalize --cse --check=strict %s | FileCheck %s

// CHECK-LABEL: @casts_of_casts
// CHECK-NEXT: vector.shape_cast %arg0 : vector<2x6xf32> to vector<4x3xf32>
// CHECK-NEXT: return
func.func @casts_of_casts(%x: vector<2x6xf32>) -> vector<4x3xf32> {
  %a = vector.shape_cast %x : vector<2x6xf32> to vector<12xf32>
  %b = vector.broadcast %a : vector<12xf32> to vector<1x12xf32>
  %r = vector.shape_cast %b : vector<1x12xf32> to vector<4x3xf32>
  return %r : vector<4x3xf32>
}

// CHECK-LABEL: @constants
// CHECK-DAG: arith.constant dense<{{\[}}[1, 2], [3, 4]]> : vector<2x2xi32>
// CHECK-DAG: arith.constant dense<[2, 3]> : vector<2xi32>
// CHECK-DAG: arith.constant dense<7> : vector<3x2xi32>
// CHECK-NOT: vector.
func.func @constants() -> (vector<2x2xi32>, vector<2xi32>, vector<3x2xi32>) {
  %c = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %a = vector.shape_cast %c : vector<4xi32> to vector<2x2xi32>
  %b = vector.extract_strided_slice %c {offsets = [1], sizes = [2], strides = [1]} : vector<4xi32> to vector<2xi32>
  %seven = arith.constant 7 : i32
  %s = vector.broadcast %seven : i32 to vector<2x3xi32>
  %t = vector.transpose %s, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  return %a, %b, %t : vector<2x2xi32>, vector<2xi32>, vector<3x2xi32>
}

// CHECK-LABEL: @broadcasts
// CHECK-NEXT: vector.broadcast %arg0 : f32 to vector<2x3xf32>
// CHECK-NEXT: vector.broadcast %arg1 : vector<3xf32> to vector<2x2x3xf32>
// CHECK-NEXT: return
func.func @broadcasts(%s: f32, %x: vector<3xf32>) -> (vector<2x3xf32>, vector<2x2x3xf32>) {
  %a = vector.broadcast %s : f32 to vector<6xf32>
  %b = vector.shape_cast %a : vector<6xf32> to vector<2x3xf32>
  %c = vector.broadcast %x : vector<3xf32> to vector<4x3xf32>
  %d = vector.shape_cast %c : vector<4x3xf32> to vector<2x2x3xf32>
  return %b, %d : vector<2x3xf32>, vector<2x2x3xf32>
}

// Stretching an inner unit dim and regrouping is not the same as repeating the whole vector.
// CHECK-LABEL: @stretch_then_cast
// CHECK-NEXT: vector.broadcast %arg0 : vector<3x1xf32> to vector<3x2xf32>
// CHECK-NEXT: vector.shape_cast
func.func @stretch_then_cast(%x: vector<3x1xf32>) -> vector<2x3x1xf32> {
  %b = vector.broadcast %x : vector<3x1xf32> to vector<3x2xf32>
  %r = vector.shape_cast %b : vector<3x2xf32> to vector<2x3x1xf32>
  return %r : vector<2x3x1xf32>
}

// Casts into and out of an elementwise op cancel.
// CHECK-LABEL: @around_elementwise
// CHECK-NEXT: arith.addf %arg0, %arg1 : vector<2x3xf32>
// CHECK-NEXT: return
func.func @around_elementwise(%x: vector<2x3xf32>, %y: vector<2x3xf32>) -> vector<2x3xf32> {
  %a = vector.shape_cast %x : vector<2x3xf32> to vector<6xf32>
  %b = vector.shape_cast %y : vector<2x3xf32> to vector<6xf32>
  %s = arith.addf %a, %b : vector<6xf32>
  %r = vector.shape_cast %s : vector<6xf32> to vector<2x3xf32>
  return %r : vector<2x3xf32>
}

// CHECK-LABEL: @around_expression
// CHECK-NOT: vector<6x
// CHECK: return
func.func @around_expression(%x: vector<2x3xf32>, %s: f32) -> vector<2x3xf16> {
  %a = vector.shape_cast %x : vector<2x3xf32> to vector<6xf32>
  %c = arith.constant dense<[0.0, 1.0, 0.0, 1.0, 0.0, 1.0]> : vector<6xf32>
  %b = vector.broadcast %s : f32 to vector<6xf32>
  %f = vector.fma %a, %a, %b : vector<6xf32>
  %less = arith.cmpf olt, %f, %c : vector<6xf32>
  %picked = arith.select %less, %f, %a : vector<6xi1>, vector<6xf32>
  %half = arith.truncf %picked : vector<6xf32> to vector<6xf16>
  %r = vector.shape_cast %half : vector<6xf16> to vector<2x3xf16>
  return %r : vector<2x3xf16>
}

// Moving the cast would leave as many or more.
// CHECK-LABEL: @no_gain
// CHECK-NEXT: arith.negf %arg0 : vector<6xf32>
// CHECK-NEXT: vector.shape_cast
func.func @no_gain(%x: vector<6xf32>) -> vector<2x3xf32> {
  %s = arith.negf %x : vector<6xf32>
  %r = vector.shape_cast %s : vector<6xf32> to vector<2x3xf32>
  return %r : vector<2x3xf32>
}

// CHECK-LABEL: @transposes
// CHECK-NEXT: vector.shape_cast %arg0 : vector<4x1x3xf32> to vector<1x4x3xf32>
// CHECK-NEXT: vector.transpose %arg0, [2, 1, 0]
// CHECK-NEXT: return %{{.*}}, %{{.*}}, %arg0
func.func @transposes(%x: vector<4x1x3xf32>) -> (vector<1x4x3xf32>, vector<3x1x4xf32>, vector<4x1x3xf32>) {
  %a = vector.transpose %x, [1, 0, 2] : vector<4x1x3xf32> to vector<1x4x3xf32>
  %b = vector.transpose %x, [2, 1, 0] : vector<4x1x3xf32> to vector<3x1x4xf32>
  %c = vector.transpose %b, [2, 1, 0] : vector<3x1x4xf32> to vector<4x1x3xf32>
  return %a, %b, %c : vector<1x4x3xf32>, vector<3x1x4xf32>, vector<4x1x3xf32>
}

// A scalable [1] is no unit dim.
// CHECK-LABEL: @scalable_unit
// CHECK-NEXT: vector.transpose
func.func @scalable_unit(%x: vector<[1]x4xf32>) -> vector<4x[1]xf32> {
  %r = vector.transpose %x, [1, 0] : vector<[1]x4xf32> to vector<4x[1]xf32>
  return %r : vector<4x[1]xf32>
}

// CHECK-LABEL: @slices_of_inserts
// CHECK-NEXT: %[[A:.*]] = vector.extract %arg1[1] : f32 from vector<4xf32>
// CHECK-NEXT: %[[B:.*]] = vector.extract %arg0[0] : vector<4xf32> from vector<3x4xf32>
// CHECK-NEXT: return %[[A]], %[[B]], %arg0
func.func @slices_of_inserts(%x: vector<3x4xf32>, %row: vector<4xf32>) -> (f32, vector<4xf32>, vector<3x4xf32>) {
  %i = vector.insert %row, %x [2] : vector<4xf32> into vector<3x4xf32>
  %a = vector.extract %i[2, 1] : f32 from vector<3x4xf32>
  %b = vector.extract %i[0] : vector<4xf32> from vector<3x4xf32>
  %c = vector.insert %b, %x [0] : vector<4xf32> into vector<3x4xf32>
  return %a, %b, %c : f32, vector<4xf32>, vector<3x4xf32>
}

// CHECK-LABEL: @elements
// CHECK-NEXT: vector.shape_cast %arg0 : vector<4xf32> to vector<2x2xf32>
// CHECK-NEXT: return
func.func @elements(%x: vector<4xf32>) -> vector<2x2xf32> {
  %e:4 = vector.to_elements %x : vector<4xf32>
  %r = vector.from_elements %e#0, %e#1, %e#2, %e#3 : vector<2x2xf32>
  return %r : vector<2x2xf32>
}

// CHECK-LABEL: @masks
// CHECK-NEXT: vector.create_mask %arg0 : vector<4xi1>
// CHECK-NEXT: vector.constant_mask [1, 2] : vector<2x2xi1>
// CHECK-NEXT: return
func.func @masks(%n: index) -> (vector<4xi1>, vector<2x2xi1>) {
  %c1 = arith.constant 1 : index
  %a = vector.create_mask %c1, %n : vector<1x4xi1>
  %b = vector.shape_cast %a : vector<1x4xi1> to vector<4xi1>
  %c = vector.constant_mask [2, 3] : vector<4x4xi1>
  %d = vector.extract_strided_slice %c {offsets = [1, 1], sizes = [2, 2], strides = [1, 1]} : vector<4x4xi1> to vector<2x2xi1>
  return %b, %d : vector<4xi1>, vector<2x2xi1>
}
