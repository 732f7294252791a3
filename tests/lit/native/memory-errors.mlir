// A wrong use of memory gives a located error, also where only host code can see it.

!m = memref<4xi32>
memref.global "private" constant @primes : !m = dense<[2, 3, 5, 7]>

// RUN: not pleat run %s --entry beyond --shapes 'memref<5xi32>' --any-size 2>&1 | FileCheck %s --check-prefix=BEYOND
// RUN: pleat run %s --entry beyond --shapes 'memref<6xi32>' --any-size
func.func @beyond(%m: memref<?xi32>) -> memref<2x3xi32> {
  // BEYOND: [[@LINE+1]]:8: error: 'memref.reinterpret_cast' op reaches element 5 of an allocation of 5
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2, 3], strides: [3, 1] : memref<?xi32> to memref<2x3xi32>
  return %r : memref<2x3xi32>
}

// RUN: not pleat run %s --entry cast --shapes 'memref<9xi32>, index=2' --any-size 2>&1 | FileCheck %s --check-prefix=CAST
// RUN: pleat run %s --entry cast --shapes 'memref<9xi32>, index=1' --any-size
func.func @cast(%m: memref<?xi32>, %step: index) -> !m {
  %s = memref.subview %m[0] [4] [%step] : memref<?xi32> to memref<4xi32, strided<[?]>>
  // CAST: [[@LINE+1]]:8: error: 'memref.cast' op gives dim 0 the stride 2, but memref<4xi32> says 1
  %r = memref.cast %s : memref<4xi32, strided<[?]>> to !m
  return %r : !m
}

// RUN: not pleat run %s --entry stale --shapes 'i1=1, i1=1' --O0 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: pleat run %s --entry stale --shapes 'i1=1, i1=0' --O0
// RUN: pleat run %s --entry stale --shapes 'i1=0, i1=1' --O0
func.func @stale(%which: i1, %reads: i1) -> i32 {
  %zero = arith.constant 0 : i32
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %m = arith.select %which, %a, %b : !m
  memref.dealloc %m : !m
  %r = scf.if %reads -> i32 {
    // STALE: [[@LINE+1]]:10: error: 'affine.load' op uses memory that was deallocated
    %x = affine.load %a[1] : !m
    scf.yield %x : i32
  } else {
    scf.yield %zero : i32
  }
  return %r : i32
}

// RUN: not pleat run %s --entry twice --shapes 'i1=1' --O0 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: pleat run %s --entry twice --shapes 'i1=0' --O0
func.func @twice(%which: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %m = arith.select %which, %a, %b : !m
  memref.dealloc %a : !m
  // TWICE: [[@LINE+1]]:3: error: 'memref.dealloc' op deallocates memory for the second time
  memref.dealloc %m : !m
  return
}

// RUN: not pleat run %s --entry constant --shapes 'memref<4xi32>, i1=1' 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: pleat run %s --entry constant --shapes 'memref<4xi32>, i1=0'
func.func @constant(%x: !m, %which: i1) {
  %zero = arith.constant 0 : i32
  %primes = memref.get_global @primes : !m
  %m = arith.select %which, %primes, %x : !m
  affine.for %i = 0 to 4 {
    // CONSTANT: [[@LINE+1]]:5: error: 'affine.store' op writes to a constant global
    affine.store %zero, %m[%i] : !m
  }
  return
}
