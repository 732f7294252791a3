// Each op prints as it is written here, also after a trip through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: pleat opt --mlir-print-local-scope %s | diff %t -
// RUN: pleat opt --mlir-print-op-generic %s | pleat opt --mlir-print-local-scope | diff %t -
// RUN: %if mlir-opt %{ pleat opt --mlir-print-op-generic %s | mlir-opt --mlir-print-local-scope | diff %t - %}
module {
  func.func @shapes(%arg0: vector<2x4xf32>, %arg1: vector<4xf32>, %arg2: vector<f32>, %arg3: vector<2x[4]xf32>, %arg4: f32) {
    %0 = vector.shape_cast %arg3 : vector<2x[4]xf32> to vector<[8]xf32>
    %1 = vector.bitcast %arg0 : vector<2x4xf32> to vector<2x8xi16>
    %2 = vector.broadcast %arg4 : f32 to vector<2x[4]xf32>
    %3 = vector.broadcast %arg1 : vector<4xf32> to vector<3x4xf32>
    %4 = vector.transpose %arg3, [1, 0] : vector<2x[4]xf32> to vector<[4]x2xf32>
    %5 = vector.shuffle %arg0, %3 [4, -1, 0] : vector<2x4xf32>, vector<3x4xf32>
    %6 = vector.shuffle %arg2, %arg2 [1, 0] : vector<f32>, vector<f32>
    %7 = vector.interleave %arg0, %arg0 : vector<2x4xf32> -> vector<2x8xf32>
    %res1, %res2 = vector.deinterleave %arg1 : vector<4xf32> -> vector<2xf32>
    return
  }
  func.func @parts(%arg0: vector<2x4xf32>, %arg1: vector<[8]xf32>, %arg2: index) {
    %0 = vector.extract %arg0[1] : vector<4xf32> from vector<2x4xf32>
    %1 = vector.extract %arg0[%arg2, 3] : f32 from vector<2x4xf32>
    %2 = vector.insert %0, %arg0 [%arg2] : vector<4xf32> into vector<2x4xf32>
    %3 = vector.extract_strided_slice %arg0 {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x4xf32> to vector<1x2xf32>
    %4 = vector.insert_strided_slice %3, %arg0 {offsets = [0, 2], strides = [1, 1]} : vector<1x2xf32> into vector<2x4xf32>
    %5 = vector.scalable.extract %arg1[4] : vector<4xf32> from vector<[8]xf32>
    %6 = vector.scalable.insert %5, %arg1[0] : vector<4xf32> into vector<[8]xf32>
    %7:2 = vector.to_elements %3 : vector<1x2xf32>
    %8 = vector.from_elements %7#1, %7#0 : vector<2xf32>
    return
  }
  func.func @arithmetic(%arg0: vector<2x4xf32>, %arg1: vector<4xf32>, %arg2: vector<2xf32>, %arg3: f32) {
    %0 = vector.fma %arg1, %arg1, %arg1 : vector<4xf32>
    %1 = vector.reduction <maximumf>, %arg1 : vector<4xf32> into f32
    %2 = vector.reduction <add>, %arg1, %arg3 fastmath<reassoc> : vector<4xf32> into f32
    %3 = vector.multi_reduction <mul>, %arg0, %arg2 [1] : vector<2x4xf32> to vector<2xf32>
    %dest, %accumulated_value = vector.scan <add>, %arg0, %arg1 {inclusive = true, reduction_dim = 0 : i64} : vector<2x4xf32>, vector<4xf32>
    %4 = vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
    %5 = vector.outerproduct %arg2, %arg1, %arg0 {kind = #vector.kind<add>} : vector<2xf32>, vector<4xf32>
    %6 = vector.outerproduct %arg2, %arg3 : vector<2xf32>, f32
    %7 = vector.step : vector<[4]xindex>
    %vscale = vector.vscale
    return
  }
  func.func @masks(%arg0: tensor<?xf32>, %arg1: vector<4xf32>, %arg2: index, %arg3: f32) {
    %0 = vector.constant_mask [3] : vector<4xi1>
    %1 = vector.create_mask %arg2, %arg2 : vector<2x[4]xi1>
    %2 = vector.mask %0, %arg1 { vector.transfer_read %arg0[%arg2], %arg3 : tensor<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    %3 = vector.mask %0 { vector.reduction <add>, %arg1 : vector<4xf32> into f32 } {note} : vector<4xi1> -> f32
    %4 = vector.mask %0 { vector.yield %arg1 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    return
  }
  func.func @memory(%arg0: memref<8x4xf32>, %arg1: tensor<8xf32>, %arg2: vector<4xf32>, %arg3: vector<4xi1>, %arg4: vector<4xi32>, %arg5: index) {
    %0 = vector.load %arg0[%arg5, %arg5] {alignment = 16 : i64, nontemporal = true} : memref<8x4xf32>, vector<4xf32>
    vector.store %arg2, %arg0[%arg5, %arg5] : memref<8x4xf32>, vector<4xf32>
    %1 = vector.maskedload %arg0[%arg5, %arg5], %arg3, %arg2 : memref<8x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %arg0[%arg5, %arg5], %arg3, %arg2 : memref<8x4xf32>, vector<4xi1>, vector<4xf32>
    %2 = vector.expandload %arg0[%arg5, %arg5], %arg3, %arg2 : memref<8x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.compressstore %arg0[%arg5, %arg5], %arg3, %arg2 : memref<8x4xf32>, vector<4xi1>, vector<4xf32>
    %3 = vector.gather %arg1[%arg5] [%arg4], %arg3, %arg2 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.scatter %arg0[%arg5, %arg5] [%arg4], %arg3, %arg2 : memref<8x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
    %4 = vector.scatter %arg1[%arg5] [%arg4], %arg3, %arg2 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
    %5 = vector.type_cast %arg0 : memref<8x4xf32> to memref<8xvector<4xf32>>
    return
  }
  func.func @transfers(%arg0: memref<8x4xf32>, %arg1: tensor<8xf32>, %arg2: memref<f32>, %arg3: memref<8xvector<4xf32>>, %arg4: vector<4xf32>, %arg5: vector<4xi1>, %arg6: index, %arg7: f32) {
    %0 = vector.transfer_read %arg0[%arg6, %arg6], %arg7 : memref<8x4xf32>, vector<2x4xf32>
    %1 = vector.transfer_read %arg0[%arg6, %arg6], %arg7, %arg5 {in_bounds = [false, true], permutation_map = affine_map<(d0, d1) -> (d0, 0)>} : memref<8x4xf32>, vector<4x3xf32>
    %2 = vector.transfer_read %arg2[], %arg7 : memref<f32>, vector<f32>
    %3 = vector.transfer_read %arg3[%arg6], %arg4 : memref<8xvector<4xf32>>, vector<2x4xf32>
    vector.transfer_write %0, %arg0[%arg6, %arg6] {permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : vector<2x4xf32>, memref<8x4xf32>
    %4 = vector.transfer_write %arg4, %arg1[%arg6], %arg5 {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
    return
  }
  func.func @printing(%arg0: vector<4xf32>) {
    vector.print %arg0 : vector<4xf32>
    vector.print %arg0 : vector<4xf32> punctuation <comma>
    vector.print punctuation <close>
    vector.print str "done"
    return
  }
}
