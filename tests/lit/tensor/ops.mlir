// Each op prints as it is written here, also after a trip through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: pleat opt --mlir-print-local-scope %s | diff %t -
// RUN: pleat opt --mlir-print-op-generic %s | pleat opt --mlir-print-local-scope | diff %t -
// RUN: %if mlir-opt %{ pleat opt --mlir-print-op-generic %s | mlir-opt --mlir-print-local-scope | diff %t - %}
module {
  func.func @shapes(%arg0: tensor<4x?xf32>, %arg1: tensor<*xf32>, %arg2: index, %arg3: tensor<3xindex>, %arg4: tensor<1x1xf32>) {
    %0 = tensor.bitcast %arg0 : tensor<4x?xf32> to tensor<4x?xi32>
    %cast = tensor.cast %arg0 : tensor<4x?xf32> to tensor<*xf32>
    %dim = tensor.dim {note} %arg0, %arg2 : tensor<4x?xf32>
    %rank = tensor.rank %arg1 : tensor<*xf32>
    %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<4x?xf32> into tensor<?xf32>
    %collapsed_0 = tensor.collapse_shape %arg4 [] : tensor<1x1xf32> into tensor<f32>
    %expanded = tensor.expand_shape %arg0 [[0, 1], [2]] output_shape [2, 2, %arg2] {note} : tensor<4x?xf32> into tensor<2x2x?xf32>
    %reshape = tensor.reshape %arg0(%arg3) : (tensor<4x?xf32>, tensor<3xindex>) -> tensor<?x2x?xf32>
    return
  }
  func.func @new_tensors(%arg0: tensor<4x?xf32>, %arg1: f32, %arg2: index) {
    %0 = tensor.empty(%arg2) : tensor<4x?xf32>
    %splat = tensor.splat %arg1 : tensor<4xf32>
    %splat_0 = tensor.splat %arg1[%arg2] : tensor<?x4xf32>
    %from_elements = tensor.from_elements %arg1, %arg1 : tensor<2x1xf32>
    %from_elements_1 = tensor.from_elements  : tensor<0xf32>
    %generated = tensor.generate %arg2 {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %arg1 : f32
    } : tensor<?x3xf32>
    %padded = tensor.pad %arg0 nofold low[1, %arg2] high[2, 0] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %arg1 : f32
    } {note} : tensor<4x?xf32> to tensor<7x?xf32>
    %concat = tensor.concat dim(0) %arg0, %arg0 : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
    return
  }
  func.func @elements(%arg0: tensor<4x5xf32>, %arg1: index, %arg2: tensor<3x1xi32>) {
    %extracted = tensor.extract %arg0[%arg1, %arg1] : tensor<4x5xf32>
    %inserted = tensor.insert %extracted into %arg0[%arg1, %arg1] : tensor<4x5xf32>
    %gather = tensor.gather %arg0[%arg2] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xi32>) -> tensor<3x1x5xf32>
    %gather_0 = tensor.gather %arg0[%arg2] gather_dims([1]) unique : (tensor<4x5xf32>, tensor<3x1xi32>) -> tensor<3x4xf32>
    %scatter = tensor.scatter %gather_0 into %arg0[%arg2] scatter_dims([1]) unique : (tensor<3x4xf32>, tensor<4x5xf32>, tensor<3x1xi32>) -> tensor<4x5xf32>
    return
  }
  func.func @slices(%arg0: tensor<4x8xf32>, %arg1: index) {
    %extracted_slice = tensor.extract_slice %arg0[1, %arg1] [1, 3] [1, 2] : tensor<4x8xf32> to tensor<3xf32>
    %extracted_slice_0 = tensor.extract_slice %arg0[3, 0] [2, %arg1] [-1, %arg1] : tensor<4x8xf32> to tensor<2x?xf32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, 2] [3, 1] [1, 1] : tensor<3xf32> into tensor<4x8xf32>
    %0 = scf.forall (%arg2) in (4) shared_outs(%arg3 = %arg0) -> (tensor<4x8xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<4x8xf32>
      }
    }
    return
  }
}
