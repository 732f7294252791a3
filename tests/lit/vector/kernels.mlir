// Whole kernels keep every bit and end in tiles, at tiles that divide their sizes and that do not.
// DEFINE: %{tile} =
// DEFINE: %{size} =
// DEFINE: %{check} = pleat opt --vector-unroll=%{tile} --mlir-print-op-generic %s -o %t 2>&1 \
// DEFINE:   | count 0 && pleat check --tolerance 0 %s %t \
// DEFINE:   && %{python} %S/Inputs/in_tiles.py %{size} < %t

// REDEFINE: %{tile} = shape=2x2
// REDEFINE: %{size} = 4
// RUN: %{check}
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}
// REDEFINE: %{tile} = shape=3x4
// REDEFINE: %{size} = 12
// RUN: %{check}
// REDEFINE: %{tile} = shape=2x3x2
// REDEFINE: %{size} = 12
// RUN: %{check}
// REDEFINE: %{tile} = shape=5
// REDEFINE: %{size} = 5
// RUN: %{check}
// REDEFINE: %{tile} = bits=128
// REDEFINE: %{size} = 16
// RUN: %{check}
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
#matmul = {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}

func.func @matmul(%a: memref<6x16xf32>, %b: memref<16x8xf32>, %c: memref<48xf32>, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %pad = arith.constant 0.0 : f32
  %zero = arith.constant dense<0.0> : vector<6x8xf32>
  %sum:2 = scf.for %k = %c0 to %c16 step %c4 iter_args(%acc = %zero, %n = %c0) -> (vector<6x8xf32>, index) {
    %x = vector.transfer_read %a[%c0, %k], %pad {in_bounds = [true, true]} : memref<6x16xf32>, vector<6x4xf32>
    %y = vector.transfer_read %b[%k, %c0], %pad {in_bounds = [true, true]} : memref<16x8xf32>, vector<4x8xf32>
    %z = vector.contract #matmul %x, %y, %acc : vector<6x4xf32>, vector<4x8xf32> into vector<6x8xf32>
    %m = arith.addi %n, %k : index
    scf.yield %z, %m : vector<6x8xf32>, index
  }
  %either = scf.if %flag -> vector<6x8xf32> {
    %abs = math.absf %sum#0 : vector<6x8xf32>
    scf.yield %abs : vector<6x8xf32>
  } else {
    scf.yield %sum#0 : vector<6x8xf32>
  }
  %flat = vector.shape_cast %either : vector<6x8xf32> to vector<48xf32>
  vector.store %flat, %c[%c0] {alignment = 4} : memref<48xf32>, vector<48xf32>
  vector.print %sum#1 : index
  return
}

func.func @transfers(%t: tensor<5x6x7xf32>, %out: tensor<6x7xf32>, %n: index) -> (tensor<6x7xf32>, tensor<6x7xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %pad = arith.constant 9.0 : f32
  %mask = vector.create_mask %c4, %n : vector<5x6xi1>
  %x = vector.transfer_read %t[%c1, %c2, %c2], %pad, %mask
      {permutation_map = affine_map<(a, b, c) -> (c, 0, a)>, in_bounds = [false, true, false]}
      : tensor<5x6x7xf32>, vector<6x3x5xf32>
  %row = vector.transfer_read %t[%c1, %c2, %c2], %pad
      {permutation_map = affine_map<(a, b, c) -> (0, 0)>, in_bounds = [true, true]}
      : tensor<5x6x7xf32>, vector<6x5xf32>
  %y = vector.multi_reduction <add>, %x, %row [1] : vector<6x3x5xf32> to vector<6x5xf32>
  %r = vector.transfer_write %y, %out[%c2, %c1], %mask {permutation_map = affine_map<(a, b) -> (b, a)>}
      : vector<6x5xf32>, tensor<6x7xf32>
  %s = vector.transfer_write %y, %out[%c1, %c4] : vector<6x5xf32>, tensor<6x7xf32>
  return %r, %s : tensor<6x7xf32>, tensor<6x7xf32>
}

