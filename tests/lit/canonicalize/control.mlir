// RUN: pleat opt --canonicalize --check=strict %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt --canonicalize %s | mlir-opt %}

// CHECK-LABEL: @constant_choices(
// CHECK-NEXT: %[[R:.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT: return %[[R]]
func.func @constant_choices(%x: i32) -> i32 {
  %true = arith.constant true
  %c2 = arith.constant 2 : index
  cf.assert %true, "holds"
  %r = scf.if %true -> i32 {
    %0 = scf.index_switch %c2 -> i32
    case 2 {
      %1 = scf.execute_region -> i32 {
        %2 = arith.muli %x, %x : i32
        scf.yield %2 : i32
      }
      scf.yield %1 : i32
    }
    default {
      scf.yield %x : i32
    }
    scf.yield %0 : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}

// CHECK-LABEL: @conditional(
// CHECK-NEXT: %[[CHOICE:.*]] = arith.select %arg0, %arg2, %arg1
// CHECK-NEXT: %[[R:.*]] = scf.if %arg0 -> (i32) {
// CHECK-NEXT: scf.yield %arg1
// CHECK-NEXT: } else {
// CHECK-NEXT: arith.muli
// CHECK-NEXT: scf.yield
// CHECK: return %[[CHOICE]], %[[R]]
func.func @conditional(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r:3 = scf.if %not -> (i32, i32, i32) {
    %unused = arith.subi %x, %y : i32
    %product = arith.muli %x, %y : i32
    scf.yield %x, %unused, %product : i32, i32, i32
  } else {
    scf.yield %y, %y, %x : i32, i32, i32
  }
  return %r#0, %r#2 : i32, i32
}

// CHECK-LABEL: @few_trips(
// CHECK-NEXT: %[[FIVE:.*]] = arith.constant 5 : index
// CHECK-NEXT: %[[R:.*]] = arith.muli %arg0, %[[FIVE]]
// CHECK-NEXT: return %[[R]]
func.func @few_trips(%x: index) -> index {
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %false = arith.constant false
  %none = scf.for %i = %c7 to %c5 step %c5 iter_args(%a = %x) -> index {
    scf.yield %i : index
  }
  %once = scf.for %i = %c5 to %c7 step %c5 iter_args(%a = %none) -> index {
    %0 = arith.muli %a, %i : index
    scf.yield %0 : index
  }
  %r = scf.while (%a = %once) : (index) -> index {
    scf.condition(%false) %a : index
  } do {
  ^bb0(%b: index):
    scf.yield %c7 : index
  }
  return %r : index
}

// From 1 to -1 is no trip if signed, and many if not.
// CHECK-LABEL: @unsigned_bounds(
// CHECK: scf.for unsigned
func.func @unsigned_bounds(%x: i8) -> i8 {
  %one = arith.constant 1 : i8
  %last = arith.constant -1 : i8
  %r = scf.for unsigned %i = %one to %last step %one iter_args(%a = %x) -> i8 : i8 {
    %0 = arith.addi %a, %i : i8
    scf.yield %0 : i8
  }
  return %r : i8
}

// The last value has no user outside, but each iteration reads the one before.
// CHECK-LABEL: @carried_values(
// CHECK: %[[R:.*]]:2 = scf.for %[[I:.*]] = {{.*}} iter_args(%[[SUM:.*]] = %arg1, %[[LAST:.*]] = %arg1)
// CHECK-NEXT: arith.muli %[[LAST]], %arg1
// CHECK-NEXT: %[[NEXT:.*]] = arith.addi %[[SUM]],
// CHECK-NEXT: scf.yield %[[NEXT]], %[[I]]
// CHECK: return %arg1, %[[R]]#0
func.func @carried_values(%n: index, %x: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:4 = scf.for %i = %c0 to %n step %c1 iter_args(%same = %x, %dead = %x, %sum = %x, %last = %x)
      -> (index, index, index, index) {
    %unused = arith.muli %i, %i : index
    %0 = arith.muli %last, %same : index
    %1 = arith.addi %sum, %0 : index
    scf.yield %same, %unused, %1, %i : index, index, index, index
  }
  return %r#0, %r#2 : index, index
}

// The second branch is constant only once the first has joined two blocks.
// CHECK-LABEL: @branches(
// CHECK-NEXT: return %arg0
// CHECK-NEXT: }
func.func @branches(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %minus_one = arith.constant -1 : i32
  cf.cond_br %true, ^switch(%minus_one : i32), ^other
^switch(%flag: i32):
  cf.switch %flag : i32, [default: ^other, 3: ^exit(%y : i32), -1: ^exit(%x : i32)]
^other:
  cf.br ^exit(%y : i32)
^unreachable:
  %cycle = arith.addi %cycle, %minus_one : i32
  cf.br ^exit(%cycle : i32)
^exit(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @indirect_call(
// CHECK-NEXT: call @unsigned_bounds(%arg0)
func.func @indirect_call(%x: i8) -> i8 {
  %f = constant @unsigned_bounds : (i8) -> i8
  %r = call_indirect %f(%x) : (i8) -> i8
  return %r : i8
}

// CHECK-LABEL: @buffer_only_loaded(
// CHECK-NEXT: tensor.extract %arg0[]
// CHECK-NEXT: bufferization.to_buffer
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.load
func.func @buffer_only_loaded(%a: tensor<i32>, %b: tensor<i32>) -> i32 {
  %read = bufferization.to_buffer %a : tensor<i32> to memref<i32>
  %x = memref.load %read[] : memref<i32>
  %written = bufferization.to_buffer %b : tensor<i32> to memref<i32>
  memref.store %x, %written[] : memref<i32>
  %y = memref.load %written[] : memref<i32>
  return %y : i32
}

// A select needs tensors of one shape, and these may differ.
// CHECK-LABEL: @branches_of_two_sizes(
// CHECK-NEXT: %[[FIXED:.*]] = arith.select %arg0, %arg3, %arg4 : tensor<4xf32>
// CHECK-NEXT: %[[R:.*]] = scf.if %arg0 -> (tensor<?xf32>)
// CHECK: return %[[R]], %[[FIXED]]
func.func @branches_of_two_sizes(%c: i1, %a: tensor<?xf32>, %b: tensor<?xf32>, %x: tensor<4xf32>,
                                 %y: tensor<4xf32>) -> (tensor<?xf32>, tensor<4xf32>) {
  %r:2 = scf.if %c -> (tensor<?xf32>, tensor<4xf32>) {
    scf.yield %a, %x : tensor<?xf32>, tensor<4xf32>
  } else {
    scf.yield %b, %y : tensor<?xf32>, tensor<4xf32>
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<4xf32>
}
