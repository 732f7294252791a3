// RUN: pleat opt --linalg-generalize-named-ops --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t

// CHECK-LABEL: @window
// CHECK-NEXT: linalg.generic
// CHECK-SAME: -> (d0, d1 * 3 + d3 * 2, d2)>
// CHECK-SAME: -> (d3)>
// CHECK-SAME: -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
// CHECK-SAME: attrs = {note}
// CHECK: %[[WIDE:.+]] = arith.extui %in
// CHECK-NEXT: arith.maxui %out, %[[WIDE]]
func.func @window(%a: tensor<1x9x2xi8>, %w: tensor<2xi8>, %b: tensor<1x3x2xi32>) -> tensor<1x3x2xi32> {
  %0 = linalg.pooling_nwc_max_unsigned {strides = dense<3> : vector<1xi64>, dilations = dense<2> : vector<1xi64>, note}
      ins(%a, %w : tensor<1x9x2xi8>, tensor<2xi8>) outs(%b : tensor<1x3x2xi32>) -> tensor<1x3x2xi32>
  return %0 : tensor<1x3x2xi32>
}

// CHECK-LABEL: @nested
// CHECK: scf.if
// CHECK-NEXT: linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>]
func.func @nested(%c: i1, %a: memref<2x3x4xf32>, %b: memref<3x4x2xf32>) {
  scf.if %c {
    linalg.transpose ins(%a : memref<2x3x4xf32>) outs(%b : memref<3x4x2xf32>) permutation = [1, 2, 0]
  }
  return
}

// CHECK-LABEL: @reduce
// CHECK-NEXT: linalg.generic {{.*}} -> (d1)>], iterator_types = ["reduction", "parallel"]}
// CHECK: arith.subf %out, %in
func.func @reduce(%a: tensor<2x3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.reduce { arith.subf } ins(%a : tensor<2x3xf32>) outs(%b : tensor<3xf32>) dimensions = [0]
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @contract
// CHECK-NEXT: linalg.generic {{.*}} iterator_types = ["reduction", "parallel"]}
// CHECK: arith.uitofp
func.func @contract(%a: tensor<2x3xi8>, %b: tensor<2xi8>, %c: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.contract indexing_maps = [affine_map<(k, m) -> (k, m)>, affine_map<(k, m) -> (k)>, affine_map<(k, m) -> (m)>]
      {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<2x3xi8>, tensor<2xi8>) outs(%c : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}
