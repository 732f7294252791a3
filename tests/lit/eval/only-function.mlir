// The only function with a body is the entry, even if it is private.
// RUN: pleat run %s | FileCheck %s
// CHECK: result 0: i32 = 7

func.func private @declared()

func.func private @seven() -> i32 {
  %seven = arith.constant 7 : i32
  return %seven : i32
}
