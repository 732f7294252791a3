// RUN: pleat explain --fewest-reshapes %s | FileCheck %s
// RUN: pleat explain --fewest-reshapes --json %s | %{python} -m json.tool | FileCheck %s --check-prefix=JSON
// RUN: pleat explain --fewest-reshapes --dot %s | FileCheck %s --check-prefix=DOT
// RUN: not pleat explain --dot --json %s 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: error: give --json or --dot, not both

// CHECK:      10 reshapes stay
// CHECK-NEXT: 2  conflicting cuts
// JSON:       "conflicting cuts": 2,
// DOT:        digraph pleat {

// CHECK:      causes.mlir:[[#@LINE+12]]:{{[0-9]+}}: tensor.collapse_shape of 6x4 to 24: cuts 6x4 and 4x6 conflict
// CHECK-NEXT: before: the linalg.generic at [[#@LINE+5]]:{{.*}} broadcasts, transposes or indexes
// CHECK-NEXT: after: the linalg.generic at [[#@LINE+13]]:{{.*}} broadcasts, transposes or indexes
// JSON:       "conflict": "cuts 6x4 and 4x6 conflict",
func.func @conflict(%x: tensor<6x4xf32>, %a: tensor<4xf32>, %b: tensor<6xf32>) -> tensor<4x6xf32> {
  %p_init = tensor.empty() : tensor<6x4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %a : tensor<6x4xf32>, tensor<4xf32>) outs(%p_init : tensor<6x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.addf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<6x4xf32>
  %flat = tensor.collapse_shape %p [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %q = tensor.expand_shape %flat [[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
  %r_init = tensor.empty() : tensor<4x6xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%q, %b : tensor<4x6xf32>, tensor<6xf32>) outs(%r_init : tensor<4x6xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.mulf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}

// The cause lies beyond the matmul, which could have either shape.
// CHECK:      tensor.expand_shape of 5x8 to 5x2x4: function result
// CHECK-NEXT: before: the func.func at {{.*}} takes argument 1 in this shape
// CHECK-NEXT: after: the func.return at [[#@LINE+10]]:3 gives a result of the function
// JSON:       "location": "loc(\"heads \\22split\\22\")",
// DOT:        label="@far &#34;away&#34;\\";
// DOT-NEXT:   [[MATMUL:n[0-9]+]] {{.*}}label="matmul\nline {{[0-9]+}}, reads %arg0 %arg1"
// DOT-NEXT:   [[RESHAPE:n[0-9]+]] {{.*}}label="5x8 to 5x2x4\nfunction result
// DOT-NEXT:   [[MATMUL]] -> [[RESHAPE]]
func.func @"far \"away\"\\"(%x: tensor<5x3xf32>, %w: tensor<3x8xf32>) -> tensor<5x2x4xf32> {
  %zero = arith.constant dense<0.0> : tensor<5x8xf32>
  %m = linalg.matmul ins(%x, %w : tensor<5x3xf32>, tensor<3x8xf32>) outs(%zero : tensor<5x8xf32>) -> tensor<5x8xf32>
  %r = tensor.expand_shape %m [[0], [1, 2]] output_shape [5, 2, 4] : tensor<5x8xf32> into tensor<5x2x4xf32> loc("heads \"split\"")
  return %r : tensor<5x2x4xf32>
}

// CHECK:      tensor.expand_shape of 1x2x20 to 1x2x4x5: windowed axis
// CHECK:      after: the linalg.conv_2d_nchw_fchw at {{.*}} has windowed axes
func.func @window(%x: tensor<1x2x20xf32>, %w: tensor<1x2x2x2xf32>, %init: tensor<1x1x3x4xf32>) -> tensor<1x1x3x4xf32> {
  %image = tensor.expand_shape %x [[0], [1], [2, 3]] output_shape [1, 2, 4, 5] : tensor<1x2x20xf32> into tensor<1x2x4x5xf32>
  %r = linalg.conv_2d_nchw_fchw ins(%image, %w : tensor<1x2x4x5xf32>, tensor<1x2x2x2xf32>) outs(%init : tensor<1x1x3x4xf32>) -> tensor<1x1x3x4xf32>
  return %r : tensor<1x1x3x4xf32>
}

// CHECK:      tensor.expand_shape of 12 to 3x4: slice, pad or concat
// CHECK-NEXT: before: the tensor.extract_slice at {{.*}} that this cut does not divide
func.func @slice(%w: tensor<48xf32>) -> tensor<3x4xf32> {
  %a = tensor.extract_slice %w[6] [12] [1] : tensor<48xf32> to tensor<12xf32>
  %x = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  return %x : tensor<3x4xf32>
}

// CHECK:      tensor.expand_shape of 4 to 4x1: call
// CHECK:      tensor.expand_shape of 4 to 2x2: gathered tensor
func.func private @callee(tensor<4x1xf32>)
func.func @call_and_gather(%x: tensor<4xf32>, %i: index) -> f32 {
  %column = tensor.expand_shape %x [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<4x1xf32>
  call @callee(%column) : (tensor<4x1xf32>) -> ()
  %square = tensor.expand_shape %x [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %r = tensor.extract %square[%i, %i] : tensor<2x2xf32>
  return %r : f32
}

// CHECK:      tensor.collapse_shape of 3x4 to 12: pinned on request
// CHECK:      memref.collapse_shape of 3x4 to 12: view of a buffer
// CHECK:      tensor.reshape of * to ?x?: op with fixed shapes
func.func @itself(%x: tensor<3x4xf32>, %m: memref<3x4xf32>, %u: tensor<*xf32>, %shape: tensor<2xindex>)
    -> (tensor<12xf32>, memref<12xf32>, tensor<?x?xf32>) {
  %a = tensor.collapse_shape %x [[0, 1]] {pleat.keep} : tensor<3x4xf32> into tensor<12xf32>
  %b = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32> into memref<12xf32>
  %c = tensor.reshape %u(%shape) : (tensor<*xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %a, %b, %c : tensor<12xf32>, memref<12xf32>, tensor<?x?xf32>
}
