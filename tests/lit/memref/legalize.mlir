// RUN: split-file %s %t
// RUN: pleat opt --legalize-reshapes %t/illegal.mlir -o %t/out.mlir
// RUN: FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=memref.copy < %t/out.mlir
// RUN: %if mlir-opt %{ mlir-opt %t/out.mlir -o /dev/null %}
// RUN: pleat check %t/meant.mlir %t/out.mlir --entry=load --shapes='memref<2x5x6xf32>, index=13'
// RUN: pleat check %t/meant.mlir %t/out.mlir --entry=affine_stores
// RUN: pleat check %t/meant.mlir %t/out.mlir --entry=copied_out
// RUN: pleat check %t/meant.mlir %t/out.mlir --entry=dead_source
// RUN: pleat check %t/meant.mlir %t/out.mlir --entry=store_then_read

// It runs before the other passes, which may not see such an op.
// RUN: pleat opt --canonicalize --legalize-reshapes %t/illegal.mlir -o %t/late.mlir
// RUN: pleat check %t/meant.mlir %t/late.mlir --entry=copied_out

//--- illegal.mlir
!gaps = memref<3x4xf32, strided<[6, 1]>>
!flat = memref<12xf32, strided<[1]>>

// Element 13 is row 3, column 1.
// CHECK-LABEL: @load(
// CHECK-NOT: memref.collapse_shape
// CHECK: %[[COLUMN:.*]] = arith.remui %arg1, %c4
// CHECK: %[[ROW:.*]] = arith.divui %arg1, %c4
// CHECK: memref.load %arg0[%c1, %[[ROW]], %[[COLUMN]]]
func.func @load(%m: memref<2x5x6xf32>, %i: index) -> f32 {
  %c1 = arith.constant 1 : index
  %v = memref.subview %m[0, 0, 0] [2, 5, 4] [1, 1, 1] : memref<2x5x6xf32> to memref<2x5x4xf32, strided<[30, 6, 1]>>
  %f = memref.collapse_shape %v [[0], [1, 2]] : memref<2x5x4xf32, strided<[30, 6, 1]>> into memref<2x20xf32, strided<[30, 1]>>
  %r = memref.load %f[%c1, %i] : memref<2x20xf32, strided<[30, 1]>>
  return %r : f32
}

// CHECK-LABEL: @affine_stores(
// CHECK: affine.apply
// CHECK: affine.store %arg1, %arg0[
func.func @affine_stores(%m: !gaps, %x: f32) {
  %f = memref.collapse_shape %m [[0, 1]] : !gaps into !flat
  affine.for %i = 0 to 4 {
    affine.store %x, %f[%i + 4] : !flat
  }
  return
}

// CHECK-LABEL: @only_size(
// CHECK: %[[ROWS:.*]] = memref.dim %arg0
// CHECK: %[[SIZE:.*]] = arith.muli %[[ROWS]], %c4
// CHECK-NEXT: return %[[SIZE]]
func.func @only_size(%m: memref<?x4xf32, strided<[6, 1]>>) -> index {
  %c0 = arith.constant 0 : index
  %f = memref.collapse_shape %m [[0, 1]] : memref<?x4xf32, strided<[6, 1]>> into memref<?xf32>
  %n = memref.dim %f, %c0 : memref<?xf32>
  return %n : index
}

// CHECK-LABEL: @unused(
// CHECK-NEXT: return
func.func @unused(%m: !gaps) {
  %f = memref.collapse_shape %m [[0, 1]] : !gaps into !flat
  return
}

// CHECK-LABEL: @copied_out(
// CHECK-NEXT: %[[BUFFER:.*]] = memref.alloc() : memref<3x4xf32>
// CHECK-NEXT: %[[COPY:.*]] = memref.collapse_shape %[[BUFFER]]
// CHECK-NEXT: memref.copy %arg0, %[[BUFFER]]
// CHECK-NEXT: memref.copy %[[COPY]], %arg1
// CHECK-NEXT: memref.dealloc %[[BUFFER]]
func.func @copied_out(%m: !gaps, %out: memref<12xf32>) {
  %f = memref.collapse_shape %m [[0, 1]] : !gaps into !flat
  memref.copy %f, %out : !flat to memref<12xf32>
  return
}

// The view is written, but nothing looks at the source again.
// CHECK-LABEL: @dead_source(
// CHECK: memref.alloc() : memref<3x6xf32>
// CHECK: memref.copy %arg0
// CHECK: %[[BUFFER:.*]] = memref.alloc() : memref<3x4xf32>
// CHECK: memref.copy %{{.*}}, %[[BUFFER]]
// CHECK-NEXT: linalg.add
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.dealloc %[[BUFFER]]
func.func @dead_source(%m: !gaps) -> f32 {
  %c5 = arith.constant 5 : index
  %local = memref.alloc() : memref<3x6xf32>
  %v = memref.subview %local[0, 0] [3, 4] [1, 1] : memref<3x6xf32> to !gaps
  memref.copy %m, %v : !gaps to !gaps
  %f = memref.collapse_shape %v [[0, 1]] : !gaps into !flat
  linalg.add ins(%f, %f : !flat, !flat) outs(%f : !flat)
  %r = memref.load %f[%c5] : !flat
  memref.dealloc %local : memref<3x6xf32>
  return %r : f32
}

// The store goes to the source, and the read across a gap gets a copy that is made after it.
// CHECK-LABEL: @store_then_read(
// CHECK: memref.store %arg1, %arg0[
// CHECK: memref.alloc
// CHECK: memref.copy %arg0
// CHECK-NEXT: vector.load
func.func @store_then_read(%m: !gaps, %x: f32) -> vector<2xf32> {
  %c3 = arith.constant 3 : index
  %f = memref.collapse_shape %m [[0, 1]] : !gaps into !flat
  memref.store %x, %f[%c3] : !flat
  %r = vector.load %f[%c3] : !flat, vector<2xf32>
  return %r : vector<2xf32>
}

//--- meant.mlir
!gaps = memref<3x4xf32, strided<[6, 1]>>

func.func @load(%m: memref<2x5x6xf32>, %i: index) -> f32 {
  %r = affine.load %m[1, 3, 1] : memref<2x5x6xf32>
  return %r : f32
}

func.func @affine_stores(%m: !gaps, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[1, %i] : !gaps
  }
  return
}

func.func @copied_out(%m: !gaps, %out: memref<12xf32>) {
  %rows = memref.expand_shape %out [[0, 1]] output_shape [3, 4] : memref<12xf32> into memref<3x4xf32>
  memref.copy %m, %rows : !gaps to memref<3x4xf32>
  return
}

func.func @dead_source(%m: !gaps) -> f32 {
  %x = affine.load %m[1, 1] : !gaps
  %r = arith.addf %x, %x : f32
  return %r : f32
}

func.func @store_then_read(%m: !gaps, %x: f32) -> vector<2xf32> {
  affine.store %x, %m[0, 3] : !gaps
  %y = affine.load %m[1, 0] : !gaps
  %r = vector.from_elements %x, %y : vector<2xf32>
  return %r : vector<2xf32>
}
