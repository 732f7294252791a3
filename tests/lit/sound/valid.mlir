// Valid input gives valid output, and what must stay does.
// RUN: pleat opt -O --verify-each %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat opt --linalg-fold-unit-extent-dims --verify-each %s -o /dev/null
// RUN: pleat check %s %t --entry alloca_in_loop --shapes index=2000
// RUN: pleat check %s %t --entry several_blocks
// RUN: %if mlir-opt %{ mlir-opt %t --allow-unregistered-dialect -o /dev/null %}

// Inlining an alloca into a loop of branches overflows the stack.
// CHECK-LABEL: func.func @alloca_in_loop(
// CHECK: call @step
func.func private @step(%i: index) -> index {
  %b = memref.alloca() : memref<1024xindex>
  %c1023 = arith.constant 1023 : index
  %k = arith.andi %i, %c1023 : index
  memref.store %i, %b[%k] : memref<1024xindex>
  %v = memref.load %b[%k] : memref<1024xindex>
  return %v : index
}
func.func @alloca_in_loop(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^loop(%c0, %c0 : index, index)
^loop(%i: index, %s: index):
  %v = func.call @step(%i) : (index) -> index
  %t = arith.addi %s, %v : index
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %j, %n : index
  cf.cond_br %more, ^loop(%j, %t : index, index), ^done
^done:
  return %t : index
}

// Ops marked pleat.keep stay, also where a fold would remove them.
// CHECK-LABEL: func.func @marked(
// CHECK-COUNT-2: linalg.transpose
func.func @marked(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>) {
  %e = tensor.empty() : tensor<3x2xf32>
  %a = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%e : tensor<3x2xf32>) permutation = [1, 0] {pleat.keep}
  %b = linalg.transpose ins(%a : tensor<3x2xf32>) outs(%x : tensor<2x3xf32>) permutation = [1, 0] {pleat.keep}
  return %b : tensor<2x3xf32>
}

// An inexact truncation to 8 bits stays, inside a constant kernel too.
// CHECK-LABEL: func.func @narrow_truncation(
// CHECK: arith.truncf
func.func @narrow_truncation() -> (tensor<2xf32>) {
  %s = arith.constant dense<[3.5, 1000.0]> : tensor<2xf32>
  %e = tensor.empty() : tensor<2xf32>
  %r = linalg.map ins(%s : tensor<2xf32>) outs(%e : tensor<2xf32>) (%v: f32, %o: f32) {
    %t = arith.truncf %v : f32 to f8E8M0FNU
    %w = arith.extf %t : f8E8M0FNU to f32
    linalg.yield %w : f32
  }
  return %r : tensor<2xf32>
}

// A reshape cannot leave a region that holds its source in another block.
// CHECK-LABEL: func.func @several_blocks(
// CHECK: ^bb1:
// CHECK-NEXT: tensor.collapse_shape
func.func @several_blocks(%x: tensor<2x3xf32>, %c: i1) -> tensor<6xf32> {
  %r = scf.execute_region -> tensor<6xf32> {
    %a = math.exp %x : tensor<2x3xf32>
    cf.cond_br %c, ^one, ^two
  ^one:
    %f = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
    scf.yield %f : tensor<6xf32>
  ^two:
    %z = arith.constant dense<0.0> : tensor<6xf32>
    scf.yield %z : tensor<6xf32>
  }
  return %r : tensor<6xf32>
}

// Valid input gives valid output, even in code that never runs.
// CHECK-LABEL: func.func @step_zero(
// CHECK: scf.parallel
func.func @step_zero(%n: index, %m: memref<f32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %s = arith.subi %n, %n : index
  %p = arith.cmpi sgt, %n, %c0 : index
  scf.if %p {
    scf.parallel (%i) = (%c0) to (%n) step (%s) { memref.store %v, %m[] : memref<f32> }
  }
  return
}

// With its amounts as constants, the size of the pad would overflow.
// CHECK-LABEL: func.func @pad_overflows(
// CHECK: tensor.cast
// CHECK-NEXT: tensor.pad
func.func @pad_overflows(%x: tensor<3x?xf32>, %n: index, %fill: f32) -> tensor<3x5xf32> {
  %most = arith.constant 9223372036854775807 : index
  %loose = tensor.cast %x : tensor<3x?xf32> to tensor<?x?xf32>
  %padded = tensor.pad %loose low[%most, %most] high[%most, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<?x?xf32> to tensor<3x5xf32>
  return %padded : tensor<3x5xf32>
}

// Two weights that were left out may differ.
// CHECK-LABEL: func.func @elided(
// CHECK-COUNT-2: dense_resource<__elided__>
// CHECK-COUNT-2: linalg.matmul
func.func @elided(%x: tensor<4x64xf32>, %z: tensor<4x64xf32>) -> (tensor<4x64xf32>, tensor<4x64xf32>) {
  %wq = arith.constant dense_resource<__elided__> : tensor<64x64xf32>
  %wk = arith.constant dense_resource<__elided__> : tensor<64x64xf32>
  %q = linalg.matmul ins(%x, %wq : tensor<4x64xf32>, tensor<64x64xf32>) outs(%z : tensor<4x64xf32>) -> tensor<4x64xf32>
  %k = linalg.matmul ins(%x, %wk : tensor<4x64xf32>, tensor<64x64xf32>) outs(%z : tensor<4x64xf32>) -> tensor<4x64xf32>
  return %q, %k : tensor<4x64xf32>, tensor<4x64xf32>
}

// A type can refer to a function.
// CHECK: func.func private @kept(
// CHECK: func.func private @kept2(
// CHECK: func.func private @kept3(
func.func private @kept(%x: f32) -> f32 { return %x : f32 }
func.func private @kept2(%x: f32) -> f32 { return %x : f32 }
func.func private @kept3(%x: f32) -> f32 { return %x : f32 }
func.func @sym_in_type(%x: f32, %t: tensor<4xf32, @kept>, %u: !foo.fn<@kept2>) -> f32 {
  %a = func.call @kept(%x) : (f32) -> f32
  %b = func.call @kept2(%a) : (f32) -> f32
  %c = func.call @kept3(%b) : (f32) -> f32
  "foo.use"() {t = tensor<4xf32, @kept3>} : () -> ()
  return %c : f32
}

// MLIR cannot read the custom form of this op.
// CHECK-LABEL: func.func @reduce_with_attribute(
// CHECK: "scf.reduce"() {pleat.keep}
func.func @reduce_with_attribute(%n: index, %m: memref<f32>, %v: f32) {
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c1) to (%n) step (%c1) {
    memref.store %v, %m[] : memref<f32>
    "scf.reduce"() {pleat.keep} : () -> ()
  }
  return
}
