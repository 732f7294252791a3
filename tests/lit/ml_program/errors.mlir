// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'ml_program.global' op needs an initial value, or `mutable`
ml_program.global private @g : i32

// -----

// CHECK: error: 'ml_program.global_load' op refers to @g, which is no ml_program.global
func.func @f() {
  %0 = ml_program.global_load @g : i32
  return
}

// -----

// CHECK: error: 'ml_program.global_store' op writes a global that is not `mutable`
ml_program.global private @g(1 : i32) : i32
func.func @f(%x: i32) {
  ml_program.global_store @g = %x : i32
  return
}

// -----

// CHECK: error: 'ml_program.global_load_const' op reads a `mutable` global; use ml_program.global_load
ml_program.global private mutable @g : i32
func.func @f() {
  %0 = ml_program.global_load_const @g : i32
  return
}

// -----

// CHECK: error: 'ml_program.global_load' op accesses a global of type i32 as i64
ml_program.global private mutable @g : i32
func.func @f() {
  %0 = ml_program.global_load @g : i64
  return
}
