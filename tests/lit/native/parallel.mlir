// Parallel loops, as scalar kernels and as host code, and scalar ops with several results.

// DEFINE: %{entry} =
// DEFINE: %{shapes} =
// DEFINE: %{run} = pleat run %s --all --entry %{entry} --shapes '%{shapes}'
// DEFINE: %{compare} = %{run} --engine=reference > %t && %{run} | diff %t - && %{run} --any-size | diff %t -
// DEFINE: %{refuse} = not %{run} --any-size 2>&1 | FileCheck %s --check-prefix

// REDEFINE: %{entry} = scalar_bodies
// REDEFINE: %{shapes} = memref<5x7xi32>, index=5
// RUN: %{compare}
// REDEFINE: %{shapes} = memref<0x7xi32>, index=0
// RUN: %{run} --any-size | FileCheck %s --check-prefix EMPTY
// EMPTY: result 1: i32 = 3
// EMPTY: result 2: i32 = 1
// EMPTY: result 3: f32 = -inf
func.func @scalar_bodies(%m: memref<?x7xi32>, %n: index) -> (i32, i32, i32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %three = arith.constant 3 : i32
  %0:2 = scf.parallel (%i, %j) = (%c0, %c1) to (%n, %c7) step (%c1, %c2) init (%three, %three) -> (i32, i32) {
    %x = memref.load %m[%i, %j] : memref<?x7xi32>
    scf.reduce(%x, %x : i32, i32) {
    ^bb0(%a: i32, %b: i32):
      %s = arith.addi %a, %b : i32
      scf.reduce.return %s : i32
    }, {
    ^bb0(%a: i32, %b: i32):
      %s = arith.maxsi %a, %b : i32
      scf.reduce.return %s : i32
    }
  }
  %1:2 = affine.parallel (%i, %j) = (0, max(1, symbol(%n) - 3)) to (min(symbol(%n), 4), 7) step (1, 2)
      reduce ("muli", "maximumf") -> (i32, f32) {
    affine.prefetch %m[%i, %j], read, locality<3>, data : memref<?x7xi32>
    %x = affine.load %m[%i, %j] : memref<?x7xi32>
    affine.store %three, %m[%i, %j] : memref<?x7xi32>
    %f = arith.sitofp %x : i32 to f32
    affine.yield %x, %f : i32, f32
  }
  return %0#0, %0#1, %1#0, %1#1 : i32, i32, i32, f32
}

// REDEFINE: %{entry} = other_bodies
// REDEFINE: %{shapes} = tensor<5x7xi32>, index=5
// RUN: %{compare}
// REDEFINE: %{shapes} = tensor<0x7xi32>, index=0
// RUN: %{compare}
func.func @other_bodies(%t: tensor<?x7xi32>, %n: index) -> (tensor<2xi32>, i32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %ones = arith.constant dense<1> : tensor<2xi32>
  %0 = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %c6) step (%c1, %c2) init (%ones) -> tensor<2xi32> {
    %x = tensor.extract_slice %t[%i, %j] [1, 2] [1, 1] : tensor<?x7xi32> to tensor<2xi32>
    scf.reduce(%x : tensor<2xi32>) {
    ^bb0(%a: tensor<2xi32>, %b: tensor<2xi32>):
      %s = arith.addi %a, %b : tensor<2xi32>
      scf.reduce.return %s : tensor<2xi32>
    }
  }
  %1:2 = affine.parallel (%i) = (1) to (symbol(%n)) reduce ("andi", "minimumf") -> (i32, f32) {
    %row = tensor.extract_slice %t[%i, 0] [1, 7] [1, 1] : tensor<?x7xi32> to tensor<7xi32>
    %x = tensor.extract %row[%i] : tensor<7xi32>
    %f = arith.sitofp %x : i32 to f32
    affine.yield %x, %f : i32, f32
  }
  return %0, %1#0, %1#1 : tensor<2xi32>, i32, f32
}

// REDEFINE: %{entry} = bases
// REDEFINE: %{shapes} = index=-47, index=4, index=3
// RUN: %{compare}
// REDEFINE: %{shapes} = index=47, index=0, index=3
// RUN: %{refuse} BASIS
// BASIS: 'affine.delinearize_index' op has 0 in its basis, which is not positive
// REDEFINE: %{shapes} = index=47, index=4, index=4
// RUN: %{refuse} DISJOINT
// DISJOINT: 'affine.linearize_index' op is disjoint, but its index 4 is not within its size
func.func @bases(%x: index, %n: index, %k: index) -> (index, index, index, index, tensor<9xindex>) {
  %0:3 = affine.delinearize_index %x into (%n, 3) : index, index, index
  %1 = affine.linearize_index disjoint [%0#0, %0#2, %k] by (%x, 5, %n) : index
  %2 = tensor.generate {
  ^bb0(%i: index):
    %p:2 = affine.delinearize_index %i into (9, %n) : index, index
    %q = affine.linearize_index [%p#1, %p#0] by (%k) : index
    tensor.yield %q : index
  } : tensor<9xindex>
  return %0#0, %0#1, %0#2, %1, %2 : index, index, index, index, tensor<9xindex>
}

// RUN: pleat check --engine=reference,native %s %s --entry twofold
func.func @twofold(%x: tensor<40xi64>, %y: tensor<40xi64>, %a: vector<9xi8>, %b: vector<9xi8>, %f: f32)
    -> (tensor<40xi64>, tensor<40xi64>, tensor<40xi64>, tensor<40xi1>, vector<9xi8>, vector<9xi8>, f32, f32) {
  %mix = arith.constant dense<0x9E3779B97F4A7C15> : tensor<40xi64>
  %p = arith.muli %x, %mix : tensor<40xi64>
  %q = arith.muli %y, %mix : tensor<40xi64>
  %0:2 = arith.mulsi_extended %p, %q : tensor<40xi64>
  %1:2 = arith.mului_extended %p, %q : tensor<40xi64>
  %2:2 = arith.addui_extended %p, %q : tensor<40xi64>, tensor<40xi1>
  %3:2 = arith.mulsi_extended %a, %b : vector<9xi8>
  %4:2 = arith.mului_extended %a, %b : vector<9xi8>
  %5:2 = math.sincos %f : f32
  return %0#0, %0#1, %1#1, %2#1, %3#1, %4#1, %5#0, %5#1
      : tensor<40xi64>, tensor<40xi64>, tensor<40xi64>, tensor<40xi1>, vector<9xi8>, vector<9xi8>, f32, f32
}
