// RUN: pleat opt --split-input-file --allow-unregistered-dialect --inline %s -o %t
// RUN: FileCheck %s --check-prefixes=CHECK,ALL < %t
// RUN: pleat opt --split-input-file --allow-unregistered-dialect -O %s | FileCheck %s --check-prefixes=CHECK,SMALL
// RUN: pleat opt --split-input-file --allow-unregistered-dialect --inline --mlir-print-debuginfo --mlir-print-local-scope %s | FileCheck %s --check-prefix=LOC
// RUN: %if mlir-opt %{ mlir-opt --split-input-file --allow-unregistered-dialect %t %}

// CHECK-LABEL: module @small
// CHECK-NOT: @square
// CHECK-NOT: @fourth
// ALL-NOT: @unused
// SMALL: func.func private @unused
// CHECK: func.func @public
// CHECK: func.func @main
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: arith.mulf
// ALL-NEXT: arith.negf
// SMALL-NEXT: call @public
// LOC: arith.mulf {{.*}} loc(callsite("product" at callsite("first" at "{{.*}}inline.mlir":{{[0-9]+}}:10)))
module @small {
  func.func private @square(%x: f32) -> f32 {
    %0 = arith.mulf %x, %x : f32 loc("product")
    return %0 : f32
  }
  func.func private @fourth(%x: f32) -> f32 {
    %0 = call @square(%x) : (f32) -> f32 loc("first")
    %1 = call @square(%0) : (f32) -> f32
    return %1 : f32
  }
  func.func private @unused() {
    return
  }
  func.func @public(%x: f32) -> f32 {
    %0 = arith.negf %x : f32
    return %0 : f32
  }
  func.func @main(%x: f32) -> f32 {
    %0 = call @fourth(%x) : (f32) -> f32
    %1 = call @public(%0) : (f32) -> f32
    return %1 : f32
  }
}

// -----

// CHECK-LABEL: module @references
// CHECK: func.func private @in_attribute
// CHECK: func.func private @in_text
// CHECK: func.func @main
// CHECK-NOT: call
module @references attributes {my.hooks = [{run = @in_attribute}], my.plan = #my.plan<first @in_text>} {
  func.func private @in_attribute() {
    return
  }
  func.func private @in_text() {
    return
  }
  func.func @main() {
    call @in_attribute() : () -> ()
    call @in_text() : () -> ()
    return
  }
}

// -----

// CHECK-LABEL: module @calls_that_stay
// CHECK: func.func private @even
// CHECK-NEXT: call @even
// CHECK-NOT: @odd
// CHECK: func.func @main
// CHECK-NEXT: call @even
// CHECK-NEXT: call @marked
// CHECK-NEXT: call @plain
// CHECK-NEXT: call @foreign
// CHECK-NEXT: affine.for
// CHECK-NEXT: call @has_symbol
// CHECK-NEXT: }
// CHECK-NEXT: affine.for %{{.*}} = 0 to %arg0
module @calls_that_stay {
  func.func private @even() {
    call @odd() : () -> ()
    return
  }
  func.func private @odd() {
    call @even() : () -> ()
    return
  }
  func.func private @marked() attributes {no_inline} {
    return
  }
  func.func private @plain() {
    return
  }
  func.func private @foreign() {
    "my.op"() : () -> ()
    return
  }
  func.func private @has_symbol(%n: index) {
    affine.for %i = 0 to %n {
      func.call @marked() : () -> ()
    }
    return
  }
  func.func @main(%n: index) {
    call @even() : () -> ()
    call @marked() : () -> ()
    call @plain() {no_inline} : () -> ()
    call @foreign() : () -> ()
    affine.for %i = 0 to 4 {
      func.call @has_symbol(%i) : (index) -> ()
    }
    call @has_symbol(%n) : (index) -> ()
    return
  }
}

// -----

// CHECK-LABEL: module @blocks
// CHECK: func.func @main
// SMALL-NEXT: call @choose
// ALL-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// ALL: cf.br ^bb3(%arg1 : i32)
// ALL: cf.br ^bb3(%arg2 : i32)
// ALL: ^bb3(%[[R:.*]]: i32):
// ALL-NEXT: arith.muli %[[R]], %[[R]]
module @blocks {
  func.func private @choose(%c: i1, %x: i32, %y: i32) -> i32 {
    cf.cond_br %c, ^first, ^second
  ^first:
    return %x : i32
  ^second:
    return %y : i32
  }
  func.func @main(%c: i1, %x: i32, %y: i32) -> i32 {
    %0 = call @choose(%c, %x, %y) : (i1, i32, i32) -> i32
    %1 = arith.muli %0, %0 : i32
    return %1 : i32
  }
}
