// What -O and --linalg-fuse-elementwise-ops leave for the next compiler to find.
// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s --implicit-check-not=linalg.contract < %t
// RUN: pleat opt --linalg-fuse-elementwise-ops %s | FileCheck %s --implicit-check-not=linalg.contract
// RUN: %if mlir-opt %{ mlir-opt %t --allow-unregistered-dialect -o /dev/null %}

// Schedules match linalg.matmul by name, and expect its three loops.
// CHECK-LABEL: func.func @named(
// CHECK: linalg.matmul ins
func.func @named(%x: tensor<2x8x12xf32>, %w: tensor<12x32xf32>, %b: tensor<4x8xf32>) -> tensor<2x8x4x8xf32> {
  %z = arith.constant 0.0 : f32
  %a = tensor.collapse_shape %x [[0,1],[2]] : tensor<2x8x12xf32> into tensor<16x12xf32>
  %i = tensor.empty() : tensor<16x32xf32>
  %f = linalg.fill ins(%z : f32) outs(%i : tensor<16x32xf32>) -> tensor<16x32xf32>
  %m = linalg.matmul ins(%a, %w : tensor<16x12xf32>, tensor<12x32xf32>) outs(%f : tensor<16x32xf32>) -> tensor<16x32xf32>
  %r = tensor.expand_shape %m [[0,1],[2,3]] output_shape [2,8,4,8] : tensor<16x32xf32> into tensor<2x8x4x8xf32>
  %e = tensor.empty() : tensor<2x8x4x8xf32>
  %bb = linalg.broadcast ins(%b : tensor<4x8xf32>) outs(%e : tensor<2x8x4x8xf32>) dimensions = [0,1]
  %o = linalg.add ins(%r, %bb : tensor<2x8x4x8xf32>, tensor<2x8x4x8xf32>) outs(%e : tensor<2x8x4x8xf32>) -> tensor<2x8x4x8xf32>
  return %o : tensor<2x8x4x8xf32>
}

// As one contraction of six loops, this runs 70 times slower in IREE.
// CHECK-LABEL: func.func @weight_gradient(
// CHECK: linalg.matmul ins
func.func @weight_gradient(%g: tensor<3x8x4x128x16xf32>, %x: tensor<8x128x64xf32>) -> tensor<64x192xf32> {
  %f0 = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<3x4x16x8x128xf32>
  %t = linalg.transpose ins(%g : tensor<3x8x4x128x16xf32>) outs(%e : tensor<3x4x16x8x128xf32>) permutation = [0, 2, 4, 1, 3]
  %a = tensor.collapse_shape %t [[0, 1, 2], [3, 4]] : tensor<3x4x16x8x128xf32> into tensor<192x1024xf32>
  %b = tensor.collapse_shape %x [[0, 1], [2]] : tensor<8x128x64xf32> into tensor<1024x64xf32>
  %o = tensor.empty() : tensor<192x64xf32>
  %z = linalg.fill ins(%f0 : f32) outs(%o : tensor<192x64xf32>) -> tensor<192x64xf32>
  %m = linalg.matmul ins(%a, %b : tensor<192x1024xf32>, tensor<1024x64xf32>) outs(%z : tensor<192x64xf32>) -> tensor<192x64xf32>
  %p = tensor.empty() : tensor<64x192xf32>
  %r = linalg.transpose ins(%m : tensor<192x64xf32>) outs(%p : tensor<64x192xf32>) permutation = [1, 0]
  return %r : tensor<64x192xf32>
}

