// The rewrites that spare the next compiler time.
// RUN: pleat opt -O --check=strict --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --check-prefixes=CHECK,NEXT < %t
// RUN: pleat check --tolerance 0 %s %t
// RUN: pleat opt --fewest-reshapes --check=strict %s | FileCheck %s --check-prefixes=CHECK,FEWEST
// RUN: %if mlir-opt %{ mlir-opt %t --allow-unregistered-dialect -o /dev/null %}

#n_x = affine_map<(a, b) -> (a, b)>
#n_r = affine_map<(a, b) -> (a)>
// A cast is repeated in its users, and the two sums over one tensor are one pass.
// CHECK-LABEL: func.func @norm(
// CHECK-NOT: tensor<512x384xf64>
// CHECK: :2 = linalg.generic
// CHECK-NOT: tensor<512x384xf64>
// CHECK: return
func.func @norm(%x: tensor<512x384xf32>) -> (tensor<512xf32>, tensor<512xf64>) {
  %z32 = arith.constant dense<0.0> : tensor<512xf32>
  %z64 = arith.constant dense<0.0> : tensor<512xf64>
  %n = arith.constant dense<384.0> : tensor<512xf64>
  %w = arith.extf %x : tensor<512x384xf32> to tensor<512x384xf64>
  %s = linalg.reduce { arith.addf } ins(%w : tensor<512x384xf64>) outs(%z64 : tensor<512xf64>) dimensions = [1]
  %m = arith.divf %s, %n : tensor<512xf64>
  %v = linalg.generic {indexing_maps = [#n_x, #n_r, #n_r], iterator_types = ["parallel", "reduction"]} ins(%w, %m : tensor<512x384xf64>, tensor<512xf64>) outs(%z64 : tensor<512xf64>) {
  ^bb0(%a: f64, %b: f64, %o: f64):
    %d = arith.subf %a, %b : f64
    %q = arith.mulf %d, %d : f64
    %t = arith.addf %q, %o : f64
    linalg.yield %t : f64
  } -> tensor<512xf64>
  %mean = linalg.reduce { arith.addf } ins(%x : tensor<512x384xf32>) outs(%z32 : tensor<512xf32>) dimensions = [1]
  return %mean, %v : tensor<512xf32>, tensor<512xf64>
}

// A channel shuffle is one copy.
// CHECK-LABEL: func.func @shuffle(
// CHECK-NOT: linalg.transpose
// CHECK-COUNT-2: tensor.concat dim(2)
// CHECK-NOT: linalg.transpose
// CHECK: return
func.func @shuffle(%a: tensor<2x24x36xf32>, %b: tensor<2x24x36xf32>) -> (tensor<2x24x36xf32>, tensor<2x24x36xf32>) {
  %e = tensor.empty() : tensor<2x24x2x36xf32>
  %a1 = math.exp %a : tensor<2x24x36xf32>
  %b1 = math.exp %b : tensor<2x24x36xf32>
  %c0 = tensor.concat dim(1) %a1, %b1 : (tensor<2x24x36xf32>, tensor<2x24x36xf32>) -> tensor<2x48x36xf32>
  %x0 = tensor.expand_shape %c0 [[0], [1, 2], [3]] output_shape [2, 2, 24, 36] : tensor<2x48x36xf32> into tensor<2x2x24x36xf32>
  %t0 = linalg.transpose ins(%x0 : tensor<2x2x24x36xf32>) outs(%e : tensor<2x24x2x36xf32>) permutation = [0, 2, 1, 3]
  %s0 = tensor.collapse_shape %t0 [[0], [1, 2], [3]] : tensor<2x24x2x36xf32> into tensor<2x48x36xf32>
  %lo0 = tensor.extract_slice %s0[0, 0, 0] [2, 24, 36] [1, 1, 1] : tensor<2x48x36xf32> to tensor<2x24x36xf32>
  %hi0 = tensor.extract_slice %s0[0, 24, 0] [2, 24, 36] [1, 1, 1] : tensor<2x48x36xf32> to tensor<2x24x36xf32>
  %p0 = math.tanh %hi0 : tensor<2x24x36xf32>
  %c1 = tensor.concat dim(1) %lo0, %p0 : (tensor<2x24x36xf32>, tensor<2x24x36xf32>) -> tensor<2x48x36xf32>
  %x1 = tensor.expand_shape %c1 [[0], [1, 2], [3]] output_shape [2, 2, 24, 36] : tensor<2x48x36xf32> into tensor<2x2x24x36xf32>
  %t1 = linalg.transpose ins(%x1 : tensor<2x2x24x36xf32>) outs(%e : tensor<2x24x2x36xf32>) permutation = [0, 2, 1, 3]
  %s1 = tensor.collapse_shape %t1 [[0], [1, 2], [3]] : tensor<2x24x2x36xf32> into tensor<2x48x36xf32>
  %lo1 = tensor.extract_slice %s1[0, 0, 0] [2, 24, 36] [1, 1, 1] : tensor<2x48x36xf32> to tensor<2x24x36xf32>
  %hi1 = tensor.extract_slice %s1[0, 24, 0] [2, 24, 36] [1, 1, 1] : tensor<2x48x36xf32> to tensor<2x24x36xf32>
  %p1 = math.tanh %hi1 : tensor<2x24x36xf32>
  return %lo1, %p1 : tensor<2x24x36xf32>, tensor<2x24x36xf32>
}

// Slices come before a transpose.
// CHECK-LABEL: func.func @unbind(
// CHECK-NEXT: tensor.extract_slice %arg0
// FEWEST-NOT: linalg.transpose
// FEWEST: linalg.contract
func.func @unbind(%qkv: tensor<64x2x4x8xf32>, %z: tensor<4x64x64xf32>) -> tensor<4x64x64xf32> {
  %e = tensor.empty() : tensor<2x4x64x8xf32>
  %t = linalg.transpose ins(%qkv : tensor<64x2x4x8xf32>) outs(%e : tensor<2x4x64x8xf32>) permutation = [1, 2, 0, 3]
  %q = tensor.extract_slice %t[0, 0, 0, 0] [1, 4, 64, 8] [1, 1, 1, 1] : tensor<2x4x64x8xf32> to tensor<4x64x8xf32>
  %k = tensor.extract_slice %t[1, 0, 0, 0] [1, 4, 64, 8] [1, 1, 1, 1] : tensor<2x4x64x8xf32> to tensor<4x64x8xf32>
  %s = linalg.contract indexing_maps = [affine_map<(h, i, j, d) -> (h, i, d)>, affine_map<(h, i, j, d) -> (h, j, d)>, affine_map<(h, i, j, d) -> (h, i, j)>] ins(%q, %k : tensor<4x64x8xf32>, tensor<4x64x8xf32>) outs(%z : tensor<4x64x64xf32>) -> tensor<4x64x64xf32>
  return %s : tensor<4x64x64xf32>
}

// Windows that tile the image make a matmul.
// CHECK-LABEL: func.func @patches(
// CHECK-NOT: linalg.conv
// NEXT: linalg.matmul ins
// FEWEST-NOT: linalg.transpose
// FEWEST: linalg.contract
func.func @patches(%x: tensor<1x3x32x32xf32>, %pos: tensor<1x64x48xf32>) -> tensor<1x64x48xf32> {
  %w = arith.constant dense_resource<w> : tensor<48x3x4x4xf32>
  %z = arith.constant dense<0.0> : tensor<1x48x8x8xf32>
  %c = linalg.conv_2d_nchw_fchw {strides = dense<4> : vector<2xi64>} ins(%x, %w : tensor<1x3x32x32xf32>, tensor<48x3x4x4xf32>) outs(%z : tensor<1x48x8x8xf32>) -> tensor<1x48x8x8xf32>
  %f = tensor.collapse_shape %c [[0], [1], [2, 3]] : tensor<1x48x8x8xf32> into tensor<1x48x64xf32>
  %t = linalg.transpose ins(%f : tensor<1x48x64xf32>) outs(%pos : tensor<1x64x48xf32>) permutation = [0, 2, 1]
  %r = arith.addf %t, %pos : tensor<1x64x48xf32>
  return %r : tensor<1x64x48xf32>
}

// A broadcast weight is one matrix for all rows, and its transpose is made in the data.
// CHECK-LABEL: func.func @linear(
// NEXT: %[[W:.*]] = arith.constant dense<{{\[\[}}1.0{{.*}}, 3.0{{.*}}, 5.0{{.*}}], [2.0
// NEXT-NOT: linalg.{{transpose|broadcast|generic}}
// NEXT: linalg.matmul ins(%{{.*}}, %[[W]] : tensor<?x2xf32>, tensor<2x3xf32>)
func.func @linear(%x: tensor<?x4x2xf32>) -> tensor<?x4x3xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %n = tensor.dim %x, %c0 : tensor<?x4x2xf32>
  %te = tensor.empty() : tensor<2x3xf32>
  %t = linalg.transpose ins(%w : tensor<3x2xf32>) outs(%te : tensor<2x3xf32>) permutation = [1, 0]
  %be = tensor.empty(%n) : tensor<?x2x3xf32>
  %b = linalg.broadcast ins(%t : tensor<2x3xf32>) outs(%be : tensor<?x2x3xf32>) dimensions = [0]
  %e = tensor.empty(%n) : tensor<?x4x3xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<?x4x3xf32>) -> tensor<?x4x3xf32>
  %r = linalg.batch_matmul ins(%x, %b : tensor<?x4x2xf32>, tensor<?x2x3xf32>) outs(%f : tensor<?x4x3xf32>) -> tensor<?x4x3xf32>
  return %r : tensor<?x4x3xf32>
}

