// Memrefs on the native engine: views, and memory that passes through branches and loops.

// RUN: pleat check --engine=reference,native %s %s | FileCheck %s
// CHECK: 12 same on these inputs, 0 different, 0 without a verdict

// Code for any size gives what the reference engine does.
// DEFINE: %{call} =
// DEFINE: %{any} = pleat run %s %{call} --engine=reference > %t.reference \
// DEFINE:   && pleat run %s %{call} --any-size | diff - %t.reference

!row = memref<?xi32>

memref.global "private" constant @primes : memref<4xi32> = dense<[2, 3, 5, 7]>
memref.global @counts : memref<4xi32> = dense<1>

// The collapse is a view only if the box has whole rows, one row or one column.
// REDEFINE: %{call} = --entry column --shapes 'memref<3x5xi32>, index=1'
// RUN: %{any}
// REDEFINE: %{call} = --entry column --shapes 'memref<3x5xi32>, index=5'
// RUN: %{any}
// REDEFINE: %{call} = --entry column --shapes 'memref<1x5xi32>, index=2'
// RUN: %{any}
// REDEFINE: %{call} = --entry column --shapes 'memref<0x5xi32>, index=2'
// RUN: %{any}
// RUN: not pleat run %s --entry column --shapes 'memref<3x5xi32>, index=2' --any-size 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GAPS
func.func @column(%m: memref<?x?xi32>, %width: index) -> !row {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %box = memref.subview %m[0, 0] [%rows, %width] [1, 1] : memref<?x?xi32> to memref<?x?xi32, strided<[?, 1]>>
  // GAPS: [[@LINE+1]]:11: error: 'memref.collapse_shape' op merges dims that are not contiguous: dim 0 has the stride 5, not 2
  %flat = memref.collapse_shape %box [[0, 1]] : memref<?x?xi32, strided<[?, 1]>> into memref<?xi32, strided<[?]>>
  %count = memref.dim %flat, %c0 : memref<?xi32, strided<[?]>>
  %r = memref.alloc(%count) : !row
  memref.copy %flat, %r : memref<?xi32, strided<[?]>> to !row
  return %r : !row
}

// A copy reads all before it writes.
// REDEFINE: %{call} = --entry shift --shapes 'memref<37xi32>'
// RUN: %{any}
func.func @shift(%m: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : !row
  %rest = arith.subi %n, %c1 : index
  %from = memref.subview %m[0] [%rest] [1] : !row to memref<?xi32, strided<[1]>>
  %to = memref.subview %m[1] [%rest] [1] : !row to memref<?xi32, strided<[1], offset: 1>>
  memref.copy %from, %to : memref<?xi32, strided<[1]>> to memref<?xi32, strided<[1], offset: 1>>
  return
}

// REDEFINE: %{call} = --entry layouts --shapes 'memref<3x4xi32>'
// RUN: %{any}
func.func @layouts(%m: memref<?x?xi32>) -> (memref<?x?xi32>, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %columns = memref.dim %m, %c1 : memref<?x?xi32>
  %back = memref.alloc(%rows, %columns)[%columns] : memref<?x?xi32, strided<[?, -2], offset: 3>>
  memref.copy %m, %back : memref<?x?xi32> to memref<?x?xi32, strided<[?, -2], offset: 3>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %back
    : memref<?x?xi32, strided<[?, -2], offset: 3>> -> memref<i32>, index, index, index, index, index
  %turned = memref.reinterpret_cast %base to offset: [%offset], sizes: [%columns, %rows], strides: [%strides#1, %strides#0]
    : memref<i32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %r = memref.alloc(%columns, %rows) : memref<?x?xi32>
  memref.copy %turned, %r : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?x?xi32>
  return %r, %offset, %strides#1 : memref<?x?xi32>, index, index
}

// Two dims with one stride reach an element twice, and each time adds to it.
// REDEFINE: %{call} = --entry repeated --shapes 'memref<3x20xi32>'
// RUN: %{any}
func.func @repeated(%m: memref<3x?xi32>) {
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c1 : memref<3x?xi32>
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [2, 2, %n], strides: [%n, %n, 1]
    : memref<3x?xi32> to memref<2x2x?xi32, strided<[?, ?, 1]>>
  linalg.add ins(%v, %v : memref<2x2x?xi32, strided<[?, ?, 1]>>, memref<2x2x?xi32, strided<[?, ?, 1]>>)
    outs(%v : memref<2x2x?xi32, strided<[?, ?, 1]>>)
  return
}

// REDEFINE: %{call} = --entry reshape --shapes 'memref<3x4xi32>'
// RUN: %{any}
func.func @reshape(%m: memref<?x?xi32>) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %columns = memref.dim %m, %c1 : memref<?x?xi32>
  %shape = memref.alloca() : memref<2xindex>
  memref.store %columns, %shape[%c0] : memref<2xindex>
  memref.store %rows, %shape[%c1] : memref<2xindex>
  %r = memref.reshape %m(%shape) : (memref<?x?xi32>, memref<2xindex>) -> memref<?x?xi32>
  return %r : memref<?x?xi32>
}

