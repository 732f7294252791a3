// shapes: tensor<3x3x16x16xf32>
// shapes: tensor<1x3x16x16xf32>
// shapes: tensor<4x3x16x16xf32>
#map = affine_map<(d0, d1, d2) -> (d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map3 = affine_map<(d0, d1, d2) -> (d2)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map7 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map8 = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @main(%arg0: tensor<?x3x16x16xf32>) -> (tensor<?x48xf32>, tensor<?x48xf32>) {
    %true = arith.constant true
    %c3_i64 = arith.constant 3 : i64
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f32
    %c17_i64 = arith.constant 17 : i64
    %c6_i64 = arith.constant 6 : i64
    %c6 = arith.constant 6 : index
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant dense_resource<torch_tensor_48_torch.float32_3> : tensor<48xf32>
    %cst_2 = arith.constant dense_resource<torch_tensor_48_48_torch.float32> : tensor<48x48xf32>
    %cst_3 = arith.constant 0.35355339059327379 : f64
    %cst_4 = arith.constant dense_resource<torch_tensor_144_torch.float32> : tensor<144xf32>
    %cst_5 = arith.constant dense_resource<torch_tensor_144_48_torch.float32> : tensor<144x48xf32>
    %cst_6 = arith.constant 1.000000e-05 : f64
    %cst_7 = arith.constant dense_resource<torch_tensor_48_torch.float32_2> : tensor<48xf32>
    %cst_8 = arith.constant dense_resource<torch_tensor_48_torch.float32_1> : tensor<48xf32>
    %cst_9 = arith.constant dense_resource<torch_tensor_1_1_48_torch.float32> : tensor<1x1x48xf32>
    %cst_10 = arith.constant dense_resource<torch_tensor_48_torch.float32> : tensor<48xf32>
    %cst_11 = arith.constant dense_resource<torch_tensor_48_3_4_4_torch.float32> : tensor<48x3x4x4xf32>
    %cst_12 = arith.constant 4.800000e+01 : f32
    %c306_i64 = arith.constant 306 : i64
    %c2448_i64 = arith.constant 2448 : i64
    %cst_13 = arith.constant 1.600000e+01 : f32
    %dim = tensor.dim %arg0, %c0 : tensor<?x3x16x16xf32>
    %0 = arith.index_cast %dim : index to i64
    %1 = tensor.empty(%dim) : tensor<?x48x4x4xf32>
    %broadcasted = linalg.broadcast ins(%cst_10 : tensor<48xf32>) outs(%1 : tensor<?x48x4x4xf32>) dimensions = [0, 2, 3] 
    %2 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<4> : vector<2xi64>} ins(%arg0, %cst_11 : tensor<?x3x16x16xf32>, tensor<48x3x4x4xf32>) outs(%broadcasted : tensor<?x48x4x4xf32>) -> tensor<?x48x4x4xf32>
    %collapsed = tensor.collapse_shape %2 [[0], [1], [2, 3]] : tensor<?x48x4x4xf32> into tensor<?x48x16xf32>
    %3 = tensor.empty(%dim) : tensor<?x16x48xf32>
    %transposed = linalg.transpose ins(%collapsed : tensor<?x48x16xf32>) outs(%3 : tensor<?x16x48xf32>) permutation = [0, 2, 1] 
    %4 = arith.cmpi slt, %0, %c0_i64 : i64
    %5 = arith.select %4, %c1, %dim : index
    %6 = tensor.empty(%5) : tensor<?x1x48xf32>
    %collapsed_14 = tensor.collapse_shape %cst_9 [[0, 1], [2]] : tensor<1x1x48xf32> into tensor<1x48xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%collapsed_14 : tensor<1x48xf32>) outs(%6 : tensor<?x1x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x1x48xf32>
    %concat = tensor.concat dim(1) %7, %transposed : (tensor<?x1x48xf32>, tensor<?x16x48xf32>) -> tensor<?x17x48xf32>
    %dim_15 = tensor.dim %7, %c0 : tensor<?x1x48xf32>
    %8 = tensor.empty(%dim_15) : tensor<?x17x1xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%8 : tensor<?x17x1xf32>) -> tensor<?x17x1xf32>
    %10 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%concat : tensor<?x17x48xf32>) outs(%9 : tensor<?x17x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.addf %in, %out : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x1xf32>
    %11 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%10 : tensor<?x17x1xf32>) outs(%8 : tensor<?x17x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.divf %in, %cst_12 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x1xf32>
    %12 = arith.index_cast %dim_15 : index to i64
    %13 = arith.cmpi sge, %12, %c0_i64 : i64
    cf.assert %13, "unimplemented: dynamic negative broadcast sizes"
    %14 = tensor.empty(%dim_15) : tensor<?x17x48xf32>
    %15 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%14 : tensor<?x17x48xf32>) {
    ^bb0(%out: f32):
      %87 = linalg.index 0 : index
      %88 = linalg.index 1 : index
      %89 = arith.cmpi eq, %dim_15, %c1 : index
      %90 = arith.select %89, %c0, %87 : index
      %extracted = tensor.extract %11[%90, %88, %c0] : tensor<?x17x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x17x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    %16 = tensor.empty(%dim_15) : tensor<?x17x48xf32>
    %17 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%concat, %15 : tensor<?x17x48xf32>, tensor<?x17x48xf32>) outs(%16 : tensor<?x17x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.subf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x48xf32>
    %18 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%17, %17 : tensor<?x17x48xf32>, tensor<?x17x48xf32>) outs(%16 : tensor<?x17x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.mulf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x48xf32>
    %19 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%18 : tensor<?x17x48xf32>) outs(%9 : tensor<?x17x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.addf %in, %out : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x1xf32>
    %20 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%19 : tensor<?x17x1xf32>) outs(%8 : tensor<?x17x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.divf %in, %cst_12 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x1xf32>
    %21 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20 : tensor<?x17x1xf32>) outs(%8 : tensor<?x17x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.truncf %cst_6 : f64 to f32
      %88 = arith.addf %in, %87 : f32
      linalg.yield %88 : f32
    } -> tensor<?x17x1xf32>
    %22 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%21 : tensor<?x17x1xf32>) outs(%8 : tensor<?x17x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = math.rsqrt %in : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x1xf32>
    cf.assert %13, "unimplemented: dynamic negative broadcast sizes"
    %23 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%14 : tensor<?x17x48xf32>) {
    ^bb0(%out: f32):
      %87 = linalg.index 0 : index
      %88 = linalg.index 1 : index
      %89 = arith.cmpi eq, %dim_15, %c1 : index
      %90 = arith.select %89, %c0, %87 : index
      %extracted = tensor.extract %22[%90, %88, %c0] : tensor<?x17x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x17x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    %24 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%17, %23 : tensor<?x17x48xf32>, tensor<?x17x48xf32>) outs(%16 : tensor<?x17x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.mulf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x48xf32>
    %25 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%24, %cst_8 : tensor<?x17x48xf32>, tensor<48xf32>) outs(%16 : tensor<?x17x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.mulf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x48xf32>
    %26 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%25, %cst_7 : tensor<?x17x48xf32>, tensor<48xf32>) outs(%16 : tensor<?x17x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.addf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x48xf32>
    %27 = tensor.empty() : tensor<48x144xf32>
    %transposed_16 = linalg.transpose ins(%cst_5 : tensor<144x48xf32>) outs(%27 : tensor<48x144xf32>) permutation = [1, 0] 
    %28 = arith.cmpi sge, %12, %c0_i64 : i64
    cf.assert %28, "negative values not allowed in new dimensions"
    %29 = tensor.empty(%dim_15) : tensor<?x48x144xf32>
    %30 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_16 : tensor<48x144xf32>) outs(%29 : tensor<?x48x144xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x144xf32>
    %31 = tensor.empty(%dim_15) : tensor<?x17x144xf32>
    %32 = linalg.fill ins(%cst : f32) outs(%31 : tensor<?x17x144xf32>) -> tensor<?x17x144xf32>
    %33 = linalg.batch_matmul ins(%26, %30 : tensor<?x17x48xf32>, tensor<?x48x144xf32>) outs(%32 : tensor<?x17x144xf32>) -> tensor<?x17x144xf32>
    %34 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%33, %cst_4 : tensor<?x17x144xf32>, tensor<144xf32>) outs(%31 : tensor<?x17x144xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.addf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x144xf32>
    %35 = arith.select %4, %c1_i64, %0 : i64
    %36 = arith.extui %4 : i1 to i64
    %37 = arith.muli %35, %c306_i64 : i64
    %38 = arith.addi %36, %c1_i64 : i64
    %39 = arith.cmpi sle, %38, %c1_i64 : i64
    cf.assert %39, "must have at most one inferred (negative) dimension"
    %40 = arith.muli %12, %c2448_i64 : i64
    %41 = arith.divsi %40, %37 : i64
    %42 = arith.select %4, %41, %0 : i64
    %from_elements = tensor.from_elements %42, %c17_i64, %c3_i64, %c6_i64, %41 : tensor<5xi64>
    %reshape = tensor.reshape %34(%from_elements) : (tensor<?x17x144xf32>, tensor<5xi64>) -> tensor<?x17x3x6x8xf32>
    %43 = arith.index_cast %42 : i64 to index
    %44 = tensor.empty(%43) : tensor<3x?x6x17x8xf32>
    %transposed_17 = linalg.transpose ins(%reshape : tensor<?x17x3x6x8xf32>) outs(%44 : tensor<3x?x6x17x8xf32>) permutation = [2, 0, 3, 1, 4] 
    %extracted_slice = tensor.extract_slice %transposed_17[0, 0, 0, 0, 0] [1, %43, 6, 17, 8] [1, 1, 1, 1, 1] : tensor<3x?x6x17x8xf32> to tensor<1x?x6x17x8xf32>
    %extracted_slice_18 = tensor.extract_slice %transposed_17[1, 0, 0, 0, 0] [1, %43, 6, 17, 8] [1, 1, 1, 1, 1] : tensor<3x?x6x17x8xf32> to tensor<1x?x6x17x8xf32>
    %extracted_slice_19 = tensor.extract_slice %transposed_17[2, 0, 0, 0, 0] [1, %43, 6, 17, 8] [1, 1, 1, 1, 1] : tensor<3x?x6x17x8xf32> to tensor<1x?x6x17x8xf32>
    %collapsed_20 = tensor.collapse_shape %extracted_slice_18 [[0, 1], [2], [3], [4]] : tensor<1x?x6x17x8xf32> into tensor<?x6x17x8xf32>
    %45 = tensor.empty(%43) : tensor<?x6x8x17xf32>
    %transposed_21 = linalg.transpose ins(%collapsed_20 : tensor<?x6x17x8xf32>) outs(%45 : tensor<?x6x8x17xf32>) permutation = [0, 1, 3, 2] 
    %collapsed_22 = tensor.collapse_shape %extracted_slice [[0, 1, 2], [3], [4]] : tensor<1x?x6x17x8xf32> into tensor<?x17x8xf32>
    %collapsed_23 = tensor.collapse_shape %transposed_21 [[0, 1], [2], [3]] : tensor<?x6x8x17xf32> into tensor<?x8x17xf32>
    %46 = arith.muli %43, %c6 : index
    %47 = tensor.empty(%46) : tensor<?x17x17xf32>
    %48 = linalg.fill ins(%cst : f32) outs(%47 : tensor<?x17x17xf32>) -> tensor<?x17x17xf32>
    %49 = linalg.batch_matmul ins(%collapsed_22, %collapsed_23 : tensor<?x17x8xf32>, tensor<?x8x17xf32>) outs(%48 : tensor<?x17x17xf32>) -> tensor<?x17x17xf32>
    %50 = arith.divsi %46, %c6 : index
    %expanded = tensor.expand_shape %49 [[0, 1], [2], [3]] output_shape [%50, 6, 17, 17] : tensor<?x17x17xf32> into tensor<?x6x17x17xf32>
    %51 = tensor.empty(%50) : tensor<?x6x17x17xf32>
    %52 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded : tensor<?x6x17x17xf32>) outs(%51 : tensor<?x6x17x17xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.truncf %cst_3 : f64 to f32
      %88 = arith.mulf %in, %87 : f32
      linalg.yield %88 : f32
    } -> tensor<?x6x17x17xf32>
    %53 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%52 : tensor<?x6x17x17xf32>) outs(%51 : tensor<?x6x17x17xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.addf %in, %cst : f32
      linalg.yield %87 : f32
    } -> tensor<?x6x17x17xf32>
    %54 = tensor.empty(%50) : tensor<?x6x17xi64>
    %55 = linalg.fill ins(%c0_i64 : i64) outs(%54 : tensor<?x6x17xi64>) -> tensor<?x6x17xi64>
    %56 = tensor.empty(%50) : tensor<?x6x17xf32>
    %57 = linalg.fill ins(%cst_0 : f32) outs(%56 : tensor<?x6x17xf32>) -> tensor<?x6x17xf32>
    %58:2 = linalg.generic {indexing_maps = [#map4, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%53 : tensor<?x6x17x17xf32>) outs(%57, %55 : tensor<?x6x17xf32>, tensor<?x6x17xi64>) {
    ^bb0(%in: f32, %out: f32, %out_34: i64):
      %87 = linalg.index 3 : index
      %88 = arith.index_cast %87 : index to i64
      %89 = arith.maximumf %in, %out : f32
      %90 = arith.cmpf ogt, %in, %out : f32
      %91 = arith.select %90, %88, %out_34 : i64
      linalg.yield %89, %91 : f32, i64
    } -> (tensor<?x6x17xf32>, tensor<?x6x17xi64>)
    %expanded_24 = tensor.expand_shape %58#0 [[0], [1], [2, 3]] output_shape [%50, 6, 17, 1] : tensor<?x6x17xf32> into tensor<?x6x17x1xf32>
    %59 = linalg.generic {indexing_maps = [#map4, #map6, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%53, %expanded_24 : tensor<?x6x17x17xf32>, tensor<?x6x17x1xf32>) outs(%51 : tensor<?x6x17x17xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.subf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x6x17x17xf32>
    %60 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%59 : tensor<?x6x17x17xf32>) outs(%51 : tensor<?x6x17x17xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = math.exp %in : f32
      linalg.yield %87 : f32
    } -> tensor<?x6x17x17xf32>
    %61 = tensor.empty(%50) : tensor<?x6x17x1xf32>
    %62 = linalg.fill ins(%cst : f32) outs(%61 : tensor<?x6x17x1xf32>) -> tensor<?x6x17x1xf32>
    %63 = linalg.generic {indexing_maps = [#map4, #map6], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%60 : tensor<?x6x17x17xf32>) outs(%62 : tensor<?x6x17x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.addf %in, %out : f32
      linalg.yield %87 : f32
    } -> tensor<?x6x17x1xf32>
    %64 = linalg.generic {indexing_maps = [#map4, #map6, #map4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%60, %63 : tensor<?x6x17x17xf32>, tensor<?x6x17x1xf32>) outs(%51 : tensor<?x6x17x17xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.divf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x6x17x17xf32>
    %65 = arith.maxui %50, %43 : index
    %collapsed_25 = tensor.collapse_shape %64 [[0, 1], [2], [3]] : tensor<?x6x17x17xf32> into tensor<?x17x17xf32>
    %collapsed_26 = tensor.collapse_shape %extracted_slice_19 [[0, 1, 2], [3], [4]] : tensor<1x?x6x17x8xf32> into tensor<?x17x8xf32>
    %66 = arith.muli %65, %c6 : index
    %67 = tensor.empty(%66) : tensor<?x17x8xf32>
    %68 = linalg.fill ins(%cst : f32) outs(%67 : tensor<?x17x8xf32>) -> tensor<?x17x8xf32>
    %69 = linalg.batch_matmul ins(%collapsed_25, %collapsed_26 : tensor<?x17x17xf32>, tensor<?x17x8xf32>) outs(%68 : tensor<?x17x8xf32>) -> tensor<?x17x8xf32>
    %70 = arith.divsi %66, %c6 : index
    %expanded_27 = tensor.expand_shape %69 [[0, 1], [2], [3]] output_shape [%70, 6, 17, 8] : tensor<?x17x8xf32> into tensor<?x6x17x8xf32>
    %71 = tensor.empty(%70) : tensor<?x17x6x8xf32>
    %transposed_28 = linalg.transpose ins(%expanded_27 : tensor<?x6x17x8xf32>) outs(%71 : tensor<?x17x6x8xf32>) permutation = [0, 2, 1, 3] 
    %collapsed_29 = tensor.collapse_shape %transposed_28 [[0], [1], [2, 3]] : tensor<?x17x6x8xf32> into tensor<?x17x48xf32>
    %72 = tensor.empty() : tensor<48x48xf32>
    %transposed_30 = linalg.transpose ins(%cst_2 : tensor<48x48xf32>) outs(%72 : tensor<48x48xf32>) permutation = [1, 0] 
    %73 = arith.index_cast %70 : index to i64
    %74 = arith.cmpi sge, %73, %c0_i64 : i64
    cf.assert %74, "negative values not allowed in new dimensions"
    %75 = tensor.empty(%70) : tensor<?x48x48xf32>
    %76 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_30 : tensor<48x48xf32>) outs(%75 : tensor<?x48x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x48xf32>
    %77 = tensor.empty(%70) : tensor<?x17x48xf32>
    %78 = linalg.fill ins(%cst : f32) outs(%77 : tensor<?x17x48xf32>) -> tensor<?x17x48xf32>
    %79 = linalg.batch_matmul ins(%collapsed_29, %76 : tensor<?x17x48xf32>, tensor<?x48x48xf32>) outs(%78 : tensor<?x17x48xf32>) -> tensor<?x17x48xf32>
    %80 = linalg.generic {indexing_maps = [#map1, #map3, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%79, %cst_1 : tensor<?x17x48xf32>, tensor<48xf32>) outs(%77 : tensor<?x17x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.addf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x48xf32>
    %81 = arith.cmpi eq, %dim_15, %70 : index
    cf.assert %81, "mismatched size for broadcast"
    %82 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%concat, %80 : tensor<?x17x48xf32>, tensor<?x17x48xf32>) outs(%16 : tensor<?x17x48xf32>) {
    ^bb0(%in: f32, %in_34: f32, %out: f32):
      %87 = arith.addf %in, %in_34 : f32
      linalg.yield %87 : f32
    } -> tensor<?x17x48xf32>
    %extracted_slice_31 = tensor.extract_slice %82[0, 0, 0] [%dim_15, 1, 48] [1, 1, 1] : tensor<?x17x48xf32> to tensor<?x1x48xf32>
    %collapsed_32 = tensor.collapse_shape %extracted_slice_31 [[0, 1], [2]] : tensor<?x1x48xf32> into tensor<?x48xf32>
    %extracted_slice_33 = tensor.extract_slice %82[0, 1, 0] [%dim_15, 16, 48] [1, 1, 1] : tensor<?x17x48xf32> to tensor<?x16x48xf32>
    %83 = tensor.empty(%dim_15) : tensor<?x48xf32>
    %84 = linalg.fill ins(%cst : f32) outs(%83 : tensor<?x48xf32>) -> tensor<?x48xf32>
    %85 = linalg.generic {indexing_maps = [#map1, #map7], iterator_types = ["parallel", "reduction", "parallel"]} ins(%extracted_slice_33 : tensor<?x16x48xf32>) outs(%84 : tensor<?x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.addf %in, %out : f32
      linalg.yield %87 : f32
    } -> tensor<?x48xf32>
    %86 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel"]} ins(%85 : tensor<?x48xf32>) outs(%83 : tensor<?x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      %87 = arith.divf %in, %cst_13 : f32
      linalg.yield %87 : f32
    } -> tensor<?x48xf32>
    return %collapsed_32, %86 : tensor<?x48xf32>, tensor<?x48xf32>
  }
}

