// A report that cannot be written is no verdict: exit status 1 would mean "different".
// RUN: sh -c 'pleat check %s %s >/dev/full; echo "status $?"' 2>&1 | FileCheck %s

// CHECK: error: cannot write to standard output
// CHECK-NEXT: status 2
func.func @main(%x: f32) -> f32 {
  return %x : f32
}
