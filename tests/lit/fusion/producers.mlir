// Producers that need not be stored, or not whole.
// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat opt --fewest-reshapes --check=strict %s -o /dev/null
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// Only one row of a pointwise result is used, through a flattening and a slice: one kernel can
// compute just that row.
// CHECK-LABEL: func.func @slice(
// CHECK: tensor.extract_slice %arg0[2, 0] [1, 6]
// CHECK: linalg.generic
// CHECK: math.exp
// CHECK-NEXT: math.tanh
func.func @slice(%x: tensor<4x6xf32>) -> tensor<6xf32> {
  %e_g = tensor.empty() : tensor<4x6xf32>
  %g = linalg.generic {indexing_maps = [affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a, b)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4x6xf32>) outs(%e_g : tensor<4x6xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = math.exp %p0 : f32
    linalg.yield %v : f32
  } -> tensor<4x6xf32>
  %k = tensor.collapse_shape %g [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %s = tensor.extract_slice %k[12] [6] [1] : tensor<24xf32> to tensor<6xf32>
  %e_r = tensor.empty() : tensor<6xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(a) -> (a)>, affine_map<(a) -> (a)>], iterator_types = ["parallel"]}
      ins(%s : tensor<6xf32>) outs(%e_r : tensor<6xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = math.tanh %p0 : f32
    linalg.yield %v : f32
  } -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// A matvec reads each dequantised weight once, so the float weights need never be stored.
// CHECK-LABEL: func.func @dequantise(
// CHECK: linalg.generic {{.*}}"parallel", "reduction", "reduction"
// CHECK: arith.sitofp
// CHECK-NOT: linalg.{{generic|matvec}}
func.func @dequantise(%w: tensor<6x4x8xi8>, %s: tensor<6x4xf32>, %x: tensor<32xf32>) -> tensor<6xf32> {
  %zero = arith.constant 0.0 : f32
  %e_f = tensor.empty() : tensor<6x4x8xf32>
  %f = linalg.generic {indexing_maps = [affine_map<(a, b, c) -> (a, b, c)>, affine_map<(a, b, c) -> (a, b)>, affine_map<(a, b, c) -> (a, b, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%w, %s : tensor<6x4x8xi8>, tensor<6x4xf32>) outs(%e_f : tensor<6x4x8xf32>) {
  ^bb0(%p0: i8, %p1: f32, %acc: f32):
    %q = arith.sitofp %p0 : i8 to f32
    %v = arith.mulf %q, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<6x4x8xf32>
  %k = tensor.collapse_shape %f [[0], [1, 2]] : tensor<6x4x8xf32> into tensor<6x32xf32>
  %d = tensor.empty() : tensor<6xf32>
  %z = linalg.fill ins(%zero : f32) outs(%d : tensor<6xf32>) -> tensor<6xf32>
  %r = linalg.matvec ins(%k, %x : tensor<6x32xf32>, tensor<32xf32>) outs(%z : tensor<6xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// A rotary embedding swaps two halves with a concat; one kernel can read the other half directly,
// so the concat is never stored.
// CHECK-LABEL: func.func @rotary(
// CHECK-NOT: tensor.concat
// CHECK: linalg.generic
// CHECK: arith.negf
// CHECK-NOT: {{linalg.generic|tensor.concat}}
func.func @rotary(%x: tensor<?x8xf32>, %cs: tensor<?x8xf32>, %sn: tensor<?x8xf32>) -> tensor<?x8xf32> {
  %i_n = arith.constant 0 : index
  %n = tensor.dim %x, %i_n : tensor<?x8xf32>
  %lo = tensor.extract_slice %x[0, 0] [%n, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %hi = tensor.extract_slice %x[0, 4] [%n, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %e_ng = tensor.empty(%n) : tensor<?x4xf32>
  %ng = linalg.generic {indexing_maps = [affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a, b)>], iterator_types = ["parallel", "parallel"]}
      ins(%hi : tensor<?x4xf32>) outs(%e_ng : tensor<?x4xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.negf %p0 : f32
    linalg.yield %v : f32
  } -> tensor<?x4xf32>
  %rot = tensor.concat dim(1) %ng, %lo : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  %e_u = tensor.empty(%n) : tensor<?x8xf32>
  %u = linalg.generic {indexing_maps = [affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a, b)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %cs : tensor<?x8xf32>, tensor<?x8xf32>) outs(%e_u : tensor<?x8xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.mulf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<?x8xf32>
  %e_t = tensor.empty(%n) : tensor<?x8xf32>
  %t = linalg.generic {indexing_maps = [affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a, b)>], iterator_types = ["parallel", "parallel"]}
      ins(%rot, %sn : tensor<?x8xf32>, tensor<?x8xf32>) outs(%e_t : tensor<?x8xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.mulf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<?x8xf32>
  %e_r = tensor.empty(%n) : tensor<?x8xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a, b)>], iterator_types = ["parallel", "parallel"]}
      ins(%u, %t : tensor<?x8xf32>, tensor<?x8xf32>) outs(%e_r : tensor<?x8xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<?x8xf32>
  return %r : tensor<?x8xf32>
}

// A result that is also used whole is computed once.
// CHECK-LABEL: func.func @shared(
// CHECK: math.exp
// CHECK: tensor.extract_slice
// CHECK-NOT: math.exp
func.func @shared(%x: tensor<4x6xf32>) -> (tensor<4x6xf32>, tensor<6xf32>) {
  %e = math.exp %x : tensor<4x6xf32>
  %s = tensor.extract_slice %e[2, 0] [1, 6] [1, 1] : tensor<4x6xf32> to tensor<6xf32>
  return %e, %s : tensor<4x6xf32>, tensor<6xf32>
}

// A matmul reads each weight many times, so its weights are dequantised first.
// CHECK-LABEL: func.func @matmul(
// CHECK: arith.sitofp
// CHECK: linalg.matmul
func.func @matmul(%w: tensor<4x6xi8>, %x: tensor<3x4xf32>, %z: tensor<3x6xf32>) -> tensor<3x6xf32> {
  %f = arith.sitofp %w : tensor<4x6xi8> to tensor<4x6xf32>
  %r = linalg.matmul ins(%x, %f : tensor<3x4xf32>, tensor<4x6xf32>) outs(%z : tensor<3x6xf32>)
      -> tensor<3x6xf32>
  return %r : tensor<3x6xf32>
}
