// The arithmetic that exporters do on dims, and the reads that they make through unit dims.
// RUN: pleat opt --canonicalize --cse %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// PyTorch's view: a negative size would stand for what the others leave.
// CHECK-LABEL: @view(
// CHECK-NOT: {{arith.select|arith.divsi|cf.assert}}
// CHECK: return
func.func @view(%x: tensor<?x12xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %three = arith.constant 3 : i64
  %four = arith.constant 4 : i64
  %dim = tensor.dim %x, %c0 : tensor<?x12xf32>
  %n = arith.index_cast %dim : index to i64
  %valid = arith.cmpi sge, %n, %zero : i64
  cf.assert %valid, "negative size"
  %rows = arith.muli %n, %three : i64
  %is_inferred = arith.cmpi slt, %rows, %zero : i64
  %size = arith.select %is_inferred, %four, %rows : i64
  %shape = tensor.from_elements %size, %four : tensor<2xi64>
  %r = tensor.reshape %x(%shape) : (tensor<?x12xf32>, tensor<2xi64>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// CHECK-LABEL: @signs(
// CHECK: %[[N:.*]] = tensor.dim
// CHECK: %[[POSITIVE:.*]] = arith.cmpi sgt, %[[N]], %c0
// CHECK: %[[HUGE:.*]] = arith.cmpi ult, %[[N]], %c-1
// CHECK: return %true, %false, %[[POSITIVE]], %[[HUGE]]
func.func @signs(%x: tensor<?xf32>) -> (i1, i1, i1, i1) {
  %c0 = arith.constant 0 : index
  %minus_one = arith.constant -1 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %sum = arith.addi %n, %n : index
  %a = arith.cmpi sgt, %sum, %minus_one : index
  %b = arith.cmpi eq, %n, %minus_one : index
  %c = arith.cmpi sgt, %n, %c0 : index
  %d = arith.cmpi ult, %n, %minus_one : index
  return %a, %b, %c, %d : i1, i1, i1, i1
}

// The product is below the element count of a tensor that exists.
// CHECK-LABEL: @undone_product(
// CHECK: %[[N:.*]] = tensor.dim
// CHECK-NEXT: return %[[N]]
func.func @undone_product(%x: tensor<?x12xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %n = tensor.dim %x, %c0 : tensor<?x12xf32>
  %product = arith.muli %n, %c6 : index
  %r = arith.divsi %product, %c6 : index
  return %r : index
}

// A hash of a dim, narrow arithmetic and any other integer may wrap.
// CHECK-LABEL: @may_wrap(
// CHECK-COUNT-2: arith.cmpi slt
// CHECK-COUNT-2: arith.divsi
func.func @may_wrap(%x: tensor<?xf32>, %k: index) -> (i1, i1, index, index) {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %large = arith.constant 0x4000000000000001 : index
  %zero = arith.constant 0 : i8
  %hundred = arith.constant 100 : i8
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %hash = arith.muli %n, %large : index
  %a = arith.cmpi slt, %hash, %c0 : index
  %narrow = arith.index_cast %n : index to i8
  %scaled = arith.muli %narrow, %hundred : i8
  %b = arith.cmpi slt, %scaled, %zero : i8
  %c = arith.divsi %hash, %large : index
  %product = arith.muli %k, %c6 : index
  %d = arith.divsi %product, %c6 : index
  return %a, %b, %c, %d : i1, i1, index, index
}

// CHECK-LABEL: @read_through_unit_dims(
// CHECK-NEXT: tensor.extract %arg0[%arg1, %arg2] : tensor<3x4xf32>
// CHECK-NEXT: return
func.func @read_through_unit_dims(%x: tensor<3x4xf32>, %i: index, %j: index) -> f32 {
  %c0 = arith.constant 0 : index
  %e = tensor.expand_shape %x [[0, 1], [2, 3, 4]] output_shape [3, 1, 1, 4, 1]
      : tensor<3x4xf32> into tensor<3x1x1x4x1xf32>
  %r = tensor.extract %e[%i, %c0, %c0, %j, %c0] : tensor<3x1x1x4x1xf32>
  return %r : f32
}

// This one would take index arithmetic.
// CHECK-LABEL: @read_through_split(
// CHECK: tensor.expand_shape
func.func @read_through_split(%x: tensor<12xf32>, %i: index, %j: index) -> f32 {
  %e = tensor.expand_shape %x [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %r = tensor.extract %e[%i, %j] : tensor<3x4xf32>
  return %r : f32
}
