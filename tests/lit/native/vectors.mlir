// The ops on vectors in registers agree with the reference engine.

// RUN: pleat check --engine=reference,native %s %s | FileCheck %s

#left = affine_map<(i, j, k) -> (i, k)>
#right = affine_map<(i, j, k) -> (k, j)>
#sums = affine_map<(i, j, k) -> (i, j)>
#matmul = {indexing_maps = [#left, #right, #sums],
           iterator_types = ["parallel", "parallel", "reduction"]}

// A contraction is one kernel, however many points it has.
// RUN: pleat run %s --entry contract --bench | FileCheck %s --check-prefix BENCH
// BENCH: vector.contract
// BENCH-NOT: vector.contract
// CHECK: @contract: same
func.func @contract(%a: vector<32x32xf32>, %b: vector<32x32xf32>) -> vector<32x32xf32> {
  %r = vector.contract #matmul %a, %b, %a : vector<32x32xf32>, vector<32x32xf32> into vector<32x32xf32>
  return %r : vector<32x32xf32>
}

// CHECK: @products: same
func.func @products(%a: vector<3x5xi8>, %b: vector<5x4xi8>, %c: vector<3x4xi32>, %m: vector<3x4x5xi1>,
                    %h: vector<7xf16>, %s: f32, %x: vector<3xi32>, %y: vector<4xi32>, %k: i32, %n: vector<3x4xi1>)
    -> (vector<3x4xi32>, vector<3x4xi32>, f32, vector<3x4xi32>, vector<3x4xi32>, vector<3xi32>) {
  %wide = vector.contract #matmul %a, %b, %c : vector<3x5xi8>, vector<5x4xi8> into vector<3x4xi32>
  %masked = vector.mask %m {
    vector.contract #matmul %a, %b, %c : vector<3x5xi8>, vector<5x4xi8> into vector<3x4xi32>
  } : vector<3x4x5xi1> -> vector<3x4xi32>
  %dot = vector.contract {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
    iterator_types = ["reduction"], kind = #vector.kind<maxnumf>
  } %h, %h, %s : vector<7xf16>, vector<7xf16> into f32
  %outer = vector.outerproduct %x, %y : vector<3xi32>, vector<4xi32>
  %most = vector.mask %n {
    vector.outerproduct %x, %y, %c {kind = #vector.kind<maxsi>} : vector<3xi32>, vector<4xi32>
  } : vector<3x4xi1> -> vector<3x4xi32>
  %axpy = vector.outerproduct %x, %k, %x : vector<3xi32>, i32
  return %wide, %masked, %dot, %outer, %most, %axpy
      : vector<3x4xi32>, vector<3x4xi32>, f32, vector<3x4xi32>, vector<3x4xi32>, vector<3xi32>
}

// CHECK: @reductions: same
func.func @reductions(%f: vector<37xf32>, %i: vector<37xi16>, %m: vector<37xi1>, %v: vector<3x1x5xi32>,
                      %acc: vector<1xi32>, %n: vector<3x1x5xi1>, %z: vector<f32>)
    -> (f32, f32, i16, i16, i16, i1, f32, vector<1xi32>, f32) {
  %none = vector.constant_mask [0] : vector<37xi1>
  %0 = vector.reduction <add>, %f : vector<37xf32> into f32
  %1 = vector.mask %m { vector.reduction <minnumf>, %f : vector<37xf32> into f32 } : vector<37xi1> -> f32
  %2 = vector.mask %none { vector.reduction <minsi>, %i : vector<37xi16> into i16 } : vector<37xi1> -> i16
  %3 = vector.reduction <mul>, %i, %2 : vector<37xi16> into i16
  %4 = vector.reduction <minui>, %i : vector<37xi16> into i16
  %5 = vector.reduction <xor>, %m : vector<37xi1> into i1
  %6 = vector.mask %none { vector.reduction <maximumf>, %f : vector<37xf32> into f32 } : vector<37xi1> -> f32
  %7 = vector.mask %n {
    vector.multi_reduction <add>, %v, %acc [0, 2] : vector<3x1x5xi32> to vector<1xi32>
  } : vector<3x1x5xi1> -> vector<1xi32>
  %8 = vector.reduction <mul>, %z : vector<f32> into f32
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : f32, f32, i16, i16, i16, i1, f32, vector<1xi32>, f32
}

// CHECK: @scans: same
func.func @scans(%v: vector<3x5xi32>, %rows: vector<3xi32>, %columns: vector<5xi32>, %one: vector<1xf32>, %z: vector<f32>)
    -> (vector<3x5xi32>, vector<3xi32>, vector<3x5xi32>, vector<5xi32>, vector<1xf32>, vector<f32>) {
  %0:2 = vector.scan <add>, %v, %rows {inclusive = true, reduction_dim = 1} : vector<3x5xi32>, vector<3xi32>
  %1:2 = vector.scan <mul>, %v, %columns {inclusive = false, reduction_dim = 0} : vector<3x5xi32>, vector<5xi32>
  %2:2 = vector.scan <add>, %one, %z {inclusive = false, reduction_dim = 0} : vector<1xf32>, vector<f32>
  return %0#0, %0#1, %1#0, %1#1, %2#0, %2#1
      : vector<3x5xi32>, vector<3xi32>, vector<3x5xi32>, vector<5xi32>, vector<1xf32>, vector<f32>
}

// CHECK: @parts: same
func.func @parts(%v: vector<4x6xf32>, %w: vector<3xf32>, %data: vector<2xi8>, %s: vector<[4]xf32>, %z: vector<f32>)
    -> (f32, vector<4x6xf32>, vector<4x6xf32>, vector<2x6xf32>, vector<[2]xf32>, vector<[4]xf32>, vector<2x2xf32>,
        vector<2xf32>, vector<4x3xf32>, vector<3x6xf32>, vector<2xf32>) {
  %c3 = arith.constant 3 : index
  %byte = vector.extract %data[1] : i8 from vector<2xi8>
  %any = arith.index_cast %byte : i8 to index
  %i = arith.andi %any, %c3 : index
  %0 = vector.extract %v[%i, 5] : f32 from vector<4x6xf32>
  %1 = vector.insert %0, %v[2, %i] : f32 into vector<4x6xf32>
  %2 = vector.insert_strided_slice %w, %1 {offsets = [1, 2], strides = [1]} : vector<3xf32> into vector<4x6xf32>
  %3 = vector.extract_strided_slice %2 {offsets = [1], sizes = [2], strides = [1]} : vector<4x6xf32> to vector<2x6xf32>
  %4 = vector.scalable.extract %s[2] : vector<[2]xf32> from vector<[4]xf32>
  %5 = vector.scalable.insert %w, %s[3] : vector<3xf32> into vector<[4]xf32>
  %e:3 = vector.to_elements %w : vector<3xf32>
  %6 = vector.from_elements %e#2, %0, %e#0, %e#2 : vector<2x2xf32>
  %7 = vector.interleave %z, %z : vector<f32> -> vector<2xf32>
  %even, %odd = vector.deinterleave %v : vector<4x6xf32> -> vector<4x3xf32>
  %8 = vector.shuffle %v, %3 [5, -1, 0] : vector<4x6xf32>, vector<2x6xf32>
  %9 = vector.shuffle %z, %z [1, 0] : vector<f32>, vector<f32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %odd, %8, %9
      : f32, vector<4x6xf32>, vector<4x6xf32>, vector<2x6xf32>, vector<[2]xf32>, vector<[4]xf32>, vector<2x2xf32>,
        vector<2xf32>, vector<4x3xf32>, vector<3x6xf32>, vector<2xf32>
}

// CHECK: @masks: same
func.func @masks(%n: index) -> (vector<3x[4]xi1>, vector<3x[4]xi1>, vector<i1>, vector<[4]xindex>) {
  %scale = vector.vscale
  %0 = vector.create_mask %scale, %n : vector<3x[4]xi1>
  %1 = vector.constant_mask [2, 4] : vector<3x[4]xi1>
  %2 = vector.create_mask %n : vector<i1>
  %3 = vector.step : vector<[4]xindex>
  return %0, %1, %2, %3 : vector<3x[4]xi1>, vector<3x[4]xi1>, vector<i1>, vector<[4]xindex>
}

// The position -1 gives poison, and any other outside the vector is an error.
// RUN: pleat run %s --entry position --any-size --shapes 'vector<4xi32>=7..7, index=-1' | FileCheck %s --check-prefix POISON
// RUN: not pleat run %s --entry position --any-size --shapes 'vector<4xi32>, index=4' 2>&1 | FileCheck %s --check-prefix OUTSIDE
// POISON: result 0: i32
// OUTSIDE: 'vector.extract' op is out of bounds: index 4 in dim 0, whose size is 4
func.func private @position(%v: vector<4xi32>, %i: index) -> i32 {
  %0 = vector.extract %v[%i] : i32 from vector<4xi32>
  return %0 : i32
}
