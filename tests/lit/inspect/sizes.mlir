// The facts go to standard error, under the names that the values have in the output.
// RUN: pleat opt --print-sizes %s -o %t 2>&1 | FileCheck %s --match-full-lines
// RUN: pleat opt %s | diff - %t
// They are those of the result of the passes.
// RUN: pleat opt --canonicalize --print-sizes %s -o %t 2>&1 | FileCheck %s --check-prefix=FOLDED

// CHECK-LABEL: sizes of @f
// CHECK-NEXT: %arg0: [s0, 12]
// CHECK-NEXT: where s0 in [0, 192153584101141162]
// CHECK-NEXT: %arg1 = s1
// CHECK-NEXT: %c0 = 0
// CHECK-NEXT: %c2 = 2
// CHECK-NEXT: %dim = s0 in [0, 192153584101141162]
// CHECK-NEXT: %0 = s2
// CHECK-NEXT: where s2 = s0 + 2 in [2, 192153584101141164]
// CHECK-NEXT: tensor.expand_shape shows s1 in [0, 48038396025285290]
// CHECK-NEXT: tensor.expand_shape shows s0 = 4*s1
// CHECK-NEXT: %expanded: [s1, 4, 12]
// FOLDED: sizes of @f
// FOLDED-NOT: %dim
// FOLDED: %expanded: [s1, 4, 12]
func.func @f(%x: tensor<?x12xf32>, %q: index) -> tensor<?x4x12xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %x, %c0 : tensor<?x12xf32>
  %m = arith.addi %n, %c2 : index
  %y = tensor.expand_shape %x [[0, 1], [2]] output_shape [%q, 4, 12] : tensor<?x12xf32> into tensor<?x4x12xf32>
  return %y : tensor<?x4x12xf32>
}

// CHECK-LABEL: sizes of @g
// CHECK: %collapsed: [s0*s1]
// CHECK-NEXT: tensor.expand_shape shows s0*s1 = 6*s2
// CHECK: in a block of scf.if
// CHECK-NEXT: scf.if shows s2 in [0, 63]
// CHECK-NEXT: %3 = s4
// CHECK-NEXT: where s4 = -s2 + 64 in [1, 64]
// CHECK-NEXT: %4 = true
// CHECK-NEXT: %1 = 2*s5 in [-128, 126]
// CHECK-NEXT: where s5 = wrap(s3, 7) in [-64, 63]
// CHECK-NEXT: in a block of scf.for
// CHECK-NEXT: %arg3 = 4*s6 in [0, 9223372036854775804]
// CHECK: %arg4: [s2, 6]
// CHECK: %3 = 4*s9 in [0, 64]
// CHECK-NEXT: where s9 = min(s6, 16) in [0, 16]
// CHECK-NEXT: %2#0: [s2, 6]
// What the branch knew is learnt again, so it did not leak.
// CHECK: cf.assert shows s2 in [0, 63]
func.func @g(%x: tensor<?x?xf32>, %q: index, %i: i8) -> tensor<?x6xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %f = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %y = tensor.expand_shape %f [[0, 1]] output_shape [%q, 6] : tensor<?xf32> into tensor<?x6xf32>
  %small = arith.cmpi slt, %q, %c64 : index
  scf.if %small {
    %d = arith.subi %c64, %q : index
    %again = arith.cmpi sle, %q, %c64 : index
  }
  %w = arith.addi %i, %i : i8
  %r:2 = scf.for %k = %c0 to %q step %c4 iter_args(%a = %y, %b = %c0) -> (tensor<?x6xf32>, index) {
    %least = arith.minsi %k, %c64 : index
    scf.yield %a, %least : tensor<?x6xf32>, index
  }
  cf.assert %small, "too large"
  return %r#0 : tensor<?x6xf32>
}

func.func private @declared(tensor<?xf32>)

// CHECK-NEXT: sizes of @nested\1B
// CHECK-NEXT: %arg0: [4]
// CHECK-NEXT: %cast: [4]
// CHECK-NEXT: %cast_0: [5]
// CHECK-NEXT: tensor.cast shows that no valid run gets here
module {
  func.func @"nested\1B"(%x: tensor<4xf32>) -> tensor<5xf32> {
    %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
    %five = tensor.cast %any : tensor<?xf32> to tensor<5xf32>
    return %five : tensor<5xf32>
  }
}
