// The files of `pleat run`, and its choice of a function.
// RUN: %{python} %S/Inputs/npy.py %t.dir

// RUN: pleat run --engine=reference %s --entry source -o %t.a.npy -o %t.b.npy | count 0
// RUN: pleat run --engine=reference %s --input %t.a.npy --input %t.b.npy | FileCheck %s
// RUN: pleat run --engine=reference %s --input 1=%t.b.npy --input 0=- < %t.a.npy | FileCheck %s
// CHECK:      result 0: 2xi32
// CHECK-NEXT: [9, 18]
func.func @main(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  %r = arith.subi %a, %b : tensor<2xi32>
  return %r : tensor<2xi32>
}

func.func @source() -> (tensor<2xi32>, tensor<2xi32>) {
  %a = arith.constant dense<[10, 20]> : tensor<2xi32>
  %b = arith.constant dense<[1, 2]> : tensor<2xi32>
  return %a, %b : tensor<2xi32>, tensor<2xi32>
}

// The seed alone decides the inputs.
// RUN: pleat run --engine=reference %s --seed 1 > %t.1 && pleat run %s --seed 1 | diff %t.1 -
// RUN: pleat run --engine=reference %s --seed 2 | not diff %t.1 -

// RUN: pleat run --engine=reference %s --entry inner::long --all | FileCheck %s --check-prefix ALL
// RUN: pleat run --engine=reference %s --entry inner::long -o %t.c.npy 2>&1 | FileCheck %s --check-prefix BLANK
// ALL-NOT: ...
// ALL-COUNT-1001: uninitialised
// BLANK: warning: result 0 has undefined elements
module @inner {
  func.func @long() -> tensor<1001xf32> {
    %r = tensor.empty() : tensor<1001xf32>
    return %r : tensor<1001xf32>
  }
}

// RUN: not pleat run --engine=reference %s --input 2=%t.a.npy 2>&1 | FileCheck %s --check-prefix EXTRA
// RUN: not pleat run --engine=reference %s --input %t.a.npy --input 0=%t.b.npy 2>&1 | FileCheck %s --check-prefix TWICE
// RUN: not pleat run --engine=reference %s -o %t.a.npy -o %t.b.npy 2>&1 | FileCheck %s --check-prefix FILES
// RUN: not pleat run --engine=reference %s -o /dev/full 2>&1 | FileCheck %s --check-prefix FULL
// EXTRA: there is an input for argument 2, but @main has 2 arguments
// TWICE: argument 0 has two inputs
// FILES: -o names 2 files, but @main has 1 outputs
// FULL: cannot write
