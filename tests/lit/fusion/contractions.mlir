// Reshapes and views through matmuls and convolutions, which stay named ops or linalg.contract.
// RUN: pleat opt --fewest-reshapes --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// Splitting the heads, transposing and merging them again all dissolve into maps.
// CHECK-LABEL: @attention_scores(
// CHECK: linalg.contract{{.*}}-> (d1, d0, d3)>{{.*}}-> (d2, d0, d3)>{{.*}}-> (d0, d1, d2)>
func.func @attention_scores(%q: tensor<5x2x4xf32>, %k: tensor<5x2x4xf32>) -> tensor<2x5x5xf32> {
  %qt_init = tensor.empty() : tensor<2x5x4xf32>
  %qt = linalg.generic {indexing_maps = [affine_map<(h, s, d) -> (s, h, d)>, affine_map<(h, s, d) -> (h, s, d)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%q : tensor<5x2x4xf32>) outs(%qt_init : tensor<2x5x4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    linalg.yield %in0 : f32
  } -> tensor<2x5x4xf32>
  %kt_init = tensor.empty() : tensor<2x4x5xf32>
  %kt = linalg.generic {indexing_maps = [affine_map<(h, d, s) -> (s, h, d)>, affine_map<(h, d, s) -> (h, d, s)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%k : tensor<5x2x4xf32>) outs(%kt_init : tensor<2x4x5xf32>) {
  ^bb0(%in0: f32, %out: f32):
    linalg.yield %in0 : f32
  } -> tensor<2x4x5xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<2x5x5xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<2x5x5xf32>) -> tensor<2x5x5xf32>
  %r = linalg.batch_matmul ins(%qt, %kt : tensor<2x5x4xf32>, tensor<2x4x5xf32>) outs(%zero : tensor<2x5x5xf32>) -> tensor<2x5x5xf32>
  return %r : tensor<2x5x5xf32>
}

// The rows keep their two dynamic dims.
// CHECK-LABEL: @dynamic_rows(
// CHECK: linalg.batch_matmul{{.*}}-> (d0, d1, d3)>{{.*}}-> (d3, d2)>{{.*}}-> (d0, d1, d2)>
func.func @dynamic_rows(%x: tensor<?x?x4xf32>, %w: tensor<4x6xf32>) -> tensor<?x?x6xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %b = tensor.dim %x, %c0 : tensor<?x?x4xf32>
  %s = tensor.dim %x, %c1 : tensor<?x?x4xf32>
  %n = arith.muli %b, %s : index
  %rows = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x?x4xf32> into tensor<?x4xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty(%n) : tensor<?x6xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<?x6xf32>) -> tensor<?x6xf32>
  %p = linalg.matmul ins(%rows, %w : tensor<?x4xf32>, tensor<4x6xf32>) outs(%zero : tensor<?x6xf32>) -> tensor<?x6xf32>
  %r = tensor.expand_shape %p [[0, 1], [2]] output_shape [%b, %s, 6] : tensor<?x6xf32> into tensor<?x?x6xf32>
  return %r : tensor<?x?x6xf32>
}

