// The first pass succeeds and the second fails, after which the function is as it was.
// RUN: not %{mlir} -p 'builtin.module(func.func(pleat{passes="canonicalize,vector-unroll{shape=1 max-ops=4}"}))' \
// RUN:   --mlir-print-ir-after-failure %s 2>&1 | FileCheck %s
func.func @f(%v: vector<64xf32>) -> vector<64xf32> {
  %unused = arith.constant 7 : i32
  // CHECK: failure.mlir:[[@LINE+1]]:8: error: 'arith.addf' op would bring
  %w = arith.addf %v, %v : vector<64xf32>
  return %w : vector<64xf32>
}
// CHECK:      IR Dump After pleat Failed
// CHECK:      arith.constant 7 : i32
// CHECK-NEXT: arith.addf %arg0, %arg0 : vector<64xf32>
