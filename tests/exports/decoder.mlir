// shapes: tensor<3x5x48xf32>, tensor<3x2x7x8xf32>, tensor<3x2x7x8xf32>
// shapes: tensor<1x1x48xf32>, tensor<1x2x4x8xf32>, tensor<1x2x4x8xf32>
// shapes: tensor<4x32x48xf32>, tensor<4x2x1x8xf32>, tensor<4x2x1x8xf32>
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0, d1) -> (d0, 0)>
#map2 = affine_map<(d0, d1) -> (d1)>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
#map4 = affine_map<(d0, d1) -> ()>
#map5 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map6 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map7 = affine_map<(d0, d1, d2) -> (d2)>
#map8 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map10 = affine_map<(d0, d1, d2, d3) -> (d2, d3)>
#map11 = affine_map<()[s0, s1] -> (s0 + s1)>
#map12 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map13 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map14 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<?x?x48xf32>, %arg1: tensor<?x2x?x8xf32>, %arg2: tensor<?x2x?x8xf32>) -> (tensor<?x?x48xf32>, tensor<?x2x?x8xf32>, tensor<?x2x?x8xf32>) {
    %c48_i64 = arith.constant 48 : i64
    %c8_i64 = arith.constant 8 : i64
    %c2_i64 = arith.constant 2 : i64
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %cst = arith.constant 0.000000e+00 : f32
    %c6_i64 = arith.constant 6 : i64
    %c6 = arith.constant 6 : index
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 1.000000e+00 : f32
    %cst_2 = arith.constant dense<0.000000e+00> : tensor<f32>
    %cst_3 = arith.constant dense<-1.000000e+09> : tensor<f32>
    %cst_4 = arith.constant dense_resource<torch_tensor_48_96_torch.float32> : tensor<48x96xf32>
    %cst_5 = arith.constant dense_resource<torch_tensor_96_48_torch.float32_1> : tensor<96x48xf32>
    %cst_6 = arith.constant dense_resource<torch_tensor_96_48_torch.float32> : tensor<96x48xf32>
    %cst_7 = arith.constant dense_resource<torch_tensor_48_torch.float32_1> : tensor<48xf32>
    %cst_8 = arith.constant dense_resource<torch_tensor_48_48_torch.float32_1> : tensor<48x48xf32>
    %cst_9 = arith.constant 0.35355339059327379 : f64
    %cst_10 = arith.constant dense_resource<torch_tensor_16_48_torch.float32_1> : tensor<16x48xf32>
    %cst_11 = arith.constant dense_resource<torch_tensor_16_48_torch.float32> : tensor<16x48xf32>
    %cst_12 = arith.constant dense_resource<torch_tensor_48_48_torch.float32> : tensor<48x48xf32>
    %cst_13 = arith.constant 9.9999999999999995E-7 : f64
    %cst_14 = arith.constant dense_resource<torch_tensor_48_torch.float32> : tensor<48xf32>
    %cst_15 = arith.constant -8.000000e+00 : f32
    %cst_16 = arith.constant 1.000000e+04 : f32
    %cst_17 = arith.constant 4.800000e+01 : f32
    %c16_i64 = arith.constant 16 : i64
    %dim = tensor.dim %arg0, %c1 : tensor<?x?x48xf32>
    %0 = arith.index_cast %dim : index to i64
    %dim_18 = tensor.dim %arg1, %c0 : tensor<?x2x?x8xf32>
    %1 = arith.index_cast %dim_18 : index to i64
    %dim_19 = tensor.dim %arg1, %c2 : tensor<?x2x?x8xf32>
    %2 = arith.index_cast %dim_19 : index to i64
    %3 = arith.addi %2, %0 : i64
    %4 = tensor.empty(%dim) : tensor<?xi64>
    %5 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%4 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %186 = linalg.index 0 : index
      %187 = arith.index_cast %186 : index to i64
      %188 = arith.addi %2, %187 : i64
      linalg.yield %188 : i64
    } -> tensor<?xi64>
    %expanded = tensor.expand_shape %5 [[0, 1]] output_shape [%dim, 1] : tensor<?xi64> into tensor<?x1xi64>
    %6 = tensor.empty() : tensor<4xi64>
    %7 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%6 : tensor<4xi64>) {
    ^bb0(%out: i64):
      %186 = linalg.index 0 : index
      %187 = arith.index_cast %186 : index to i64
      %188 = arith.muli %187, %c2_i64 : i64
      linalg.yield %188 : i64
    } -> tensor<4xi64>
    %8 = tensor.empty() : tensor<4xf32>
    %9 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%7 : tensor<4xi64>) outs(%8 : tensor<4xf32>) {
    ^bb0(%in: i64, %out: f32):
      %186 = arith.sitofp %in : i64 to f32
      %187 = arith.divf %186, %cst_15 : f32
      linalg.yield %187 : f32
    } -> tensor<4xf32>
    %10 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%9 : tensor<4xf32>) outs(%8 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = math.powf %cst_16, %in : f32
      linalg.yield %186 : f32
    } -> tensor<4xf32>
    %11 = tensor.empty(%dim) : tensor<?x4xf32>
    %12 = linalg.generic {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel"]} ins(%expanded, %10 : tensor<?x1xi64>, tensor<4xf32>) outs(%11 : tensor<?x4xf32>) {
    ^bb0(%in: i64, %in_64: f32, %out: f32):
      %186 = arith.sitofp %in : i64 to f32
      %187 = arith.mulf %186, %in_64 : f32
      linalg.yield %187 : f32
    } -> tensor<?x4xf32>
    %concat = tensor.concat dim(1) %12, %12 : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
    %13 = arith.index_cast %3 : i64 to index
    %14 = tensor.empty(%13) : tensor<?xi64>
    %15 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%14 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %186 = linalg.index 0 : index
      %187 = arith.index_cast %186 : index to i64
      linalg.yield %187 : i64
    } -> tensor<?xi64>
    %16 = tensor.empty(%dim, %13) : tensor<?x?xi1>
    %17 = linalg.generic {indexing_maps = [#map2, #map1, #map3], iterator_types = ["parallel", "parallel"]} ins(%15, %expanded : tensor<?xi64>, tensor<?x1xi64>) outs(%16 : tensor<?x?xi1>) {
    ^bb0(%in: i64, %in_64: i64, %out: i1):
      %186 = arith.cmpi sgt, %in, %in_64 : i64
      linalg.yield %186 : i1
    } -> tensor<?x?xi1>
    %18 = tensor.empty(%dim, %13) : tensor<?x?xf32>
    %19 = linalg.generic {indexing_maps = [#map3, #map4, #map4, #map3], iterator_types = ["parallel", "parallel"]} ins(%17, %cst_3, %cst_2 : tensor<?x?xi1>, tensor<f32>, tensor<f32>) outs(%18 : tensor<?x?xf32>) {
    ^bb0(%in: i1, %in_64: f32, %in_65: f32, %out: f32):
      %186 = arith.select %in, %in_64, %in_65 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?xf32>
    %dim_20 = tensor.dim %arg0, %c0 : tensor<?x?x48xf32>
    %20 = tensor.empty(%dim_20, %dim) : tensor<?x?x48xf32>
    %21 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %arg0 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%20 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x48xf32>
    %22 = tensor.empty(%dim_20, %dim) : tensor<?x?x1xf32>
    %23 = linalg.fill ins(%cst : f32) outs(%22 : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
    %24 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel", "reduction"]} ins(%21 : tensor<?x?x48xf32>) outs(%23 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.addf %in, %out : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x1xf32>
    %25 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%24 : tensor<?x?x1xf32>) outs(%22 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.divf %in, %cst_17 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x1xf32>
    %26 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%25 : tensor<?x?x1xf32>) outs(%22 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.truncf %cst_13 : f64 to f32
      %187 = arith.addf %in, %186 : f32
      linalg.yield %187 : f32
    } -> tensor<?x?x1xf32>
    %27 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26 : tensor<?x?x1xf32>) outs(%22 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = math.rsqrt %in : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x1xf32>
    %28 = linalg.generic {indexing_maps = [#map5, #map6, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %27 : tensor<?x?x48xf32>, tensor<?x?x1xf32>) outs(%20 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x48xf32>
    %29 = linalg.generic {indexing_maps = [#map5, #map7, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%28, %cst_14 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%20 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x48xf32>
    %30 = tensor.empty() : tensor<48x48xf32>
    %transposed = linalg.transpose ins(%cst_12 : tensor<48x48xf32>) outs(%30 : tensor<48x48xf32>) permutation = [1, 0] 
    %31 = arith.index_cast %dim_20 : index to i64
    %32 = arith.cmpi sge, %31, %c0_i64 : i64
    cf.assert %32, "negative values not allowed in new dimensions"
    %33 = tensor.empty(%dim_20) : tensor<?x48x48xf32>
    %34 = linalg.generic {indexing_maps = [#map8, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed : tensor<48x48xf32>) outs(%33 : tensor<?x48x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x48xf32>
    %35 = linalg.fill ins(%cst : f32) outs(%20 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %36 = linalg.batch_matmul ins(%29, %34 : tensor<?x?x48xf32>, tensor<?x48x48xf32>) outs(%35 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %37 = arith.cmpi slt, %1, %c0_i64 : i64
    %38 = arith.select %37, %c1_i64, %1 : i64
    %39 = arith.extui %37 : i1 to i64
    %40 = arith.muli %38, %0 : i64
    %41 = arith.addi %39, %c1_i64 : i64
    %42 = arith.cmpi slt, %0, %c0_i64 : i64
    %43 = arith.select %42, %38, %40 : i64
    %44 = arith.select %42, %41, %39 : i64
    %45 = arith.muli %43, %c48_i64 : i64
    %46 = arith.cmpi sle, %44, %c1_i64 : i64
    cf.assert %46, "must have at most one inferred (negative) dimension"
    %47 = arith.muli %31, %0 : i64
    %48 = arith.muli %47, %c48_i64 : i64
    %49 = arith.divsi %48, %45 : i64
    %50 = arith.select %37, %49, %1 : i64
    %51 = arith.select %42, %49, %0 : i64
    %from_elements = tensor.from_elements %50, %51, %c6_i64, %c8_i64 : tensor<4xi64>
    %reshape = tensor.reshape %36(%from_elements) : (tensor<?x?x48xf32>, tensor<4xi64>) -> tensor<?x?x6x8xf32>
    %52 = arith.index_cast %50 : i64 to index
    %53 = arith.index_cast %51 : i64 to index
    %54 = tensor.empty(%52, %53) : tensor<?x6x?x8xf32>
    %transposed_21 = linalg.transpose ins(%reshape : tensor<?x?x6x8xf32>) outs(%54 : tensor<?x6x?x8xf32>) permutation = [0, 2, 1, 3] 
    %extracted_slice = tensor.extract_slice %transposed_21[0, 0, 0, 4] [%52, 6, %53, 4] [1, 1, 1, 1] : tensor<?x6x?x8xf32> to tensor<?x6x?x4xf32>
    %55 = tensor.empty(%52, %53) : tensor<?x6x?x4xf32>
    %56 = linalg.generic {indexing_maps = [#map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice : tensor<?x6x?x4xf32>) outs(%55 : tensor<?x6x?x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.negf %in : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x4xf32>
    %extracted_slice_22 = tensor.extract_slice %transposed_21[0, 0, 0, 0] [%52, 6, %53, 4] [1, 1, 1, 1] : tensor<?x6x?x8xf32> to tensor<?x6x?x4xf32>
    %concat_23 = tensor.concat dim(3) %56, %extracted_slice_22 : (tensor<?x6x?x4xf32>, tensor<?x6x?x4xf32>) -> tensor<?x6x?x8xf32>
    %dim_24 = tensor.dim %12, %c0 : tensor<?x4xf32>
    %57 = tensor.empty(%dim_24) : tensor<?x8xf32>
    %58 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%concat : tensor<?x8xf32>) outs(%57 : tensor<?x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = math.cos %in : f32
      linalg.yield %186 : f32
    } -> tensor<?x8xf32>
    %59 = arith.cmpi eq, %53, %dim_24 : index
    cf.assert %59, "mismatched size for broadcast"
    %60 = linalg.generic {indexing_maps = [#map9, #map10, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_21, %58 : tensor<?x6x?x8xf32>, tensor<?x8xf32>) outs(%54 : tensor<?x6x?x8xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x8xf32>
    %61 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%concat : tensor<?x8xf32>) outs(%57 : tensor<?x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = math.sin %in : f32
      linalg.yield %186 : f32
    } -> tensor<?x8xf32>
    %dim_25 = tensor.dim %56, %c0 : tensor<?x6x?x4xf32>
    %dim_26 = tensor.dim %56, %c2 : tensor<?x6x?x4xf32>
    %62 = arith.cmpi eq, %dim_26, %dim_24 : index
    cf.assert %62, "mismatched size for broadcast"
    %63 = tensor.empty(%dim_25, %dim_26) : tensor<?x6x?x8xf32>
    %64 = linalg.generic {indexing_maps = [#map9, #map10, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat_23, %61 : tensor<?x6x?x8xf32>, tensor<?x8xf32>) outs(%63 : tensor<?x6x?x8xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x8xf32>
    %65 = arith.cmpi eq, %52, %dim_25 : index
    cf.assert %65, "mismatched size for broadcast"
    %66 = arith.cmpi eq, %53, %dim_26 : index
    cf.assert %66, "mismatched size for broadcast"
    %67 = linalg.generic {indexing_maps = [#map9, #map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%60, %64 : tensor<?x6x?x8xf32>, tensor<?x6x?x8xf32>) outs(%54 : tensor<?x6x?x8xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.addf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x8xf32>
    %68 = tensor.empty() : tensor<48x16xf32>
    %transposed_27 = linalg.transpose ins(%cst_11 : tensor<16x48xf32>) outs(%68 : tensor<48x16xf32>) permutation = [1, 0] 
    cf.assert %32, "negative values not allowed in new dimensions"
    %69 = tensor.empty(%dim_20) : tensor<?x48x16xf32>
    %70 = linalg.generic {indexing_maps = [#map8, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_27 : tensor<48x16xf32>) outs(%69 : tensor<?x48x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x16xf32>
    %71 = tensor.empty(%dim_20, %dim) : tensor<?x?x16xf32>
    %72 = linalg.fill ins(%cst : f32) outs(%71 : tensor<?x?x16xf32>) -> tensor<?x?x16xf32>
    %73 = linalg.batch_matmul ins(%29, %70 : tensor<?x?x48xf32>, tensor<?x48x16xf32>) outs(%72 : tensor<?x?x16xf32>) -> tensor<?x?x16xf32>
    %74 = arith.muli %43, %c16_i64 : i64
    cf.assert %46, "must have at most one inferred (negative) dimension"
    %75 = arith.muli %47, %c16_i64 : i64
    %76 = arith.divsi %75, %74 : i64
    %77 = arith.select %37, %76, %1 : i64
    %78 = arith.select %42, %76, %0 : i64
    %from_elements_28 = tensor.from_elements %77, %78, %c2_i64, %c8_i64 : tensor<4xi64>
    %reshape_29 = tensor.reshape %73(%from_elements_28) : (tensor<?x?x16xf32>, tensor<4xi64>) -> tensor<?x?x2x8xf32>
    %79 = arith.index_cast %77 : i64 to index
    %80 = arith.index_cast %78 : i64 to index
    %81 = tensor.empty(%79, %80) : tensor<?x2x?x8xf32>
    %transposed_30 = linalg.transpose ins(%reshape_29 : tensor<?x?x2x8xf32>) outs(%81 : tensor<?x2x?x8xf32>) permutation = [0, 2, 1, 3] 
    %extracted_slice_31 = tensor.extract_slice %transposed_30[0, 0, 0, 4] [%79, 2, %80, 4] [1, 1, 1, 1] : tensor<?x2x?x8xf32> to tensor<?x2x?x4xf32>
    %82 = tensor.empty(%79, %80) : tensor<?x2x?x4xf32>
    %83 = linalg.generic {indexing_maps = [#map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_31 : tensor<?x2x?x4xf32>) outs(%82 : tensor<?x2x?x4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.negf %in : f32
      linalg.yield %186 : f32
    } -> tensor<?x2x?x4xf32>
    %extracted_slice_32 = tensor.extract_slice %transposed_30[0, 0, 0, 0] [%79, 2, %80, 4] [1, 1, 1, 1] : tensor<?x2x?x8xf32> to tensor<?x2x?x4xf32>
    %concat_33 = tensor.concat dim(3) %83, %extracted_slice_32 : (tensor<?x2x?x4xf32>, tensor<?x2x?x4xf32>) -> tensor<?x2x?x8xf32>
    %84 = arith.cmpi eq, %80, %dim_24 : index
    cf.assert %84, "mismatched size for broadcast"
    %85 = linalg.generic {indexing_maps = [#map9, #map10, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%transposed_30, %58 : tensor<?x2x?x8xf32>, tensor<?x8xf32>) outs(%81 : tensor<?x2x?x8xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x2x?x8xf32>
    %dim_34 = tensor.dim %83, %c0 : tensor<?x2x?x4xf32>
    %dim_35 = tensor.dim %83, %c2 : tensor<?x2x?x4xf32>
    %86 = arith.cmpi eq, %dim_35, %dim_24 : index
    cf.assert %86, "mismatched size for broadcast"
    %87 = tensor.empty(%dim_34, %dim_35) : tensor<?x2x?x8xf32>
    %88 = linalg.generic {indexing_maps = [#map9, #map10, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%concat_33, %61 : tensor<?x2x?x8xf32>, tensor<?x8xf32>) outs(%87 : tensor<?x2x?x8xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x2x?x8xf32>
    %89 = arith.cmpi eq, %79, %dim_34 : index
    cf.assert %89, "mismatched size for broadcast"
    %90 = arith.cmpi eq, %80, %dim_35 : index
    cf.assert %90, "mismatched size for broadcast"
    %91 = linalg.generic {indexing_maps = [#map9, #map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%85, %88 : tensor<?x2x?x8xf32>, tensor<?x2x?x8xf32>) outs(%81 : tensor<?x2x?x8xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.addf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x2x?x8xf32>
    %concat_36 = tensor.concat dim(2) %arg1, %91 : (tensor<?x2x?x8xf32>, tensor<?x2x?x8xf32>) -> tensor<?x2x?x8xf32>
    %transposed_37 = linalg.transpose ins(%cst_10 : tensor<16x48xf32>) outs(%68 : tensor<48x16xf32>) permutation = [1, 0] 
    cf.assert %32, "negative values not allowed in new dimensions"
    %92 = linalg.generic {indexing_maps = [#map8, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_37 : tensor<48x16xf32>) outs(%69 : tensor<?x48x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x16xf32>
    %93 = linalg.batch_matmul ins(%29, %92 : tensor<?x?x48xf32>, tensor<?x48x16xf32>) outs(%72 : tensor<?x?x16xf32>) -> tensor<?x?x16xf32>
    cf.assert %46, "must have at most one inferred (negative) dimension"
    %reshape_38 = tensor.reshape %93(%from_elements_28) : (tensor<?x?x16xf32>, tensor<4xi64>) -> tensor<?x?x2x8xf32>
    %transposed_39 = linalg.transpose ins(%reshape_38 : tensor<?x?x2x8xf32>) outs(%81 : tensor<?x2x?x8xf32>) permutation = [0, 2, 1, 3] 
    %concat_40 = tensor.concat dim(2) %arg2, %transposed_39 : (tensor<?x2x?x8xf32>, tensor<?x2x?x8xf32>) -> tensor<?x2x?x8xf32>
    %dim_41 = tensor.dim %91, %c2 : tensor<?x2x?x8xf32>
    %94 = affine.apply #map11()[%dim_19, %dim_41]
    %expanded_42 = tensor.expand_shape %concat_36 [[0], [1], [2, 3], [4]] output_shape [%dim_18, 2, 1, %94, 8] : tensor<?x2x?x8xf32> into tensor<?x2x1x?x8xf32>
    %95 = arith.cmpi sge, %1, %c0_i64 : i64
    cf.assert %95, "unimplemented: dynamic negative broadcast sizes"
    %96 = arith.cmpi sge, %3, %c0_i64 : i64
    cf.assert %96, "unimplemented: dynamic negative broadcast sizes"
    %97 = tensor.empty(%dim_18, %13) : tensor<?x2x3x?x8xf32>
    %98 = linalg.generic {indexing_maps = [#map12], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} outs(%97 : tensor<?x2x3x?x8xf32>) {
    ^bb0(%out: f32):
      %186 = linalg.index 0 : index
      %187 = linalg.index 1 : index
      %188 = linalg.index 3 : index
      %189 = linalg.index 4 : index
      %190 = arith.cmpi eq, %dim_18, %c1 : index
      %191 = arith.select %190, %c0, %186 : index
      %192 = arith.cmpi eq, %94, %c1 : index
      %193 = arith.select %192, %c0, %188 : index
      %extracted = tensor.extract %expanded_42[%191, %187, %c0, %193, %189] : tensor<?x2x1x?x8xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x2x3x?x8xf32>
    %99 = arith.muli %38, %c6_i64 : i64
    %100 = arith.muli %99, %3 : i64
    %101 = arith.cmpi slt, %3, %c0_i64 : i64
    %102 = arith.select %101, %99, %100 : i64
    %103 = arith.select %101, %41, %39 : i64
    %104 = arith.muli %102, %c8_i64 : i64
    %105 = arith.cmpi sle, %103, %c1_i64 : i64
    cf.assert %105, "must have at most one inferred (negative) dimension"
    %106 = arith.muli %1, %c6_i64 : i64
    %107 = arith.muli %106, %3 : i64
    %108 = arith.muli %107, %c8_i64 : i64
    %109 = arith.divsi %108, %104 : i64
    %110 = arith.select %37, %109, %1 : i64
    %111 = arith.select %101, %109, %3 : i64
    %from_elements_43 = tensor.from_elements %110, %c6_i64, %111, %c8_i64 : tensor<4xi64>
    %reshape_44 = tensor.reshape %98(%from_elements_43) : (tensor<?x2x3x?x8xf32>, tensor<4xi64>) -> tensor<?x6x?x8xf32>
    %dim_45 = tensor.dim %arg2, %c0 : tensor<?x2x?x8xf32>
    %dim_46 = tensor.dim %arg2, %c2 : tensor<?x2x?x8xf32>
    %dim_47 = tensor.dim %transposed_39, %c2 : tensor<?x2x?x8xf32>
    %112 = affine.apply #map11()[%dim_46, %dim_47]
    %expanded_48 = tensor.expand_shape %concat_40 [[0], [1], [2, 3], [4]] output_shape [%dim_45, 2, 1, %112, 8] : tensor<?x2x?x8xf32> into tensor<?x2x1x?x8xf32>
    cf.assert %95, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %96, "unimplemented: dynamic negative broadcast sizes"
    %113 = linalg.generic {indexing_maps = [#map12], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} outs(%97 : tensor<?x2x3x?x8xf32>) {
    ^bb0(%out: f32):
      %186 = linalg.index 0 : index
      %187 = linalg.index 1 : index
      %188 = linalg.index 3 : index
      %189 = linalg.index 4 : index
      %190 = arith.cmpi eq, %dim_45, %c1 : index
      %191 = arith.select %190, %c0, %186 : index
      %192 = arith.cmpi eq, %112, %c1 : index
      %193 = arith.select %192, %c0, %188 : index
      %extracted = tensor.extract %expanded_48[%191, %187, %c0, %193, %189] : tensor<?x2x1x?x8xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x2x3x?x8xf32>
    cf.assert %105, "must have at most one inferred (negative) dimension"
    %reshape_49 = tensor.reshape %113(%from_elements_43) : (tensor<?x2x3x?x8xf32>, tensor<4xi64>) -> tensor<?x6x?x8xf32>
    %114 = arith.index_cast %110 : i64 to index
    %115 = arith.index_cast %111 : i64 to index
    %116 = tensor.empty(%114, %115) : tensor<?x6x8x?xf32>
    %transposed_50 = linalg.transpose ins(%reshape_44 : tensor<?x6x?x8xf32>) outs(%116 : tensor<?x6x8x?xf32>) permutation = [0, 1, 3, 2] 
    %117 = arith.maxui %52, %114 : index
    %collapsed = tensor.collapse_shape %67 [[0, 1], [2], [3]] : tensor<?x6x?x8xf32> into tensor<?x?x8xf32>
    %collapsed_51 = tensor.collapse_shape %transposed_50 [[0, 1], [2], [3]] : tensor<?x6x8x?xf32> into tensor<?x8x?xf32>
    %118 = arith.muli %117, %c6 : index
    %119 = tensor.empty(%118, %53, %115) : tensor<?x?x?xf32>
    %120 = linalg.fill ins(%cst : f32) outs(%119 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %121 = linalg.batch_matmul ins(%collapsed, %collapsed_51 : tensor<?x?x8xf32>, tensor<?x8x?xf32>) outs(%120 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %122 = arith.divsi %118, %c6 : index
    %expanded_52 = tensor.expand_shape %121 [[0, 1], [2], [3]] output_shape [%122, 6, %53, %115] : tensor<?x?x?xf32> into tensor<?x6x?x?xf32>
    %123 = tensor.empty(%122, %53, %115) : tensor<?x6x?x?xf32>
    %124 = linalg.generic {indexing_maps = [#map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_52 : tensor<?x6x?x?xf32>) outs(%123 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.truncf %cst_9 : f64 to f32
      %187 = arith.mulf %in, %186 : f32
      linalg.yield %187 : f32
    } -> tensor<?x6x?x?xf32>
    %125 = arith.cmpi eq, %53, %dim : index
    cf.assert %125, "mismatched size for broadcast"
    %126 = arith.cmpi eq, %115, %13 : index
    cf.assert %126, "mismatched size for broadcast"
    %127 = linalg.generic {indexing_maps = [#map9, #map10, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%124, %19 : tensor<?x6x?x?xf32>, tensor<?x?xf32>) outs(%123 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.addf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x?xf32>
    %128 = tensor.empty(%122, %53) : tensor<?x6x?xi64>
    %129 = linalg.fill ins(%c0_i64 : i64) outs(%128 : tensor<?x6x?xi64>) -> tensor<?x6x?xi64>
    %130 = tensor.empty(%122, %53) : tensor<?x6x?xf32>
    %131 = linalg.fill ins(%cst_0 : f32) outs(%130 : tensor<?x6x?xf32>) -> tensor<?x6x?xf32>
    %132:2 = linalg.generic {indexing_maps = [#map9, #map13, #map13], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%127 : tensor<?x6x?x?xf32>) outs(%131, %129 : tensor<?x6x?xf32>, tensor<?x6x?xi64>) {
    ^bb0(%in: f32, %out: f32, %out_64: i64):
      %186 = linalg.index 3 : index
      %187 = arith.index_cast %186 : index to i64
      %188 = arith.maximumf %in, %out : f32
      %189 = arith.cmpf ogt, %in, %out : f32
      %190 = arith.select %189, %187, %out_64 : i64
      linalg.yield %188, %190 : f32, i64
    } -> (tensor<?x6x?xf32>, tensor<?x6x?xi64>)
    %expanded_53 = tensor.expand_shape %132#0 [[0], [1], [2, 3]] output_shape [%122, 6, %53, 1] : tensor<?x6x?xf32> into tensor<?x6x?x1xf32>
    %133 = linalg.generic {indexing_maps = [#map9, #map14, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%127, %expanded_53 : tensor<?x6x?x?xf32>, tensor<?x6x?x1xf32>) outs(%123 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.subf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x?xf32>
    %134 = linalg.generic {indexing_maps = [#map9, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%133 : tensor<?x6x?x?xf32>) outs(%123 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = math.exp %in : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x?xf32>
    %135 = tensor.empty(%122, %53) : tensor<?x6x?x1xf32>
    %136 = linalg.fill ins(%cst : f32) outs(%135 : tensor<?x6x?x1xf32>) -> tensor<?x6x?x1xf32>
    %137 = linalg.generic {indexing_maps = [#map9, #map14], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%134 : tensor<?x6x?x?xf32>) outs(%136 : tensor<?x6x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.addf %in, %out : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x1xf32>
    %138 = linalg.generic {indexing_maps = [#map9, #map14, #map9], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%134, %137 : tensor<?x6x?x?xf32>, tensor<?x6x?x1xf32>) outs(%123 : tensor<?x6x?x?xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.divf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x6x?x?xf32>
    %139 = arith.maxui %122, %114 : index
    %collapsed_54 = tensor.collapse_shape %138 [[0, 1], [2], [3]] : tensor<?x6x?x?xf32> into tensor<?x?x?xf32>
    %collapsed_55 = tensor.collapse_shape %reshape_49 [[0, 1], [2], [3]] : tensor<?x6x?x8xf32> into tensor<?x?x8xf32>
    %140 = arith.muli %139, %c6 : index
    %141 = tensor.empty(%140, %53) : tensor<?x?x8xf32>
    %142 = linalg.fill ins(%cst : f32) outs(%141 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %143 = linalg.batch_matmul ins(%collapsed_54, %collapsed_55 : tensor<?x?x?xf32>, tensor<?x?x8xf32>) outs(%142 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %144 = arith.divsi %140, %c6 : index
    %expanded_56 = tensor.expand_shape %143 [[0, 1], [2], [3]] output_shape [%144, 6, %53, 8] : tensor<?x?x8xf32> into tensor<?x6x?x8xf32>
    %145 = tensor.empty(%144, %53) : tensor<?x?x6x8xf32>
    %transposed_57 = linalg.transpose ins(%expanded_56 : tensor<?x6x?x8xf32>) outs(%145 : tensor<?x?x6x8xf32>) permutation = [0, 2, 1, 3] 
    cf.assert %46, "must have at most one inferred (negative) dimension"
    %146 = arith.index_cast %144 : index to i64
    %147 = arith.muli %146, %51 : i64
    %148 = arith.muli %147, %c48_i64 : i64
    %149 = arith.divsi %148, %45 : i64
    %150 = arith.select %37, %149, %1 : i64
    %151 = arith.select %42, %149, %0 : i64
    %from_elements_58 = tensor.from_elements %150, %151, %c48_i64 : tensor<3xi64>
    %reshape_59 = tensor.reshape %transposed_57(%from_elements_58) : (tensor<?x?x6x8xf32>, tensor<3xi64>) -> tensor<?x?x48xf32>
    %transposed_60 = linalg.transpose ins(%cst_8 : tensor<48x48xf32>) outs(%30 : tensor<48x48xf32>) permutation = [1, 0] 
    %152 = arith.index_cast %150 : i64 to index
    %153 = arith.index_cast %151 : i64 to index
    %154 = arith.cmpi sge, %150, %c0_i64 : i64
    cf.assert %154, "negative values not allowed in new dimensions"
    %155 = tensor.empty(%152) : tensor<?x48x48xf32>
    %156 = linalg.generic {indexing_maps = [#map8, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_60 : tensor<48x48xf32>) outs(%155 : tensor<?x48x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x48xf32>
    %157 = tensor.empty(%152, %153) : tensor<?x?x48xf32>
    %158 = linalg.fill ins(%cst : f32) outs(%157 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %159 = linalg.batch_matmul ins(%reshape_59, %156 : tensor<?x?x48xf32>, tensor<?x48x48xf32>) outs(%158 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %160 = arith.cmpi eq, %dim_20, %152 : index
    cf.assert %160, "mismatched size for broadcast"
    %161 = arith.cmpi eq, %dim, %153 : index
    cf.assert %161, "mismatched size for broadcast"
    %162 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %159 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%20 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.addf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x48xf32>
    %163 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%162, %162 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%20 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x48xf32>
    %164 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel", "reduction"]} ins(%163 : tensor<?x?x48xf32>) outs(%23 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.addf %in, %out : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x1xf32>
    %165 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%164 : tensor<?x?x1xf32>) outs(%22 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.divf %in, %cst_17 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x1xf32>
    %166 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%165 : tensor<?x?x1xf32>) outs(%22 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.truncf %cst_13 : f64 to f32
      %187 = arith.addf %in, %186 : f32
      linalg.yield %187 : f32
    } -> tensor<?x?x1xf32>
    %167 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%166 : tensor<?x?x1xf32>) outs(%22 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = math.rsqrt %in : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x1xf32>
    %168 = linalg.generic {indexing_maps = [#map5, #map6, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%162, %167 : tensor<?x?x48xf32>, tensor<?x?x1xf32>) outs(%20 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x48xf32>
    %169 = linalg.generic {indexing_maps = [#map5, #map7, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%168, %cst_7 : tensor<?x?x48xf32>, tensor<48xf32>) outs(%20 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x48xf32>
    %170 = tensor.empty() : tensor<48x96xf32>
    %transposed_61 = linalg.transpose ins(%cst_6 : tensor<96x48xf32>) outs(%170 : tensor<48x96xf32>) permutation = [1, 0] 
    cf.assert %32, "negative values not allowed in new dimensions"
    %171 = tensor.empty(%dim_20) : tensor<?x48x96xf32>
    %172 = linalg.generic {indexing_maps = [#map8, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_61 : tensor<48x96xf32>) outs(%171 : tensor<?x48x96xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x96xf32>
    %173 = tensor.empty(%dim_20, %dim) : tensor<?x?x96xf32>
    %174 = linalg.fill ins(%cst : f32) outs(%173 : tensor<?x?x96xf32>) -> tensor<?x?x96xf32>
    %175 = linalg.batch_matmul ins(%169, %172 : tensor<?x?x48xf32>, tensor<?x48x96xf32>) outs(%174 : tensor<?x?x96xf32>) -> tensor<?x?x96xf32>
    %176 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%175 : tensor<?x?x96xf32>) outs(%173 : tensor<?x?x96xf32>) {
    ^bb0(%in: f32, %out: f32):
      %186 = arith.negf %in : f32
      %187 = math.exp %186 : f32
      %188 = arith.addf %187, %cst_1 : f32
      %189 = arith.divf %cst_1, %188 : f32
      linalg.yield %189 : f32
    } -> tensor<?x?x96xf32>
    %177 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%176, %175 : tensor<?x?x96xf32>, tensor<?x?x96xf32>) outs(%173 : tensor<?x?x96xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x96xf32>
    %transposed_62 = linalg.transpose ins(%cst_5 : tensor<96x48xf32>) outs(%170 : tensor<48x96xf32>) permutation = [1, 0] 
    cf.assert %32, "negative values not allowed in new dimensions"
    %178 = linalg.generic {indexing_maps = [#map8, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_62 : tensor<48x96xf32>) outs(%171 : tensor<?x48x96xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x48x96xf32>
    %179 = linalg.batch_matmul ins(%169, %178 : tensor<?x?x48xf32>, tensor<?x48x96xf32>) outs(%174 : tensor<?x?x96xf32>) -> tensor<?x?x96xf32>
    %180 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%177, %179 : tensor<?x?x96xf32>, tensor<?x?x96xf32>) outs(%173 : tensor<?x?x96xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.mulf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x96xf32>
    %181 = tensor.empty() : tensor<96x48xf32>
    %transposed_63 = linalg.transpose ins(%cst_4 : tensor<48x96xf32>) outs(%181 : tensor<96x48xf32>) permutation = [1, 0] 
    cf.assert %32, "negative values not allowed in new dimensions"
    %182 = tensor.empty(%dim_20) : tensor<?x96x48xf32>
    %183 = linalg.generic {indexing_maps = [#map8, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_63 : tensor<96x48xf32>) outs(%182 : tensor<?x96x48xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x96x48xf32>
    %184 = linalg.batch_matmul ins(%180, %183 : tensor<?x?x96xf32>, tensor<?x96x48xf32>) outs(%35 : tensor<?x?x48xf32>) -> tensor<?x?x48xf32>
    %185 = linalg.generic {indexing_maps = [#map5, #map5, #map5], iterator_types = ["parallel", "parallel", "parallel"]} ins(%162, %184 : tensor<?x?x48xf32>, tensor<?x?x48xf32>) outs(%20 : tensor<?x?x48xf32>) {
    ^bb0(%in: f32, %in_64: f32, %out: f32):
      %186 = arith.addf %in, %in_64 : f32
      linalg.yield %186 : f32
    } -> tensor<?x?x48xf32>
    return %185, %concat_36, %concat_40 : tensor<?x?x48xf32>, tensor<?x2x?x8xf32>, tensor<?x2x?x8xf32>
  }
}

