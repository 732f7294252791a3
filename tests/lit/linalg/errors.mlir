// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'linalg.generic' op needs an indexing map for each of its 2 operands, but has 1
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

// CHECK: error: an iterator type is "parallel" or "reduction", not "window"
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["window"]} ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'linalg.generic' op runs loop d0 over 4 elements, but dim 0 of operand 1 has 5
func.func @f(%a: tensor<4xf32>, %b: tensor<5xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%b : tensor<5xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<5xf32>
  return
}

// -----

// CHECK: error: 'linalg.generic' op needs either tensors or memrefs as operands, and not both
func.func @f(%a: tensor<4xf32>, %b: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

// CHECK: error: 'linalg.generic' op needs a result of type tensor<4xf32> for operand 1
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<?xf32>
  return
}

// -----

// CHECK: error: 'linalg.generic' op reaches index 4 in dim 0 of operand 0, whose size is 4
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'linalg.generic' op has no size for loop d1: some map must have it alone as an index
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'linalg.generic' op needs argument 0 of its body to have type f16, not f32
func.func @f(%a: tensor<4xf16>, %b: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf16>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'linalg.index' op reads loop 1 of an op with 1 loops
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %i = linalg.index 1 : index
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

// CHECK: error: 'linalg.index' op must stand directly in the body of a linalg op
func.func @f() {
  %0 = linalg.index 0 : index
  return
}

// -----

// CHECK: error: 'linalg.add' op needs 2 operands in `ins` and one in `outs`, but has 2 in all
func.func @f(%a: memref<4xf32>, %o: memref<4xf32>) {
  linalg.add ins(%a : memref<4xf32>) outs(%o : memref<4xf32>)
  return
}

// -----

// CHECK: error: 'linalg.exp' op cannot compute 'exp' on elements of type i32
func.func @f(%a: memref<4xi32>, %o: memref<4xi32>) {
  linalg.exp ins(%a : memref<4xi32>) outs(%o : memref<4xi32>)
  return
}

// -----

// CHECK: error: 'linalg.fill' op yields f16 as an element of memref<4xf32>
func.func @f(%a: f16, %o: memref<4xf32>) {
  linalg.fill ins(%a : f16) outs(%o : memref<4xf32>)
  return
}

// -----

// CHECK: error: 'linalg.copy' op cannot convert elements of type index to f32
func.func @f(%a: memref<4xindex>, %o: memref<4xf32>) {
  linalg.copy ins(%a : memref<4xindex>) outs(%o : memref<4xf32>)
  return
}

// -----

// CHECK: error: 'linalg.matmul' op runs loop d2 over 3 elements, but dim 0 of operand 1 has 4
func.func @f(%a: memref<4x3xf32>, %b: memref<4x4xf32>, %o: memref<4x4xf32>) {
  linalg.matmul ins(%a, %b : memref<4x3xf32>, memref<4x4xf32>) outs(%o : memref<4x4xf32>)
  return
}

// -----

// CHECK: error: 'linalg.matmul' op can only transpose or broadcast the inputs in [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>]; linalg.contract takes other maps
func.func @f(%a: memref<4x4xf32>, %b: memref<4x4xf32>, %o: memref<4x4xf32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%o : memref<4x4xf32>)
  return
}

// -----

// CHECK: error: 'linalg.contract' op needs a loop that its init lacks, and all such loops in both inputs
func.func @f(%a: memref<4x4xf32>, %b: memref<4xf32>, %o: memref<4x4xf32>) {
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %b : memref<4x4xf32>, memref<4xf32>) outs(%o : memref<4x4xf32>)
  return
}

// -----

// CHECK: error: 'linalg.conv_1d_nwc_wcf' op needs 'strides' to be 1 positive elements of type i64, not dense<1> : vector<2xi64>
func.func @f(%a: memref<?x?x?xf32>, %b: memref<?x?x?xf32>, %o: memref<?x?x?xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<1> : vector<2xi64>} ins(%a, %b : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%o : memref<?x?x?xf32>)
  return
}

// -----

// CHECK: error: 'linalg.conv_1d' op reaches index 4 in dim 0 of operand 0, whose size is 4
func.func @f(%a: memref<4xf32>, %b: memref<2xf32>, %o: memref<4xf32>) {
  linalg.conv_1d ins(%a, %b : memref<4xf32>, memref<2xf32>) outs(%o : memref<4xf32>)
  return
}

// -----

// CHECK: error: 'linalg.transpose' op has dim 1 twice in 'permutation'
func.func @f(%a: memref<4x4xf32>, %o: memref<4x4xf32>) {
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%o : memref<4x4xf32>) permutation = [1, 1]
  return
}

// -----

// CHECK: error: 'linalg.broadcast' op needs the size of loop d1 to be static in all operands or in none
func.func @f(%a: memref<?xf32>, %o: memref<4x4xf32>) {
  linalg.broadcast ins(%a : memref<?xf32>) outs(%o : memref<4x4xf32>) dimensions = [0]
  return
}

// -----

// CHECK: error: 'linalg.reduce' op needs 'dimensions' in increasing order
func.func @f(%a: memref<4x4xf32>, %o: memref<f32>) {
  linalg.reduce { arith.addf } ins(%a : memref<4x4xf32>) outs(%o : memref<f32>) dimensions = [1, 0]
  return
}

// -----

// CHECK: error: 'linalg.softmax' op runs along dim 1, but the rank is 1
func.func @f(%a: memref<4xf32>, %o: memref<4xf32>) {
  linalg.softmax dimension(1) ins(%a : memref<4xf32>) outs(%o : memref<4xf32>)
  return
}

// -----

// CHECK: error: 'linalg.pack' op needs a `padding_value`, since 4 does not divide 6
func.func @f(%a: tensor<6xf32>, %b: tensor<2x4xf32>) {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<6xf32> -> tensor<2x4xf32>
  return
}

// -----

// CHECK: error: 'linalg.unpack' op needs the shape of tensor<2x4xf32>, not tensor<3x4xf32>
func.func @f(%a: tensor<3x4xf32>, %b: tensor<6xf32>) {
  %0 = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<3x4xf32> -> tensor<6xf32>
  return
}

// -----

// CHECK: error: 'linalg.winograd_filter_transform' op needs the shape of tensor<6x6x5x2xf32>, not tensor<4x4x5x2xf32>
func.func @f(%a: tensor<2x3x3x5xf32>, %o: tensor<4x4x5x2xf32>) {
  linalg.winograd_filter_transform fmr(F_4_3) ins(%a : tensor<2x3x3x5xf32>) outs(%o : tensor<4x4x5x2xf32>) -> tensor<4x4x5x2xf32>
  return
}

// -----

// CHECK: error: 'tensor.empty' op has the attribute "linalg.tag", which linalg does not define
%0 = tensor.empty() {linalg.tag} : tensor<4xf32>

// -----

// CHECK: error: 'linalg.pack' op packs 6 elements into 0 tiles
func.func @f(%a: tensor<6xf32>, %b: tensor<0x?xf32>, %n: index) {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [%n] into %b : tensor<6xf32> -> tensor<0x?xf32>
  return
}