// Three heads that share their keys are three times the rows.
// CHECK-LABEL: func.func @grouped_heads(
// CHECK-NOT: linalg.broadcast
// NEXT: linalg.batch_matmul ins(%{{.*}}, %arg1 : tensor<2x12x8xf32>, tensor<2x8x?xf32>)
func.func @grouped_heads(%q: tensor<6x4x8xf32>, %k: tensor<2x8x?xf32>, %init: tensor<6x4x?xf32>) -> tensor<6x4x?xf32> {
  %c2 = arith.constant 2 : index
  %n = tensor.dim %k, %c2 : tensor<2x8x?xf32>
  %e = tensor.empty(%n) : tensor<2x3x8x?xf32>
  %b = linalg.broadcast ins(%k : tensor<2x8x?xf32>) outs(%e : tensor<2x3x8x?xf32>) dimensions = [1]
  %c = tensor.collapse_shape %b [[0, 1], [2], [3]] : tensor<2x3x8x?xf32> into tensor<6x8x?xf32>
  %r = linalg.batch_matmul ins(%q, %c : tensor<6x4x8xf32>, tensor<6x8x?xf32>) outs(%init : tensor<6x4x?xf32>) -> tensor<6x4x?xf32>
  return %r : tensor<6x4x?xf32>
}

