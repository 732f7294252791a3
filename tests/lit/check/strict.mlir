// Without a verdict, --check warns and --check=strict fails.
// RUN: pleat opt --cse --check %s 2>&1 | FileCheck %s --check-prefixes=CHECK,LAX
// RUN: not pleat opt --cse --check=strict %s 2>&1 | FileCheck %s --check-prefixes=CHECK,STRICT
// RUN: echo 'func.func @f(%%x: f32) -> f32 { return %%x : f32 }' | pleat opt --cse --check=strict

// CHECK: pass 'cse' is unchecked on @main: no verdict
// LAX: func.func @main
// STRICT: error: pass 'cse' could not be checked, which --check=strict does not allow
// STRICT-NOT: func.func
func.func @main() -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  return %e : tensor<4xf32>
}
