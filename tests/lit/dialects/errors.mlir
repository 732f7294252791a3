// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'arith.constant' op needs a signless type such as i8, not si8
func.func @f() {
  arith.constant 1 : si8
  return
}

// -----

// CHECK: error: 'arith.constant' op needs one value for all the elements of a scalable vector
func.func @f() {
  arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

// CHECK: error: 'arith.addi' op operand #0 ('lhs') must be like<signless|index>, but is f32
func.func @f(%x: f32) {
  arith.addi %x, %x : f32
  return
}

// -----

// CHECK: error: 'arith.extsi' op cannot cast i32 to i32: the result must be wider
func.func @f(%i: i32) {
  arith.extsi %i : i32 to i32
  return
}

// -----

// CHECK: error: 'arith.truncf' op cannot cast f32 to f64: the result must be narrower
func.func @f(%x: f32) {
  arith.truncf %x : f32 to f64
  return
}

// -----

// CHECK: error: 'arith.truncf' op cannot cast tensor<?xf32> to tensor<4xf16>: the shapes must be the same
func.func @f(%t: tensor<?xf32>) {
  arith.truncf %t : tensor<?xf32> to tensor<4xf16>
  return
}

// -----

// CHECK: error: 'arith.bitcast' op cannot cast f32 to i16: the widths must be the same
func.func @f(%x: f32) {
  arith.bitcast %x : f32 to i16
  return
}

// -----

// CHECK: error: 'arith.index_cast' op cannot cast index to index: one must hold indices and the other integers
func.func @f(%n: index) {
  arith.index_cast %n : index to index
  return
}

// -----

// CHECK: error: 'arith.select' op needs a condition of type i1 or tensor<?xi1>, not tensor<4xi1>
func.func @f(%t: tensor<?xf32>, %k: tensor<4xi1>) {
  "arith.select"(%k, %t, %t) : (tensor<4xi1>, tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
}

// -----

// CHECK: error: 'math.fpowi' op needs a base and an exponent of one shape, not tensor<?xf32> and i32
func.func @f(%i: i32, %t: tensor<?xf32>) {
  math.fpowi %t, %i : tensor<?xf32>, i32
  return
}

// -----

// CHECK: error: 'index.casts' op cannot cast i32 to i64: one must be an index and the other an integer
func.func @f(%i: i32) {
  index.casts %i : i32 to i64
  return
}

// -----

// CHECK: error: 'complex.constant' op needs two numbers of type f32, not [1.000000e+00, 2.000000e+00]
func.func @f() {
  complex.constant [1.0, 2.0] : complex<f32>
  return
}

// -----

// CHECK: error: 'complex.bitcast' op cannot cast f32 to complex<f32>: one must be complex, and the other an integer or float of the same width
func.func @f(%x: f32) {
  complex.bitcast %x : f32 to complex<f32>
  return
}

// -----

// CHECK: error: 'func.call' op refers to @missing, which is no func.func of this module
func.func @f() {
  call @missing() : () -> ()
  return
}

// -----

// CHECK: error: 'func.call' op needs as many operands as inputs of its callee, but has 1 and 2
func.func @f(%i: i32, %x: f32) {
  call @f(%i) : (i32) -> ()
  return
}

// -----

// CHECK: error: 'func.constant' op needs the type of its function, (i32) -> (), not () -> ()
func.func @f(%i: i32) {
  %0 = constant @f : () -> ()
  return
}

// -----

// CHECK: error: 'func.return' op needs as many operands as results of its function, but has 1 and 0
func.func @f(%i: i32) {
  return %i : i32
}

// -----

// CHECK: error: 'cf.br' op needs operands of the same types as the arguments of its successor, but #0 is i32 and not f32
func.func @f(%i: i32) {
  cf.br ^next(%i : i32)
^next(%a: f32):
  return
}

// -----

// CHECK: error: 'cf.cond_br' op needs a weight for each of its 2 successors, but has 1
func.func @f(%c: i1) {
  cf.cond_br %c weights([1]), ^next, ^next
^next:
  return
}

// -----

// CHECK: error: 'scf.if' op has results, so it needs an else region
func.func @f(%i: i32, %c: i1) {
  %0 = scf.if %c -> i32 { scf.yield %i : i32 }
  return
}

// -----

// CHECK: error: 'scf.yield' op needs operands of the same types as the results of its parent, but #0 is f32 and not i32
func.func @f(%i: i32, %n: index, %x: f32) {
  %0 = scf.for %j = %n to %n step %n iter_args(%a = %i) -> i32 { scf.yield %x : f32 }
  return
}

// -----

// CHECK: error: the loop carries 1 values, but gives types for 0
func.func @f(%i: i32, %n: index) {
  scf.for %j = %n to %n step %n iter_args(%a = %i) { }
  return
}

// -----

// CHECK: error: 'scf.while' op needs region #0 to end with 'scf.condition'
func.func @f() {
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----

// CHECK: error: 'scf.index_switch' op has two cases for 1
func.func @f(%n: index) {
  scf.index_switch %n case 1 { scf.yield } case 1 { scf.yield } default { }
  return
}

// -----

// CHECK: error: 'scf.parallel' op needs positive steps, not 0
func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%j) = (%n) to (%n) step (%zero) { }
  return
}

// -----

// CHECK: error: 'scf.forall' op needs 2 bounds of each kind, but has 1
func.func @f() {
  scf.forall (%j, %l) in (4) { }
  return
}

// -----

// CHECK: error: 'tensor.parallel_insert_slice' op may only insert into one of the shared_outs of its loop
func.func @f(%n: index, %t: tensor<?xf32>) {
  %0 = scf.forall (%j) in (4) shared_outs(%o = %t) -> tensor<?xf32> { scf.forall.in_parallel {
  tensor.parallel_insert_slice %t into %t[0] [%n] [1] : tensor<?xf32> into tensor<?xf32> } }
  return
}

// -----

// CHECK: error: this takes 1 dims and 0 symbols, but is given 0 and 1
func.func @f(%n: index) {
  affine.apply affine_map<(d0) -> (d0)>()[%n]
  return
}

// -----

// CHECK: error: 'affine.apply' op needs a map with one result, not 2
func.func @f(%n: index) {
  affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----

// CHECK: error: 'affine.apply' op cannot use operand #0 as a symbol: it varies with a loop, so make it a dim
func.func @f() {
  affine.for %j = 0 to 4 { %0 = affine.apply affine_map<()[s0] -> (s0)>()[%j] }
  return
}

// -----

// CHECK: error: 'affine.for' op cannot use operand #0 as a symbol: it must be defined at the top of the function, or be a pure function of such
func.func @f() {
  affine.for %j = 0 to 4 { affine.for %l = 0 to %j { } }
  return
}

// -----

// CHECK: error: a bound with 2 results needs 'min' before it
func.func @f() {
  affine.for %j = 0 to affine_map<() -> (1, 2)>() { }
  return
}

// -----

// CHECK: error: 'affine.for' op needs a positive step, not -1
func.func @f() {
  affine.for %j = 0 to 4 step -1 { }
  return
}

// -----

// CHECK: error: 'affine.load' op cannot use operand #1 as a dim: it must be a symbol, an affine induction variable or an affine.apply of such
func.func @f(%n: index, %m: memref<4xf32>) {
  scf.for %j = %n to %n step %n { %0 = affine.load %m[%j] : memref<4xf32> }
  return
}

// -----

// CHECK: error: 'affine.store' op has 2 indices for a memref of rank 1
func.func @f(%x: f32, %m: memref<4xf32>) {
  affine.store %x, %m[0, 0] : memref<4xf32>
  return
}

// -----

// CHECK: error: 'affine.delinearize_index' op needs a positive basis, not 0
func.func @f(%n: index) {
  %0:2 = affine.delinearize_index %n into (4, 0) : index, index
  return
}

// -----

// CHECK: error: 'affine.parallel' op cannot apply reduction #0 to f32
func.func @f(%x: f32) {
  %0 = affine.parallel (%j) = (0) to (4) reduce ("addi") -> f32 { affine.yield %x : f32 }
  return
}

// -----

// CHECK: error: 'func.func' op has no body, so it cannot be public; write 'private' before its name
func.func @f()

// -----

// CHECK: error: 'func.func' op needs a dialect's prefix on the attributes of its arguments, as in 'my.note'
func.func private @f(i32 {note})

// -----

// CHECK: error: 'builtin.module' op needs a dialect's prefix on its attributes, as in 'my.note'
module attributes {note} {
}
