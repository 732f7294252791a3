// relu(x * transpose(w))[:, ids], where the constant w is (row + 1) / 4 throughout each row.
func.func @"*/ layer \22;"(%x: tensor<2x8x16xf32>, %ids: tensor<3xi64>) -> tensor<16x3xf32> {
  %zero = arith.constant 0.0 : f32
  %quarter = arith.constant 0.25 : f32
  %w = tensor.generate {
  ^bb0(%row: index, %column: index):
    %word = arith.index_cast %row : index to i32
    %real = arith.sitofp %word : i32 to f32
    %scaled = math.fma %real, %quarter, %quarter : f32
    tensor.yield %scaled : f32
  } : tensor<32x16xf32>
  %rows = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x8x16xf32> into tensor<16x16xf32>
  %turned = tensor.empty() : tensor<16x32xf32>
  %wt = linalg.transpose ins(%w : tensor<32x16xf32>) outs(%turned : tensor<16x32xf32>) permutation = [1, 0]
  %zeros = linalg.fill ins(%zero : f32) outs(%turned : tensor<16x32xf32>) -> tensor<16x32xf32>
  %product = linalg.matmul ins(%rows, %wt : tensor<16x16xf32>, tensor<16x32xf32>)
      outs(%zeros : tensor<16x32xf32>) -> tensor<16x32xf32>
  %relu = arith.maximumf %product, %zeros : tensor<16x32xf32>
  %bias = arith.constant dense<[0.5, 34.0, -1.0]> : tensor<3xf32>
  %picked = tensor.generate {
  ^bb0(%i: index, %j: index):
    %id = tensor.extract %ids[%j] : tensor<3xi64>
    %at = arith.index_cast %id : i64 to index
    %value = tensor.extract %relu[%i, %at] : tensor<16x32xf32>
    %shift = tensor.extract %bias[%j] : tensor<3xf32>
    %sum = arith.addf %value, %shift : f32
    tensor.yield %sum : f32
  } : tensor<16x3xf32>
  return %picked : tensor<16x3xf32>
}
