// None of these may be fused, so -O does just what simplifying does.
// RUN: pleat opt --canonicalize --cse %s -o %t.simple
// RUN: pleat opt -O %s -o %t.optimized
// RUN: diff %t.simple %t.optimized

!v = memref<4xf32>
func.func private @observe(!v)

// %y may be %x shifted by one element.
func.func @arguments_may_overlap(%x: !v, %y: !v) {
  %t = memref.alloc() : !v
  linalg.exp ins(%x : !v) outs(%t : !v)
  linalg.negf ins(%t : !v) outs(%y : !v)
  memref.dealloc %t : !v
  return
}

func.func @source_may_change(%x: !v, %y: !v, %value: f32, %i: index) -> !v {
  %t = memref.alloc() : !v
  memref.copy %x, %t : !v to !v
  memref.store %value, %y[%i] : !v
  %r = memref.alloc() : !v
  linalg.negf ins(%t : !v) outs(%r : !v)
  return %r : !v
}

func.func @temporary_escapes(%x: !v) -> !v {
  %t = memref.alloc() : !v
  %r = memref.alloc() : !v
  func.call @observe(%t) : (!v) -> ()
  linalg.exp ins(%x : !v) outs(%t : !v)
  func.call @observe(%x) : (!v) -> ()
  linalg.negf ins(%t : !v) outs(%r : !v)
  return %r : !v
}

func.func @carried_by_a_loop(%x: !v, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !v
  memref.copy %x, %t : !v to !v
  scf.for %i = %c0 to %n step %c1 {
    linalg.exp ins(%t : !v) outs(%t : !v)
  }
  memref.copy %t, %x : !v to !v
  return
}

func.func @other_memory_space(%x: !v) -> !v {
  %t = memref.alloc() : memref<4xf32, 3>
  memref.copy %x, %t : !v to memref<4xf32, 3>
  %r = memref.alloc() : !v
  linalg.negf ins(%t : memref<4xf32, 3>) outs(%r : !v)
  return %r : !v
}

func.func @attributes(%x: !v) -> !v {
  %a = memref.alloc() {user.bank = 2} : !v
  linalg.exp ins(%x : !v) outs(%a : !v)
  %b = memref.alloc() : !v
  linalg.negf ins(%a : !v) outs(%b : !v)
  %c = memref.alloc() : !v
  linalg.exp {pleat.keep} ins(%b : !v) outs(%c : !v)
  %r = memref.alloc() : !v
  memref.copy %c, %r {user.channel = 1} : !v to !v
  return %r : !v
}

// All four points write one element.
!one = memref<4xf32, strided<[0]>>
func.func @overlaps_itself(%x: !v) -> !v {
  %cell = memref.alloc() : memref<1xf32>
  %t = memref.reinterpret_cast %cell to offset: [0], sizes: [4], strides: [0] : memref<1xf32> to !one
  linalg.exp ins(%x : !v) outs(%t : !one)
  %r = memref.alloc() : !v
  linalg.negf ins(%t : !one) outs(%r : !v)
  return %r : !v
}

func.func @nothing_to_gain(%x: memref<4x4xf32>) -> memref<4x4xf32> {
  %zero = arith.constant 0.0 : f32
  %t = memref.alloc() : memref<4x4xf32>
  linalg.exp ins(%x : memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  %r = memref.alloc() : memref<4x4xf32>
  linalg.fill ins(%zero : f32) outs(%r : memref<4x4xf32>)
  linalg.matmul ins(%t, %x : memref<4x4xf32>, memref<4x4xf32>) outs(%r : memref<4x4xf32>)
  return %r : memref<4x4xf32>
}