func.func @masked_regions(%t: tensor<5x7xf32>, %other: vector<5x7xf32>, %y: vector<7x3xf32>, %acc: vector<5x3xf32>,
                          %v: vector<7xf32>, %n: index) -> (tensor<5x7xf32>, vector<5x3xf32>, f32, f32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant 1.0 : f32
  %mask = vector.create_mask %c3, %n : vector<5x7xi1>
  %x = vector.mask %mask, %other { vector.transfer_read %t[%c0, %c0], %pad : tensor<5x7xf32>, vector<5x7xf32> }
      : vector<5x7xi1> -> vector<5x7xf32>
  %loops = vector.constant_mask [4, 2, 5] : vector<5x3x7xi1>
  %z = vector.mask %loops { vector.contract #matmul %x, %y, %acc : vector<5x7xf32>, vector<7x3xf32> into vector<5x3xf32> }
      : vector<5x3x7xi1> -> vector<5x3xf32>
  %total = vector.mask %mask { vector.multi_reduction <add>, %x, %pad [0, 1] : vector<5x7xf32> to f32 }
      : vector<5x7xi1> -> f32
  %lanes = vector.extract %mask[1] : vector<7xi1> from vector<5x7xi1>
  %sum = vector.mask %lanes { vector.reduction <add>, %v : vector<7xf32> into f32 } : vector<7xi1> -> f32
  %w = vector.mask %mask { vector.transfer_write %other, %t[%c0, %c0] : vector<5x7xf32>, tensor<5x7xf32> }
      : vector<5x7xi1> -> tensor<5x7xf32>
  return %w, %z, %total, %sum : tensor<5x7xf32>, vector<5x3xf32>, f32, f32
}

func.func @loads(%m: memref<6x12xi32>, %flat: memref<40xi32>, %other: vector<9xi32>, %n: index) -> vector<4x9xi32> {
  %c1 = arith.constant 1 : index
  %x = vector.load %m[%c1, %c1] : memref<6x12xi32>, vector<4x9xi32>
  %mask = vector.create_mask %n : vector<9xi1>
  %y = vector.maskedload %m[%c1, %c1], %mask, %other : memref<6x12xi32>, vector<9xi1>, vector<9xi32> into vector<9xi32>
  %steps = vector.step : vector<9xindex>
  %three = arith.constant dense<3> : vector<9xindex>
  %repeats = arith.remui %steps, %three : vector<9xindex>
  %z = vector.gather %flat[%c1] [%steps], %mask, %y : memref<40xi32>, vector<9xindex>, vector<9xi1>, vector<9xi32> into vector<9xi32>
  vector.scatter %flat[%c1] [%repeats], %mask, %y : memref<40xi32>, vector<9xindex>, vector<9xi1>, vector<9xi32>
  vector.maskedstore %m[%c1, %c1], %mask, %z : memref<6x12xi32>, vector<9xi1>, vector<9xi32>
  %rows = vector.broadcast %z : vector<9xi32> to vector<4x9xi32>
  %low, %high = arith.mulsi_extended %x, %rows : vector<4x9xi32>
  %r = arith.xori %low, %high : vector<4x9xi32>
  return %r : vector<4x9xi32>
}

// Summing in another order would round differently.
func.func @reductions(%x: vector<3x5x7xf32>, %v: vector<11xf32>, %i: vector<11xi32>, %acc: vector<5xf32>, %s: f32)
    -> (vector<5xf32>, f32, f32, i32, i32, f32) {
  %a = vector.multi_reduction <add>, %x, %acc [0, 2] : vector<3x5x7xf32> to vector<5xf32>
  %b = vector.multi_reduction <mul>, %x, %s [0, 1, 2] : vector<3x5x7xf32> to f32
  %c = vector.reduction <add>, %v, %s : vector<11xf32> into f32
  %d = vector.reduction <add>, %i : vector<11xi32> into i32
  %e = vector.reduction <minui>, %i, %d : vector<11xi32> into i32
  %f = vector.contract {indexing_maps = [affine_map<(a, b, c) -> (a, b, c)>, affine_map<(a, b, c) -> (a, b, c)>, affine_map<(a, b, c) -> ()>],
                        iterator_types = ["reduction", "reduction", "reduction"]} %x, %x, %s
      : vector<3x5x7xf32>, vector<3x5x7xf32> into f32
  return %a, %b, %c, %d, %e, %f : vector<5xf32>, f32, f32, i32, i32, f32
}

func.func @moves(%x: vector<6x8xf32>, %u: vector<8xf32>, %v: vector<6xf32>, %s: f32)
    -> (vector<8x6xf32>, vector<6x8xf32>, vector<3x6xf32>, vector<2xf32>, f32) {
  %n = arith.negf %x : vector<6x8xf32>
  %t = vector.transpose %n, [1, 0] : vector<6x8xf32> to vector<8x6xf32>
  %o = vector.outerproduct %u, %v, %t : vector<8xf32>, vector<6xf32>
  %even, %odd = vector.deinterleave %o : vector<8x6xf32> -> vector<8x3xf32>
  %woven = vector.interleave %odd, %even : vector<8x3xf32> -> vector<8x6xf32>
  %part = vector.extract_strided_slice %woven {offsets = [1, 1], sizes = [3, 5], strides = [1, 1]} : vector<8x6xf32> to vector<3x5xf32>
  %i = vector.insert_strided_slice %part, %n {offsets = [2, 3], strides = [1, 1]} : vector<3x5xf32> into vector<6x8xf32>
  %j = vector.insert %u, %i [0] : vector<8xf32> into vector<6x8xf32>
  %k = vector.insert %s, %j [5, 7] : f32 into vector<6x8xf32>
  %picked = vector.shuffle %woven, %t [9, 0, 7] : vector<8x6xf32>, vector<8x6xf32>
  %halves = vector.bitcast %t : vector<8x6xf32> to vector<8x12xi16>
  %whole = vector.bitcast %halves : vector<8x12xi16> to vector<8x6xf32>
  %row = vector.extract %j[3] : vector<8xf32> from vector<6x8xf32>
  %short = vector.shuffle %row, %row [7, 1] : vector<8xf32>, vector<8xf32>
  %e:8 = vector.to_elements %row : vector<8xf32>
  %list = vector.from_elements %e#7, %e#0, %s, %e#3, %e#2, %e#5 : vector<6xf32>
  %column = vector.shape_cast %list : vector<6xf32> to vector<6x1xf32>
  %spread = vector.broadcast %column : vector<6x1xf32> to vector<6x8xf32>
  %splat = vector.broadcast %s : f32 to vector<6x8xf32>
  %r = vector.fma %k, %spread, %splat : vector<6x8xf32>
  %one = vector.extract %r[4, 3] : f32 from vector<6x8xf32>
  return %whole, %r, %picked, %short, %one
      : vector<8x6xf32>, vector<6x8xf32>, vector<3x6xf32>, vector<2xf32>, f32
}

func.func @generated(%x: vector<5x6xf32>, %n: index) -> (vector<5x6xf32>, vector<5x6xi1>, vector<30xindex>, i1) {
  %c3 = arith.constant 3 : index
  %a = vector.create_mask %c3, %n : vector<5x6xi1>
  %b = vector.constant_mask [17] : vector<30xi1>
  %c = vector.shape_cast %b : vector<30xi1> to vector<5x6xi1>
  %either = arith.xori %a, %c : vector<5x6xi1>
  %table = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : vector<6xf32>
  %rows = vector.broadcast %table : vector<6xf32> to vector<5x6xf32>
  %r = arith.select %either, %x, %rows : vector<5x6xi1>, vector<5x6xf32>
  %steps = vector.step : vector<30xindex>
  %bit = vector.extract %a[2, 1] : i1 from vector<5x6xi1>
  return %r, %a, %steps, %bit : vector<5x6xf32>, vector<5x6xi1>, vector<30xindex>, i1
}
