// Tensors that are buffers, where it takes host code to tell which memory a tensor is in.

// RUN: pleat check --engine=reference,native %s %s | FileCheck %s
// CHECK: 9 same on these inputs, 0 different, 0 without a verdict

// DEFINE: %{call} =
// DEFINE: %{any} = pleat run %s %{call} --engine=reference > %t.reference \
// DEFINE:   && pleat run %s %{call} --any-size | diff - %t.reference

!t = tensor<?xi32>
!m = memref<?xi32>

// One side is a value and the other a buffer, so only one is updated in place.
// REDEFINE: %{call} = --entry mixed --shapes 'memref<5xi32>, tensor<3xi32>, i1=0'
// RUN: %{any}
func.func @mixed(%m: !m, %x: !t, %which: i1) -> !t {
  %t = scf.if %which -> !t {
    scf.yield %x : !t
  } else {
    %view = bufferization.to_tensor %m restrict writable : !m to !t
    scf.yield %view : !t
  }
  %r = linalg.add ins(%t, %t : !t, !t) outs(%t : !t) -> !t
  return %r : !t
}

// The update is in place only if the select did not pick the tensor that is read later.
func.func @conflict(%m: !m, %n: !m, %which: i1) -> (!t, !t) {
  %a = bufferization.to_tensor %m restrict writable : !m to !t
  %b = bufferization.to_tensor %n restrict writable : !m to !t
  %t = arith.select %which, %a, %b : !t
  %r = linalg.add ins(%t, %t : !t, !t) outs(%t : !t) -> !t
  return %r, %a : !t, !t
}

// REDEFINE: %{call} = --entry carried --shapes 'memref<5xi32>'
// RUN: %{any}
func.func @carried(%m: !m) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : !m
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> !t {
    %first = memref.load %m[%c0] : !m
    %own = tensor.extract %a[%i] : !t
    %sum = arith.addi %first, %own : i32
    %next = tensor.insert %sum into %a[%i] : !t
    scf.yield %next : !t
  }
  return %r : !t
}

// The first iteration is in the buffer, and the others are not.
// REDEFINE: %{call} = --entry leaves --shapes 'memref<5xi32>'
// RUN: %{any}
func.func @leaves(%m: !m) -> !t {
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %r = affine.for %i = 0 to 3 iter_args(%a = %t) -> !t {
    %twice = linalg.add ins(%a, %a : !t, !t) outs(%a : !t) -> !t
    %next = arith.addi %twice, %twice : !t
    affine.yield %next : !t
  }
  return %r : !t
}

// A read in one branch does not keep the other from updating in place.
func.func @branches(%m: memref<4xi32>, %which: i1) -> tensor<4xi32> {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %r = scf.if %which -> tensor<4xi32> {
    %u = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %u : tensor<4xi32>
  } else {
    %u = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
    %v = arith.subi %u, %t : tensor<4xi32>
    scf.yield %v : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

// The collapse sees the later fill only where it is a view.
// REDEFINE: %{call} = --entry collapsed --shapes 'memref<3x4xi32>, index=4' --O0
// RUN: %{any}
// REDEFINE: %{call} = --entry collapsed --shapes 'memref<3x4xi32>, index=2' --O0
// RUN: %{any}
func.func @collapsed(%m: memref<3x4xi32>, %width: index) -> !t {
  %t = bufferization.to_tensor %m restrict : memref<3x4xi32> to tensor<3x4xi32>
  %s = tensor.extract_slice %t[0, 0] [3, %width] [1, 1] : tensor<3x4xi32> to tensor<3x?xi32>
  %r = tensor.collapse_shape %s [[0, 1]] : tensor<3x?xi32> into !t
  %nine = arith.constant 9 : i32
  linalg.fill ins(%nine : i32) outs(%m : memref<3x4xi32>)
  return %r : !t
}

// The buffer of a slice is the slice only if its layout fits the type.
// REDEFINE: %{call} = --entry sliced --shapes 'memref<8xi32>, index=0' --O0
// RUN: %{any}
func.func @sliced(%m: memref<8xi32>, %first: index) -> memref<4xi32> {
  %t = bufferization.to_tensor %m restrict writable : memref<8xi32> to tensor<8xi32>
  %s = tensor.extract_slice %t[%first] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %b = bufferization.to_buffer %s : tensor<4xi32> to memref<4xi32>
  linalg.add ins(%b, %b : memref<4xi32>, memref<4xi32>) outs(%b : memref<4xi32>)
  return %b : memref<4xi32>
}

ml_program.global private mutable @calls(3 : index) : index
ml_program.global private @limit(5 : index) : index
ml_program.global private mutable @state(dense<[1, 2, 3, 4]> : tensor<4xi32>) : !t
func.func @globals() -> (!t, !t) {
  %calls = ml_program.global_load @calls : index
  %limit = ml_program.global_load_const @limit : index
  %rest = arith.subi %limit, %calls : index
  ml_program.global_store @calls = %rest : index
  %t = ml_program.global_load @state : !t
  %part = tensor.extract_slice %t[0] [%rest] [1] : !t to !t
  %twice = arith.addi %t, %t : !t
  ml_program.global_store @state = %twice : !t
  return %part, %twice : !t, !t
}

// A store of other sizes replaces the buffer, so what was loaded before keeps its elements.
// REDEFINE: %{call} = --entry appended --shapes 'tensor<3xi32>'
// RUN: %{any}
// REDEFINE: %{call} = --entry appended --shapes 'tensor<0xi32>'
// RUN: %{any}
func.func @appended(%x: !t) -> (!t, !t) {
  %before = ml_program.global_load @state : !t
  affine.for %i = 0 to 3 {
    %t = ml_program.global_load @state : !t
    %twice = arith.addi %t, %t : !t
    %longer = tensor.concat dim(0) %twice, %x : (!t, !t) -> !t
    ml_program.global_store @state = %longer : !t
  }
  %after = ml_program.global_load @state : !t
  return %before, %after : !t, !t
}
