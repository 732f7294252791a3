// RUN: pleat opt --channels-last --check=strict --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not=linalg.transpose < %t
// RUN: %if mlir-opt %{ mlir-opt %t --allow-unregistered-dialect -o /dev/null %}

// Everything between the convolutions follows them, and weights are permuted in their data.
// CHECK-LABEL: func.func @block(
// CHECK: arith.constant dense<{{.*}}> : tensor<1x2x2x2xf32>
// CHECK: linalg.transpose ins(%arg0 {{.*}} permutation = [0, 2, 3, 1]
// CHECK: linalg.conv_2d_nhwc_hwcf
// CHECK: tensor.pad {{.*}} low[0, 0, 1, 0] high[0, 0, 0, 0]
// CHECK: tensor.concat dim(3)
// CHECK: tensor.extract_slice {{.*}} to tensor<?x?x6x3xf32>
// CHECK: linalg.pooling_nhwc_max {strides = dense<[1, 2]>
// CHECK: linalg.transpose {{.*}} permutation = [0, 3, 1, 2]
func.func @block(%x: tensor<?x2x?x6xf32>) -> tensor<?x3x?x3xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %w = arith.constant dense<[[[[1.0, 2.0]], [[3.0, 4.0]]], [[[5.0, 6.0]], [[7.0, 8.0]]]]> : tensor<2x2x1x2xf32>
  %n = tensor.dim %x, %c0 : tensor<?x2x?x6xf32>
  %h = tensor.dim %x, %c2 : tensor<?x2x?x6xf32>
  %e = tensor.empty(%n, %h) : tensor<?x2x?x5xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<?x2x?x5xf32>) -> tensor<?x2x?x5xf32>
  %c = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<?x2x?x6xf32>, tensor<2x2x1x2xf32>) outs(%f : tensor<?x2x?x5xf32>) -> tensor<?x2x?x5xf32>
  %t = linalg.tanh ins(%c : tensor<?x2x?x5xf32>) outs(%e : tensor<?x2x?x5xf32>) -> tensor<?x2x?x5xf32>
  %p = tensor.pad %t low[0, 0, 0, 1] high[0, 0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index, %l: index):
    tensor.yield %zero : f32
  } : tensor<?x2x?x5xf32> to tensor<?x2x?x6xf32>
  %sum = arith.addf %p, %x : tensor<?x2x?x6xf32>
  %both = tensor.concat dim(1) %sum, %x : (tensor<?x2x?x6xf32>, tensor<?x2x?x6xf32>) -> tensor<?x4x?x6xf32>
  %s = tensor.extract_slice %both[0, 1, 0, 0] [%n, 3, %h, 6] [1, 1, 1, 1] : tensor<?x4x?x6xf32> to tensor<?x3x?x6xf32>
  %window = tensor.empty() : tensor<1x2xf32>
  %pe = tensor.empty(%n, %h) : tensor<?x3x?x3xf32>
  %pf = linalg.fill ins(%zero : f32) outs(%pe : tensor<?x3x?x3xf32>) -> tensor<?x3x?x3xf32>
  %r = linalg.pooling_nchw_max {strides = dense<[1, 2]> : tensor<2xi64>} ins(%s, %window : tensor<?x3x?x6xf32>, tensor<1x2xf32>) outs(%pf : tensor<?x3x?x3xf32>) -> tensor<?x3x?x3xf32>
  return %r : tensor<?x3x?x3xf32>
}

// The way back is taken where the tensor is smallest.
// CHECK-LABEL: func.func @smallest(
// CHECK-COUNT-2: linalg.transpose ins(%arg
// CHECK: linalg.depthwise_conv_1d_nwc_wc
// CHECK: tensor.extract_slice
// CHECK: linalg.transpose ins(%{{.*}} : tensor<1x2x16xf32>)
func.func @smallest(%x: tensor<1x16x33xf32>, %w: tensor<16x2xf32>, %out: tensor<1x16x2xf32>) -> tensor<1x16x2xf32> {
  %zero = arith.constant dense<0.0> : tensor<1x16x32xf32>
  %c = linalg.depthwise_conv_1d_ncw_cw ins(%x, %w : tensor<1x16x33xf32>, tensor<16x2xf32>) outs(%zero : tensor<1x16x32xf32>) -> tensor<1x16x32xf32>
  %s = tensor.extract_slice %c[0, 0, 4] [1, 16, 2] [1, 1, 1] : tensor<1x16x32xf32> to tensor<1x16x2xf32>
  %r = linalg.abs ins(%s : tensor<1x16x2xf32>) outs(%out : tensor<1x16x2xf32>) -> tensor<1x16x2xf32>
  return %r : tensor<1x16x2xf32>
}

// CHECK-LABEL: func.func @destination(
// CHECK-COUNT-3: linalg.transpose ins(%arg
// CHECK: linalg.conv_1d_nwc_wcf
// CHECK-NEXT: linalg.transpose {{.*}} outs(%arg2
func.func @destination(%x: tensor<2x2x5xf32>, %w: tensor<3x2x2xf32>, %init: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %r = linalg.conv_1d_ncw_fcw ins(%x, %w : tensor<2x2x5xf32>, tensor<3x2x2xf32>) outs(%init : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

// CHECK-LABEL: func.func @marked(
// CHECK: linalg.conv_1d_ncw_fcw {pleat.keep}
func.func @marked(%x: tensor<1x2x5xf32>, %w: tensor<3x2x2xf32>, %init: tensor<1x3x4xf32>) -> tensor<1x3x4xf32> {
  %r = linalg.conv_1d_ncw_fcw {pleat.keep} ins(%x, %w : tensor<1x2x5xf32>, tensor<3x2x2xf32>) outs(%init : tensor<1x3x4xf32>) -> tensor<1x3x4xf32>
  return %r : tensor<1x3x4xf32>
}

// The other form would add the channels in another order, which shows in half precision.
// CHECK-LABEL: @sums_in_half
// CHECK: linalg.conv_2d_nchw_fchw
func.func @sums_in_half(%x: tensor<1x8x10x10xf16>, %w: tensor<4x8x3x3xf16>,
                        %y: tensor<1x4x8x8xf16>) -> tensor<1x4x8x8xf16> {
  %r = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x8x10x10xf16>, tensor<4x8x3x3xf16>)
      outs(%y : tensor<1x4x8x8xf16>) -> tensor<1x4x8x8xf16>
  return %r : tensor<1x4x8x8xf16>
}
