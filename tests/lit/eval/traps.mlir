// What has no meaning is an error at its op, with the numbers.
// DEFINE: %{run} = not pleat run --engine=reference %s --entry
// DEFINE: %{check} = 2>&1 | FileCheck %s --check-prefix

// RUN: %{run} extract --shapes 'tensor<4xf32>, index=4' %{check} EXTRACT
// EXTRACT: traps.mlir:[[#@LINE+2]]:8: error: 'tensor.extract' op is out of bounds: index 4 in dim 0, whose size is 4
func.func @extract(%x: tensor<4xf32>, %i: index) -> f32 {
  %r = tensor.extract %x[%i] : tensor<4xf32>
  return %r : f32
}

// RUN: %{run} expand --shapes 'tensor<10xf32>, index=3' %{check} EXPAND
// EXPAND: 'tensor.expand_shape' op splits dim 0, whose size is 10, into 3x2
func.func @expand(%x: tensor<?xf32>, %n: index) -> tensor<?x2xf32> {
  %r = tensor.expand_shape %x [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// RUN: %{run} loops --shapes 'tensor<2xf32>, tensor<3xf32>' %{check} LOOPS
// LOOPS: 'linalg.copy' op has loop d0 run to 2 in operand 0, but to 3 in operand 1
func.func @loops(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.copy ins(%x : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// RUN: %{run} window --shapes 'tensor<5xf32>, tensor<3xf32>, tensor<4xf32>' %{check} WINDOW
// WINDOW: 'linalg.conv_1d' op is out of bounds: index 5 in dim 0, whose size is 5
func.func @window(%x: tensor<?xf32>, %w: tensor<3xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.conv_1d ins(%x, %w : tensor<?xf32>, tensor<3xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// RUN: %{run} collapse --shapes 'memref<2x3xf32, strided<[4, 1]>>' %{check} COLLAPSE
// COLLAPSE: 'memref.collapse_shape' op merges dims that are not contiguous: dim 0 has the stride 4, not 3
func.func @collapse(%m: memref<?x?xf32, strided<[?, ?]>>) {
  %r = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32, strided<[?, ?]>> into memref<?xf32, strided<[?]>>
  return
}

// RUN: %{run} cast --shapes 'memref<3xf32, strided<[2]>>' %{check} CAST
// CAST: 'memref.cast' op gives dim 0 the stride 2, but memref<3xf32> says 1
func.func @cast(%m: memref<3xf32, strided<[?]>>) {
  %r = memref.cast %m : memref<3xf32, strided<[?]>> to memref<3xf32>
  return
}

// RUN: %{run} stray %{check} STRAY
// STRAY: 'memref.load' op reaches element 4 of an allocation of 4
func.func @stray(%m: memref<4xf32>) -> f32 {
  %past = memref.reinterpret_cast %m to offset: [4], sizes: [], strides: []
      : memref<4xf32> to memref<f32, strided<[], offset: 4>>
  %r = memref.load %past[] : memref<f32, strided<[], offset: 4>>
  return %r : f32
}

// RUN: %{run} freed %{check} FREED
// FREED: 'memref.load' op uses memory that was deallocated
func.func @freed() -> f32 {
  %m = memref.alloc() : memref<f32>
  memref.dealloc %m : memref<f32>
  %r = memref.load %m[] : memref<f32>
  return %r : f32
}

// RUN: %{run} constant %{check} CONSTANT
// CONSTANT: 'memref.store' op writes to a constant global
memref.global constant @fixed : memref<f32> = dense<1.0>
func.func @constant(%x: f32) {
  %m = memref.get_global @fixed : memref<f32>
  memref.store %x, %m[] : memref<f32>
  return
}

// RUN: %{run} divide --shapes 'i8=7, i8=0' %{check} ZERO
// RUN: %{run} divide --shapes 'i8=-128, i8=-1' %{check} OVERFLOW
// ZERO: 'arith.divsi' op divides 7 by zero
// OVERFLOW: 'arith.divsi' op has no result for -128 and -1
func.func @divide(%a: i8, %b: i8) -> i8 {
  %r = arith.divsi %a, %b : i8
  return %r : i8
}

// RUN: %{run} assert --shapes 'i1=0' %{check} ASSERT
// ASSERT: 'cf.assert' op failed: "not today"
func.func @assert(%ok: i1) {
  cf.assert %ok, "not today"
  return
}

// RUN: %{run} branch %{check} BRANCH
// BRANCH: 'scf.if' op needs the value of an index, size or condition that is poison
func.func @branch() {
  %unknown = ub.poison : i1
  scf.if %unknown {
  }
  return
}

// RUN: %{run} foreign %{check} FOREIGN
// FOREIGN: 'other.op' op cannot be evaluated
func.func @foreign() {
  "other.op"() : () -> ()
  return
}

// RUN: %{run} forever --max-steps 1000 %{check} FOREVER
// FOREVER: op takes the run past its limit of 1000 steps
func.func @forever() {
  cf.br ^again
^again:
  cf.br ^again
}

// RUN: %{run} deep %{check} DEEP
// DEEP: op nests calls and regions deeper than the limit of 2000
func.func @deep() {
  func.call @deep() : () -> ()
  return
}

// RUN: %{run} huge %{check} HUGE
// HUGE: 'memref.alloc' op makes a value of 4294967296x4294967296 elements, and the limit is 2147483648
func.func @huge() {
  %n = arith.constant 4294967296 : index
  %m = memref.alloc(%n, %n) : memref<?x?xf32>
  return
}

// RUN: %{run} disjoint --shapes 'index=1, index=4' %{check} DISJOINT
// DISJOINT: 'affine.linearize_index' op is disjoint, but its index 4 is not within the size 4
func.func @disjoint(%i: index, %j: index) -> index {
  %r = affine.linearize_index disjoint [%i, %j] by (4) : index
  return %r : index
}

// RUN: %{run} huge_argument --max-steps 1000 %{check} HUGE_ARGUMENT
// HUGE_ARGUMENT: making the arguments takes the run past its limit of 1000 steps
func.func @huge_argument(%x: tensor<1000000000xf32>) {
  return
}
