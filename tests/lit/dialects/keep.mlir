// No fold looks through an op that is marked.
// RUN: pleat opt --canonicalize --check=strict %s | FileCheck %s

// CHECK-LABEL: @scalars(
// CHECK: %[[ONE:.*]] = arith.constant {pleat.keep} 1 : i32
// CHECK: %[[PRODUCT:.*]] = arith.muli %arg0, %[[ONE]]
// CHECK-NEXT: %[[WIDE:.*]] = arith.extsi %[[PRODUCT]] {pleat.keep}
// CHECK-NEXT: arith.trunci %[[WIDE]]
// CHECK-NEXT: %[[NEXT:.*]] = affine.apply {{.*}} {pleat.keep}
// CHECK-NEXT: affine.apply {{.*}}%[[NEXT]]
func.func @scalars(%x: i32, %i: index) -> (i32, index) {
  %one = arith.constant {pleat.keep} 1 : i32
  %0 = arith.muli %x, %one : i32
  %1 = arith.extsi %0 {pleat.keep} : i32 to i64
  %2 = arith.trunci %1 : i64 to i32
  %3 = affine.apply affine_map<()[n] -> (n mod 7)>()[%i] {pleat.keep}
  %4 = affine.apply affine_map<()[n] -> (n + 1)>()[%3]
  return %2, %4 : i32, index
}

// CHECK-LABEL: @tensors(
// CHECK: %[[TURNED:.*]] = linalg.transpose ins(%arg0 {{.*}} {pleat.keep}
// CHECK-NEXT: %[[BACK:.*]] = linalg.transpose ins(%[[TURNED]]
// CHECK-NEXT: %[[ROWS:.*]] = tensor.extract_slice %[[BACK]]{{.*}} {pleat.keep}
// CHECK-NEXT: tensor.extract_slice %[[ROWS]]
func.func @tensors(%x: tensor<4x3xf32>) -> tensor<2x2xf32> {
  %e = tensor.empty() : tensor<3x4xf32>
  %0 = linalg.transpose ins(%x : tensor<4x3xf32>) outs(%e : tensor<3x4xf32>) permutation = [1, 0] {pleat.keep}
  %1 = linalg.transpose ins(%0 : tensor<3x4xf32>) outs(%x : tensor<4x3xf32>) permutation = [1, 0]
  %2 = tensor.extract_slice %1[1, 0] [2, 3] [1, 1] {pleat.keep} : tensor<4x3xf32> to tensor<2x3xf32>
  %3 = tensor.extract_slice %2[0, 1] [2, 2] [1, 1] : tensor<2x3xf32> to tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}
