// RUN: pleat opt --canonicalize --cse %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt --canonicalize --cse %s | mlir-opt %}

func.func private @unknown() -> tensor<?xf32>

// CHECK-LABEL: @through_matmul_and_collapse(
// CHECK-DAG: %[[ROWS:.*]] = tensor.dim %arg0, %c0
// CHECK-DAG: %[[COLUMNS:.*]] = tensor.dim %arg1, %c1
// CHECK: arith.muli %[[ROWS]], %[[COLUMNS]]
// CHECK-NEXT: return
func.func @through_matmul_and_collapse(%a: tensor<?x8xf32>, %b: tensor<8x?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %a, %c0 : tensor<?x8xf32>
  %m = tensor.dim %b, %c1 : tensor<8x?xf32>
  %e = tensor.empty(%n, %m) : tensor<?x?xf32>
  %p = linalg.matmul ins(%a, %b : tensor<?x8xf32>, tensor<8x?xf32>) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>
  %f = tensor.collapse_shape %p [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %r = tensor.dim %f, %c0 : tensor<?xf32>
  return %r : index
}

// (n + 3) + (n + 3) + n
// CHECK-LABEL: @through_pad_and_concat(
// CHECK-NOT: tensor.pad
// CHECK: %[[N:.*]] = tensor.dim %arg0
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[N]], %c2
// CHECK-NEXT: arith.muli %[[SUM]], %c3
// CHECK-NEXT: return
func.func @through_pad_and_concat(%x: tensor<?xf32>, %v: f32) -> index {
  %c0 = arith.constant 0 : index
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  %c = tensor.concat dim(0) %p, %p, %x : (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %r = tensor.dim %c, %c0 : tensor<?xf32>
  return %r : index
}

// CHECK-LABEL: @of_a_call_stays(
// CHECK: %[[T:.*]] = call @unknown
// CHECK-NEXT: tensor.dim %[[T]]
// CHECK-NEXT: return
func.func @of_a_call_stays() -> index {
  %c0 = arith.constant 0 : index
  %t = call @unknown() : () -> tensor<?xf32>
  %u = math.exp %t : tensor<?xf32>
  %r = tensor.dim %u, %c0 : tensor<?xf32>
  return %r : index
}

// CHECK-LABEL: @through_a_loop(
// CHECK-NOT: scf.for
// CHECK: tensor.dim %arg0
// CHECK-NEXT: return
func.func @through_a_loop(%x: tensor<?x4xf32>, %trips: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = scf.for %i = %c0 to %trips step %c1 iter_args(%y = %x) -> tensor<?x4xf32> {
    %n = tensor.dim %y, %c0 : tensor<?x4xf32>
    %a = tensor.collapse_shape %y [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
    %b = math.exp %a : tensor<?xf32>
    %c = tensor.expand_shape %b [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
    scf.yield %c : tensor<?x4xf32>
  }
  %r = tensor.dim %t, %c0 : tensor<?x4xf32>
  return %r : index
}

// The first result takes the size of the second, which grows.
// CHECK-LABEL: @loop_that_grows(
// CHECK: %[[LOOP:.*]]:2 = scf.for
// CHECK: tensor.dim %[[LOOP]]#0
func.func @loop_that_grows(%x: tensor<?xf32>, %trips: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t:2 = scf.for %i = %c0 to %trips step %c1 iter_args(%a = %x, %b = %x) -> (tensor<?xf32>, tensor<?xf32>) {
    %c = tensor.concat dim(0) %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %b, %c : tensor<?xf32>, tensor<?xf32>
  }
  %r = tensor.dim %t#0, %c0 : tensor<?xf32>
  return %r : index
}

// CHECK-LABEL: @through_branches(
// CHECK: %[[IF:.*]] = scf.if
// CHECK: tensor.dim %arg0
// CHECK: tensor.dim %[[IF]]
func.func @through_branches(%x: tensor<?xf32>, %y: tensor<?xf32>, %c: i1) -> (index, index) {
  %c0 = arith.constant 0 : index
  %t:2 = scf.if %c -> (tensor<?xf32>, tensor<?xf32>) {
    %e = math.exp %x : tensor<?xf32>
    scf.yield %e, %e : tensor<?xf32>, tensor<?xf32>
  } else {
    scf.yield %x, %y : tensor<?xf32>, tensor<?xf32>
  }
  %same = tensor.dim %t#0, %c0 : tensor<?xf32>
  %either = tensor.dim %t#1, %c0 : tensor<?xf32>
  return %same, %either : index, index
}

// CHECK-LABEL: @a_branch_teaches_only_itself(
// CHECK: scf.if
// CHECK: tensor.extract_slice %arg0
func.func @a_branch_teaches_only_itself(%x: tensor<?xf32>, %y: tensor<?xf32>, %c: i1) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %t = scf.if %c -> tensor<?xf32> {
    %sum = arith.addf %x, %y : tensor<?xf32>
    scf.yield %sum : tensor<?xf32>
  } else {
    scf.yield %x : tensor<?xf32>
  }
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  %r = tensor.extract_slice %x[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %t, %r : tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @an_assertion_teaches(
// CHECK: cf.assert
// CHECK-NEXT: return %arg0
func.func @an_assertion_teaches(%x: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %x, %c0 : tensor<?xf32>
  %same = arith.cmpi eq, %d, %n : index
  cf.assert %same, "sizes differ"
  %r = tensor.extract_slice %x[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @a_later_op_keeps_the_assertion(
// CHECK-DAG: tensor.dim %arg0
// CHECK-DAG: tensor.dim %arg1
// CHECK: cf.assert
func.func @a_later_op_keeps_the_assertion(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %e = math.exp %y : tensor<?xf32>
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %m = tensor.dim %e, %c0 : tensor<?xf32>
  %same = arith.cmpi eq, %n, %m : index
  cf.assert %same, "sizes differ"
  %r = arith.addf %x, %e : tensor<?xf32>
  return %r : tensor<?xf32>
}

// x[0:], as PyTorch exports it.
// CHECK-LABEL: @clamped_slice_of_everything(
// CHECK-NEXT: return %arg0
func.func @clamped_slice_of_everything(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %last = arith.constant 9223372036854775807 : index
  %d = tensor.dim %x, %c0 : tensor<?xf32>
  %wide = arith.index_cast %d : index to i64
  %n = arith.index_cast %wide : i64 to index
  %past = arith.cmpi sgt, %last, %n : index
  %clamped = arith.select %past, %n, %last : index
  %backwards = arith.cmpi slt, %clamped, %c0 : index
  %end = arith.select %backwards, %c0, %clamped : index
  %r = tensor.extract_slice %x[0] [%end] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @narrow_integers_may_wrap(
// CHECK: tensor.extract_slice
func.func @narrow_integers_may_wrap(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %x, %c0 : tensor<?xf32>
  %narrow = arith.index_cast %d : index to i8
  %wide = arith.extsi %narrow : i8 to i64
  %n = arith.index_cast %wide : i64 to index
  %r = tensor.extract_slice %x[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @a_select_of_whole_tensors(
// CHECK: %[[CHOSEN:.*]] = arith.select
// CHECK-NEXT: tensor.dim %[[CHOSEN]]
func.func @a_select_of_whole_tensors(%x: tensor<?xf32>, %y: tensor<?xf32>, %c: i1) -> index {
  %c0 = arith.constant 0 : index
  %t = arith.select %c, %x, %y : tensor<?xf32>
  %r = tensor.dim %t, %c0 : tensor<?xf32>
  return %r : index
}

// CHECK-LABEL: @an_integer_serves_before_a_dim(
// CHECK-NEXT: return %arg1
func.func @an_integer_serves_before_a_dim(%x: tensor<?xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %e = tensor.empty(%n) : tensor<?xf32>
  %t = linalg.exp ins(%x : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %r = tensor.dim %t, %c0 : tensor<?xf32>
  return %r : index
}
