// RUN: %{mlir} -p 'builtin.module(pleat)' --allow-unregistered-dialect --mlir-print-debuginfo \
// RUN:   --mlir-print-local-scope --verify-diagnostics %s | FileCheck %s

// A nested pass sees no other function, and so inlines nothing.
// RUN: %{mlir} -p 'builtin.module(func.func(pleat))' --allow-unregistered-dialect \
// RUN:   --verify-diagnostics %s | FileCheck %s --check-prefix NESTED
// NESTED: func.func private @twice
// NESTED: call @twice

// CHECK-NOT:   @twice
// CHECK-LABEL: func.func @inlined
// CHECK-NEXT:    arith.addf %arg0, %arg0 : f32 loc(callsite("sum" at fused["a", "b"]))
func.func private @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32 loc("sum")
  return %y : f32
}
func.func @inlined(%x: f32) -> f32 {
  %y = call @twice(%x) : (f32) -> f32 loc(fused["a", "b"])
  return %y : f32
}

// CHECK-LABEL: func.func @use_before_definition
// CHECK:         return %arg0
func.func @use_before_definition(%a: tensor<4xi32>) -> tensor<4xi32> {
  cf.br ^define
^use:
  %y = tensor.collapse_shape %x [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  return %y : tensor<4xi32>
^define:
  %x = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  cf.br ^use
}

// The body counts, and not the name.
// CHECK-LABEL: func.func @other_body
// CHECK:         linalg.generic
// CHECK:           arith.mulf
func.func @other_body(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %z = "linalg.add"(%x, %y, %e) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%a: f32, %b: f32, %c: f32):
    %p = arith.mulf %a, %b : f32
    linalg.yield %p : f32
  }) : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %z : tensor<4xf32>
}

// CHECK-LABEL: func.func @booleans
// CHECK-NEXT:    dense<{{\[\[}}true, false, false], [true, true, false]]>
func.func @booleans() -> tensor<2x3xi1> {
  %c = arith.constant dense<[true, false, false, true, true, false]> : tensor<6xi1>
  %r = tensor.expand_shape %c [[0, 1]] output_shape [2, 3] : tensor<6xi1> into tensor<2x3xi1>
  return %r : tensor<2x3xi1>
}

// CHECK-LABEL: func.func @closed
// CHECK:         vector.shape_cast
func.func @closed(%v: vector<4xf32>) {
  // expected-remark @+1 {{'some.region' op is not known to hold ordinary code}}
  "some.region"() ({
    %w = vector.shape_cast %v : vector<4xf32> to vector<4xf32>
    "some.end"(%w) : (vector<4xf32>) -> ()
  }) : () -> ()
  return
}
