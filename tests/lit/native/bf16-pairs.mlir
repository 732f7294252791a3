// Where the processor can, a sum in f32 takes two products of bf16 at a time.
// RUN: %{long-check} %s %s
// RUN: %{long-check} --target=portable %s %s
func.func @f(%x: tensor<70x96xbf16>, %w: tensor<96x75xbf16>, %start: tensor<70x75xf32>) -> tensor<70x75xf32> {
  %y = linalg.matmul ins(%x, %w : tensor<70x96xbf16>, tensor<96x75xbf16>)
      outs(%start : tensor<70x75xf32>) -> tensor<70x75xf32>
  return %y : tensor<70x75xf32>
}