// A store through what a select gives changes what was known of either side.
func.func @selected(%which: i1) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloca() : memref<i32>
  %b = memref.alloca() : memref<i32>
  %m = arith.select %which, %a, %b : memref<i32>
  memref.store %one, %a[] : memref<i32>
  memref.store %one, %b[] : memref<i32>
  memref.store %two, %m[] : memref<i32>
  %x = memref.load %a[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  return %x, %y : i32, i32
}

// REDEFINE: %{call} = --entry swapped --shapes 'memref<9xi32>, memref<9xi32>'
// RUN: %{any}
func.func @swapped(%x: !row, %y: !row) {
  %r:2 = affine.for %i = 0 to 5 iter_args(%a = %x, %b = %y) -> (!row, !row) {
    linalg.add ins(%a, %x : !row, !row) outs(%b : !row)
    affine.yield %b, %a : !row, !row
  }
  return
}

// REDEFINE: %{call} = --entry growing --shapes 'memref<2xi32>'
// RUN: %{any}
func.func @growing(%x: !row) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = bufferization.clone %x : !row to !row
  %r = affine.for %i = 0 to 4 iter_args(%m = %first) -> !row {
    %n = memref.dim %m, %c0 : !row
    %more = arith.addi %n, %c1 : index
    %next = memref.realloc %m(%more) : !row to !row
    %number = arith.index_cast %i : index to i32
    memref.store %number, %next[%n] : !row
    affine.yield %next : !row
  }
  return %r : !row
}

// An argument is an output unless this call has freed it.
func.func @owned(%x: memref<4xi32>, %which: i1, %frees: i1) -> i1 {
  %fresh = bufferization.clone %x : memref<4xi32> to memref<4xi32>
  %m = arith.select %which, %x, %fresh : memref<4xi32>
  %kept = bufferization.dealloc (%m, %m : memref<4xi32>, memref<4xi32>) if (%frees, %frees) retain (%fresh : memref<4xi32>)
  return %kept : i1
}

// RUN: pleat run %s --entry atomics | FileCheck %s --check-prefix=GLOBAL
// GLOBAL: global @counts: 4xi32
func.func @atomics(%x: memref<6xi32>) -> i32 {
  %counts = memref.get_global @counts : memref<4xi32>
  %primes = memref.get_global @primes : memref<4xi32>
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to 6 {
    %value = affine.load %x[%i] : memref<6xi32>
    %wide = arith.index_cast %value : i32 to index
    %at = arith.andi %wide, %c3 : index
    memref.prefetch %primes[%at], read, locality<3>, data : memref<4xi32>
    %prime = memref.load %primes[%at] : memref<4xi32>
    %old = memref.atomic_rmw addi %prime, %counts[%at] : (i32, memref<4xi32>) -> i32
    affine.store %old, %x[%i] : memref<6xi32>
  }
  %last = memref.generic_atomic_rmw %counts[%c3] : memref<4xi32> {
  ^bb0(%old: i32):
    %square = arith.muli %old, %old : i32
    memref.atomic_yield %square : i32
  }
  return %last : i32
}

func.func @unranked(%x: memref<2x3xi32>, %y: memref<4x1xi32>, %which: i1) -> (index, memref<?x?xi32>) {
  %a = memref.cast %x : memref<2x3xi32> to memref<*xi32>
  %b = memref.cast %y : memref<4x1xi32> to memref<*xi32>
  %m = arith.select %which, %a, %b : memref<*xi32>
  %rank = memref.rank %m : memref<*xi32>
  %r = memref.cast %m : memref<*xi32> to memref<?x?xi32>
  return %rank, %r : index, memref<?x?xi32>
}

// Each iteration frees what the one before has made.
// REDEFINE: %{call} = --entry blocks --shapes 'memref<6xi32>'
// RUN: %{any}
func.func @blocks(%x: !row) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : !row
  %first = bufferization.clone %x : !row to !row
  cf.br ^test(%first, %c0 : !row, index)
^test(%m: !row, %i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^iteration, ^end
^iteration:
  %sum = memref.alloc(%n) : !row
  linalg.add ins(%m, %x : !row, !row) outs(%sum : !row)
  memref.dealloc %m : !row
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%sum, %next : !row, index)
^end:
  %r:2 = scf.while (%a = %m, %k = %c0) : (!row, index) -> (!row, index) {
    %copy = bufferization.clone %a : !row to !row
    memref.dealloc %a : !row
    %goes = arith.cmpi slt, %k, %n : index
    scf.condition(%goes) %copy, %k : !row, index
  } do {
  ^bb0(%b: !row, %k: index):
    linalg.sub ins(%b, %x : !row, !row) outs(%b : !row)
    %two = arith.constant 2 : index
    %later = arith.addi %k, %two : index
    scf.yield %b, %later : !row, index
  }
  return %r#0 : !row
}
