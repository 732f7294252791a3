// Data that a kernel cannot take gives a located error. So does an op that has no kernel.

#id = affine_map<(i) -> (i)>

// RUN: not pleat run %s --entry gather --shapes 'tensor<4xf32>, tensor<70xi32>=4..4' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GATHER
func.func @gather(%table: tensor<4xf32>, %ids: tensor<70xi32>) -> tensor<70xf32> {
  %r = tensor.generate {
  ^bb0(%i: index):
    %id = tensor.extract %ids[%i] : tensor<70xi32>
    %at = arith.index_cast %id : i32 to index
    // GATHER: errors.mlir:[[@LINE+1]]:10: error: 'tensor.extract' op is out of bounds: index 4 in dim 0, whose size is 4
    %v = tensor.extract %table[%at] : tensor<4xf32>
    tensor.yield %v : f32
  } : tensor<70xf32>
  return %r : tensor<70xf32>
}

// RUN: not pleat run %s --entry divide --threads=2 --shapes 'tensor<90000xi32>, tensor<90000xi32>=0..9' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ZERO
// RUN: not pleat run %s --entry divide --threads=2 \
// RUN:   --shapes 'tensor<90000xi32>=-2147483648..-2147483648, tensor<90000xi32>=-1..-1' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LEAST
func.func @divide(%a: tensor<90000xi32>, %b: tensor<90000xi32>) -> tensor<90000xi32> {
  // ZERO: 'arith.divsi' op divides by zero
  // LEAST: 'arith.divsi' op divides the least integer by -1
  %r = arith.divsi %a, %b : tensor<90000xi32>
  return %r : tensor<90000xi32>
}

// RUN: not pleat run %s --entry assertion --shapes 'i1=0' 2>&1 | FileCheck %s --check-prefix=ASSERT
func.func @assertion(%holds: i1) {
  // ASSERT: 'cf.assert' op failed: "it should hold"
  cf.assert %holds, "it should hold"
  return
}

// RUN: not pleat run %s --entry slice --shapes 'tensor<4xf32>, tensor<i32>=5..5' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SLICE
// RUN: not pleat emit-c %s --entry slice 2>&1 | FileCheck %s --check-prefix=STANDALONE
func.func @slice(%x: tensor<4xf32>, %n: tensor<i32>) -> tensor<?xf32> {
  %word = tensor.extract %n[] : tensor<i32>
  %size = arith.index_cast %word : i32 to index
  // SLICE: 'tensor.extract_slice' op is out of bounds: index 4 in dim 0, whose size is 4
  // STANDALONE: 'tensor.extract_slice' op cannot be written as C, since it needs a size
  %r = tensor.extract_slice %x[0] [%size] [1] : tensor<4xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// RUN: not pleat run %s --entry complex 2>&1 | FileCheck %s --check-prefix=COMPLEX
// RUN: pleat run %s --entry complex --engine=reference
func.func @complex(%z: complex<f32>) -> f32 {
  // COMPLEX: error: {{.*}} op cannot be compiled: it has values of type complex<f32>; --engine=reference can run it
  %r = complex.abs %z : complex<f32>
  return %r : f32
}

func.func @open(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}

// RUN: not pleat run %s --entry open --engine=fast 2>&1 | FileCheck %s --check-prefix=FLAGS
// RUN: not pleat run %s --entry open --target=sparc 2>&1 | FileCheck %s --check-prefix=TARGET
// RUN: not pleat run %s --entry open --engine=reference --bench 2>&1 | FileCheck %s --check-prefix=BENCH
// RUN: not pleat emit-c %s --entry gather --name 'a;b' 2>&1 | FileCheck %s --check-prefix=NAME
// FLAGS: --engine takes 'reference' or 'native', not 'fast'
// TARGET: unknown target 'sparc'; the targets are avx512, avx2 and portable
// BENCH: --bench times the native engine
// NAME: the name 'a;b' is no C identifier
