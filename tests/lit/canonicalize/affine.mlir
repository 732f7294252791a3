// RUN: pleat opt --canonicalize --check=strict --mlir-print-local-scope %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt --canonicalize %s | mlir-opt %}

// CHECK-LABEL: @composed(
// CHECK: %[[A:.*]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1 * 2 + 6)>()[%arg0, %arg1]
// CHECK-NEXT: %[[B:.*]] = affine.min affine_map<()[s0] -> (s0, 3)>()[%arg0]
// CHECK-NEXT: return %[[A]], %arg1, %[[B]], %c1 :
func.func @composed(%x: index, %y: index) -> (index, index, index, index) {
  %c3 = arith.constant 3 : index
  %sum = affine.apply affine_map<(i, j) -> (i + j)>(%x, %y)
  %a = affine.apply affine_map<(i, j)[n] -> ((i + n) * 2 - j)>(%sum, %x)[%c3]
  %same = affine.apply affine_map<(i, j) -> (i - j)>(%sum, %x)
  %b = affine.min affine_map<(i, j, k) -> (i, 7, j, k)>(%x, %c3, %x)
  %one = affine.max affine_map<(i) -> (i floordiv 2, -i)>(%c3)
  return %a, %same, %b, %one : index, index, index, index
}

// CHECK-LABEL: @loops(
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 4 {
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 * 2 - 4 >= 0)>(%[[I]]) {
// CHECK-NEXT: affine.store %arg1, %arg0[%[[I]] * 2 + 1]
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @loops(%m: memref<8xf32>, %x: f32) {
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to %c4 {
    %twice = affine.apply affine_map<(i) -> (i * 2)>(%i)
    affine.if affine_set<(i)[n] : (i - n >= 0)>(%twice)[%c4] {
      affine.store %x, %m[%twice + 1] : memref<8xf32>
    }
    affine.if affine_set<(i)[n] : (i >= 0, n == 0)>(%i)[%c4] {
      affine.store %x, %m[0] : memref<8xf32>
    }
  }
  affine.for %i = %c4 to 4 {
    affine.store %x, %m[0] : memref<8xf32>
  }
  return
}

// Folding turns the symbol into an induction variable, which only a dim may be. A square of one is
// no affine.apply at all.
// CHECK-LABEL: @symbol_becomes_variable(
// CHECK: affine.for %[[I:.*]] = 0 to 4
// CHECK-NEXT: affine.apply affine_map<(d0) -> (d0 * 3)>(%[[I]])
// CHECK-NEXT: affine.max affine_map<()[s0] -> (s0 * s0)>()[%[[I]]]
func.func @symbol_becomes_variable(%m: memref<10xindex>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %j = arith.addi %i, %c0 : index
    %a = affine.apply affine_map<()[n] -> (n * 3)>()[%j]
    %b = affine.apply affine_map<()[n] -> (n * n)>()[%j]
    memref.store %a, %m[%b] : memref<10xindex>
  }
  return
}

// CHECK-LABEL: @linearized(
// CHECK: return %c2, %c3, %c17 :
func.func @linearized() -> (index, index, index) {
  %c5 = arith.constant 5 : index
  %c13 = arith.constant 13 : index
  %i:2 = affine.delinearize_index %c13 into (4, %c5) : index, index
  %back = affine.linearize_index [%i#1, %i#0] by (5) : index
  return %i#0, %i#1, %back : index, index, index
}

// Without `disjoint`, the second index may carry into the first.
// CHECK-LABEL: @there_and_back(
// CHECK-NEXT: affine.linearize_index [%arg0, %arg1] by (5)
// CHECK-NEXT: %[[CARRIED:.*]]:2 = affine.delinearize_index
// CHECK-NEXT: return %arg0, %arg0, %[[CARRIED]]#0
func.func @there_and_back(%x: index, %y: index) -> (index, index, index) {
  %c5 = arith.constant 5 : index
  %i:2 = affine.delinearize_index %x into (%c5) : index, index
  %same = affine.linearize_index [%i#0, %i#1] by (5) : index
  %apart = affine.linearize_index disjoint [%x, %i#1] by (5) : index
  %j:2 = affine.delinearize_index %apart into (5) : index, index
  %mixed = affine.linearize_index [%x, %y] by (5) : index
  %k:2 = affine.delinearize_index %mixed into (5) : index, index
  return %same, %j#0, %k#0 : index, index, index
}

// MLIR could not lower `s0 mod 0`, though the branch may never run.
// CHECK-LABEL: @zero_divisor(
// CHECK: affine.apply affine_map<()[s0, s1] -> (s0 mod s1)>()[%arg0, %c0]
func.func @zero_divisor(%x: index, %divides: i1) -> index {
  %c0 = arith.constant 0 : index
  %r = scf.if %divides -> index {
    %rest = affine.apply affine_map<()[s0, s1] -> (s0 mod s1)>()[%x, %c0]
    scf.yield %rest : index
  } else {
    scf.yield %x : index
  }
  return %r : index
}
