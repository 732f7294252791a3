// The graphs go to standard error, and printing them does not change the plan.
// RUN: pleat opt -O --print-fusion-graph %s -o %t 2>&1 | FileCheck %s --match-full-lines
// RUN: pleat opt -O %s | diff - %t
// RUN: pleat opt --cse --print-fusion-graph %s -o %t 2>&1 | count 0

// CHECK-LABEL: graph of @f, as lifted
// CHECK-NEXT: t0: tensor<6x4xf32>, argument 0
// CHECK-NEXT: t1: tensor<6x4xf32>, math.exp at [[EXP:[0-9]+:8]]
// CHECK-NEXT: t2: tensor<4x6xf32>, argument 1
// CHECK-NEXT: t3: tensor<4x6xf32>, arith.addf at [[ADD:[0-9]+:8]]
// CHECK-NEXT: kernel: math.exp at [[EXP]]
// CHECK-NEXT: for i0 < 24
// CHECK-NEXT: reads t0[i0]
// CHECK-NEXT: writes t1[i0]
// CHECK-NEXT: kernel: arith.addf at [[ADD]]
// CHECK-NEXT: for i0 < 24
// CHECK-NEXT: reads t1[i0]
// CHECK: graph of @f, as planned
// CHECK-NOT: t1:{{.*}}
// CHECK: kernel: math.exp at [[EXP]], arith.addf at [[ADD]]
// CHECK-NEXT: for i0 < 4, i1 < 6
// CHECK-NEXT: reads t0[i0, i1]
// CHECK-NEXT: reads t2[i0, i1]
// CHECK-NEXT: writes t3[i0, i1] as [4, 6]
// CHECK-NEXT: pinned: func.return at [[#@LINE+8]]:3
// CHECK-NEXT: needs t3 as tensor<4x6xf32>
// CHECK-NEXT: the plan is taken
func.func @f(%x: tensor<6x4xf32>, %y: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %a = math.exp %x : tensor<6x4xf32>
  %b = tensor.collapse_shape %a [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %c = tensor.expand_shape %b [[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
  %d = arith.addf %c, %y : tensor<4x6xf32>
  return %d : tensor<4x6xf32>
}

// CHECK-LABEL: graph of @g, as lifted
// CHECK: for i0 < s0, i1 < 4 reduction
// CHECK-NEXT: reads t0[i0, i1]
// CHECK-NEXT: writes t1[i0]
// CHECK-NEXT: starts from t2[i0]
// CHECK: for i0 < 4*s0
// CHECK: concat: tensor.concat at {{.*}}
// CHECK-NEXT: for i0 < s0, i1 < 4 ragged
// CHECK: writes t4[i0, i1 times 2]
// CHECK: graph of @g, as planned
// CHECK: writes t4[i0, i1 times 2] as [s0, 8]
// CHECK: the plan is no better, and is dropped
func.func @g(%x: tensor<?x4xf32>, %s: tensor<?xf32>) -> (tensor<?xf32>, tensor<?x8xf32>) {
  %r = linalg.reduce { arith.addf } ins(%x : tensor<?x4xf32>) outs(%s : tensor<?xf32>) dimensions = [1]
  %e = math.exp %x : tensor<?x4xf32>
  %c = tensor.concat dim(1) %x, %e : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  return %r, %c : tensor<?xf32>, tensor<?x8xf32>
}

// CHECK: graph of @nested in scf.if at [[#@LINE+5]]:8, as lifted
// CHECK: for i0 < s2
// CHECK: where s2 = s0 + s1
// CHECK: graph of @nested, as lifted
func.func @nested(%c: i1, %x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %r = scf.if %c -> tensor<?xf32> {
    %both = tensor.concat dim(0) %x, %y : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    %e = math.exp %both : tensor<?xf32>
    scf.yield %e : tensor<?xf32>
  } else {
    scf.yield %x : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
