// One token through quantised weights, which stay packed.
// RUN: %{long-check} %s %s
// RUN: pleat run --bench %s --entry nibbles | grep 'over 8x8$'
// RUN: pleat run --bench %s --entry bytes | grep 'over 128$'
#all = affine_map<(j, g, k) -> (j, g, k)>
#group = affine_map<(j, g, k) -> (j, g)>
func.func @nibbles(%x: tensor<512xf32>, %start: tensor<520xf32>) -> tensor<520xf32> {
  %packed = arith.constant dense_resource<packed> : tensor<520x256x1xi8>
  %zeros = arith.constant dense_resource<zeros> : tensor<520x8xf32>
  %scales = arith.constant dense_resource<scales> : tensor<520x8xf32>
  %c15 = arith.constant dense<15> : tensor<520x256x1xi8>
  %c4 = arith.constant dense<4> : tensor<520x256x1xi8>
  %low = arith.andi %packed, %c15 : tensor<520x256x1xi8>
  %high = arith.shrui %packed, %c4 : tensor<520x256x1xi8>
  %both = tensor.concat dim(2) %low, %high
      : (tensor<520x256x1xi8>, tensor<520x256x1xi8>) -> tensor<520x256x2xi8>
  %rows = tensor.collapse_shape %both [[0], [1, 2]] : tensor<520x256x2xi8> into tensor<520x512xi8>
  %codes = tensor.expand_shape %rows [[0], [1, 2]] output_shape [520, 8, 64]
      : tensor<520x512xi8> into tensor<520x8x64xi8>
  %e = tensor.empty() : tensor<520x8x64xf32>
  %groups = linalg.generic {indexing_maps = [#all, #group, #group, #all],
                            iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%codes, %zeros, %scales : tensor<520x8x64xi8>, tensor<520x8xf32>, tensor<520x8xf32>)
      outs(%e : tensor<520x8x64xf32>) {
  ^bb0(%q: i8, %zero: f32, %scale: f32, %o: f32):
    %f = arith.uitofp %q : i8 to f32
    %d = arith.subf %f, %zero : f32
    %p = arith.mulf %d, %scale : f32
    linalg.yield %p : f32
  } -> tensor<520x8x64xf32>
  %w = tensor.collapse_shape %groups [[0], [1, 2]] : tensor<520x8x64xf32> into tensor<520x512xf32>
  %y = linalg.matvec ins(%w, %x : tensor<520x512xf32>, tensor<512xf32>)
      outs(%start : tensor<520xf32>) -> tensor<520xf32>
  return %y : tensor<520xf32>
}

func.func @bytes(%x: tensor<2x512xf32>, %start: tensor<2x520xf32>) -> tensor<2x520xf32> {
  %codes = arith.constant dense_resource<codes> : tensor<512x520xi8>
  %scale = arith.constant dense<0.01> : tensor<512x520xf32>
  %f = arith.sitofp %codes : tensor<512x520xi8> to tensor<512x520xf32>
  %w = arith.mulf %f, %scale : tensor<512x520xf32>
  %y = linalg.matmul ins(%x, %w : tensor<2x512xf32>, tensor<512x520xf32>)
      outs(%start : tensor<2x520xf32>) -> tensor<2x520xf32>
  return %y : tensor<2x520xf32>
}