// CHECK-LABEL: func.func @truncated(
// CHECK-NOT: i64
// CHECK: linalg.matmul {{.*}} -> tensor<2x4xi32>
// CHECK-NEXT: return
func.func @truncated(%a: tensor<2x3xi32>, %b: tensor<3x4xi8>) -> tensor<2x4xi32> {
  %zero = arith.constant dense<0> : tensor<2x4xi64>
  %m = linalg.matmul ins(%a, %b : tensor<2x3xi32>, tensor<3x4xi8>) outs(%zero : tensor<2x4xi64>) -> tensor<2x4xi64>
  %r = arith.trunci %m : tensor<2x4xi64> to tensor<2x4xi32>
  return %r : tensor<2x4xi32>
}

// Here another user needs the high bits.
// CHECK-LABEL: func.func @also_whole(
// CHECK: linalg.matmul {{.*}} -> tensor<2x4xi64>
func.func @also_whole(%a: tensor<2x3xi32>, %b: tensor<3x4xi8>) -> (tensor<2x4xi32>, tensor<2x4xi64>) {
  %zero = arith.constant dense<0> : tensor<2x4xi64>
  %m = linalg.matmul ins(%a, %b : tensor<2x3xi32>, tensor<3x4xi8>) outs(%zero : tensor<2x4xi64>) -> tensor<2x4xi64>
  %r = arith.trunci %m : tensor<2x4xi64> to tensor<2x4xi32>
  return %r, %m : tensor<2x4xi32>, tensor<2x4xi64>
}

// A value for each row is computed where it is used, since a compiler hoists it out of the row.
// CHECK-LABEL: func.func @scaled_rows(
// NEXT: linalg.generic
// NEXT-NEXT: ^bb0
// NEXT-NEXT: math.exp
// NEXT-NEXT: arith.mulf
// FEWEST: math.exp %arg1 : tensor<4xf32>
func.func @scaled_rows(%x: tensor<4x32xf32>, %s: tensor<4xf32>) -> tensor<4x32xf32> {
  %p = math.exp %s : tensor<4xf32>
  %e = tensor.empty() : tensor<4x32xf32>
  %b = linalg.broadcast ins(%p : tensor<4xf32>) outs(%e : tensor<4x32xf32>) dimensions = [1]
  %r = arith.mulf %x, %b : tensor<4x32xf32>
  return %r : tensor<4x32xf32>
}

// Equal sizes get one spelling.
// CHECK-LABEL: func.func @spelling(
// CHECK-NOT: arith.index_cast
// CHECK: arith.muli %dim, %c3 overflow<nsw> : index
func.func @spelling(%x: tensor<?x12xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i64
  %n = tensor.dim %x, %c0 : tensor<?x12xf32>
  %wide = arith.index_cast %n : index to i64
  %product = arith.muli %wide, %three : i64
  %rows = arith.index_cast %product : i64 to index
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<?x12xf32> into tensor<?xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [%rows, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
