// Each op prints as it is written here, also after a trip through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: pleat opt --mlir-print-local-scope %s | diff %t -
// RUN: pleat opt --mlir-print-op-generic %s | pleat opt --mlir-print-local-scope | diff %t -
// RUN: %if mlir-opt %{ pleat opt --mlir-print-op-generic %s | mlir-opt --mlir-print-local-scope | diff %t - %}
module {
  func.func @generic(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>, %arg2: memref<?x4xindex>) {
    %0 = linalg.generic {doc = "sum", indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], library_call = "sum"} ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4xf32>) attrs =  {note} {
    ^bb0(%in: f32, %out: f32):
      %2 = arith.addf %in, %out : f32
      linalg.yield %2 : f32
    } -> tensor<4xf32>
    %1:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<4xf32>) outs(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) {
    ^bb0(%in: f32, %out: f32, %out_0: f32):
      linalg.yield %in, %out {note} : f32, f32
    } -> (tensor<4x4xf32>, tensor<4x4xf32>)
    linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} outs(%arg2 : memref<?x4xindex>) attrs =  {note} {
    ^bb0(%out: index):
      %2 = linalg.index 1 : index
      linalg.yield %2 : index
    }
    return
  }
  func.func @combiners(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>, %arg2: tensor<4xi32>) {
    %mapped = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>)
    %mapped_0 = linalg.map { arith.addi {overflowFlags = #arith.overflow<none>} } ins(%arg2, %arg2 : tensor<4xi32>, tensor<4xi32>) outs(%arg2 : tensor<4xi32>)
    %mapped_1 = linalg.map ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {note}
      (%in: f32, %init: f32) {
        linalg.yield %in : f32
      }
    %reduced = linalg.reduce { arith.subf } ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1] 
    %reduced_2:2 = linalg.reduce ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg1, %arg1 : tensor<4xf32>, tensor<4xf32>) dimensions = [0] 
      (%in: f32, %in_3: f32, %init: f32, %init_4: f32) {
        linalg.yield %in_3, %in : f32, f32
      }
    %transposed = linalg.transpose ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) permutation = [1, 0]  {note}
    %broadcasted = linalg.broadcast ins(%arg1 : tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) dimensions = [0] 
    return
  }
  func.func @named(%arg0: tensor<4x4xf32>, %arg1: f32, %arg2: memref<4x4xf32>, %arg3: tensor<1x9x2xf32>, %arg4: tensor<3x2x5xf32>, %arg5: tensor<1x3x5xf32>) {
    %0 = linalg.fill ins(%arg1 : f32) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    linalg.copy {cast = #linalg.type_fn<cast_signed>} ins(%arg2 : memref<4x4xf32>) outs(%arg2 : memref<4x4xf32>)
    %1 = linalg.add ins(%arg0, %arg1 : tensor<4x4xf32>, f32) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %2 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %3 = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>] ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %4 = linalg.matmul ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %5 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] {cast = #linalg.type_fn<cast_unsigned>, note} ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %6 = linalg.contract indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %7 = linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<2> : vector<1xi64>} ins(%arg3, %arg4 : tensor<1x9x2xf32>, tensor<3x2x5xf32>) outs(%arg5 : tensor<1x3x5xf32>) -> tensor<1x3x5xf32>
    return
  }
  func.func @tilings(%arg0: tensor<6x8xf32>, %arg1: tensor<4x2x4x2xf32>, %arg2: tensor<?x8x?xf32>, %arg3: f32, %arg4: index) {
    %0 = linalg.softmax dimension(1) ins(%arg0 : tensor<6x8xf32>) outs(%arg0 : tensor<6x8xf32>) -> tensor<6x8xf32>
    %pack = linalg.pack %arg0 padding_value(%arg3 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %arg1 : tensor<6x8xf32> -> tensor<4x2x4x2xf32>
    %pack_0 = linalg.pack %arg0 inner_dims_pos = [0] inner_tiles = [%arg4] into %arg2 : tensor<6x8xf32> -> tensor<?x8x?xf32>
    %unpack = linalg.unpack %arg2 inner_dims_pos = [0] inner_tiles = [%arg4] into %arg0 : tensor<?x8x?xf32> -> tensor<6x8xf32>
    return
  }
  func.func @winograd(%arg0: tensor<2x3x3x5xf32>, %arg1: tensor<6x6x5x2xf32>, %arg2: tensor<1x10x6x5xf32>, %arg3: tensor<6x6x2x1x1x5xf32>, %arg4: tensor<1x8x4x5xf32>) {
    %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%arg0 : tensor<2x3x3x5xf32>) outs(%arg1 : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
    %1 = linalg.winograd_input_transform fmr(F_4_3) ins(%arg2 : tensor<1x10x6x5xf32>) outs(%arg3 : tensor<6x6x2x1x1x5xf32>) -> tensor<6x6x2x1x1x5xf32>
    %2 = linalg.winograd_output_transform fmr(F_4_3) ins(%1 : tensor<6x6x2x1x1x5xf32>) outs(%arg4 : tensor<1x8x4x5xf32>) -> tensor<1x8x4x5xf32>
    return
  }
}
