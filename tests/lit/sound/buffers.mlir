// After bufferization some tensors are buffers, so a read of one stays on its side of a write.
// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat opt --linalg-fuse-elementwise-ops --canonicalize --cse --check=strict %s | FileCheck %s
// RUN: %if mlir-opt %{ mlir-opt %t --convert-elementwise-to-linalg \
// RUN:     --one-shot-bufferize=bufferize-function-boundaries -o /dev/null %}

// A read of a buffer stays above the fill, whatever attributes to_tensor has.
// CHECK-LABEL: func.func @marked(
// CHECK: exp
// CHECK: linalg.fill
// CHECK: negf
func.func @marked(%m: memref<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict {pleat.keep} : memref<4xf32> to tensor<4xf32>
  %nine = arith.constant 9.0 : f32
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%nine : f32) outs(%m : memref<4xf32>)
  %b = linalg.negf ins(%a : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// A read of a slice of a buffer stays above the store, though the slice was made outside the loop.
// CHECK-LABEL: func.func @slice_in_loop(
// CHECK: exp
// CHECK: memref.store
// CHECK: add
func.func @slice_in_loop(%m: memref<8xf32>, %x: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9.0 : f32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %x) -> tensor<4xf32> {
    %e = tensor.empty() : tensor<4xf32>
    %a = linalg.exp ins(%s : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
    memref.store %nine, %m[%c0] : memref<8xf32>
    %b = linalg.add ins(%a, %acc : tensor<4xf32>, tensor<4xf32>) outs(%acc : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %b : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// x * 1 is a copy of the buffer from before the fill, and must stay one.
// CHECK-LABEL: func.func @snapshot(
// CHECK: %[[COPY:.*]] = linalg.generic
// CHECK: linalg.fill
// CHECK: linalg.negf ins(%[[COPY]]
func.func @snapshot(%m: memref<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %nine = arith.constant 9.0 : f32
  %one = arith.constant dense<1.0> : tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.mul ins(%t, %one : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  linalg.fill ins(%nine : f32) outs(%m : memref<4xf32>)
  %b = linalg.negf ins(%a : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// A read of a global stays above the store to it: upstream gives both one buffer.
// CHECK-LABEL: func.func @global(
// CHECK: exp
// CHECK: ml_program.global_store
// CHECK: negf
ml_program.global private mutable @state(dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>) : tensor<4xf32>
func.func @global(%x: tensor<4xf32>) -> tensor<4xf32> {
  %t = ml_program.global_load @state : tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  ml_program.global_store @state = %x : tensor<4xf32>
  %b = linalg.negf ins(%a : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// Two empties that become buffers stay two.
// CHECK-LABEL: func.func @two_empties(
// CHECK-COUNT-2: tensor.empty
func.func @two_empties(%x: tensor<4xf32>) -> (tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0.0 : f32
  %nine = arith.constant 9.0 : f32
  %e = tensor.empty() : tensor<4xf32>
  %e2 = tensor.empty() : tensor<4xf32>
  %m = bufferization.to_buffer %e : tensor<4xf32> to memref<4xf32>
  %n = bufferization.to_buffer %e2 : tensor<4xf32> to memref<4xf32>
  linalg.fill ins(%nine : f32) outs(%m : memref<4xf32>)
  linalg.fill ins(%z : f32) outs(%n : memref<4xf32>)
  linalg.add ins(%m, %n : memref<4xf32>, memref<4xf32>) outs(%n : memref<4xf32>)
  %t = bufferization.to_tensor %n restrict : memref<4xf32> to tensor<4xf32>
  %b = arith.addf %t, %x : tensor<4xf32>
  return %b : tensor<4xf32>
}

// A read stays above the free.
// CHECK-LABEL: func.func @freed(
// CHECK: exp
// CHECK: bufferization.dealloc_tensor
// CHECK: negf
func.func @freed(%x: tensor<64xf32>) -> tensor<64xf32> {
  %t = bufferization.alloc_tensor() copy(%x) : tensor<64xf32>
  %e = tensor.empty() : tensor<64xf32>
  %a = linalg.exp ins(%t : tensor<64xf32>) outs(%e : tensor<64xf32>) -> tensor<64xf32>
  bufferization.dealloc_tensor %t : tensor<64xf32>
  %b = linalg.negf ins(%a : tensor<64xf32>) outs(%e : tensor<64xf32>) -> tensor<64xf32>
  return %b : tensor<64xf32>
}

// Below the write, the read would be a conflict that bufferization cannot resolve.
// CHECK-LABEL: func.func @materialized(
// CHECK: exp
// CHECK: bufferization.materialize_in_destination
// CHECK: add
func.func @materialized(%m: memref<4xf32>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.exp ins(%t : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = bufferization.materialize_in_destination %x in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.add ins(%a, %r : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// Two transposes that cancel are still a copy, in a form that MLIR does not fold.
// CHECK-LABEL: func.func @there_and_back(
// CHECK-NOT: permutation = [0, 1]
// CHECK: linalg.fill
func.func @there_and_back(%m: memref<2x3xf32>) -> tensor<2x3xf32> {
  %nine = arith.constant 9.0 : f32
  %t = bufferization.to_tensor %m restrict : memref<2x3xf32> to tensor<2x3xf32>
  %e = tensor.empty() : tensor<3x2xf32>
  %f = tensor.empty() : tensor<2x3xf32>
  %a = linalg.transpose ins(%t : tensor<2x3xf32>) outs(%e : tensor<3x2xf32>) permutation = [1, 0]
  %b = linalg.transpose ins(%a : tensor<3x2xf32>) outs(%f : tensor<2x3xf32>) permutation = [1, 0]
  linalg.fill ins(%nine : f32) outs(%m : memref<2x3xf32>)
  return %b : tensor<2x3xf32>
}

// Even with no elements, what a loop yields lies where its argument does.
// CHECK-LABEL: func.func @carried_void(
// CHECK-NOT: tensor.empty
// CHECK: return
func.func @carried_void(%x: tensor<0xf32>, %y: tensor<4xf32>, %n: index) -> (tensor<0xf32>, tensor<4xf32>) {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %x) -> tensor<0xf32> {
    %e = tensor.expand_shape %t [[0, 1]] output_shape [2, 0] : tensor<0xf32> into tensor<2x0xf32>
    %c = tensor.collapse_shape %e [[0, 1]] : tensor<2x0xf32> into tensor<0xf32>
    scf.yield %c : tensor<0xf32>
  }
  return %r, %y : tensor<0xf32>, tensor<4xf32>
}
