// RUN: pleat opt --canonicalize --cse %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt --canonicalize --cse %s | mlir-opt %}

// CHECK-LABEL: @dense(
// CHECK-NEXT: arith.constant dense<{{\[}}[1, 2], [3, 4]]> : tensor<2x2xi32>
// CHECK-NEXT: return
func.func @dense() -> tensor<2x2xi32> {
  %c = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = tensor.expand_shape %c [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// CHECK-LABEL: @fill(
// CHECK: %[[SIZE:.*]] = arith.muli %arg0, %c4
// CHECK-NEXT: %[[EMPTY:.*]] = tensor.empty(%[[SIZE]]) : tensor<?xf32>
// CHECK-NEXT: linalg.fill ins(%arg1 : f32) outs(%[[EMPTY]]
// CHECK-NEXT: return
func.func @fill(%n: index, %v: f32) -> tensor<?xf32> {
  %e = tensor.empty(%n) : tensor<?x4xf32>
  %f = linalg.fill ins(%v : f32) outs(%e : tensor<?x4xf32>) -> tensor<?x4xf32>
  %r = tensor.collapse_shape %f [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @splat(
// CHECK-NEXT: tensor.splat %arg1[%arg0] : tensor<?x2x2xf32>
// CHECK-NEXT: return
func.func @splat(%n: index, %v: f32) -> tensor<?x2x2xf32> {
  %s = tensor.splat %v[%n] : tensor<?x4xf32>
  %r = tensor.expand_shape %s [[0], [1, 2]] output_shape [%n, 2, 2] : tensor<?x4xf32> into tensor<?x2x2xf32>
  return %r : tensor<?x2x2xf32>
}

// CHECK-LABEL: @from_elements(
// CHECK-NEXT: tensor.from_elements %arg0, %arg1 : tensor<2x1xf32>
// CHECK-NEXT: return
func.func @from_elements(%a: f32, %b: f32) -> tensor<2x1xf32> {
  %t = tensor.from_elements %a, %b : tensor<2xf32>
  %r = tensor.expand_shape %t [[0, 1]] output_shape [2, 1] : tensor<2xf32> into tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}

// CHECK-LABEL: @no_elements(
// CHECK-NEXT: tensor.empty() : tensor<5x0xf32>
// CHECK-NEXT: return
func.func @no_elements(%x: tensor<0x3xf32>) -> tensor<5x0xf32> {
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<0x3xf32> into tensor<0xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [5, 0] : tensor<0xf32> into tensor<5x0xf32>
  return %b : tensor<5x0xf32>
}

// CHECK-LABEL: @constant_size_passes_through_linalg(
// CHECK-NOT: ?x
// CHECK: linalg.exp ins(%arg0 : tensor<4xf32>) outs(%{{.*}} : tensor<4xf32>)
// CHECK-NEXT: return
func.func @constant_size_passes_through_linalg(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %a = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %b = linalg.exp ins(%a : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %r = tensor.cast %b : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @cast_passes_a_collapse(
// CHECK-NEXT: tensor.collapse_shape %arg0 {{.*}} into tensor<6xf32>
// CHECK-NEXT: tensor.cast
// CHECK-NEXT: return
func.func @cast_passes_a_collapse(%x: tensor<2x3xf32>) -> tensor<?xf32> {
  %a = tensor.cast %x : tensor<2x3xf32> to tensor<?x3xf32>
  %r = tensor.collapse_shape %a [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @cast_of_empty(
// CHECK-NEXT: tensor.empty() : tensor<4xf32>
// CHECK-NEXT: return
func.func @cast_of_empty(%n: index) -> tensor<4xf32> {
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = tensor.cast %e : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @casts_through_unranked(
// CHECK-NEXT: return %arg0
func.func @casts_through_unranked(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = tensor.cast %x : tensor<4xf32> to tensor<*xf32>
  %r = tensor.cast %a : tensor<*xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @casts_that_disagree(
// CHECK-NEXT: tensor.cast
// CHECK-NEXT: tensor.cast
func.func @casts_that_disagree(%x: tensor<4xf32>) -> tensor<5xf32> {
  %a = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %r = tensor.cast %a : tensor<?xf32> to tensor<5xf32>
  return %r : tensor<5xf32>
}

// CHECK-LABEL: @negative_size(
// CHECK: tensor.empty(%c-1) : tensor<?xf32>
func.func @negative_size() -> tensor<?xf32> {
  %n = arith.constant -1 : index
  %e = tensor.empty(%n) : tensor<?xf32>
  return %e : tensor<?xf32>
}