// MLIR 22 drops the maps of a matmul when it generalises and specialises one.
// CHECK-LABEL: func.func @default_maps(
// CHECK: linalg.transpose
// CHECK-NEXT: linalg.matmul ins
func.func @default_maps(%x: tensor<4x4xf32>, %w: tensor<4x4xf32>, %acc: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %e = tensor.empty() : tensor<4x4xf32>
  %t = linalg.transpose ins(%w : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) permutation = [1, 0]
  %m = linalg.matmul ins(%x, %t : tensor<4x4xf32>, tensor<4x4xf32>) outs(%acc : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %m : tensor<4x4xf32>
}

// An assert that an equal one dominates goes.
// CHECK-LABEL: func.func @repeated_asserts(
// CHECK: cf.assert
// CHECK-NOT: cf.assert
func.func @repeated_asserts(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %ok = arith.cmpi sgt, %n, %c0 : index
  cf.assert %ok, "Expected dim size > 0."
  %y = math.exp %x : tensor<?xf32>
  cf.assert %ok, "Expected dim size > 0."
  return %y : tensor<?xf32>
}

#s_x = affine_map<(a, b) -> (a, b)>
#s_r = affine_map<(a, b) -> (a)>
// The exponentials are not stored by the kernel that sums them.
// CHECK-LABEL: func.func @softmax(
// CHECK: arith.maximumf
// CHECK: linalg.generic
// CHECK: arith.subf
// CHECK: math.exp
// CHECK: linalg.generic
// CHECK: arith.addf
// CHECK: linalg.generic
// CHECK: arith.divf
func.func @softmax(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %f0 = arith.constant 0.0 : f32
  %low = arith.constant 0xFF800000 : f32
  %n = tensor.dim %x, %c0 : tensor<?x?xf32>
  %l = tensor.dim %x, %c1 : tensor<?x?xf32>
  %e = tensor.empty(%n, %l) : tensor<?x?xf32>
  %r = tensor.empty(%n) : tensor<?xf32>
  %i = linalg.fill ins(%low : f32) outs(%r : tensor<?xf32>) -> tensor<?xf32>
  %z = linalg.fill ins(%f0 : f32) outs(%r : tensor<?xf32>) -> tensor<?xf32>
  %m = linalg.generic {indexing_maps = [#s_x, #s_r], iterator_types = ["parallel", "reduction"]} ins(%x : tensor<?x?xf32>) outs(%i : tensor<?xf32>) {
  ^bb0(%a: f32, %o: f32):
    %t = arith.maximumf %a, %o : f32
    linalg.yield %t : f32
  } -> tensor<?xf32>
  %p = linalg.generic {indexing_maps = [#s_x, #s_r, #s_x], iterator_types = ["parallel", "parallel"]} ins(%x, %m : tensor<?x?xf32>, tensor<?xf32>) outs(%e : tensor<?x?xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %d = arith.subf %a, %b : f32
    %t = math.exp %d : f32
    linalg.yield %t : f32
  } -> tensor<?x?xf32>
  %s = linalg.generic {indexing_maps = [#s_x, #s_r], iterator_types = ["parallel", "reduction"]} ins(%p : tensor<?x?xf32>) outs(%z : tensor<?xf32>) {
  ^bb0(%a: f32, %o: f32):
    %t = arith.addf %a, %o : f32
    linalg.yield %t : f32
  } -> tensor<?xf32>
  %y = linalg.generic {indexing_maps = [#s_x, #s_r, #s_x], iterator_types = ["parallel", "parallel"]} ins(%p, %s : tensor<?x?xf32>, tensor<?xf32>) outs(%e : tensor<?x?xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %t = arith.divf %a, %b : f32
    linalg.yield %t : f32
  } -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// A softmax is matched as these five kernels, with nothing else in them.
// CHECK-LABEL: func.func @five_kernels(
// CHECK: math.tanh %arg0 : tensor
// CHECK: arith.maximumf
// CHECK: arith.subf
// CHECK-NEXT: linalg.yield
// CHECK: math.exp %{{.*}} : tensor
// CHECK: arith.addf
// CHECK: arith.divf
// CHECK-NEXT: linalg.yield
// CHECK: math.sqrt %{{.*}} : tensor
func.func @five_kernels(%in: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %low = arith.constant dense<0xFF800000> : tensor<4xf32>
  %zero = arith.constant dense<0.0> : tensor<4xf32>
  %e = tensor.empty() : tensor<4x8xf32>
  %x = math.tanh %in : tensor<4x8xf32>
  %m = linalg.reduce { arith.maximumf } ins(%x : tensor<4x8xf32>) outs(%low : tensor<4xf32>) dimensions = [1]
  %mb = linalg.broadcast ins(%m : tensor<4xf32>) outs(%e : tensor<4x8xf32>) dimensions = [1]
  %d = arith.subf %x, %mb : tensor<4x8xf32>
  %p = math.exp %d : tensor<4x8xf32>
  %s = linalg.reduce { arith.addf } ins(%p : tensor<4x8xf32>) outs(%zero : tensor<4xf32>) dimensions = [1]
  %sb = linalg.broadcast ins(%s : tensor<4xf32>) outs(%e : tensor<4x8xf32>) dimensions = [1]
  %q = arith.divf %p, %sb : tensor<4x8xf32>
  %r = math.sqrt %q : tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}

// IREE cannot tile a reduction that also stores all of its terms.
// CHECK-LABEL: func.func @stored_terms(
// CHECK: math.exp
// CHECK: linalg.reduce
func.func @stored_terms(%x: tensor<4x?xf32>, %zero: tensor<4xf32>) -> (tensor<4x?xf32>, tensor<4xf32>) {
  %p = math.exp %x : tensor<4x?xf32>
  %s = linalg.reduce { arith.addf } ins(%p : tensor<4x?xf32>) outs(%zero : tensor<4xf32>) dimensions = [1]
  return %p, %s : tensor<4x?xf32>, tensor<4xf32>
}

// The next compiler can do this work once, ahead of time.
// CHECK-LABEL: func.func @constant_work(
// CHECK: %[[TABLE:.*]] = math.tanh %cst : tensor<64xf32>
// CHECK-NEXT: arith.addf %arg0, %[[TABLE]]
func.func @constant_work(%x: tensor<64xf32>) -> tensor<64xf32> {
  %w = arith.constant dense_resource<table> : tensor<64xf32>
  %t = math.tanh %w : tensor<64xf32>
  %r = arith.addf %x, %t : tensor<64xf32>
  return %r : tensor<64xf32>
}

// A convolution keeps its name even where it has no window.
// CHECK-LABEL: func.func @pointwise_convolution(
// CHECK: linalg.conv_2d_nchw_fchw
func.func @pointwise_convolution(%x: tensor<1x3x4x4xf32>, %w: tensor<5x3x1x1xf32>) -> tensor<5x16xf32> {
  %zero = arith.constant dense<0.0> : tensor<1x5x4x4xf32>
  %c = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x3x4x4xf32>, tensor<5x3x1x1xf32>) outs(%zero : tensor<1x5x4x4xf32>) -> tensor<1x5x4x4xf32>
  %r = tensor.collapse_shape %c [[0, 1], [2, 3]] : tensor<1x5x4x4xf32> into tensor<5x16xf32>
  return %r : tensor<5x16xf32>
}
