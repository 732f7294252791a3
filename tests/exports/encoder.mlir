// shapes: tensor<3x5xi64>, tensor<3x5xi64>
// shapes: tensor<1x1xi64>, tensor<1x1xi64>
// shapes: tensor<4x32xi64>, tensor<4x32xi64>
#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0) -> (d0)>
#map3 = affine_map<(d0, d1) -> (d0)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
#map5 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map7 = affine_map<(d0, d1, d2) -> (d2)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, d3)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map10 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
#map11 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
module {
  func.func @main(%arg0: tensor<?x?xi64>, %arg1: tensor<?x?xi64>) -> tensor<?x?x48xf32> {
    %true = arith.constant true
    %c48_i64 = arith.constant 48 : i64
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c100 = arith.constant 100 : index
    %cst = arith.constant 0.000000e+00 : f32
    %c6_i64 = arith.constant 6 : i64
    %c8_i64 = arith.constant 8 : i64
    %c6 = arith.constant 6 : index
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 1.000000e+00 : f32
    %cst_2 = arith.constant 5.000000e-01 : f32
    %cst_3 = arith.constant dense_resource<torch_tensor_48_torch.float32_11> : tensor<48xf32>
    %cst_4 = arith.constant dense_resource<torch_tensor_48_torch.float32_10> : tensor<48xf32>
    %cst_5 = arith.constant dense_resource<torch_tensor_48_torch.float32_9> : tensor<48xf32>
    %cst_6 = arith.constant dense_resource<torch_tensor_48_192_torch.float32_1> : tensor<48x192xf32>
    %cst_7 = arith.constant dense_resource<torch_tensor_192_torch.float32_1> : tensor<192xf32>
    %cst_8 = arith.constant dense_resource<torch_tensor_192_48_torch.float32_1> : tensor<192x48xf32>
    %cst_9 = arith.constant dense_resource<torch_tensor_48_torch.float32_8> : tensor<48xf32>
    %cst_10 = arith.constant dense_resource<torch_tensor_48_torch.float32_7> : tensor<48xf32>
    %cst_11 = arith.constant dense_resource<torch_tensor_48_torch.float32_6> : tensor<48xf32>
    %cst_12 = arith.constant dense_resource<torch_tensor_48_48_torch.float32_1> : tensor<48x48xf32>
    %cst_13 = arith.constant dense_resource<torch_tensor_144_torch.float32_1> : tensor<144xf32>
    %cst_14 = arith.constant dense_resource<torch_tensor_144_48_torch.float32_1> : tensor<144x48xf32>
    %cst_15 = arith.constant dense_resource<torch_tensor_48_torch.float32_5> : tensor<48xf32>
    %cst_16 = arith.constant dense_resource<torch_tensor_48_torch.float32_4> : tensor<48xf32>
    %cst_17 = arith.constant dense_resource<torch_tensor_48_torch.float32_3> : tensor<48xf32>
    %cst_18 = arith.constant dense_resource<torch_tensor_48_192_torch.float32> : tensor<48x192xf32>
    %cst_19 = arith.constant dense_resource<torch_tensor_192_torch.float32> : tensor<192xf32>
    %cst_20 = arith.constant dense_resource<torch_tensor_192_48_torch.float32> : tensor<192x48xf32>
    %cst_21 = arith.constant 1.000000e-05 : f64
    %cst_22 = arith.constant dense_resource<torch_tensor_48_torch.float32_2> : tensor<48xf32>
    %cst_23 = arith.constant dense_resource<torch_tensor_48_torch.float32_1> : tensor<48xf32>
    %cst_24 = arith.constant dense_resource<torch_tensor_48_torch.float32> : tensor<48xf32>
    %cst_25 = arith.constant dense_resource<torch_tensor_48_48_torch.float32> : tensor<48x48xf32>
    %cst_26 = arith.constant 0.35355339059327379 : f64
    %cst_27 = arith.constant dense_resource<torch_tensor_144_torch.float32> : tensor<144xf32>
    %cst_28 = arith.constant dense_resource<torch_tensor_144_48_torch.float32> : tensor<144x48xf32>
    %cst_29 = arith.constant dense_resource<torch_tensor_100_48_torch.float32_1> : tensor<100x48xf32>
    %cst_30 = arith.constant dense_resource<torch_tensor_100_48_torch.float32> : tensor<100x48xf32>
    %cst_31 = arith.constant -1.000000e+04 : f32
    %cst_32 = arith.constant 4.800000e+01 : f32
    %cst_33 = arith.constant 1.41421354 : f32
    %dim = tensor.dim %arg0, %c1 : tensor<?x?xi64>
    %0 = arith.index_cast %dim : index to i64
    %dim_34 = tensor.dim %arg1, %c0 : tensor<?x?xi64>
    %1 = arith.index_cast %dim_34 : index to i64
    %dim_35 = tensor.dim %arg0, %c0 : tensor<?x?xi64>
    %2 = tensor.empty(%dim_35, %dim) : tensor<?x?x48xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<?x?xi64>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: i64, %out: f32):
      %184 = arith.index_cast %in : i64 to index
      %185 = linalg.index 2 : index
      %186 = arith.cmpi slt, %184, %c100 : index
      cf.assert %186, "index must be smaller than dim size"
      %187 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %187, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_30[%184, %185] : tensor<100x48xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    %4 = tensor.empty(%dim) : tensor<?xi64>
    %5 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%4 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %184 = linalg.index 0 : index
      %185 = arith.index_cast %184 : index to i64
      linalg.yield %185 : i64
    } -> tensor<?xi64>
    %6 = tensor.empty(%dim) : tensor<?x48xf32>
    %7 = linalg.generic {indexing_maps = [#map3, #map4], iterator_types = ["parallel", "parallel"]} ins(%5 : tensor<?xi64>) outs(%6 : tensor<?x48xf32>) {
    ^bb0(%in: i64, %out: f32):
      %184 = arith.index_cast %in : i64 to index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi slt, %184, %c100 : index
      cf.assert %186, "index must be smaller than dim size"
      %187 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %187, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_29[%184, %185] : tensor<100x48xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x48xf32>
    %8 = linalg.generic {indexing_maps = [#map1, #map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%3, %7 : tensor<?x?x48xf32>, tensor<?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %dim_36 = tensor.dim %arg1, %c1 : tensor<?x?xi64>
    %expanded = tensor.expand_shape %arg1 [[0], [1, 2, 3]] output_shape [%dim_34, 1, 1, %dim_36] : tensor<?x?xi64> into tensor<?x1x1x?xi64>
    %9 = tensor.empty(%dim_34, %dim_36) : tensor<?x1x1x?xf32>
    %10 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded : tensor<?x1x1x?xi64>) outs(%9 : tensor<?x1x1x?xf32>) {
    ^bb0(%in: i64, %out: f32):
      %184 = arith.sitofp %in : i64 to f32
      linalg.yield %184 : f32
    } -> tensor<?x1x1x?xf32>
    %11 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%10 : tensor<?x1x1x?xf32>) outs(%9 : tensor<?x1x1x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.subf %cst_1, %in : f32
      linalg.yield %184 : f32
    } -> tensor<?x1x1x?xf32>
    %12 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%11 : tensor<?x1x1x?xf32>) outs(%9 : tensor<?x1x1x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.mulf %in, %cst_31 : f32
      linalg.yield %184 : f32
    } -> tensor<?x1x1x?xf32>
    %13 = tensor.empty() : tensor<48x144xf32>
    %transposed = linalg.transpose ins(%cst_28 : tensor<144x48xf32>) outs(%13 : tensor<48x144xf32>) permutation = [1, 0] 
    %14 = arith.index_cast %dim_35 : index to i64
    %15 = arith.cmpi sge, %14, %c0_i64 : i64
    cf.assert %15, "negative values not allowed in new dimensions"
    %16 = tensor.empty(%dim_35) : tensor<?x48x144xf32>
    %17 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed : tensor<48x144xf32>) outs(%16 : tensor<?x48x144xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x144xf32>
    %18 = tensor.empty(%dim_35, %dim) : tensor<?x?x144xf32>
    %19 = linalg.fill ins(%cst : f32) outs(%18 : tensor<?x?x144xf32>) -> tensor<?x?x144xf32>
    %20 = linalg.batch_matmul ins(%8, %17 : tensor<?x?x48xf32>, tensor<?x48x144xf32>) outs(%19 : tensor<?x?x144xf32>) -> tensor<?x?x144xf32>
    %21 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20, %cst_27 : tensor<?x?x144xf32>, tensor<144xf32>) outs(%18 : tensor<?x?x144xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x144xf32>
    %extracted_slice = tensor.extract_slice %21[0, 0, 0] [%dim_35, %dim, 48] [1, 1, 1] : tensor<?x?x144xf32> to tensor<?x?x48xf32>
    %extracted_slice_37 = tensor.extract_slice %21[0, 0, 48] [%dim_35, %dim, 48] [1, 1, 1] : tensor<?x?x144xf32> to tensor<?x?x48xf32>
    %extracted_slice_38 = tensor.extract_slice %21[0, 0, 96] [%dim_35, %dim, 48] [1, 1, 1] : tensor<?x?x144xf32> to tensor<?x?x48xf32>
    %22 = arith.cmpi slt, %1, %c0_i64 : i64
    %23 = arith.select %22, %c1_i64, %1 : i64
    %24 = arith.extui %22 : i1 to i64
    %25 = arith.muli %23, %0 : i64
    %26 = arith.addi %24, %c1_i64 : i64
    %27 = arith.cmpi slt, %0, %c0_i64 : i64
    %28 = arith.select %27, %23, %25 : i64
    %29 = arith.select %27, %26, %24 : i64
    %30 = arith.muli %28, %c48_i64 : i64
    %31 = arith.cmpi sle, %29, %c1_i64 : i64
    cf.assert %31, "must have at most one inferred (negative) dimension"
    %32 = arith.muli %14, %0 : i64
    %33 = arith.muli %32, %c48_i64 : i64
    %34 = arith.divsi %33, %30 : i64
    %35 = arith.select %22, %34, %1 : i64
    %36 = arith.select %27, %34, %0 : i64
    %from_elements = tensor.from_elements %35, %36, %c6_i64, %c8_i64 : tensor<4xi64>
    %reshape = tensor.reshape %extracted_slice(%from_elements) : (tensor<?x?x48xf32>, tensor<4xi64>) -> tensor<?x?x6x8xf32>
    %37 = arith.index_cast %35 : i64 to index
    %38 = arith.index_cast %36 : i64 to index
    %39 = tensor.empty(%37, %38) : tensor<?x6x?x8xf32>
    %transposed_39 = linalg.transpose ins(%reshape : tensor<?x?x6x8xf32>) outs(%39 : tensor<?x6x?x8xf32>) permutation = [0, 2, 1, 3] 
    cf.assert %31, "must have at most one inferred (negative) dimension"
    %reshape_40 = tensor.reshape %extracted_slice_37(%from_elements) : (tensor<?x?x48xf32>, tensor<4xi64>) -> tensor<?x?x6x8xf32>
    cf.assert %31, "must have at most one inferred (negative) dimension"
    %reshape_41 = tensor.reshape %extracted_slice_38(%from_elements) : (tensor<?x?x48xf32>, tensor<4xi64>) -> tensor<?x?x6x8xf32>
    %transposed_42 = linalg.transpose ins(%reshape_41 : tensor<?x?x6x8xf32>) outs(%39 : tensor<?x6x?x8xf32>) permutation = [0, 2, 1, 3] 
    %40 = tensor.empty(%37, %38) : tensor<?x6x8x?xf32>
    %transposed_43 = linalg.transpose ins(%reshape_40 : tensor<?x?x6x8xf32>) outs(%40 : tensor<?x6x8x?xf32>) permutation = [0, 2, 3, 1] 
    %collapsed = tensor.collapse_shape %transposed_39 [[0, 1], [2], [3]] : tensor<?x6x?x8xf32> into tensor<?x?x8xf32>
    %collapsed_44 = tensor.collapse_shape %transposed_43 [[0, 1], [2], [3]] : tensor<?x6x8x?xf32> into tensor<?x8x?xf32>
    %41 = arith.muli %37, %c6 : index
    %42 = tensor.empty(%41, %38, %38) : tensor<?x?x?xf32>
    %43 = linalg.fill ins(%cst : f32) outs(%42 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %44 = linalg.batch_matmul ins(%collapsed, %collapsed_44 : tensor<?x?x8xf32>, tensor<?x8x?xf32>) outs(%43 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %45 = arith.divsi %41, %c6 : index
    %expanded_45 = tensor.expand_shape %44 [[0, 1], [2], [3]] output_shape [%45, 6, %38, %38] : tensor<?x?x?xf32> into tensor<?x6x?x?xf32>
    %46 = tensor.empty(%45, %38, %38) : tensor<?x6x?x?xf32>
    %47 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_45 : tensor<?x6x?x?xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.truncf %cst_26 : f64 to f32
      %185 = arith.mulf %in, %184 : f32
      linalg.yield %185 : f32
    } -> tensor<?x6x?x?xf32>
    %48 = arith.cmpi eq, %45, %dim_34 : index
    cf.assert %48, "mismatched size for broadcast"
    %49 = arith.cmpi eq, %38, %dim_36 : index
    cf.assert %49, "mismatched size for broadcast"
    %50 = linalg.generic {indexing_maps = [#map6, #map8, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%47, %12 : tensor<?x6x?x?xf32>, tensor<?x1x1x?xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x?xf32>
    %51 = tensor.empty(%45, %38) : tensor<?x6x?xi64>
    %52 = linalg.fill ins(%c0_i64 : i64) outs(%51 : tensor<?x6x?xi64>) -> tensor<?x6x?xi64>
    %53 = tensor.empty(%45, %38) : tensor<?x6x?xf32>
    %54 = linalg.fill ins(%cst_0 : f32) outs(%53 : tensor<?x6x?xf32>) -> tensor<?x6x?xf32>
    %55:2 = linalg.generic {indexing_maps = [#map6, #map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%50 : tensor<?x6x?x?xf32>) outs(%54, %52 : tensor<?x6x?xf32>, tensor<?x6x?xi64>) {
    ^bb0(%in: f32, %out: f32, %out_78: i64):
      %184 = linalg.index 3 : index
      %185 = arith.index_cast %184 : index to i64
      %186 = arith.maximumf %in, %out : f32
      %187 = arith.cmpf ogt, %in, %out : f32
      %188 = arith.select %187, %185, %out_78 : i64
      linalg.yield %186, %188 : f32, i64
    } -> (tensor<?x6x?xf32>, tensor<?x6x?xi64>)
    %expanded_46 = tensor.expand_shape %55#0 [[0], [1], [2, 3]] output_shape [%45, 6, %38, 1] : tensor<?x6x?xf32> into tensor<?x6x?x1xf32>
    %56 = linalg.generic {indexing_maps = [#map6, #map10, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%50, %expanded_46 : tensor<?x6x?x?xf32>, tensor<?x6x?x1xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.subf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x?xf32>
    %57 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%56 : tensor<?x6x?x?xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = math.exp %in : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x?xf32>
    %58 = tensor.empty(%45, %38) : tensor<?x6x?x1xf32>
    %59 = linalg.fill ins(%cst : f32) outs(%58 : tensor<?x6x?x1xf32>) -> tensor<?x6x?x1xf32>
    %60 = linalg.generic {indexing_maps = [#map6, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%57 : tensor<?x6x?x?xf32>) outs(%59 : tensor<?x6x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x1xf32>
    %61 = linalg.generic {indexing_maps = [#map6, #map10, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%57, %60 : tensor<?x6x?x?xf32>, tensor<?x6x?x1xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.divf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x?xf32>
    %62 = arith.maxui %45, %37 : index
    %collapsed_47 = tensor.collapse_shape %61 [[0, 1], [2], [3]] : tensor<?x6x?x?xf32> into tensor<?x?x?xf32>
    %collapsed_48 = tensor.collapse_shape %transposed_42 [[0, 1], [2], [3]] : tensor<?x6x?x8xf32> into tensor<?x?x8xf32>
    %63 = arith.muli %62, %c6 : index
    %64 = tensor.empty(%63, %38) : tensor<?x?x8xf32>
    %65 = linalg.fill ins(%cst : f32) outs(%64 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %66 = linalg.batch_matmul ins(%collapsed_47, %collapsed_48 : tensor<?x?x?xf32>, tensor<?x?x8xf32>) outs(%65 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %67 = arith.divsi %63, %c6 : index
    %expanded_49 = tensor.expand_shape %66 [[0, 1], [2], [3]] output_shape [%67, 6, %38, 8] : tensor<?x?x8xf32> into tensor<?x6x?x8xf32>
    %68 = tensor.empty(%67, %38) : tensor<?x?x6x8xf32>
    %transposed_50 = linalg.transpose ins(%expanded_49 : tensor<?x6x?x8xf32>) outs(%68 : tensor<?x?x6x8xf32>) permutation = [0, 2, 1, 3] 
    cf.assert %31, "must have at most one inferred (negative) dimension"
    %69 = arith.index_cast %67 : index to i64
    %70 = arith.muli %69, %36 : i64
    %71 = arith.muli %70, %c48_i64 : i64
    %72 = arith.divsi %71, %30 : i64
    %73 = arith.select %22, %72, %1 : i64
    %74 = arith.select %27, %72, %0 : i64
    %from_elements_51 = tensor.from_elements %73, %74, %c48_i64 : tensor<3xi64>
    %reshape_52 = tensor.reshape %transposed_50(%from_elements_51) : (tensor<?x?x6x8xf32>, tensor<3xi64>) -> tensor<?x?x48xf32>
    %75 = tensor.empty() : tensor<48x48xf32>
    %transposed_53 = linalg.transpose ins(%cst_25 : tensor<48x48xf32>) outs(%75 : tensor<48x48xf32>) permutation = [1, 0] 
    %76 = arith.index_cast %73 : i64 to index
    %77 = arith.index_cast %74 : i64 to index
    %78 = arith.cmpi sge, %73, %c0_i64 : i64
    cf.assert %78, "negative values not allowed in new dimensions"
    %79 = tensor.empty(%76) : tensor<?x48x48xf32>
    %80 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_53 : tensor<48x48xf32>) outs(%79 : tensor<?x48x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x48xf32>
    %81 = tensor.empty(%76, %77) : tensor<?x?x48xf32>
    %82 = linalg.fill ins(%cst : f32) outs(%81 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %83 = linalg.batch_matmul ins(%reshape_52, %80 : tensor<?x?x48xf32>, tensor<?x48x48xf32>) outs(%82 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %84 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%83, %cst_24 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%81 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %85 = arith.cmpi eq, %dim_35, %76 : index
    cf.assert %85, "mismatched size for broadcast"
    %86 = arith.cmpi eq, %dim, %77 : index
    cf.assert %86, "mismatched size for broadcast"
    %87 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8, %84 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %88 = tensor.empty(%dim_35, %dim) : tensor<?x?x1xf32>
    %89 = linalg.fill ins(%cst : f32) outs(%88 : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
    %90 = linalg.generic {indexing_maps = [#map1, #map11], iterator_types = ["parallel", "parallel", "reduction"]} ins(%87 : tensor<?x?x48xf32>) outs(%89 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %91 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%90 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_32 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %92 = arith.cmpi sge, %14, %c0_i64 : i64
    cf.assert %92, "unimplemented: dynamic negative broadcast sizes"
    %93 = arith.cmpi sge, %0, %c0_i64 : i64
    cf.assert %93, "unimplemented: dynamic negative broadcast sizes"
    %94 = tensor.empty(%dim_35, %dim) : tensor<?x?x48xf32>
    %95 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%94 : tensor<?x?x48xf32>) {
    ^bb0(%out: f32):
      %184 = linalg.index 0 : index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi eq, %dim_35, %c1 : index
      %187 = arith.select %186, %c0, %184 : index
      %188 = arith.cmpi eq, %dim, %c1 : index
      %189 = arith.select %188, %c0, %185 : index
      %extracted = tensor.extract %91[%187, %189, %c0] : tensor<?x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %96 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%87, %95 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.subf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %97 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%96, %96 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %98 = linalg.generic {indexing_maps = [#map1, #map11], iterator_types = ["parallel", "parallel", "reduction"]} ins(%97 : tensor<?x?x48xf32>) outs(%89 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %99 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%98 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_32 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %100 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%99 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.truncf %cst_21 : f64 to f32
      %185 = arith.addf %in, %184 : f32
      linalg.yield %185 : f32
    } -> tensor<?x?x1xf32>
    %101 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%100 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = math.rsqrt %in : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    cf.assert %92, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %93, "unimplemented: dynamic negative broadcast sizes"
    %102 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%94 : tensor<?x?x48xf32>) {
    ^bb0(%out: f32):
      %184 = linalg.index 0 : index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi eq, %dim_35, %c1 : index
      %187 = arith.select %186, %c0, %184 : index
      %188 = arith.cmpi eq, %dim, %c1 : index
      %189 = arith.select %188, %c0, %185 : index
      %extracted = tensor.extract %101[%187, %189, %c0] : tensor<?x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %103 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%96, %102 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %104 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%103, %cst_23 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %105 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%104, %cst_22 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %106 = tensor.empty() : tensor<48x192xf32>
    %transposed_54 = linalg.transpose ins(%cst_20 : tensor<192x48xf32>) outs(%106 : tensor<48x192xf32>) permutation = [1, 0] 
    cf.assert %15, "negative values not allowed in new dimensions"
    %107 = tensor.empty(%dim_35) : tensor<?x48x192xf32>
    %108 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_54 : tensor<48x192xf32>) outs(%107 : tensor<?x48x192xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x192xf32>
    %109 = tensor.empty(%dim_35, %dim) : tensor<?x?x192xf32>
    %110 = linalg.fill ins(%cst : f32) outs(%109 : tensor<?x?x192xf32>) -> tensor<?x?x192xf32>
    %111 = linalg.batch_matmul ins(%105, %108 : tensor<?x?x48xf32>, tensor<?x48x192xf32>) outs(%110 : tensor<?x?x192xf32>) -> tensor<?x?x192xf32>
    %112 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%111, %cst_19 : tensor<?x?x192xf32>, tensor<192xf32>) outs(%109 : tensor<?x?x192xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x192xf32>
    %113 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%112 : tensor<?x?x192xf32>) outs(%109 : tensor<?x?x192xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_33 : f32
      %185 = math.erf %184 : f32
      %186 = arith.addf %185, %cst_1 : f32
      %187 = arith.mulf %186, %cst_2 : f32
      %188 = arith.mulf %in, %187 : f32
      linalg.yield %188 : f32
    } -> tensor<?x?x192xf32>
    %114 = tensor.empty() : tensor<192x48xf32>
    %transposed_55 = linalg.transpose ins(%cst_18 : tensor<48x192xf32>) outs(%114 : tensor<192x48xf32>) permutation = [1, 0] 
    cf.assert %15, "negative values not allowed in new dimensions"
    %115 = tensor.empty(%dim_35) : tensor<?x192x48xf32>
    %116 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_55 : tensor<192x48xf32>) outs(%115 : tensor<?x192x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x192x48xf32>
    %117 = linalg.fill ins(%cst : f32) outs(%2 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %118 = linalg.batch_matmul ins(%113, %116 : tensor<?x?x192xf32>, tensor<?x192x48xf32>) outs(%117 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %119 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%118, %cst_17 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %120 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%105, %119 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %121 = linalg.generic {indexing_maps = [#map1, #map11], iterator_types = ["parallel", "parallel", "reduction"]} ins(%120 : tensor<?x?x48xf32>) outs(%89 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %122 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%121 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_32 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    cf.assert %92, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %93, "unimplemented: dynamic negative broadcast sizes"
    %123 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%94 : tensor<?x?x48xf32>) {
    ^bb0(%out: f32):
      %184 = linalg.index 0 : index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi eq, %dim_35, %c1 : index
      %187 = arith.select %186, %c0, %184 : index
      %188 = arith.cmpi eq, %dim, %c1 : index
      %189 = arith.select %188, %c0, %185 : index
      %extracted = tensor.extract %122[%187, %189, %c0] : tensor<?x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %124 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%120, %123 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.subf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %125 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%124, %124 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %126 = linalg.generic {indexing_maps = [#map1, #map11], iterator_types = ["parallel", "parallel", "reduction"]} ins(%125 : tensor<?x?x48xf32>) outs(%89 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %127 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%126 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_32 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %128 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%127 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.truncf %cst_21 : f64 to f32
      %185 = arith.addf %in, %184 : f32
      linalg.yield %185 : f32
    } -> tensor<?x?x1xf32>
    %129 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%128 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = math.rsqrt %in : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    cf.assert %92, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %93, "unimplemented: dynamic negative broadcast sizes"
    %130 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%94 : tensor<?x?x48xf32>) {
    ^bb0(%out: f32):
      %184 = linalg.index 0 : index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi eq, %dim_35, %c1 : index
      %187 = arith.select %186, %c0, %184 : index
      %188 = arith.cmpi eq, %dim, %c1 : index
      %189 = arith.select %188, %c0, %185 : index
      %extracted = tensor.extract %129[%187, %189, %c0] : tensor<?x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %131 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%124, %130 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %132 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%131, %cst_16 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %133 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%132, %cst_15 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %transposed_56 = linalg.transpose ins(%cst_14 : tensor<144x48xf32>) outs(%13 : tensor<48x144xf32>) permutation = [1, 0] 
    cf.assert %15, "negative values not allowed in new dimensions"
    %134 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_56 : tensor<48x144xf32>) outs(%16 : tensor<?x48x144xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x144xf32>
    %135 = linalg.batch_matmul ins(%133, %134 : tensor<?x?x48xf32>, tensor<?x48x144xf32>) outs(%19 : tensor<?x?x144xf32>) -> tensor<?x?x144xf32>
    %136 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%135, %cst_13 : tensor<?x?x144xf32>, tensor<144xf32>) outs(%18 : tensor<?x?x144xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x144xf32>
    %extracted_slice_57 = tensor.extract_slice %136[0, 0, 0] [%dim_35, %dim, 48] [1, 1, 1] : tensor<?x?x144xf32> to tensor<?x?x48xf32>
    %extracted_slice_58 = tensor.extract_slice %136[0, 0, 48] [%dim_35, %dim, 48] [1, 1, 1] : tensor<?x?x144xf32> to tensor<?x?x48xf32>
    %extracted_slice_59 = tensor.extract_slice %136[0, 0, 96] [%dim_35, %dim, 48] [1, 1, 1] : tensor<?x?x144xf32> to tensor<?x?x48xf32>
    cf.assert %31, "must have at most one inferred (negative) dimension"
    %reshape_60 = tensor.reshape %extracted_slice_57(%from_elements) : (tensor<?x?x48xf32>, tensor<4xi64>) -> tensor<?x?x6x8xf32>
    %transposed_61 = linalg.transpose ins(%reshape_60 : tensor<?x?x6x8xf32>) outs(%39 : tensor<?x6x?x8xf32>) permutation = [0, 2, 1, 3] 
    cf.assert %31, "must have at most one inferred (negative) dimension"
    %reshape_62 = tensor.reshape %extracted_slice_58(%from_elements) : (tensor<?x?x48xf32>, tensor<4xi64>) -> tensor<?x?x6x8xf32>
    cf.assert %31, "must have at most one inferred (negative) dimension"
    %reshape_63 = tensor.reshape %extracted_slice_59(%from_elements) : (tensor<?x?x48xf32>, tensor<4xi64>) -> tensor<?x?x6x8xf32>
    %transposed_64 = linalg.transpose ins(%reshape_63 : tensor<?x?x6x8xf32>) outs(%39 : tensor<?x6x?x8xf32>) permutation = [0, 2, 1, 3] 
    %transposed_65 = linalg.transpose ins(%reshape_62 : tensor<?x?x6x8xf32>) outs(%40 : tensor<?x6x8x?xf32>) permutation = [0, 2, 3, 1] 
    %collapsed_66 = tensor.collapse_shape %transposed_61 [[0, 1], [2], [3]] : tensor<?x6x?x8xf32> into tensor<?x?x8xf32>
    %collapsed_67 = tensor.collapse_shape %transposed_65 [[0, 1], [2], [3]] : tensor<?x6x8x?xf32> into tensor<?x8x?xf32>
    %137 = linalg.batch_matmul ins(%collapsed_66, %collapsed_67 : tensor<?x?x8xf32>, tensor<?x8x?xf32>) outs(%43 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %expanded_68 = tensor.expand_shape %137 [[0, 1], [2], [3]] output_shape [%45, 6, %38, %38] : tensor<?x?x?xf32> into tensor<?x6x?x?xf32>
    %138 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_68 : tensor<?x6x?x?xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.truncf %cst_26 : f64 to f32
      %185 = arith.mulf %in, %184 : f32
      linalg.yield %185 : f32
    } -> tensor<?x6x?x?xf32>
    cf.assert %48, "mismatched size for broadcast"
    cf.assert %49, "mismatched size for broadcast"
    %139 = linalg.generic {indexing_maps = [#map6, #map8, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%138, %12 : tensor<?x6x?x?xf32>, tensor<?x1x1x?xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x?xf32>
    %140:2 = linalg.generic {indexing_maps = [#map6, #map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%139 : tensor<?x6x?x?xf32>) outs(%54, %52 : tensor<?x6x?xf32>, tensor<?x6x?xi64>) {
    ^bb0(%in: f32, %out: f32, %out_78: i64):
      %184 = linalg.index 3 : index
      %185 = arith.index_cast %184 : index to i64
      %186 = arith.maximumf %in, %out : f32
      %187 = arith.cmpf ogt, %in, %out : f32
      %188 = arith.select %187, %185, %out_78 : i64
      linalg.yield %186, %188 : f32, i64
    } -> (tensor<?x6x?xf32>, tensor<?x6x?xi64>)
    %expanded_69 = tensor.expand_shape %140#0 [[0], [1], [2, 3]] output_shape [%45, 6, %38, 1] : tensor<?x6x?xf32> into tensor<?x6x?x1xf32>
    %141 = linalg.generic {indexing_maps = [#map6, #map10, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%139, %expanded_69 : tensor<?x6x?x?xf32>, tensor<?x6x?x1xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.subf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x?xf32>
    %142 = linalg.generic {indexing_maps = [#map6, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%141 : tensor<?x6x?x?xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = math.exp %in : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x?xf32>
    %143 = linalg.generic {indexing_maps = [#map6, #map10], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%142 : tensor<?x6x?x?xf32>) outs(%59 : tensor<?x6x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x1xf32>
    %144 = linalg.generic {indexing_maps = [#map6, #map10, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%142, %143 : tensor<?x6x?x?xf32>, tensor<?x6x?x1xf32>) outs(%46 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.divf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x6x?x?xf32>
    %collapsed_70 = tensor.collapse_shape %144 [[0, 1], [2], [3]] : tensor<?x6x?x?xf32> into tensor<?x?x?xf32>
    %collapsed_71 = tensor.collapse_shape %transposed_64 [[0, 1], [2], [3]] : tensor<?x6x?x8xf32> into tensor<?x?x8xf32>
    %145 = linalg.batch_matmul ins(%collapsed_70, %collapsed_71 : tensor<?x?x?xf32>, tensor<?x?x8xf32>) outs(%65 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %expanded_72 = tensor.expand_shape %145 [[0, 1], [2], [3]] output_shape [%67, 6, %38, 8] : tensor<?x?x8xf32> into tensor<?x6x?x8xf32>
    %transposed_73 = linalg.transpose ins(%expanded_72 : tensor<?x6x?x8xf32>) outs(%68 : tensor<?x?x6x8xf32>) permutation = [0, 2, 1, 3] 
    cf.assert %31, "must have at most one inferred (negative) dimension"
    %reshape_74 = tensor.reshape %transposed_73(%from_elements_51) : (tensor<?x?x6x8xf32>, tensor<3xi64>) -> tensor<?x?x48xf32>
    %transposed_75 = linalg.transpose ins(%cst_12 : tensor<48x48xf32>) outs(%75 : tensor<48x48xf32>) permutation = [1, 0] 
    cf.assert %78, "negative values not allowed in new dimensions"
    %146 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_75 : tensor<48x48xf32>) outs(%79 : tensor<?x48x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x48xf32>
    %147 = linalg.batch_matmul ins(%reshape_74, %146 : tensor<?x?x48xf32>, tensor<?x48x48xf32>) outs(%82 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %148 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%147, %cst_11 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%81 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    cf.assert %85, "mismatched size for broadcast"
    cf.assert %86, "mismatched size for broadcast"
    %149 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%133, %148 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %150 = linalg.generic {indexing_maps = [#map1, #map11], iterator_types = ["parallel", "parallel", "reduction"]} ins(%149 : tensor<?x?x48xf32>) outs(%89 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %151 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%150 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_32 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    cf.assert %92, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %93, "unimplemented: dynamic negative broadcast sizes"
    %152 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%94 : tensor<?x?x48xf32>) {
    ^bb0(%out: f32):
      %184 = linalg.index 0 : index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi eq, %dim_35, %c1 : index
      %187 = arith.select %186, %c0, %184 : index
      %188 = arith.cmpi eq, %dim, %c1 : index
      %189 = arith.select %188, %c0, %185 : index
      %extracted = tensor.extract %151[%187, %189, %c0] : tensor<?x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %153 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%149, %152 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.subf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %154 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%153, %153 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %155 = linalg.generic {indexing_maps = [#map1, #map11], iterator_types = ["parallel", "parallel", "reduction"]} ins(%154 : tensor<?x?x48xf32>) outs(%89 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %156 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%155 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_32 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %157 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%156 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.truncf %cst_21 : f64 to f32
      %185 = arith.addf %in, %184 : f32
      linalg.yield %185 : f32
    } -> tensor<?x?x1xf32>
    %158 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%157 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = math.rsqrt %in : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    cf.assert %92, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %93, "unimplemented: dynamic negative broadcast sizes"
    %159 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%94 : tensor<?x?x48xf32>) {
    ^bb0(%out: f32):
      %184 = linalg.index 0 : index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi eq, %dim_35, %c1 : index
      %187 = arith.select %186, %c0, %184 : index
      %188 = arith.cmpi eq, %dim, %c1 : index
      %189 = arith.select %188, %c0, %185 : index
      %extracted = tensor.extract %158[%187, %189, %c0] : tensor<?x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %160 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%153, %159 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %161 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%160, %cst_10 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %162 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%161, %cst_9 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %transposed_76 = linalg.transpose ins(%cst_8 : tensor<192x48xf32>) outs(%106 : tensor<48x192xf32>) permutation = [1, 0] 
    cf.assert %15, "negative values not allowed in new dimensions"
    %163 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_76 : tensor<48x192xf32>) outs(%107 : tensor<?x48x192xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x192xf32>
    %164 = linalg.batch_matmul ins(%162, %163 : tensor<?x?x48xf32>, tensor<?x48x192xf32>) outs(%110 : tensor<?x?x192xf32>) -> tensor<?x?x192xf32>
    %165 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%164, %cst_7 : tensor<?x?x192xf32>, tensor<192xf32>) outs(%109 : tensor<?x?x192xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x192xf32>
    %166 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%165 : tensor<?x?x192xf32>) outs(%109 : tensor<?x?x192xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_33 : f32
      %185 = math.erf %184 : f32
      %186 = arith.addf %185, %cst_1 : f32
      %187 = arith.mulf %186, %cst_2 : f32
      %188 = arith.mulf %in, %187 : f32
      linalg.yield %188 : f32
    } -> tensor<?x?x192xf32>
    %transposed_77 = linalg.transpose ins(%cst_6 : tensor<48x192xf32>) outs(%114 : tensor<192x48xf32>) permutation = [1, 0] 
    cf.assert %15, "negative values not allowed in new dimensions"
    %167 = linalg.generic {indexing_maps = [#map5, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_77 : tensor<192x48xf32>) outs(%115 : tensor<?x192x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x192x48xf32>
    %168 = linalg.batch_matmul ins(%166, %167 : tensor<?x?x192xf32>, tensor<?x192x48xf32>) outs(%117 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %169 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%168, %cst_5 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %170 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%162, %169 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %171 = linalg.generic {indexing_maps = [#map1, #map11], iterator_types = ["parallel", "parallel", "reduction"]} ins(%170 : tensor<?x?x48xf32>) outs(%89 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %172 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%171 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_32 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    cf.assert %92, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %93, "unimplemented: dynamic negative broadcast sizes"
    %173 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%94 : tensor<?x?x48xf32>) {
    ^bb0(%out: f32):
      %184 = linalg.index 0 : index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi eq, %dim_35, %c1 : index
      %187 = arith.select %186, %c0, %184 : index
      %188 = arith.cmpi eq, %dim, %c1 : index
      %189 = arith.select %188, %c0, %185 : index
      %extracted = tensor.extract %172[%187, %189, %c0] : tensor<?x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %174 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%170, %173 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.subf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %175 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%174, %174 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %176 = linalg.generic {indexing_maps = [#map1, #map11], iterator_types = ["parallel", "parallel", "reduction"]} ins(%175 : tensor<?x?x48xf32>) outs(%89 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.addf %in, %out : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %177 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%176 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.divf %in, %cst_32 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    %178 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%177 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = arith.truncf %cst_21 : f64 to f32
      %185 = arith.addf %in, %184 : f32
      linalg.yield %185 : f32
    } -> tensor<?x?x1xf32>
    %179 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%178 : tensor<?x?x1xf32>) outs(%88 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %184 = math.rsqrt %in : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x1xf32>
    cf.assert %92, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %93, "unimplemented: dynamic negative broadcast sizes"
    %180 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel", "parallel", "parallel"]} outs(%94 : tensor<?x?x48xf32>) {
    ^bb0(%out: f32):
      %184 = linalg.index 0 : index
      %185 = linalg.index 1 : index
      %186 = arith.cmpi eq, %dim_35, %c1 : index
      %187 = arith.select %186, %c0, %184 : index
      %188 = arith.cmpi eq, %dim, %c1 : index
      %189 = arith.select %188, %c0, %185 : index
      %extracted = tensor.extract %179[%187, %189, %c0] : tensor<?x?x1xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x48xf32>
    cf.assert %true, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %181 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%174, %180 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %182 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%181, %cst_4 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.mulf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    %183 = linalg.generic {indexing_maps = [#map1, #map7, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%182, %cst_3 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%2 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_78: f32, %out: f32):
      %184 = arith.addf %in, %in_78 : f32
      linalg.yield %184 : f32
    } -> tensor<?x?x48xf32>
    return %183 : tensor<?x?x48xf32>
  }
}

