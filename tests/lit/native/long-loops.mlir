// A loop keeps the memory of two iterations at most. With that of all, these take over 1 GiB.
// REQUIRES: no-sanitizer
// RUN: sh -c 'ulimit -v 600000 && pleat run --threads=1 %s --entry count' | FileCheck %s
// RUN: sh -c 'ulimit -v 600000 && pleat run --threads=1 %s --entry rows' \
// RUN:   | FileCheck %s --check-prefix ROWS

// CHECK: [2000, 2000, 2000, ..., 2000, 2000, 2000]
func.func @count() -> tensor<262144xf32> {
  %c0 = arith.constant 0 : index
  %goal = arith.constant 2000.0 : f32
  %ones = arith.constant dense<1.0> : tensor<262144xf32>
  %last = scf.while (%a = %ones) : (tensor<262144xf32>) -> tensor<262144xf32> {
    %first = tensor.extract %a[%c0] : tensor<262144xf32>
    %goes_on = arith.cmpf olt, %first, %goal : f32
    scf.condition(%goes_on) %a : tensor<262144xf32>
  } do {
  ^bb0(%b: tensor<262144xf32>):
    %next = arith.addf %b, %ones : tensor<262144xf32>
    scf.yield %next : tensor<262144xf32>
  }
  return %last : tensor<262144xf32>
}

// Row i becomes i, in 100,000 iterations.
// ROWS: [99999, 99999, 99999, ..., 99999, 99999, 99999]]
func.func @rows() -> tensor<100000x64xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 100000 : index
  %zeros = arith.constant dense<0> : tensor<100000x64xi32>
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%a = %zeros) -> tensor<100000x64xi32> {
    %number = arith.index_cast %i : index to i32
    %row = tensor.splat %number : tensor<1x64xi32>
    %next = tensor.insert_slice %row into %a[%i, 0] [1, 64] [1, 1]
        : tensor<1x64xi32> into tensor<100000x64xi32>
    scf.yield %next : tensor<100000x64xi32>
  }
  return %all : tensor<100000x64xi32>
}