// A transposed and broadcast weight is a map of a named op.
// CHECK-LABEL: @broadcast_weight(
// CHECK: linalg.contract{{.*}}-> (d0, d1, d3)>{{.*}}-> (d2, d3)>{{.*}}-> (d0, d1, d2)>
func.func @broadcast_weight(%x: tensor<2x3x4xf32>, %w: tensor<5x4xf32>) -> tensor<2x3x5xf32> {
  %wide_init = tensor.empty() : tensor<2x4x5xf32>
  %wide = linalg.generic {indexing_maps = [affine_map<(b, k, n) -> (n, k)>, affine_map<(b, k, n) -> (b, k, n)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%w : tensor<5x4xf32>) outs(%wide_init : tensor<2x4x5xf32>) {
  ^bb0(%in0: f32, %out: f32):
    linalg.yield %in0 : f32
  } -> tensor<2x4x5xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<2x3x5xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  %r = linalg.batch_matmul ins(%x, %wide : tensor<2x3x4xf32>, tensor<2x4x5xf32>) outs(%zero : tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  return %r : tensor<2x3x5xf32>
}

// A broadcast along the reduced loop stays, since a contraction needs that loop in both inputs.
// CHECK-LABEL: @broadcast_along_sum(
// CHECK: linalg.generic{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
// CHECK: linalg.matmul{{.*}}tensor<3x5xf32>
func.func @broadcast_along_sum(%x: tensor<3x4xf32>, %w: tensor<5xf32>) -> tensor<3x5xf32> {
  %wide_init = tensor.empty() : tensor<4x5xf32>
  %wide = linalg.generic {indexing_maps = [affine_map<(k, n) -> (n)>, affine_map<(k, n) -> (k, n)>], iterator_types = ["parallel", "parallel"]}
      ins(%w : tensor<5xf32>) outs(%wide_init : tensor<4x5xf32>) {
  ^bb0(%in0: f32, %out: f32):
    linalg.yield %in0 : f32
  } -> tensor<4x5xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<3x5xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<3x5xf32>) -> tensor<3x5xf32>
  %r = linalg.matmul ins(%x, %wide : tensor<3x4xf32>, tensor<4x5xf32>) outs(%zero : tensor<3x5xf32>) -> tensor<3x5xf32>
  return %r : tensor<3x5xf32>
}

// Work is never put inside a matmul, but its result is written transposed.
// CHECK-LABEL: @transposed_result(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
// CHECK: math.exp
// CHECK: linalg.matmul{{.*}}-> (d2, d0)>{{.*}}-> (d1, d2)>{{.*}}-> (d0, d1)>
func.func @transposed_result(%x: tensor<3x4xf32>, %w: tensor<4x5xf32>) -> tensor<5x3xf32> {
  %p_init = tensor.empty() : tensor<3x4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<3x4xf32>) outs(%p_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.exp %in0 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<3x5xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<3x5xf32>) -> tensor<3x5xf32>
  %m = linalg.matmul ins(%p, %w : tensor<3x4xf32>, tensor<4x5xf32>) outs(%zero : tensor<3x5xf32>) -> tensor<3x5xf32>
  %r_init = tensor.empty() : tensor<5x3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(j, i) -> (i, j)>, affine_map<(j, i) -> (j, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%m : tensor<3x5xf32>) outs(%r_init : tensor<5x3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    linalg.yield %in0 : f32
  } -> tensor<5x3xf32>
  return %r : tensor<5x3xf32>
}

// A 1x1 convolution is a contraction, so the flattening passes through it.
// CHECK-LABEL: @pointwise_convolution(
// CHECK: linalg.contract{{.*}}-> (d1, d4, d3)>{{.*}}-> (d2, d4, d0, d1)>{{.*}}-> (d0, d2, d3)>
func.func @pointwise_convolution(%x: tensor<1x3x20xf32>, %w: tensor<6x3x1x1xf32>) -> tensor<1x6x20xf32> {
  %image = tensor.expand_shape %x [[0], [1], [2, 3]] output_shape [1, 3, 4, 5] : tensor<1x3x20xf32> into tensor<1x3x4x5xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<1x6x4x5xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<1x6x4x5xf32>) -> tensor<1x6x4x5xf32>
  %c = linalg.conv_2d_nchw_fchw ins(%image, %w : tensor<1x3x4x5xf32>, tensor<6x3x1x1xf32>) outs(%zero : tensor<1x6x4x5xf32>) -> tensor<1x6x4x5xf32>
  %r = tensor.collapse_shape %c [[0], [1], [2, 3]] : tensor<1x6x4x5xf32> into tensor<1x6x20xf32>
  return %r : tensor<1x6x20xf32>
}

