// Functions for which telling inputs are hard to find.
// RUN: pleat check %s %s | FileCheck %s

// Any mask but one of 0 and 1 overflows.
// CHECK: @masked: same
func.func @masked(%s: tensor<64xf32>, %mask: tensor<64xi64>) -> tensor<f32> {
  %one = arith.constant dense<1.0> : tensor<64xf32>
  %least = arith.constant dense<-3.40282347E+38> : tensor<64xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %on = arith.sitofp %mask : tensor<64xi64> to tensor<64xf32>
  %off = arith.subf %one, %on : tensor<64xf32>
  %bias = arith.mulf %off, %least : tensor<64xf32>
  %t = arith.addf %s, %bias : tensor<64xf32>
  %e = math.exp %t : tensor<64xf32>
  %r = linalg.reduce { arith.addf } ins(%e : tensor<64xf32>) outs(%zero : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

// The product of the sizes stays small, and a dim that had to start at 1 gets no note.
// RUN: pleat run %s --entry many_dims --engine=reference --max-steps 1000
// CHECK-NEXT: @many_dims: same
!many = tensor<?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?xf32>
func.func @many_dims(%x: !many) -> !many {
  %y = math.sin %x : !many
  return %y : !many
}

// CHECK-NEXT: @false_unit_dim: same
// CHECK-NEXT:   note: dim 1 of argument 0 could only be 1
// RUN: pleat opt --cse --check %s 2>&1 | FileCheck %s --check-prefix PASS
// PASS: warning: pass 'cse' is only partly checked on @false_unit_dim
func.func @false_unit_dim(%x: tensor<?x?xf32>) -> tensor<?x1xf32> {
  %r = tensor.cast %x : tensor<?x?xf32> to tensor<?x1xf32>
  return %r : tensor<?x1xf32>
}

// CHECK-NEXT: @branching_guard: same
// RUN: pleat run %s --entry branching_guard --engine=reference 2>&1 | FileCheck %s --check-prefix GUARD
// GUARD: ran with --shapes 'tensor<77xf32>'
func.func @branching_guard(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c77 = arith.constant 77 : index
  %no = arith.constant false
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %wrong = arith.cmpi ne, %n, %c77 : index
  scf.if %wrong {
    cf.assert %no, "not 77"
  }
  return %x : tensor<?xf32>
}

// One compiled kernel checks both indices.
// RUN: pleat run %s --entry two_indices --engine=native 2>&1 | FileCheck %s --check-prefix INDICES
// INDICES: ran with --shapes 'tensor<4x4xf32>, tensor<6xi64>=0..3, tensor<6xi64>=0..3'
#each = affine_map<(i) -> (i)>
func.func @two_indices(%table: tensor<4x4xf32>, %rows: tensor<6xi64>, %columns: tensor<6xi64>) -> tensor<6xf32> {
  %e = tensor.empty() : tensor<6xf32>
  %picked = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
      ins(%rows, %columns : tensor<6xi64>, tensor<6xi64>) outs(%e : tensor<6xf32>) {
  ^bb0(%r: i64, %c: i64, %o: f32):
    %i = arith.index_cast %r : i64 to index
    %j = arith.index_cast %c : i64 to index
    %v = tensor.extract %table[%i, %j] : tensor<4x4xf32>
    linalg.yield %v : f32
  } -> tensor<6xf32>
  return %picked : tensor<6xf32>
}
