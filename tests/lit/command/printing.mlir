// The flags that change what is printed.

// RUN: pleat opt --allow-unregistered-dialect - < %s | FileCheck %s
// RUN: cat %s | pleat opt --mlir-print-op-generic=false | FileCheck %s
// CHECK: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK: arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>{{$}}
// CHECK: "other.op"() {map = #map}

// RUN: pleat opt --mlir-print-op-generic %s | FileCheck --check-prefix=GENERIC %s
// GENERIC: "arith.constant"() <{value = dense<[1, 2, 3, 4]> : tensor<4xi32>}>

// RUN: pleat opt --mlir-print-local-scope --mlir-print-debuginfo %s \
// RUN:   | FileCheck --check-prefix=LOCAL %s

// RUN: pleat opt --mlir-elide-elementsattrs-if-larger=4 %s | FileCheck %s
// RUN: pleat opt --mlir-elide-elementsattrs-if-larger 3 %s | FileCheck --check-prefix=ELIDED %s
// ELIDED: arith.constant dense_resource<__elided__> : tensor<4xi32>

// RUN: pleat opt --canonicalize --stats %s -o /dev/null 2>&1 \
// RUN:   | FileCheck --match-full-lines --check-prefixes=COUNTS,TIMES %s
// RUN: pleat opt --canonicalize --mlir-timing %s -o /dev/null 2>&1 \
// RUN:   | FileCheck --match-full-lines --check-prefix=TIMES --implicit-check-not=count %s
// COUNTS:      count before after
// COUNTS-NEXT: functions 1 1
// COUNTS-NEXT: ops 7 6
// COUNTS-NEXT: reshapes 1 0
// COUNTS-NEXT: kernels 1 1
// TIMES:       phase ms
// TIMES-NEXT:  read {{[0-9.]+}}
// TIMES-NEXT:  canonicalize {{[0-9.]+}}
// TIMES-NEXT:  print {{[0-9.]+}}
// TIMES-NEXT:  total {{[0-9.]+}}

func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
  %c = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  // LOCAL: "other.op"() {map = affine_map<(d0) -> (d0 + 1)>}
  // LOCAL-SAME: loc("{{.*}}printing.mlir":[[@LINE+1]]:3)
  "other.op"() {map = affine_map<(d0) -> (d0 + 1)>} : () -> ()
  %dead = tensor.expand_shape %x [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %y = linalg.copy ins(%c : tensor<4xi32>) outs(%x : tensor<4xi32>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}
