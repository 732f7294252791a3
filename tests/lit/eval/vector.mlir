// The vector ops that generated programs leave out, or cannot tell the exact meaning of.
// RUN: pleat run --engine=reference %s | FileCheck %s

func.func @main() {
  call @moves() : () -> ()
  call @memory() : () -> ()
  call @reductions() : () -> ()
  return
}

// CHECK: [4, poison, 1]
// CHECK: [2, 4]
// CHECK: [513, 1027]
// CHECK: [1, 0, 2, 0]
// CHECK: [0, 1, 2, 3]
func.func private @moves() {
  %x = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
  %shuffled = vector.shuffle %x, %x [7, -1, 0] : vector<4xi8>, vector<4xi8>
  vector.print %shuffled : vector<3xi8>
  %even, %odd = vector.deinterleave %x : vector<4xi8> -> vector<2xi8>
  vector.print %odd : vector<2xi8>
  %wide = vector.bitcast %x : vector<4xi8> to vector<2xi16>
  vector.print %wide : vector<2xi16>
  %two = arith.constant dense<[1, 2]> : vector<2xi8>
  %narrow = vector.bitcast %two : vector<2xi8> to vector<4xi4>
  vector.print %narrow : vector<4xi4>
  %scalable = vector.step : vector<[2]xindex>
  vector.print %scalable : vector<[2]xindex>
  return
}

memref.global @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

// The mask of a transposed read has the dims of the memory.
// CHECK:      [2, 5],
// CHECK-NEXT: [-1, 6],
// CHECK-NEXT: [-1, -1]
// CHECK:      [1, -1, 3]
// CHECK:      [1, -1, 2]
// CHECK:      [3, -1, 2]
// CHECK:      [0, 2, 3]
// CHECK:      [2, 1, 0]
func.func private @memory() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = arith.constant -1 : i32
  %global = memref.get_global @table : memref<2x3xi32>
  %table = bufferization.clone %global : memref<2x3xi32> to memref<2x3xi32>
  %some = arith.constant dense<[[true, false, true], [true, true, true]]> : vector<2x3xi1>
  %read = vector.transfer_read %table[%c0, %c1], %none, %some
      {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x3xi32>, vector<3x2xi32>
  vector.print %read : vector<3x2xi32>
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %rest = vector.broadcast %none : i32 to vector<3xi32>
  %masked = vector.maskedload %table[%c0, %c0], %mask, %rest
      : memref<2x3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %masked : vector<3xi32>
  %expanded = vector.expandload %table[%c0, %c0], %mask, %rest
      : memref<2x3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %expanded : vector<3xi32>
  %places = arith.constant dense<[2, 99, 1]> : vector<3xi32>
  %gathered = vector.gather %table[%c0, %c0] [%places], %mask, %rest
      : memref<2x3xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %gathered : vector<3xi32>
  %steps = arith.constant dense<[0, 1, 2]> : vector<3xi32>
  vector.compressstore %table[%c0, %c0], %mask, %steps : memref<2x3xi32>, vector<3xi1>, vector<3xi32>
  %top = vector.load %table[%c0, %c0] : memref<2x3xi32>, vector<3xi32>
  vector.print %top : vector<3xi32>
  %back = arith.constant dense<[2, 1, 0]> : vector<3xi32>
  %all = vector.constant_mask [3] : vector<3xi1>
  vector.scatter %table[%c1, %c0] [%back], %all, %steps
      : memref<2x3xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32>
  %bottom = affine.vector_load %table[1, 0] : memref<2x3xi32>, vector<3xi32>
  vector.print %bottom : vector<3xi32>
  return
}

// CHECK: [2, 5, 10]
// CHECK: [100, 102, 105]
// CHECK: i32 = 10
// CHECK: [3, 5, 6],
// CHECK: [5, 8, 11]
func.func private @reductions() {
  %x = arith.constant dense<[2, 3, 5]> : vector<3xi32>
  %start = arith.constant dense<100> : vector<i32>
  %inclusive:2 = vector.scan <add>, %x, %start {inclusive = true, reduction_dim = 0}
      : vector<3xi32>, vector<i32>
  vector.print %inclusive#0 : vector<3xi32>
  %exclusive:2 = vector.scan <add>, %x, %start {inclusive = false, reduction_dim = 0}
      : vector<3xi32>, vector<i32>
  vector.print %exclusive#0 : vector<3xi32>
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %product = vector.mask %mask { vector.reduction <mul>, %x : vector<3xi32> into i32 }
      : vector<3xi1> -> i32
  vector.print %product : i32
  %y = arith.constant dense<[1, 2]> : vector<2xi32>
  %sums = arith.constant dense<[[1, 2, 1], [1, 2, 1]]> : vector<2x3xi32>
  %outer = vector.outerproduct %y, %x, %sums : vector<2xi32>, vector<3xi32>
  vector.print %outer : vector<2x3xi32>
  return
}
