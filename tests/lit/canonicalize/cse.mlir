// RUN: pleat opt --allow-unregistered-dialect --cse %s | FileCheck %s

#map = affine_map<(i) -> (i)>
#each = {indexing_maps = [#map], iterator_types = ["parallel"]}

// CHECK-LABEL: @operands_and_flags(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1
// CHECK-NEXT: %1 = arith.addi %arg0, %arg1 overflow<nsw>
// CHECK-NEXT: %2 = arith.subi %arg0, %arg1
// CHECK-NEXT: %3 = arith.subi %arg1, %arg0
// CHECK-NEXT: return %0, %0, %1, %2, %3
func.func @operands_and_flags(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32) {
  %a = arith.addi %x, %y : i32
  %b = arith.addi %y, %x : i32
  %c = arith.addi %x, %y overflow<nsw> : i32
  %d = arith.subi %x, %y : i32
  %e = arith.subi %y, %x : i32
  %dead = arith.muli %d, %e : i32
  return %a, %b, %c, %d, %e : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @dominance(
// CHECK-COUNT-2: arith.muli
// CHECK-NOT: arith.muli
// CHECK: ^bb2:
// CHECK-NEXT: arith.muli
func.func @dominance(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  scf.if %c {
    %inner = arith.muli %x, %x : i32
    "my.use"(%inner) : (i32) -> ()
  }
  %outer = arith.muli %x, %x : i32
  scf.if %c {
    %again = arith.muli %x, %x : i32
    "my.use"(%again) : (i32) -> ()
  }
  return %outer : i32
^right:
  %beside = arith.muli %x, %x : i32
  return %beside : i32
}

// CHECK-LABEL: @kernels(
// CHECK: return %0, %0, %1
func.func @kernels(%t: tensor<4xf32>, %s: f32) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %a = linalg.generic #each outs(%t : tensor<4xf32>) {
  ^bb0(%x: f32):
    %0 = arith.subf %x, %s : f32
    linalg.yield %0 : f32
  } -> tensor<4xf32>
  %b = linalg.generic #each outs(%t : tensor<4xf32>) {
  ^bb0(%x: f32):
    %dead = arith.negf %x : f32
    %0 = arith.subf %x, %s : f32
    linalg.yield %0 : f32
  } -> tensor<4xf32>
  %c = linalg.generic #each outs(%t : tensor<4xf32>) {
  ^bb0(%x: f32):
    %0 = arith.subf %s, %x : f32
    linalg.yield %0 : f32
  } -> tensor<4xf32>
  return %a, %b, %c : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @index_of_each_kernel(
// CHECK-COUNT-2: linalg.index
func.func @index_of_each_kernel(%t: tensor<4xindex>) -> tensor<4xindex> {
  %outer = linalg.generic #each outs(%t : tensor<4xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    %inner = linalg.generic #each outs(%t : tensor<4xindex>) {
    ^bb0(%y: index):
      %j = linalg.index 0 : index
      linalg.yield %j : index
    } -> tensor<4xindex>
    %e = tensor.extract %inner[%i] : tensor<4xindex>
    linalg.yield %e : index
  } -> tensor<4xindex>
  return %outer : tensor<4xindex>
}

// CHECK-LABEL: @memory(
// CHECK: return %0, %0, %2, %alloc, %alloc_0
func.func @memory(%m: memref<i32>, %c: i1, %n: index) -> (i32, i32, i32, memref<i32>, memref<i32>) {
  %a = memref.load %m[] : memref<i32>
  %one = memref.alloc() : memref<i32>
  %other = memref.alloc() : memref<i32>
  %b = memref.load %m[] : memref<i32>
  %twice = arith.addi %a, %b : i32
  scf.if %c {
    memref.store %twice, %m[] : memref<i32>
  }
  %after = memref.load %m[] : memref<i32>
  return %a, %b, %after, %one, %other : i32, i32, i32, memref<i32>, memref<i32>
}

// CHECK-LABEL: @effects_and_unknown_ops_stay(
// CHECK: cf.assert
// CHECK-COUNT-2: "my.value"
// CHECK: "my.region"
// CHECK-COUNT-2: arith.xori
func.func @effects_and_unknown_ops_stay(%t: tensor<4xi1>, %c: i1) {
  %checked = linalg.generic #each outs(%t : tensor<4xi1>) {
  ^bb0(%x: i1):
    cf.assert %x, "all hold"
    linalg.yield %x : i1
  } -> tensor<4xi1>
  %a = "my.value"() : () -> i32
  %b = "my.value"() : () -> i32
  "my.region"() ({
    %0 = arith.xori %c, %c : i1
    %1 = arith.xori %c, %c : i1
  }) : () -> ()
  return
}
