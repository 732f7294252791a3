// Tensors that are memory. Each value is the one that upstream's bufferization gives, on both engines.
// DEFINE: %{entry} =
// DEFINE: %{run} = pleat run %s --entry %{entry} --engine=reference > %t.reference \
// DEFINE:   && pleat run %s --entry %{entry} --engine=native --O0 > %t.native \
// DEFINE:   && diff %t.reference %t.native && FileCheck %s --check-prefix %{entry} < %t.native

!t = tensor<4xi32>
!m = memref<4xi32>

func.func private @counting() -> !m {
  %numbers = arith.constant dense<[1, 2, 3, 4]> : !t
  %m = memref.alloc() : !m
  bufferization.materialize_in_destination %numbers in writable %m : (!t, !m) -> ()
  return %m : !m
}

func.func private @set_first(%t: !t) -> !t {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %r = tensor.insert %seven into %t[%c0] : !t
  return %r : !t
}

// Views and what a branch passes on see a store. A copy and an update of what is read-only do not.
// REDEFINE: %{entry} = views
// RUN: %{run}
// views:      [1, 2, 9, 4]
// views-NEXT: result 1
// views-NEXT{LITERAL}: [[1],
// views-NEXT: [9]]
// views:      [1, 2, 3, 4]
// views:      [7, 2, 3, 4]
func.func @views() -> (!t, tensor<2x1xi32>, !t, !t) {
  %m = call @counting() : () -> !m
  %t = bufferization.to_tensor %m restrict : !m to !t
  %same = scf.execute_region -> !t {
    scf.yield %t : !t
  }
  %even = tensor.extract_slice %t[0] [2] [2] : !t to tensor<2xi32>
  %column = tensor.expand_shape %even [[0, 1]] output_shape [2, 1] : tensor<2xi32> into tensor<2x1xi32>
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  %updated = call @set_first(%t) : (!t) -> !t
  %nine = arith.constant 9 : i32
  affine.store %nine, %m[2] : !m
  return %same, %column, %copy, %updated : !t, tensor<2x1xi32>, !t, !t
}

// Updates write to a writable buffer, through a call, a branch and a loop.
// REDEFINE: %{entry} = in_place
// RUN: %{run}
// in_place: [56, 16, 24, 32]
func.func @in_place() -> (!m, !t) {
  %m = call @counting() : () -> !m
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %first = affine.load %m[0] : !m
  %one = arith.constant 1 : i32
  %is_one = arith.cmpi eq, %first, %one : i32
  %u = scf.if %is_one -> !t {
    %set = func.call @set_first(%t) : (!t) -> !t
    scf.yield %set : !t
  } else {
    scf.yield %t : !t
  }
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %r = scf.for %i = %zero to %three step %one iter_args(%a = %u) -> !t : i32 {
    %twice = linalg.add ins(%a, %a : !t, !t) outs(%a : !t) -> !t
    scf.yield %twice : !t
  }
  return %m, %r : !m, !t
}

// But not while the old tensor is still to be read.
// REDEFINE: %{entry} = conflict
// RUN: %{run}
// conflict: [1, 2, 3, 4]
// conflict: [8, 4, 6, 8]
func.func @conflict() -> (!m, !t) {
  %m = call @counting() : () -> !m
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %u = call @set_first(%t) : (!t) -> !t
  %e = tensor.empty() : !t
  %r = linalg.add ins(%t, %u : !t, !t) outs(%e : !t) -> !t
  return %m, %r : !m, !t
}

// An update that nothing uses is dead code.
// REDEFINE: %{entry} = materialized
// RUN: %{run}
// materialized: [5, 6, 7, 8]
func.func @materialized() -> (!m, i32) {
  %m = call @counting() : () -> !m
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %x = arith.constant dense<[5, 6, 7, 8]> : !t
  %r = bufferization.materialize_in_destination %x in %t : (!t, !t) -> !t
  %c0 = arith.constant 0 : index
  %first = tensor.extract %r[%c0] : !t
  %dead = linalg.fill ins(%first : i32) outs(%r : !t) -> !t
  return %m, %first : !m, i32
}

// Two buffers of one empty tensor are one. The buffer of a tensor that is read later is a copy.
// REDEFINE: %{entry} = to_buffers
// RUN: %{run}
// to_buffers: [9, 9, 9, 9]
// to_buffers: [7, 2, 3, 4]
func.func @to_buffers() -> (!m, !t) {
  %nine = arith.constant 9 : i32
  %e = tensor.empty() : !t
  %a = bufferization.to_buffer %e : !t to !m
  %b = bufferization.to_buffer %e : !t to !m
  linalg.fill ins(%nine : i32) outs(%a : !m)
  %numbers = arith.constant dense<[1, 2, 3, 4]> : !t
  %t = call @set_first(%numbers) : (!t) -> !t
  %c = bufferization.to_buffer %t : !t to !m
  linalg.fill ins(%nine : i32) outs(%c : !m)
  return %b, %t : !m, !t
}

// REDEFINE: %{entry} = global
// RUN: %{run}
// global: [7, 2, 3, 4]
// global: [2, 4, 6, 8]
// global: global @state
ml_program.global private mutable @state(dense<[1, 2, 3, 4]> : !t) : !t
func.func @global() -> (!t, !t) {
  %t = ml_program.global_load @state : !t
  %e = tensor.empty() : !t
  %twice = linalg.add ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  %u = call @set_first(%t) : (!t) -> !t
  ml_program.global_store @state = %u : !t
  return %t, %twice : !t, !t
}

// Two folds of upstream come before its bufferization: of a whole insert_slice, and of a to_tensor
// that directly follows its to_buffer.
// REDEFINE: %{entry} = folded
// RUN: %{run}
// folded: [9, 9, 9, 9]
// folded: [7, 2, 3, 4]
func.func @folded() -> (!t, !t) {
  %m = call @counting() : () -> !m
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : !t
  %whole = tensor.insert_slice %t into %e[0] [4] [1] : !t into !t
  %u = call @set_first(%t) : (!t) -> !t
  %b = bufferization.to_buffer %u : !t to !m
  %back = bufferization.to_tensor %b restrict : !m to !t
  %nine = arith.constant 9 : i32
  linalg.fill ins(%nine : i32) outs(%m : !m)
  linalg.fill ins(%nine : i32) outs(%b : !m)
  return %whole, %back : !t, !t
}

// RUN: not pleat run %s --entry freed --engine=reference 2>&1 | FileCheck %s --check-prefix FREED
// RUN: not pleat run %s --entry freed --engine=native --O0 2>&1 | FileCheck %s --check-prefix FREED
func.func @freed(%x: !t) -> tensor<2xi32> {
  %t = bufferization.alloc_tensor() copy(%x) : !t
  %s = tensor.extract_slice %t[0] [2] [1] : !t to tensor<2xi32>
  bufferization.dealloc_tensor %t : !t
  // FREED: [[@LINE+1]]:8: error: 'arith.addi' op uses memory that was deallocated
  %r = arith.addi %s, %s : tensor<2xi32>
  return %r : tensor<2xi32>
}
