// A processor that lacks any one feature of a target does not get that target.
// REQUIRES: qemu

// DEFINE: %{run} = %{build}/pleat run %s --shapes 'tensor<8xi32>=100..100, f16=1.5'
// RUN: qemu-x86_64 -cpu max %{run} --target=avx2 | FileCheck %s
// RUN: qemu-x86_64 -cpu max,-abm %{run} | FileCheck %s
// RUN: qemu-x86_64 -cpu max,-f16c %{run} | FileCheck %s
// RUN: not qemu-x86_64 -cpu max,-bmi2 %{run} --target=avx2 2>&1 | FileCheck %s --check-prefix=LACKS
// RUN: not qemu-x86_64 -cpu max,-movbe %{run} --target=avx2 2>&1 | FileCheck %s --check-prefix=LACKS
// RUN: not qemu-x86_64 -cpu max,-popcnt %{run} --target=avx2 2>&1 | FileCheck %s --check-prefix=LACKS
// RUN: not qemu-x86_64 -cpu max,-xsave %{run} --target=avx2 2>&1 | FileCheck %s --check-prefix=LACKS

// CHECK: [25, 25, 25, 25, 25, 25, 25, 25]
// CHECK: f16 = 3
// LACKS: this processor cannot run the target 'avx2'
func.func @main(%x: tensor<8xi32>, %h: f16) -> (tensor<8xi32>, f16) {
  %r = math.ctlz %x : tensor<8xi32>
  %s = arith.addf %h, %h : f16
  return %r, %s : tensor<8xi32>, f16
}
