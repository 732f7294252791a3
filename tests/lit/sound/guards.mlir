// A fact holds from its guard on: a run that fails the guard never goes out of bounds first.
// RUN: pleat opt -O %s -o %t
// RUN: FileCheck %s < %t
// DEFINE: %{shapes} = --entry store_first --shapes '0: tensor<3xf32>, tensor<5xf32>'
// RUN: not pleat run %t --engine=reference %{shapes} 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: not pleat run %s %{shapes} 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: not pleat run %t --engine=reference --entry branch_guard 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: not pleat run %s --entry branch_guard 2>&1 | FileCheck %s --check-prefix=FAILS
// FAILS: sizes differ
// RUN: %if mlir-opt %{ mlir-opt %t --allow-unregistered-dialect -o /dev/null %}

// The assert cannot rise above the store, so the kernel keeps the size of its own operand.
// CHECK-LABEL: func.func @store_first(
// CHECK: %[[M:.*]] = tensor.dim %arg1
// CHECK: tensor.empty(%[[M]])
// CHECK: memref.store
// CHECK: cf.assert
func.func @store_first(%a: tensor<?xf32>, %b: tensor<?xf32>, %log: memref<f32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %m = tensor.dim %b, %c0 : tensor<?xf32>
  %e = tensor.empty(%m) : tensor<?xf32>
  %p = linalg.exp ins(%b : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %q = linalg.negf ins(%p : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %first = tensor.extract %q[%c0] : tensor<?xf32>
  memref.store %first, %log[] : memref<f32>
  %same = arith.cmpi eq, %n, %m : index
  cf.assert %same, "sizes differ"
  %r = linalg.add ins(%a, %q : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// A guard may be an scf.if around an assert.
// CHECK-LABEL: func.func private @before_guard(
// CHECK: %[[M:.*]] = tensor.dim %arg1
// CHECK: tensor.empty(%[[M]])
// CHECK: scf.if
func.func private @before_guard(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %p = math.exp %b : tensor<?xf32>
  %q = arith.negf %p : tensor<?xf32>
  %first = tensor.extract %q[%c0] : tensor<?xf32>
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %m = tensor.dim %b, %c0 : tensor<?xf32>
  %differ = arith.cmpi ne, %n, %m : index
  scf.if %differ {
    %no = arith.constant false
    cf.assert %no, "sizes differ"
  }
  %r = arith.addf %a, %q : tensor<?xf32>
  %s = tensor.insert %first into %r[%c0] : tensor<?xf32>
  return %s : tensor<?xf32>
}
func.func @branch_guard() {
  %one = arith.constant 1.0 : f32
  %small = arith.constant 2 : index
  %large = arith.constant 1000 : index
  %a = tensor.splat %one[%small] : tensor<?xf32>
  %b = tensor.splat %one[%large] : tensor<?xf32>
  %r = func.call @before_guard(%a, %b) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
}
