// Calls, loops and branches. Each function prints what it finds.
// RUN: pleat run --engine=reference %s | FileCheck %s

func.func @main() {
  call @recursion() : () -> ()
  call @branches() : () -> ()
  call @loops() : () -> ()
  call @parallel() : () -> ()
  call @affine() : () -> ()
  return
}

func.func private @factorial(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %small, ^done(%one : i32), ^more
^more:
  %less = arith.subi %n, %one : i32
  %self = func.constant @factorial : (i32) -> i32
  %rest = func.call_indirect %self(%less) : (i32) -> i32
  %product = arith.muli %n, %rest : i32
  cf.br ^done(%product : i32)
^done(%result: i32):
  return %result : i32
}

// CHECK: i32 = 120
func.func private @recursion() {
  %five = arith.constant 5 : i32
  %result = call @factorial(%five) : (i32) -> i32
  vector.print %result : i32
  return
}

// CHECK-NEXT: index = 7
// CHECK-NEXT: i8 = -2
func.func private @branches() {
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %case = scf.index_switch %c3 -> index
  case 2 { scf.yield %c3 : index }
  case 3 { scf.yield %c7 : index }
  default { scf.yield %c3 : index }
  vector.print %case : index
  %flag = arith.constant -2 : i8
  %other = arith.constant 9 : i8
  cf.switch %flag : i8, [default: ^end(%other : i8), 1: ^end(%other : i8), -2: ^end(%flag : i8)]
^end(%value: i8):
  vector.print %value : i8
  return
}

// Carried values change places, an unsigned bound is large, and a while loop doubles.
// CHECK-NEXT: index = 3
// CHECK-NEXT: i8 = -56
// CHECK-NEXT: index = 48
func.func private @loops() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %swapped:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %c1, %b = %c3) -> (index, index) {
    scf.yield %b, %a : index, index
  }
  vector.print %swapped#0 : index
  %zero = arith.constant 0 : i8
  %bound = arith.constant 250 : i8
  %step = arith.constant 100 : i8
  %last = scf.for unsigned %i = %zero to %bound step %step iter_args(%a = %zero) -> i8 : i8 {
    scf.yield %i : i8
  }
  vector.print %last : i8
  %c40 = arith.constant 40 : index
  %doubled = scf.while (%n = %c3) : (index) -> index {
    %small = arith.cmpi slt, %n, %c40 : index
    scf.condition(%small) %n : index
  } do {
  ^bb0(%n: index):
    %twice = arith.addi %n, %n : index
    scf.yield %twice : index
  }
  vector.print %doubled : index
  return
}

// CHECK-NEXT: index = 19
// CHECK-NEXT: 4xindex
// CHECK-NEXT: [0, 0, 2, 2]
func.func private @parallel() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %sum = scf.parallel (%i, %j) = (%c1, %c2) to (%c4, %c4) step (%c2, %c1) init (%c1) -> index {
    %term = arith.addi %i, %j : index
    scf.reduce(%term : index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }
  }
  vector.print %sum : index
  %empty = tensor.empty() : tensor<4xindex>
  %tiles = scf.forall (%i) = (0) to (4) step (2) shared_outs(%out = %empty) -> tensor<4xindex> {
    %tile = tensor.splat %i : tensor<2xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i] [2] [1] : tensor<2xindex> into tensor<4xindex>
    }
  }
  func.call @show(%tiles) : (tensor<4xindex>) -> ()
  return
}

func.func private @show(tensor<4xindex>)

// CHECK-NEXT: index = -2
// CHECK-NEXT: index = 3
// CHECK-NEXT: index = -5
// CHECK-NEXT: index = 6
// CHECK-NEXT: i32 = -105
func.func private @affine() {
  %n = arith.constant -5 : index
  %parts:2 = affine.delinearize_index %n into (4) : index, index
  vector.print %parts#0 : index
  vector.print %parts#1 : index
  %whole = affine.linearize_index [%parts#0, %parts#1] by (4) : index
  vector.print %whole : index
  %c0 = arith.constant 0 : index
  %evens = affine.for %i = 0 to min affine_map<()[s] -> (9, -s)>()[%n] iter_args(%sum = %c0) -> index {
    %term = affine.if affine_set<(d) : (d mod 2 == 0, d - 1 >= 0)>(%i) -> index {
      affine.yield %i : index
    } else {
      affine.yield %c0 : index
    }
    %more = arith.addi %sum, %term : index
    affine.yield %more : index
  }
  vector.print %evens : index
  %product = affine.parallel (%i) = (-7) to (-1) step (2) reduce ("muli") -> i32 {
    %term = arith.index_cast %i : index to i32
    affine.yield %term : i32
  }
  vector.print %product : i32
  return
}
