// Sizes that contradict each other fail as on the reference engine, whatever -O would make of them.

// DEFINE: %{flags} =
// DEFINE: %{runs} = not pleat run %s %{flags} --engine=reference 2> %t && \
// DEFINE:   not pleat run %s %{flags} 2>&1 | diff - %t && \
// DEFINE:   not pleat run %s %{flags} -O0 2>&1 | diff - %t
// DEFINE: %{fails} = %{runs} && not pleat emit-c %s %{flags} 2>&1 | head -n 1 | cut -c -150 > %t.c && \
// DEFINE:   grep -F -f %t.c %t && FileCheck %s < %t --check-prefix

#id = affine_map<(i, j) -> (i, j)>

// REDEFINE: %{flags} = --entry false_unit --shapes 'tensor<2x3xi32>'
// RUN: %{fails} UNIT
// RUN: pleat run %s --entry false_unit --shapes 'tensor<2x1xi32>=3..3' | FileCheck %s --check-prefix=VALID
// VALID: [9, 9]
func.func @false_unit(%x: tensor<?x?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x?xi32>
  %e = tensor.empty(%n) : tensor<?x1xi32>
  // UNIT: [[@LINE+1]]:8: error: 'linalg.generic' op has loop d1 run to 3 in operand 0, but to 1
  %y = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<?x?xi32>) outs(%e : tensor<?x1xi32>) {
  ^bb0(%v: i32, %o: i32):
    %m = arith.muli %v, %v : i32
    linalg.yield %m : i32
  } -> tensor<?x1xi32>
  %r = tensor.collapse_shape %y [[0, 1]] : tensor<?x1xi32> into tensor<?xi32>
  return %r : tensor<?xi32>
}

// REDEFINE: %{flags} = --entry round_trip --shapes 'tensor<7xf32>, index=2'
// RUN: %{fails} TRIP
func.func @round_trip(%x: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  // TRIP: [[@LINE+1]]:8: error: 'tensor.expand_shape' op splits dim 0, whose size is 7, into 2x4
  %e = tensor.expand_shape %x [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  %c = tensor.collapse_shape %e [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  return %c : tensor<?xf32>
}

// REDEFINE: %{flags} = --entry dead_window --shapes 'tensor<40xf32>, tensor<39xf32>'
// RUN: %{fails} WINDOW
func.func @dead_window(%x: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  %w = arith.constant dense<1.0> : tensor<3xf32>
  // WINDOW: [[@LINE+1]]:11: error: 'linalg.conv_1d' op is out of bounds: index 40 in dim 0
  %dead = linalg.conv_1d ins(%x, %w : tensor<?xf32>, tensor<3xf32>) outs(%out : tensor<?xf32>) -> tensor<?xf32>
  return %x : tensor<?xf32>
}

// REDEFINE: %{flags} = --entry guarded --shapes 'tensor<5xf32>'
// RUN: %{fails} GUARD
func.func @guarded(%x: tensor<?xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %fits = arith.cmpi eq, %n, %c4 : index
  // GUARD: [[@LINE+1]]:3: error: 'cf.assert' op failed: "needs four"
  cf.assert %fits, "needs four"
  %r = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// The size comes out of a kernel, so only a run can tell.
// REDEFINE: %{flags} = --entry from_data --shapes 'tensor<8xf32>, tensor<100xi64>=3..3'
// RUN: %{runs} && FileCheck %s --check-prefix=DATA < %t
// RUN: pleat run %s --entry from_data --shapes 'tensor<8xf32>, tensor<100xi64>=1..1' | grep 'result 0: 8xf32'
func.func @from_data(%x: tensor<?xf32>, %sizes: tensor<100xi64>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %twice = arith.addi %sizes, %sizes : tensor<100xi64>
  %size = tensor.extract %twice[%c0] : tensor<100xi64>
  %n = arith.index_cast %size : i64 to index
  // DATA: [[@LINE+1]]:11: error: 'tensor.expand_shape' op splits dim 0, whose size is 8, into 6x4
  %dead = tensor.expand_shape %x [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %x : tensor<?xf32>
}

// An index that a body computes.
// REDEFINE: %{flags} = --entry dead_roll --shapes 'tensor<6xf32>'
// RUN: %{runs} && FileCheck %s < %t --check-prefix ROLL
// RUN: pleat run %s --entry dead_roll --shapes 'tensor<7xf32>' --print-kernels | grep -c ' = load ' | grep -x 1
func.func @dead_roll(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c7 = arith.constant 7 : index
  %dead = tensor.generate {
  ^bb0(%i: index):
    %at = arith.remui %i, %c7 : index
    // ROLL: [[@LINE+1]]:10: error: 'tensor.extract' op is out of bounds: index 6
    %v = tensor.extract %x[%at] : tensor<?xf32>
    tensor.yield %v : f32
  } : tensor<50xf32>
  return %x : tensor<?xf32>
}

// A loop that is longer than what it reads. One that has no iteration reads nothing.
// REDEFINE: %{flags} = --entry dead_loop --shapes 'memref<5x6xf32>, index=7'
// RUN: %{runs} && FileCheck %s < %t --check-prefix LOOP
// RUN: pleat run %s --entry dead_loop --shapes 'memref<5x6xf32>, index=6'
// RUN: pleat run %s --entry dead_loop --shapes 'memref<0x0xf32>, index=0'
// REDEFINE: %{flags} = --entry dead_loop --shapes 'memref<3000x3002xf32>, index=3001'
// RUN: %{runs}
func.func @dead_loop(%m: memref<?x?xf32>, %n: index) {
  affine.for %i = 0 to %n step 2 {
    affine.for %j = 0 to %n step 3 {
      // LOOP: [[@LINE+1]]:12: error: 'affine.load' op is out of bounds: index 6 in dim 1, whose size is 6
      %v = affine.load %m[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
