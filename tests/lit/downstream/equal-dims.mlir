// The concat makes the batches equal. That the two caches are equally long, only the user knows.
// RUN: pleat opt -O --check=strict %s | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: arith.select
// UNKNOWN-NOT: arith.select
// UNKNOWN: tensor.extract

// RUN: pleat explain %s | FileCheck %s --check-prefix=HINT
// HINT: if dim 1 of argument 1 always equals dim 1 of argument 2, run --equal-dims first, with: dims=1:1,2:1
// RUN: pleat explain --json %s | %{python} -m json.tool | FileCheck %s --check-prefix=JSON
// JSON: "equal-dims": "dims=1:1,2:1"

// RUN: pleat opt --equal-dims=dims=1:1,2:1 -O --check=strict %s -o %t
// RUN: FileCheck %s --implicit-check-not=linalg < %t
// CHECK: cf.assert
// CHECK: %[[ALL:.*]] = tensor.concat
// CHECK: return %[[ALL]]
// RUN: pleat check %s %t --shapes 'tensor<2x1x8xf32>, tensor<2x5x8xf32>, tensor<2x5x8xf32>'

// RUN: not pleat run %t --shapes 'tensor<2x1x8xf32>, tensor<2x5x8xf32>, tensor<2x4x8xf32>' 2>&1 \
// RUN:     | FileCheck %s --check-prefix=BROKEN
// BROKEN: dim 1 of argument 2 must equal dim 1 of argument 1

// RUN: not pleat opt --equal-dims=dims=1:1 %s 2>&1 | FileCheck %s --check-prefix=SYNTAX
// RUN: not pleat opt --equal-dims=dims=1:1,-2:1 %s 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: error: --equal-dims needs two or more dims
// RUN: not pleat opt --equal-dims=dims=1:1,3:1 %s 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// ARGUMENT: error: 'func.func' op has no argument 3
// RUN: not pleat opt --equal-dims=dims=1:1,2:2 %s 2>&1 | FileCheck %s --check-prefix=DIM
// DIM: error: 'func.func' op has no dynamic dim 2 in argument 2
// RUN: not pleat opt --equal-dims='dims=1:1,2:1 function=other' %s 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: --equal-dims finds no function @other

func.func @main(%new: tensor<?x?x8xf32>, %k: tensor<?x?x8xf32>, %v: tensor<?x?x8xf32>) -> tensor<?x?x8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %b = tensor.dim %new, %c0 : tensor<?x?x8xf32>
  %l = tensor.dim %new, %c1 : tensor<?x?x8xf32>
  %p = tensor.dim %v, %c1 : tensor<?x?x8xf32>
  %n = arith.addi %p, %l : index
  %all = tensor.concat dim(1) %k, %new : (tensor<?x?x8xf32>, tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
  %d0 = tensor.dim %all, %c0 : tensor<?x?x8xf32>
  %d1 = tensor.dim %all, %c1 : tensor<?x?x8xf32>
  %e = tensor.empty(%b, %n) : tensor<?x?x8xf32>
  %g = linalg.generic {indexing_maps = [affine_map<(a, b, c) -> (a, b, c)>], iterator_types = ["parallel", "parallel", "parallel"]} outs(%e : tensor<?x?x8xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %m = linalg.index 2 : index
    %u0 = arith.cmpi eq, %d0, %c1 : index
    %u1 = arith.cmpi eq, %d1, %c1 : index
    %i0 = arith.select %u0, %c0, %i : index
    %j0 = arith.select %u1, %c0, %j : index
    %x = tensor.extract %all[%i0, %j0, %m] : tensor<?x?x8xf32>
    linalg.yield %x : f32
  } -> tensor<?x?x8xf32>
  return %g : tensor<?x?x8xf32>
}
