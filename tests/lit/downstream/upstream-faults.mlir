// No pass makes what MLIR 22 accepts but then lowers wrongly, or crashes on.
// RUN: pleat opt -O --check=strict %s -o %t.fused
// RUN: pleat opt --fewest-reshapes --check=strict %s -o %t.fewest
// RUN: pleat opt --canonicalize --cse --check=strict %s -o %t.folded
// RUN: FileCheck %s < %t.fused
// RUN: FileCheck %s < %t.fewest
// RUN: FileCheck %s < %t.folded
// DEFINE: %{lower} = mlir-opt --convert-elementwise-to-linalg --one-shot-bufferize --expand-strided-metadata -o /dev/null
// RUN: %if mlir-opt %{ %{lower} %t.fused && %{lower} %t.fewest && %{lower} %t.folded %}

ml_program.global private mutable @state(dense<1.0> : tensor<4xf32>) : tensor<4xf32>

// It would store a fresh buffer for a constant.
// CHECK-LABEL: func.func @stored_constant(
// CHECK: %[[STORED:.*]] = linalg.
// CHECK: ml_program.global_store @state = %[[STORED]]
func.func @stored_constant() {
  %two = arith.constant dense<[1.0, 2.0, 3.0, 5.0]> : tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %sum = linalg.add ins(%two, %two : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  ml_program.global_store @state = %sum : tensor<4xf32>
  return
}

// And for a tensor that is read later.
// CHECK-LABEL: func.func @stored_twin(
// CHECK: ml_program.global_store @state = %[[STORED:.*]] :
// CHECK-NOT: return %[[STORED]]
// CHECK: }
func.func @stored_twin(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = math.exp %x : tensor<4xf32>
  ml_program.global_store @state = %a : tensor<4xf32>
  %b = math.exp %x : tensor<4xf32>
  return %b : tensor<4xf32>
}

// A strided slice drops all its unit dims or none.
// CHECK-LABEL: func.func @strided_insert(
// CHECK: tensor.insert_slice {{.*}} : tensor<{{1x3x1|3}}xf32> into
func.func @strided_insert(%x: tensor<3x1xf32>, %y: tensor<1x6x1xf32>) -> tensor<1x6x1xf32> {
  %part = tensor.expand_shape %x [[0, 1], [2]] output_shape [1, 3, 1] : tensor<3x1xf32> into tensor<1x3x1xf32>
  %r = tensor.insert_slice %part into %y[0, 0, 0] [1, 3, 1] [1, 2, 1] : tensor<1x3x1xf32> into tensor<1x6x1xf32>
  return %r : tensor<1x6x1xf32>
}

// CHECK-LABEL: func.func @strided_extract(
// CHECK: tensor.extract_slice {{.*}} to tensor<{{1x3x1|3}}xf32>
func.func @strided_extract(%y: tensor<1x6x1xf32>) -> tensor<3x1xf32> {
  %part = tensor.extract_slice %y[0, 0, 0] [1, 3, 1] [1, 2, 1] : tensor<1x6x1xf32> to tensor<1x3x1xf32>
  %r = tensor.collapse_shape %part [[0, 1], [2]] : tensor<1x3x1xf32> into tensor<3x1xf32>
  return %r : tensor<3x1xf32>
}

// CHECK-LABEL: func.func @slice_of_strided_slice(
// CHECK-NOT: [1, 2, 1] : {{.*}} to tensor<3x1xf32>
// CHECK: return
func.func @slice_of_strided_slice(%y: tensor<2x6x4xf32>) -> tensor<3x1xf32> {
  %a = tensor.extract_slice %y[1, 0, 0] [1, 3, 4] [1, 2, 1] : tensor<2x6x4xf32> to tensor<3x4xf32>
  %b = tensor.extract_slice %a[0, 1] [3, 1] [1, 1] : tensor<3x4xf32> to tensor<3x1xf32>
  return %b : tensor<3x1xf32>
}

// CHECK-LABEL: func.func @size_that_is_one(
// CHECK-NOT: [1, 2, 1] : {{.*}} to tensor<3x1xf32>
// CHECK: return
func.func @size_that_is_one(%y: tensor<2x6x4xf32>) -> tensor<3x?xf32> {
  %one = arith.constant 1 : index
  %a = tensor.extract_slice %y[1, 0, 0] [1, 3, %one] [1, 2, 1] : tensor<2x6x4xf32> to tensor<3x?xf32>
  return %a : tensor<3x?xf32>
}
