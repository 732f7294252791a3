// Loop nests, by rows and point by point.
// RUN: pleat run --engine=reference %s | FileCheck %s

#each = affine_map<(i) -> (i)>
#once = affine_map<(i) -> ()>

// A reduction keeps its order, and two inits can change places at each point.
// CHECK:      i32 = 2
// CHECK-NEXT: i32 = 1
// CHECK-NEXT: f32 = 1
func.func private @reductions() {
  %x = arith.constant dense<[1.0e8, 1.0, -1.0e8, 1.0, 0.0]> : tensor<5xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %one = arith.constant dense<1> : tensor<i32>
  %two = arith.constant dense<2> : tensor<i32>
  %r:3 = linalg.generic {indexing_maps = [#each, #once, #once, #once], iterator_types = ["reduction"]}
      ins(%x : tensor<5xf32>) outs(%one, %two, %zero : tensor<i32>, tensor<i32>, tensor<f32>) {
  ^bb0(%term: f32, %a: i32, %b: i32, %sum: f32):
    %more = arith.addf %sum, %term : f32
    linalg.yield %b, %a, %more : i32, i32, f32
  } -> (tensor<i32>, tensor<i32>, tensor<f32>)
  func.call @show_three(%r#0, %r#1, %r#2) : (tensor<i32>, tensor<i32>, tensor<f32>) -> ()
  return
}

// A map may run backwards, or divide.
// CHECK: [41, 31, 22, 12]
func.func private @maps() {
  %tens = arith.constant dense<[10, 20, 30, 40]> : tensor<4xi32>
  %ones = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r = linalg.generic {
      indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i floordiv 2)>, #each],
      iterator_types = ["parallel"]}
      ins(%tens, %ones : tensor<4xi32>, tensor<2xi32>) outs(%tens : tensor<4xi32>) {
  ^bb0(%a: i32, %b: i32, %old: i32):
    %sum = arith.addi %a, %b : i32
    linalg.yield %sum : i32
  } -> tensor<4xi32>
  func.call @show(%r) : (tensor<4xi32>) -> ()
  return
}

// Where memrefs overlap, each point sees what the earlier ones wrote.
// CHECK: [1, 1, 1, 1]
func.func private @overlap() {
  %x = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %all = bufferization.to_buffer %x : tensor<4xi32> to memref<4xi32>
  %head = memref.subview %all[0] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1]>>
  %tail = memref.subview %all[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
  linalg.copy ins(%head : memref<3xi32, strided<[1]>>)
      outs(%tail : memref<3xi32, strided<[1], offset: 1>>)
  %r = bufferization.to_tensor %all : memref<4xi32> to tensor<4xi32>
  func.call @show(%r) : (tensor<4xi32>) -> ()
  return
}

// More points than a row holds, and an index of either kind of loop: the sum of i + j over j.
// CHECK: [3, 6, 9, ..., 2997, 3000, 3003]
func.func private @rows() {
  %zeros = arith.constant dense<0> : tensor<1001xindex>
  %three = tensor.empty() : tensor<3xindex>
  %r = linalg.generic {indexing_maps = [affine_map<(j, i) -> (j)>, affine_map<(j, i) -> (i)>],
                       iterator_types = ["reduction", "parallel"]}
      ins(%three : tensor<3xindex>) outs(%zeros : tensor<1001xindex>) {
  ^bb0(%unused: index, %sum: index):
    %j = linalg.index 0 : index
    %i = linalg.index 1 : index
    %term = arith.addi %i, %j : index
    %more = arith.addi %sum, %term : index
    linalg.yield %more : index
  } -> tensor<1001xindex>
  func.call @show_long(%r) : (tensor<1001xindex>) -> ()
  return
}

func.func private @show(tensor<4xi32>)
func.func private @show_long(tensor<1001xindex>)
func.func private @show_three(tensor<i32>, tensor<i32>, tensor<f32>)

func.func @main() {
  call @reductions() : () -> ()
  call @maps() : () -> ()
  call @overlap() : () -> ()
  call @rows() : () -> ()
  return
}
