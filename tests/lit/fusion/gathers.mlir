// A gather that only follows its kernel's loops becomes an input.
// RUN: pleat opt -O --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{linalg.generic|tensor.extract|shape }}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

#both = affine_map<(i, j) -> (i, j)>
#one = affine_map<(i) -> (i)>

// PyTorch's broadcast of a column, which then goes into its user.
// CHECK-LABEL: @guarded_broadcast(
// CHECK: linalg.generic{{.*}}-> (d0, 0)>
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.subf
func.func @guarded_broadcast(%column: tensor<?x1xf32>, %x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %column, %c0 : tensor<?x1xf32>
  %init = tensor.empty(%n) : tensor<?x4xf32>
  %wide = linalg.generic {indexing_maps = [#both], iterator_types = ["parallel", "parallel"]}
      outs(%init : tensor<?x4xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %is_one = arith.cmpi eq, %n, %c1 : index
    %row = arith.select %is_one, %c0, %i : index
    %v = tensor.extract %column[%row, %c0] : tensor<?x1xf32>
    linalg.yield %v : f32
  } -> tensor<?x4xf32>
  %r = arith.subf %x, %wide : tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// One of two gathers is a transpose; the other reads a part of its tensor.
// CHECK-LABEL: @beside_other_operands(
// CHECK: linalg.generic{{.*}}-> (d1, d0)>{{.*}}ins(%arg0, %arg2 :
// CHECK: tensor.extract %arg1[
func.func @beside_other_operands(%x: tensor<4x3xf32>, %longer: tensor<5xf32>, %y: tensor<3x4xf32>)
    -> tensor<3x4xf32> {
  %init = tensor.empty() : tensor<3x4xf32>
  %r = linalg.generic {indexing_maps = [#both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%y : tensor<3x4xf32>) outs(%init : tensor<3x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %a = tensor.extract %x[%j, %i] : tensor<4x3xf32>
    %b = tensor.extract %longer[%j] : tensor<5xf32>
    %s = arith.subf %a, %in : f32
    %v = arith.mulf %s, %b : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// Whether this one broadcasts is decided at run time.
// CHECK-LABEL: @sizes_may_differ(
// CHECK: linalg.generic
// CHECK: arith.select
// CHECK: tensor.extract
func.func @sizes_may_differ(%x: tensor<?xf32>, %init: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %r = linalg.generic {indexing_maps = [#one], iterator_types = ["parallel"]}
      outs(%init : tensor<?xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %is_one = arith.cmpi eq, %n, %c1 : index
    %at = arith.select %is_one, %c0, %i : index
    %v = tensor.extract %x[%at] : tensor<?xf32>
    linalg.yield %v : f32
  } -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @guard_of_another_size(
// CHECK: linalg.generic
// CHECK: arith.select
// CHECK: tensor.extract
func.func @guard_of_another_size(%x: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init = tensor.empty() : tensor<4xf32>
  %r = linalg.generic {indexing_maps = [#one], iterator_types = ["parallel"]}
      outs(%init : tensor<4xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %is_one = arith.cmpi eq, %n, %c1 : index
    %at = arith.select %is_one, %c0, %i : index
    %v = tensor.extract %x[%at] : tensor<4xf32>
    linalg.yield %v : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}