// The weights' unit dims share loops with ones that the kernel before takes on.
// CHECK-LABEL: @unit_dims_of_weights(
// CHECK: linalg.generic{{.*}}-> (d2)>{{.*}}-> (d0, d1, d2)>
// CHECK: math.exp
// CHECK: linalg.contract{{.*}}-> (d2, d3, d0, d1)>{{.*}}-> (d0, d1, d3)>{{.*}}-> (d2)>
func.func @unit_dims_of_weights(%x: tensor<4xf32>, %w: tensor<3x4x1x1xf32>, %bias: tensor<3xf32>) -> tensor<3xf32> {
  %p_init = tensor.empty() : tensor<4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%p_init : tensor<4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.exp %in0 : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %matrix = tensor.collapse_shape %w [[0], [1, 2, 3]] : tensor<3x4x1x1xf32> into tensor<3x4xf32>
  %r = linalg.matvec ins(%matrix, %p : tensor<3x4xf32>, tensor<4xf32>) outs(%bias : tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// A windowed convolution is pinned, and the kernel before it writes the shape that it needs.
// CHECK-LABEL: @windowed_convolution(
// CHECK: linalg.generic{{.*}}-> (d1, d2, d3)>{{.*}}-> (d0, d1, d2, d3)>
// CHECK: math.exp
// CHECK: linalg.conv_2d_nchw_fchw{{.*}}tensor<1x6x3x4xf32>
// CHECK: linalg.generic{{.*}}-> (0, d0, d1, d2)>{{.*}}-> (d0, d1, d2)>
func.func @windowed_convolution(%x: tensor<3x4x5xf32>, %w: tensor<6x3x2x2xf32>) -> tensor<6x3x4xf32> {
  %p_init = tensor.empty() : tensor<3x4x5xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x : tensor<3x4x5xf32>) outs(%p_init : tensor<3x4x5xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.exp %in0 : f32
    linalg.yield %v : f32
  } -> tensor<3x4x5xf32>
  %image = tensor.expand_shape %p [[0, 1], [2], [3]] output_shape [1, 3, 4, 5] : tensor<3x4x5xf32> into tensor<1x3x4x5xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<1x6x3x4xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<1x6x3x4xf32>) -> tensor<1x6x3x4xf32>
  %c = linalg.conv_2d_nchw_fchw ins(%image, %w : tensor<1x3x4x5xf32>, tensor<6x3x2x2xf32>) outs(%zero : tensor<1x6x3x4xf32>) -> tensor<1x6x3x4xf32>
  %flat = tensor.collapse_shape %c [[0, 1], [2], [3]] : tensor<1x6x3x4xf32> into tensor<6x3x4xf32>
  %r_init = tensor.empty() : tensor<6x3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%flat : tensor<6x3x4xf32>) outs(%r_init : tensor<6x3x4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.negf %in0 : f32
    linalg.yield %v : f32
  } -> tensor<6x3x4xf32>
  return %r : tensor<6x3x4xf32>
}

// A pooling over the whole image is a reduction, which writes the flat result itself.
// CHECK-LABEL: @global_pooling(
// CHECK: linalg.generic{{.*}}-> (d0, d1, d2, d3)>{{.*}}-> (d0, d1)>
func.func @global_pooling(%x: tensor<2x3x4x4xf32>) -> tensor<2x3xf32> {
  %window = tensor.empty() : tensor<4x4xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<2x3x1x1xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<2x3x1x1xf32>) -> tensor<2x3x1x1xf32>
  %p = linalg.pooling_nchw_sum ins(%x, %window : tensor<2x3x4x4xf32>, tensor<4x4xf32>) outs(%zero : tensor<2x3x1x1xf32>) -> tensor<2x3x1x1xf32>
  %r = tensor.collapse_shape %p [[0], [1, 2, 3]] : tensor<2x3x1x1xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// A quantized op has no maps, so a broadcast weight makes it unbatched instead.
// CHECK-LABEL: @quantized(
// CHECK: linalg.quantized_matmul{{.*}}tensor<6x5xi32>
func.func @quantized(%x: tensor<6x4xi8>, %w: tensor<4x5xi8>, %init: tensor<6x5xi32>) -> tensor<6x5xi32> {
  %a = arith.constant 3 : i32
  %b = arith.constant -2 : i32
  %rows = tensor.expand_shape %x [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xi8> into tensor<2x3x4xi8>
  %start = tensor.expand_shape %init [[0, 1], [2]] output_shape [2, 3, 5] : tensor<6x5xi32> into tensor<2x3x5xi32>
  %e = tensor.empty() : tensor<2x4x5xi8>
  %wide = linalg.broadcast ins(%w : tensor<4x5xi8>) outs(%e : tensor<2x4x5xi8>) dimensions = [0]
  %m = linalg.quantized_batch_matmul ins(%rows, %wide, %a, %b : tensor<2x3x4xi8>, tensor<2x4x5xi8>, i32, i32) outs(%start : tensor<2x3x5xi32>) -> tensor<2x3x5xi32>
  %r = tensor.collapse_shape %m [[0, 1], [2]] : tensor<2x3x5xi32> into tensor<6x5xi32>
  return %r : tensor<6x5xi32>
}
