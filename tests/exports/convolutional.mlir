// shapes: tensor<3x3x16x16xf32>
// shapes: tensor<1x3x16x16xf32>
// shapes: tensor<4x3x16x16xf32>
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d1, 0, 0)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1)>
#map6 = affine_map<(d0, d1) -> (d0, d1)>
#map7 = affine_map<(d0, d1) -> (d1)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, 0)>
module {
  func.func @main(%arg0: tensor<?x3x16x16xf32>) -> tensor<?x10xf32> {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %c4_i64 = arith.constant 4 : i64
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 0.000000e+00 : f64
    %cst_2 = arith.constant 1.000000e+00 : f32
    %cst_3 = arith.constant dense_resource<torch_tensor_10_torch.float32> : tensor<10xf32>
    %cst_4 = arith.constant dense_resource<torch_tensor_10_2048_torch.float32> : tensor<10x2048xf32>
    %cst_5 = arith.constant dense_resource<torch_tensor_32_torch.float32_3> : tensor<32xf32>
    %cst_6 = arith.constant dense_resource<torch_tensor_32_32_torch.float32> : tensor<32x32xf32>
    %cst_7 = arith.constant dense_resource<torch_tensor_32_torch.float32_2> : tensor<32xf32>
    %cst_8 = arith.constant dense_resource<torch_tensor_32_torch.float32_1> : tensor<32xf32>
    %cst_9 = arith.constant dense_resource<torch_tensor_32_torch.float32> : tensor<32xf32>
    %cst_10 = arith.constant dense_resource<torch_tensor_32_16_1_1_torch.float32> : tensor<32x16x1x1xf32>
    %cst_11 = arith.constant dense_resource<torch_tensor_16_torch.float32_4> : tensor<16xf32>
    %cst_12 = arith.constant dense_resource<torch_tensor_16_torch.float32_3> : tensor<16xf32>
    %cst_13 = arith.constant 1.000000e-05 : f64
    %cst_14 = arith.constant dense_resource<torch_tensor_16_torch.float32_2> : tensor<16xf32>
    %cst_15 = arith.constant dense_resource<torch_tensor_16_torch.float32_1> : tensor<16xf32>
    %cst_16 = arith.constant dense_resource<torch_tensor_16_torch.float32> : tensor<16xf32>
    %cst_17 = arith.constant dense_resource<torch_tensor_16_3_3_3_torch.float32> : tensor<16x3x3x3xf32>
    %c2048_i64 = arith.constant 2048 : i64
    %cst_18 = arith.constant 5.120000e+02 : f32
    %cst_19 = arith.constant 5.120000e+02 : f64
    %cst_20 = arith.constant 6.400000e+01 : f32
    %dim = tensor.dim %arg0, %c0 : tensor<?x3x16x16xf32>
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<?x3x16x16xf32> to tensor<?x3x18x18xf32>
    %0 = tensor.empty(%dim) : tensor<?x16x16x16xf32>
    %broadcasted = linalg.broadcast ins(%cst_16 : tensor<16xf32>) outs(%0 : tensor<?x16x16x16xf32>) dimensions = [0, 2, 3] 
    %1 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%padded, %cst_17 : tensor<?x3x18x18xf32>, tensor<16x3x3x3xf32>) outs(%broadcasted : tensor<?x16x16x16xf32>) -> tensor<?x16x16x16xf32>
    %2 = tensor.empty() : tensor<16xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%cst_14 : tensor<16xf32>) outs(%2 : tensor<16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.truncf %cst_13 : f64 to f32
      %70 = arith.addf %in, %69 : f32
      linalg.yield %70 : f32
    } -> tensor<16xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%3 : tensor<16xf32>) outs(%2 : tensor<16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = math.rsqrt %in : f32
      linalg.yield %69 : f32
    } -> tensor<16xf32>
    %expanded = tensor.expand_shape %cst_15 [[0, 1, 2]] output_shape [16, 1, 1] : tensor<16xf32> into tensor<16x1x1xf32>
    %expanded_21 = tensor.expand_shape %4 [[0, 1, 2]] output_shape [16, 1, 1] : tensor<16xf32> into tensor<16x1x1xf32>
    %5 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%1, %expanded : tensor<?x16x16x16xf32>, tensor<16x1x1xf32>) outs(%0 : tensor<?x16x16x16xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.subf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x16x16x16xf32>
    %6 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%5, %expanded_21 : tensor<?x16x16x16xf32>, tensor<16x1x1xf32>) outs(%0 : tensor<?x16x16x16xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.mulf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x16x16x16xf32>
    %expanded_22 = tensor.expand_shape %cst_12 [[0, 1, 2]] output_shape [16, 1, 1] : tensor<16xf32> into tensor<16x1x1xf32>
    %7 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%6, %expanded_22 : tensor<?x16x16x16xf32>, tensor<16x1x1xf32>) outs(%0 : tensor<?x16x16x16xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.mulf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x16x16x16xf32>
    %expanded_23 = tensor.expand_shape %cst_11 [[0, 1, 2]] output_shape [16, 1, 1] : tensor<16xf32> into tensor<16x1x1xf32>
    %8 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%7, %expanded_23 : tensor<?x16x16x16xf32>, tensor<16x1x1xf32>) outs(%0 : tensor<?x16x16x16xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.addf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x16x16x16xf32>
    %9 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%8 : tensor<?x16x16x16xf32>) outs(%0 : tensor<?x16x16x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.cmpf ugt, %in, %cst : f32
      %70 = arith.select %69, %in, %cst : f32
      linalg.yield %70 : f32
    } -> tensor<?x16x16x16xf32>
    %10 = tensor.empty(%dim) : tensor<?x16x8x8xf32>
    %11 = linalg.fill ins(%cst_0 : f32) outs(%10 : tensor<?x16x8x8xf32>) -> tensor<?x16x8x8xf32>
    %12 = tensor.empty() : tensor<2x2xf32>
    %13 = linalg.pooling_nchw_max {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%9, %12 : tensor<?x16x16x16xf32>, tensor<2x2xf32>) outs(%11 : tensor<?x16x8x8xf32>) -> tensor<?x16x8x8xf32>
    %14 = tensor.empty(%dim) : tensor<?x32x8x8xf32>
    %broadcasted_24 = linalg.broadcast ins(%cst_9 : tensor<32xf32>) outs(%14 : tensor<?x32x8x8xf32>) dimensions = [0, 2, 3] 
    %15 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%13, %cst_10 : tensor<?x16x8x8xf32>, tensor<32x16x1x1xf32>) outs(%broadcasted_24 : tensor<?x32x8x8xf32>) -> tensor<?x32x8x8xf32>
    %16 = arith.index_cast %dim : index to i64
    %17 = arith.cmpi slt, %16, %c0_i64 : i64
    %18 = arith.select %17, %c1_i64, %16 : i64
    %19 = arith.extui %17 : i1 to i64
    %20 = arith.muli %18, %c4_i64 : i64
    %21 = arith.addi %19, %c1_i64 : i64
    %22 = arith.cmpi sle, %21, %c1_i64 : i64
    cf.assert %22, "must have at most one inferred (negative) dimension"
    %23 = arith.muli %16, %c2048_i64 : i64
    %24 = arith.divsi %23, %20 : i64
    %25 = arith.select %17, %24, %16 : i64
    %from_elements = tensor.from_elements %25, %c4_i64, %24 : tensor<3xi64>
    %reshape = tensor.reshape %15(%from_elements) : (tensor<?x32x8x8xf32>, tensor<3xi64>) -> tensor<?x4x512xf32>
    %26 = arith.index_cast %25 : i64 to index
    %27 = tensor.empty(%26) : tensor<?x4x1xf32>
    %28 = linalg.fill ins(%cst : f32) outs(%27 : tensor<?x4x1xf32>) -> tensor<?x4x1xf32>
    %29 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%reshape : tensor<?x4x512xf32>) outs(%28 : tensor<?x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.addf %in, %out : f32
      linalg.yield %69 : f32
    } -> tensor<?x4x1xf32>
    %30 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%29 : tensor<?x4x1xf32>) outs(%27 : tensor<?x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.divf %in, %cst_18 : f32
      linalg.yield %69 : f32
    } -> tensor<?x4x1xf32>
    %31 = tensor.empty(%26) : tensor<?x4x512xf64>
    %32 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%reshape : tensor<?x4x512xf32>) outs(%31 : tensor<?x4x512xf64>) {
    ^bb0(%in: f32, %out: f64):
      %69 = arith.extf %in : f32 to f64
      linalg.yield %69 : f64
    } -> tensor<?x4x512xf64>
    %33 = tensor.empty(%26) : tensor<?x4x1xf64>
    %34 = linalg.fill ins(%cst_1 : f64) outs(%33 : tensor<?x4x1xf64>) -> tensor<?x4x1xf64>
    %35 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%32 : tensor<?x4x512xf64>) outs(%34 : tensor<?x4x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %69 = arith.addf %in, %out : f64
      linalg.yield %69 : f64
    } -> tensor<?x4x1xf64>
    %36 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%35 : tensor<?x4x1xf64>) outs(%33 : tensor<?x4x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %69 = arith.divf %in, %cst_19 : f64
      linalg.yield %69 : f64
    } -> tensor<?x4x1xf64>
    %37 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%32, %36 : tensor<?x4x512xf64>, tensor<?x4x1xf64>) outs(%31 : tensor<?x4x512xf64>) {
    ^bb0(%in: f64, %in_36: f64, %out: f64):
      %69 = arith.subf %in, %in_36 : f64
      linalg.yield %69 : f64
    } -> tensor<?x4x512xf64>
    %38 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%37, %37 : tensor<?x4x512xf64>, tensor<?x4x512xf64>) outs(%31 : tensor<?x4x512xf64>) {
    ^bb0(%in: f64, %in_36: f64, %out: f64):
      %69 = arith.mulf %in, %in_36 : f64
      linalg.yield %69 : f64
    } -> tensor<?x4x512xf64>
    %39 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%38 : tensor<?x4x512xf64>) outs(%34 : tensor<?x4x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %69 = arith.addf %in, %out : f64
      linalg.yield %69 : f64
    } -> tensor<?x4x1xf64>
    %40 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%39 : tensor<?x4x1xf64>) outs(%33 : tensor<?x4x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %69 = arith.divf %in, %cst_19 : f64
      linalg.yield %69 : f64
    } -> tensor<?x4x1xf64>
    %41 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%40 : tensor<?x4x1xf64>) outs(%27 : tensor<?x4x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %69 = arith.truncf %in : f64 to f32
      linalg.yield %69 : f32
    } -> tensor<?x4x1xf32>
    %42 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%41 : tensor<?x4x1xf32>) outs(%27 : tensor<?x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.truncf %cst_13 : f64 to f32
      %70 = arith.addf %in, %69 : f32
      linalg.yield %70 : f32
    } -> tensor<?x4x1xf32>
    %43 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%42 : tensor<?x4x1xf32>) outs(%27 : tensor<?x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = math.rsqrt %in : f32
      linalg.yield %69 : f32
    } -> tensor<?x4x1xf32>
    %44 = tensor.empty(%26) : tensor<?x4x512xf32>
    %45 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%reshape, %30 : tensor<?x4x512xf32>, tensor<?x4x1xf32>) outs(%44 : tensor<?x4x512xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.subf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x4x512xf32>
    %46 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%45, %43 : tensor<?x4x512xf32>, tensor<?x4x1xf32>) outs(%44 : tensor<?x4x512xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.mulf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x4x512xf32>
    %collapsed = tensor.collapse_shape %46 [[0], [1, 2]] : tensor<?x4x512xf32> into tensor<?x2048xf32>
    %47 = arith.index_cast %25 : i64 to index
    %expanded_25 = tensor.expand_shape %collapsed [[0], [1, 2, 3]] output_shape [%47, 32, 8, 8] : tensor<?x2048xf32> into tensor<?x32x8x8xf32>
    %expanded_26 = tensor.expand_shape %cst_8 [[0, 1, 2]] output_shape [32, 1, 1] : tensor<32xf32> into tensor<32x1x1xf32>
    %48 = tensor.empty(%47) : tensor<?x32x8x8xf32>
    %49 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_25, %expanded_26 : tensor<?x32x8x8xf32>, tensor<32x1x1xf32>) outs(%48 : tensor<?x32x8x8xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.mulf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x32x8x8xf32>
    %expanded_27 = tensor.expand_shape %cst_7 [[0, 1, 2]] output_shape [32, 1, 1] : tensor<32xf32> into tensor<32x1x1xf32>
    %50 = linalg.generic {indexing_maps = [#map1, #map2, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%49, %expanded_27 : tensor<?x32x8x8xf32>, tensor<32x1x1xf32>) outs(%48 : tensor<?x32x8x8xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.addf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x32x8x8xf32>
    %51 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%50 : tensor<?x32x8x8xf32>) outs(%48 : tensor<?x32x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.negf %in : f32
      %70 = math.exp %69 : f32
      %71 = arith.addf %70, %cst_2 : f32
      %72 = arith.divf %cst_2, %71 : f32
      linalg.yield %72 : f32
    } -> tensor<?x32x8x8xf32>
    %52 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%51, %50 : tensor<?x32x8x8xf32>, tensor<?x32x8x8xf32>) outs(%48 : tensor<?x32x8x8xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.mulf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x32x8x8xf32>
    %expanded_28 = tensor.expand_shape %52 [[0], [1, 2], [3], [4]] output_shape [%47, 4, 8, 8, 8] : tensor<?x32x8x8xf32> into tensor<?x4x8x8x8xf32>
    %53 = tensor.empty(%47) : tensor<?x8x4x8x8xf32>
    %transposed = linalg.transpose ins(%expanded_28 : tensor<?x4x8x8x8xf32>) outs(%53 : tensor<?x8x4x8x8xf32>) permutation = [0, 2, 1, 3, 4] 
    %collapsed_29 = tensor.collapse_shape %transposed [[0], [1, 2], [3], [4]] : tensor<?x8x4x8x8xf32> into tensor<?x32x8x8xf32>
    %54 = tensor.empty(%47) : tensor<?x32xf32>
    %55 = linalg.fill ins(%cst : f32) outs(%54 : tensor<?x32xf32>) -> tensor<?x32xf32>
    %56 = linalg.generic {indexing_maps = [#map1, #map5], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%collapsed_29 : tensor<?x32x8x8xf32>) outs(%55 : tensor<?x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.addf %in, %out : f32
      linalg.yield %69 : f32
    } -> tensor<?x32xf32>
    %57 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%56 : tensor<?x32xf32>) outs(%54 : tensor<?x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.divf %in, %cst_20 : f32
      linalg.yield %69 : f32
    } -> tensor<?x32xf32>
    %58 = tensor.empty() : tensor<32x32xf32>
    %transposed_30 = linalg.transpose ins(%cst_6 : tensor<32x32xf32>) outs(%58 : tensor<32x32xf32>) permutation = [1, 0] 
    %59 = linalg.matmul ins(%57, %transposed_30 : tensor<?x32xf32>, tensor<32x32xf32>) outs(%55 : tensor<?x32xf32>) -> tensor<?x32xf32>
    %60 = linalg.generic {indexing_maps = [#map6, #map7, #map6], iterator_types = ["parallel", "parallel"]} ins(%59, %cst_5 : tensor<?x32xf32>, tensor<32xf32>) outs(%54 : tensor<?x32xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.addf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x32xf32>
    %61 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel"]} ins(%60 : tensor<?x32xf32>) outs(%54 : tensor<?x32xf32>) {
    ^bb0(%in: f32, %out: f32):
      %69 = arith.negf %in : f32
      %70 = math.exp %69 : f32
      %71 = arith.addf %70, %cst_2 : f32
      %72 = arith.divf %cst_2, %71 : f32
      linalg.yield %72 : f32
    } -> tensor<?x32xf32>
    %expanded_31 = tensor.expand_shape %61 [[0], [1, 2, 3]] output_shape [%47, 32, 1, 1] : tensor<?x32xf32> into tensor<?x32x1x1xf32>
    %62 = linalg.generic {indexing_maps = [#map1, #map8, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed_29, %expanded_31 : tensor<?x32x8x8xf32>, tensor<?x32x1x1xf32>) outs(%48 : tensor<?x32x8x8xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.mulf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x32x8x8xf32>
    %expanded_32 = tensor.expand_shape %62 [[0], [1, 2, 3], [4], [5]] output_shape [%47, 8, 2, 2, 8, 8] : tensor<?x32x8x8xf32> into tensor<?x8x2x2x8x8xf32>
    %63 = tensor.empty(%47) : tensor<?x8x8x2x8x2xf32>
    %transposed_33 = linalg.transpose ins(%expanded_32 : tensor<?x8x2x2x8x8xf32>) outs(%63 : tensor<?x8x8x2x8x2xf32>) permutation = [0, 1, 4, 2, 5, 3] 
    %collapsed_34 = tensor.collapse_shape %transposed_33 [[0], [1, 2, 3, 4, 5]] : tensor<?x8x8x2x8x2xf32> into tensor<?x2048xf32>
    %64 = tensor.empty() : tensor<2048x10xf32>
    %transposed_35 = linalg.transpose ins(%cst_4 : tensor<10x2048xf32>) outs(%64 : tensor<2048x10xf32>) permutation = [1, 0] 
    %65 = tensor.empty(%47) : tensor<?x10xf32>
    %66 = linalg.fill ins(%cst : f32) outs(%65 : tensor<?x10xf32>) -> tensor<?x10xf32>
    %67 = linalg.matmul ins(%collapsed_34, %transposed_35 : tensor<?x2048xf32>, tensor<2048x10xf32>) outs(%66 : tensor<?x10xf32>) -> tensor<?x10xf32>
    %68 = linalg.generic {indexing_maps = [#map6, #map7, #map6], iterator_types = ["parallel", "parallel"]} ins(%67, %cst_3 : tensor<?x10xf32>, tensor<10xf32>) outs(%65 : tensor<?x10xf32>) {
    ^bb0(%in: f32, %in_36: f32, %out: f32):
      %69 = arith.addf %in, %in_36 : f32
      linalg.yield %69 : f32
    } -> tensor<?x10xf32>
    return %68 : tensor<?x10xf32>
  }
}

