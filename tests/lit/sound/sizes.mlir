// Integer arithmetic wraps, and may be poison, unless something shows that it does not.
// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat opt --canonicalize --check=strict %s -o /dev/null
// RUN: pleat check %s %t --entry overflow_test --shapes 'tensor<2097152xi8>'
// RUN: pleat check %s %t --entry exact_division --shapes 'tensor<7xf32>'
// RUN: %if mlir-opt %{ mlir-opt %t --allow-unregistered-dialect -o /dev/null %}

// A division that is poison unless exact must not stand in for the plain one: the dim is 2.
// CHECK-LABEL: func.func @exact_division(
// CHECK: %[[PLAIN:.*]] = arith.divsi %dim, %c3 : index
// CHECK-NEXT: return %{{.*}}, %[[PLAIN]]
func.func @exact_division(%x: tensor<?xf32>) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %rest = arith.remsi %n, %c3 : index
  %whole = arith.cmpi eq, %rest, %c0 : index
  %exact = arith.divsi %n, %c3 exact : index
  %k = arith.select %whole, %exact, %c0 : index
  %a = tensor.extract_slice %x[0] [%k] [1] : tensor<?xf32> to tensor<?xf32>
  %q = arith.divsi %n, %c3 : index
  %b = tensor.extract_slice %x[0] [%q] [1] : tensor<?xf32> to tensor<?xf32>
  %d = tensor.dim %b, %c0 : tensor<?xf32>
  return %a, %d : tensor<?xf32>, index
}

// A product without flags wraps, so (seed * k) rem 5 is not 0 although 5 divides k.
// CHECK-LABEL: func.func @hashed_offset(
// CHECK: arith.remsi
// CHECK: tensor.extract_slice %arg0[%
func.func @hashed_offset(%x: tensor<16xf32>, %seed: index) -> tensor<2x4xf32> {
  %k = arith.constant 6364136223846793005 : index
  %c5 = arith.constant 5 : index
  %h = arith.muli %seed, %k : index
  %r = arith.remsi %h, %c5 : index
  %c4 = arith.constant 4 : index
  %off = arith.addi %r, %c4 : index
  %y = tensor.expand_shape %x [[0, 1]] output_shape [1, 16] : tensor<16xf32> into tensor<1x16xf32>
  %s = tensor.extract_slice %y[0, %off] [1, 8] [1, 1] : tensor<1x16xf32> to tensor<1x8xf32>
  %f = tensor.collapse_shape %s [[0, 1]] : tensor<1x8xf32> into tensor<8xf32>
  %e = tensor.expand_shape %f [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
  return %e : tensor<2x4xf32>
}

// The cube of 2^21 wraps, and a test for that must still see it.
// CHECK-LABEL: func.func @overflow_test(
// CHECK: arith.cmpi slt
// CHECK-NEXT: arith.divsi
func.func @overflow_test(%x: tensor<?xi8>) -> (i1, index) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xi8>
  %sq = arith.muli %n, %n : index
  %cube = arith.muli %sq, %n : index
  %neg = arith.cmpi slt, %cube, %c0 : index
  %back = arith.divsi %cube, %n : index
  return %neg, %back : i1, index
}

// A flag rules the wrapping out.
// CHECK-LABEL: func.func @flagged_product(
// CHECK-NOT: arith.divsi
// CHECK: return
func.func @flagged_product(%x: tensor<?xf32>, %fill: f32) -> index {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %product = arith.muli %n, %c6 overflow<nsw> : index
  %r = arith.divsi %product, %c6 : index
  return %r : index
}

// So does a range.
// CHECK-LABEL: func.func @masked(
// CHECK: return %true
func.func @masked(%k: index) -> i1 {
  %c0 = arith.constant 0 : index
  %c255 = arith.constant 255 : index
  %byte = arith.andi %k, %c255 : index
  %square = arith.muli %byte, %byte : index
  %r = arith.cmpi sge, %square, %c0 : index
  return %r : i1
}

// The dims of a memref are known as those of a tensor are.
// CHECK-LABEL: func.func @buffer_count(
// CHECK-NOT: arith.cmpi
// CHECK: return %true
func.func @buffer_count(%m: memref<?x?xf32>) -> i1 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %count = arith.muli %rows, %columns : index
  %r = arith.cmpi sge, %count, %c0 : index
  return %r : i1
}
