// One pre-norm transformer block: 4 heads of 16, an MLP of 256, any batch size and sequence length.
//
// It is written as exporters write: one op for each operator of the framework, weights broadcast
// over the batch, and reshapes wherever a batch_matmul needs three dims.

#id3 = affine_map<(b, s, d) -> (b, s, d)>
#row3 = affine_map<(b, s, d) -> (b, s, 0)>
#last3 = affine_map<(b, s, d) -> (d)>
#weight = affine_map<(b, i, o) -> (i, o)>
#id4 = affine_map<(b, h, s, t) -> (b, h, s, t)>
#row4 = affine_map<(b, h, s, t) -> (b, h, s, 0)>
#outer4 = affine_map<(b, h, s, t) -> (b, h, s)>

func.func @block(
    %x: tensor<?x?x64xf32>,
    %gain1: tensor<64xf32>, %shift1: tensor<64xf32>,
    %wq: tensor<64x64xf32>, %wk: tensor<64x64xf32>,
    %wv: tensor<64x64xf32>, %wo: tensor<64x64xf32>,
    %gain2: tensor<64xf32>, %shift2: tensor<64xf32>,
    %w_up: tensor<256x64xf32>, %b_up: tensor<256xf32>,
    %w_down: tensor<64x256xf32>, %b_down: tensor<64xf32>) -> tensor<?x?x64xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %heads = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %minus_inf = arith.constant 0xFF800000 : f32
  %width = arith.constant 64.0 : f32
  %epsilon = arith.constant 1.0e-05 : f32
  %scale = arith.constant 0.25 : f32
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1.0 : f32
  %sqrt2 = arith.constant 1.41421354 : f32
  %batch = tensor.dim %x, %c0 : tensor<?x?x64xf32>
  %seq = tensor.dim %x, %c1 : tensor<?x?x64xf32>
  %batch_heads = arith.muli %batch, %heads : index

  // Layer norm.
  %0 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %1 = linalg.fill ins(%zero : f32) outs(%0 : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
  %norm1_mean_sum = linalg.generic {indexing_maps = [#id3, #row3], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x : tensor<?x?x64xf32>) outs(%1 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %2 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %norm1_mean = linalg.generic {indexing_maps = [#id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm1_mean_sum : tensor<?x?x1xf32>) outs(%2 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %width : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %3 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm1_centred = linalg.generic {indexing_maps = [#id3, #row3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x, %norm1_mean : tensor<?x?x64xf32>, tensor<?x?x1xf32>) outs(%3 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %4 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm1_square = linalg.generic {indexing_maps = [#id3, #id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm1_centred, %norm1_centred : tensor<?x?x64xf32>, tensor<?x?x64xf32>) outs(%4 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %5 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %6 = linalg.fill ins(%zero : f32) outs(%5 : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
  %norm1_var_sum = linalg.generic {indexing_maps = [#id3, #row3], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%norm1_square : tensor<?x?x64xf32>) outs(%6 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %7 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %norm1_var = linalg.generic {indexing_maps = [#id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm1_var_sum : tensor<?x?x1xf32>) outs(%7 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %width : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %8 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %norm1_rstd = linalg.generic {indexing_maps = [#id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm1_var : tensor<?x?x1xf32>) outs(%8 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %t = arith.addf %a, %epsilon : f32
    %r = math.rsqrt %t : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %9 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm1_unit = linalg.generic {indexing_maps = [#id3, #row3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm1_centred, %norm1_rstd : tensor<?x?x64xf32>, tensor<?x?x1xf32>) outs(%9 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %10 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm1_scaled = linalg.generic {indexing_maps = [#id3, #last3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm1_unit, %gain1 : tensor<?x?x64xf32>, tensor<64xf32>) outs(%10 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %11 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm1 = linalg.generic {indexing_maps = [#id3, #last3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm1_scaled, %shift1 : tensor<?x?x64xf32>, tensor<64xf32>) outs(%11 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>

  // Queries, keys and values: project, split into heads, and merge the heads into the batch.
  %12 = tensor.empty() : tensor<64x64xf32>
  %q_wt = linalg.transpose ins(%wq : tensor<64x64xf32>) outs(%12 : tensor<64x64xf32>) permutation = [1, 0]
  %13 = tensor.empty(%batch) : tensor<?x64x64xf32>
  %q_wb = linalg.generic {indexing_maps = [#weight, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%q_wt : tensor<64x64xf32>) outs(%13 : tensor<?x64x64xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<?x64x64xf32>
  %14 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %15 = linalg.fill ins(%zero : f32) outs(%14 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %q = linalg.batch_matmul ins(%norm1, %q_wb : tensor<?x?x64xf32>, tensor<?x64x64xf32>) outs(%15 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %q_split = tensor.expand_shape %q [[0], [1], [2, 3]] output_shape [%batch, %seq, 4, 16] : tensor<?x?x64xf32> into tensor<?x?x4x16xf32>
  %16 = tensor.empty(%batch, %seq) : tensor<?x4x?x16xf32>
  %q_heads = linalg.transpose ins(%q_split : tensor<?x?x4x16xf32>) outs(%16 : tensor<?x4x?x16xf32>) permutation = [0, 2, 1, 3]
  %q_flat = tensor.collapse_shape %q_heads [[0, 1], [2], [3]] : tensor<?x4x?x16xf32> into tensor<?x?x16xf32>
  %17 = tensor.empty() : tensor<64x64xf32>
  %k_wt = linalg.transpose ins(%wk : tensor<64x64xf32>) outs(%17 : tensor<64x64xf32>) permutation = [1, 0]
  %18 = tensor.empty(%batch) : tensor<?x64x64xf32>
  %k_wb = linalg.generic {indexing_maps = [#weight, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%k_wt : tensor<64x64xf32>) outs(%18 : tensor<?x64x64xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<?x64x64xf32>
  %19 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %20 = linalg.fill ins(%zero : f32) outs(%19 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %k = linalg.batch_matmul ins(%norm1, %k_wb : tensor<?x?x64xf32>, tensor<?x64x64xf32>) outs(%20 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %k_split = tensor.expand_shape %k [[0], [1], [2, 3]] output_shape [%batch, %seq, 4, 16] : tensor<?x?x64xf32> into tensor<?x?x4x16xf32>
  %21 = tensor.empty(%batch, %seq) : tensor<?x4x16x?xf32>
  %k_heads = linalg.transpose ins(%k_split : tensor<?x?x4x16xf32>) outs(%21 : tensor<?x4x16x?xf32>) permutation = [0, 2, 3, 1]
  %k_flat = tensor.collapse_shape %k_heads [[0, 1], [2], [3]] : tensor<?x4x16x?xf32> into tensor<?x16x?xf32>
  %22 = tensor.empty() : tensor<64x64xf32>
  %v_wt = linalg.transpose ins(%wv : tensor<64x64xf32>) outs(%22 : tensor<64x64xf32>) permutation = [1, 0]
  %23 = tensor.empty(%batch) : tensor<?x64x64xf32>
  %v_wb = linalg.generic {indexing_maps = [#weight, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%v_wt : tensor<64x64xf32>) outs(%23 : tensor<?x64x64xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<?x64x64xf32>
  %24 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %25 = linalg.fill ins(%zero : f32) outs(%24 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %v = linalg.batch_matmul ins(%norm1, %v_wb : tensor<?x?x64xf32>, tensor<?x64x64xf32>) outs(%25 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %v_split = tensor.expand_shape %v [[0], [1], [2, 3]] output_shape [%batch, %seq, 4, 16] : tensor<?x?x64xf32> into tensor<?x?x4x16xf32>
  %26 = tensor.empty(%batch, %seq) : tensor<?x4x?x16xf32>
  %v_heads = linalg.transpose ins(%v_split : tensor<?x?x4x16xf32>) outs(%26 : tensor<?x4x?x16xf32>) permutation = [0, 2, 1, 3]
  %v_flat = tensor.collapse_shape %v_heads [[0, 1], [2], [3]] : tensor<?x4x?x16xf32> into tensor<?x?x16xf32>

  // Scaled scores, and their softmax.
  %27 = tensor.empty(%batch_heads, %seq, %seq) : tensor<?x?x?xf32>
  %28 = linalg.fill ins(%zero : f32) outs(%27 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  %scores_flat = linalg.batch_matmul ins(%q_flat, %k_flat : tensor<?x?x16xf32>, tensor<?x16x?xf32>) outs(%28 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  %scores = tensor.expand_shape %scores_flat [[0, 1], [2], [3]] output_shape [%batch, 4, %seq, %seq] : tensor<?x?x?xf32> into tensor<?x4x?x?xf32>
  %29 = tensor.empty(%batch, %seq, %seq) : tensor<?x4x?x?xf32>
  %scaled = linalg.generic {indexing_maps = [#id4, #id4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%scores : tensor<?x4x?x?xf32>) outs(%29 : tensor<?x4x?x?xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.mulf %a, %scale : f32
    linalg.yield %r : f32
  } -> tensor<?x4x?x?xf32>
  %30 = tensor.empty(%batch, %seq) : tensor<?x4x?xf32>
  %31 = linalg.fill ins(%minus_inf : f32) outs(%30 : tensor<?x4x?xf32>) -> tensor<?x4x?xf32>
  %max = linalg.generic {indexing_maps = [#id4, #outer4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%scaled : tensor<?x4x?x?xf32>) outs(%31 : tensor<?x4x?xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.maximumf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<?x4x?xf32>
  %max_column = tensor.expand_shape %max [[0], [1], [2, 3]] output_shape [%batch, 4, %seq, 1] : tensor<?x4x?xf32> into tensor<?x4x?x1xf32>
  %32 = tensor.empty(%batch, %seq, %seq) : tensor<?x4x?x?xf32>
  %shifted = linalg.generic {indexing_maps = [#id4, #row4, #id4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%scaled, %max_column : tensor<?x4x?x?xf32>, tensor<?x4x?x1xf32>) outs(%32 : tensor<?x4x?x?xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x4x?x?xf32>
  %33 = tensor.empty(%batch, %seq, %seq) : tensor<?x4x?x?xf32>
  %exp = linalg.generic {indexing_maps = [#id4, #id4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%shifted : tensor<?x4x?x?xf32>) outs(%33 : tensor<?x4x?x?xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<?x4x?x?xf32>
  %34 = tensor.empty(%batch, %seq) : tensor<?x4x?x1xf32>
  %35 = linalg.fill ins(%zero : f32) outs(%34 : tensor<?x4x?x1xf32>) -> tensor<?x4x?x1xf32>
  %total = linalg.generic {indexing_maps = [#id4, #row4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%exp : tensor<?x4x?x?xf32>) outs(%35 : tensor<?x4x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<?x4x?x1xf32>
  %36 = tensor.empty(%batch, %seq, %seq) : tensor<?x4x?x?xf32>
  %weights = linalg.generic {indexing_maps = [#id4, #row4, #id4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%exp, %total : tensor<?x4x?x?xf32>, tensor<?x4x?x1xf32>) outs(%36 : tensor<?x4x?x?xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x4x?x?xf32>

  // Mix the values, merge the heads, project, and add the input.
  %weights_flat = tensor.collapse_shape %weights [[0, 1], [2], [3]] : tensor<?x4x?x?xf32> into tensor<?x?x?xf32>
  %37 = tensor.empty(%batch_heads, %seq) : tensor<?x?x16xf32>
  %38 = linalg.fill ins(%zero : f32) outs(%37 : tensor<?x?x16xf32>) -> tensor<?x?x16xf32>
  %mixed_flat = linalg.batch_matmul ins(%weights_flat, %v_flat : tensor<?x?x?xf32>, tensor<?x?x16xf32>) outs(%38 : tensor<?x?x16xf32>) -> tensor<?x?x16xf32>
  %mixed = tensor.expand_shape %mixed_flat [[0, 1], [2], [3]] output_shape [%batch, 4, %seq, 16] : tensor<?x?x16xf32> into tensor<?x4x?x16xf32>
  %39 = tensor.empty(%batch, %seq) : tensor<?x?x4x16xf32>
  %mixed_last = linalg.transpose ins(%mixed : tensor<?x4x?x16xf32>) outs(%39 : tensor<?x?x4x16xf32>) permutation = [0, 2, 1, 3]
  %merged = tensor.collapse_shape %mixed_last [[0], [1], [2, 3]] : tensor<?x?x4x16xf32> into tensor<?x?x64xf32>
  %40 = tensor.empty() : tensor<64x64xf32>
  %attended_wt = linalg.transpose ins(%wo : tensor<64x64xf32>) outs(%40 : tensor<64x64xf32>) permutation = [1, 0]
  %41 = tensor.empty(%batch) : tensor<?x64x64xf32>
  %attended_wb = linalg.generic {indexing_maps = [#weight, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attended_wt : tensor<64x64xf32>) outs(%41 : tensor<?x64x64xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<?x64x64xf32>
  %42 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %43 = linalg.fill ins(%zero : f32) outs(%42 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %attended = linalg.batch_matmul ins(%merged, %attended_wb : tensor<?x?x64xf32>, tensor<?x64x64xf32>) outs(%43 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %44 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %residual = linalg.generic {indexing_maps = [#id3, #id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x, %attended : tensor<?x?x64xf32>, tensor<?x?x64xf32>) outs(%44 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>

  // Layer norm.
  %45 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %46 = linalg.fill ins(%zero : f32) outs(%45 : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
  %norm2_mean_sum = linalg.generic {indexing_maps = [#id3, #row3], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%residual : tensor<?x?x64xf32>) outs(%46 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %47 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %norm2_mean = linalg.generic {indexing_maps = [#id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm2_mean_sum : tensor<?x?x1xf32>) outs(%47 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %width : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %48 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm2_centred = linalg.generic {indexing_maps = [#id3, #row3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%residual, %norm2_mean : tensor<?x?x64xf32>, tensor<?x?x1xf32>) outs(%48 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %49 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm2_square = linalg.generic {indexing_maps = [#id3, #id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm2_centred, %norm2_centred : tensor<?x?x64xf32>, tensor<?x?x64xf32>) outs(%49 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %50 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %51 = linalg.fill ins(%zero : f32) outs(%50 : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
  %norm2_var_sum = linalg.generic {indexing_maps = [#id3, #row3], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%norm2_square : tensor<?x?x64xf32>) outs(%51 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %52 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %norm2_var = linalg.generic {indexing_maps = [#id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm2_var_sum : tensor<?x?x1xf32>) outs(%52 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %width : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %53 = tensor.empty(%batch, %seq) : tensor<?x?x1xf32>
  %norm2_rstd = linalg.generic {indexing_maps = [#id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm2_var : tensor<?x?x1xf32>) outs(%53 : tensor<?x?x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %t = arith.addf %a, %epsilon : f32
    %r = math.rsqrt %t : f32
    linalg.yield %r : f32
  } -> tensor<?x?x1xf32>
  %54 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm2_unit = linalg.generic {indexing_maps = [#id3, #row3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm2_centred, %norm2_rstd : tensor<?x?x64xf32>, tensor<?x?x1xf32>) outs(%54 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %55 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm2_scaled = linalg.generic {indexing_maps = [#id3, #last3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm2_unit, %gain2 : tensor<?x?x64xf32>, tensor<64xf32>) outs(%55 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %56 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %norm2 = linalg.generic {indexing_maps = [#id3, #last3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%norm2_scaled, %shift2 : tensor<?x?x64xf32>, tensor<64xf32>) outs(%56 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>

  // The MLP, with GELU, and the second residual.
  %57 = tensor.empty() : tensor<64x256xf32>
  %up_wt = linalg.transpose ins(%w_up : tensor<256x64xf32>) outs(%57 : tensor<64x256xf32>) permutation = [1, 0]
  %58 = tensor.empty(%batch) : tensor<?x64x256xf32>
  %up_wb = linalg.generic {indexing_maps = [#weight, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%up_wt : tensor<64x256xf32>) outs(%58 : tensor<?x64x256xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<?x64x256xf32>
  %59 = tensor.empty(%batch, %seq) : tensor<?x?x256xf32>
  %60 = linalg.fill ins(%zero : f32) outs(%59 : tensor<?x?x256xf32>) -> tensor<?x?x256xf32>
  %up_mm = linalg.batch_matmul ins(%norm2, %up_wb : tensor<?x?x64xf32>, tensor<?x64x256xf32>) outs(%60 : tensor<?x?x256xf32>) -> tensor<?x?x256xf32>
  %61 = tensor.empty(%batch, %seq) : tensor<?x?x256xf32>
  %up = linalg.generic {indexing_maps = [#id3, #last3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%up_mm, %b_up : tensor<?x?x256xf32>, tensor<256xf32>) outs(%61 : tensor<?x?x256xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x256xf32>
  %62 = tensor.empty(%batch, %seq) : tensor<?x?x256xf32>
  %gelu = linalg.generic {indexing_maps = [#id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%up : tensor<?x?x256xf32>) outs(%62 : tensor<?x?x256xf32>) {
  ^bb0(%a: f32, %out: f32):
    %t = arith.divf %a, %sqrt2 : f32
    %e = math.erf %t : f32
    %p = arith.addf %e, %one : f32
    %h = arith.mulf %p, %half : f32
    %r = arith.mulf %a, %h : f32
    linalg.yield %r : f32
  } -> tensor<?x?x256xf32>
  %63 = tensor.empty() : tensor<256x64xf32>
  %down_wt = linalg.transpose ins(%w_down : tensor<64x256xf32>) outs(%63 : tensor<256x64xf32>) permutation = [1, 0]
  %64 = tensor.empty(%batch) : tensor<?x256x64xf32>
  %down_wb = linalg.generic {indexing_maps = [#weight, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%down_wt : tensor<256x64xf32>) outs(%64 : tensor<?x256x64xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<?x256x64xf32>
  %65 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %66 = linalg.fill ins(%zero : f32) outs(%65 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %down_mm = linalg.batch_matmul ins(%gelu, %down_wb : tensor<?x?x256xf32>, tensor<?x256x64xf32>) outs(%66 : tensor<?x?x64xf32>) -> tensor<?x?x64xf32>
  %67 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %down = linalg.generic {indexing_maps = [#id3, #last3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%down_mm, %b_down : tensor<?x?x64xf32>, tensor<64xf32>) outs(%67 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  %68 = tensor.empty(%batch, %seq) : tensor<?x?x64xf32>
  %y = linalg.generic {indexing_maps = [#id3, #id3, #id3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%residual, %down : tensor<?x?x64xf32>, tensor<?x?x64xf32>) outs(%68 : tensor<?x?x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<?x?x64xf32>
  return %y : tensor<?x?x64xf32>
}
