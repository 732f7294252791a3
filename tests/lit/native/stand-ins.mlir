// A run makes no value up unless it is asked to.

// DEFINE: %{flags} =
// DEFINE: %{prefix} =
// DEFINE: %{refused} = \
// DEFINE:   not pleat run %s %{flags} 2>&1 | FileCheck %s --check-prefix=%{prefix} && \
// DEFINE:   not pleat run %s %{flags} --engine=reference 2>&1 | FileCheck %s --check-prefix=%{prefix} && \
// DEFINE:   not pleat emit-c %s %{flags} 2>&1 | FileCheck %s --check-prefix=%{prefix} && \
// DEFINE:   pleat run %s %{flags} --stand-ins > %t.native && \
// DEFINE:   pleat run %s %{flags} --stand-ins --engine=reference | diff - %t.native

// REDEFINE: %{flags} = --entry weight
// REDEFINE: %{prefix} = WEIGHT
// RUN: %{refused}
// RUN: pleat emit-c %s --entry weight --stand-ins | grep model_run
// RUN: pleat run %s --entry weight --bench | grep median
// RUN: pleat check %s %s --entry weight
func.func @weight(%x: tensor<4xf32>) -> tensor<4xf32> {
  // WEIGHT: stand-ins.mlir:[[@LINE+1]]:8: error: {{.*}} has no data for dense_resource<lost>{{.*}} --stand-ins
  %w = arith.constant dense_resource<lost> : tensor<4xf32>
  %y = arith.mulf %x, %w : tensor<4xf32>
  return %y : tensor<4xf32>
}

// REDEFINE: %{flags} = --entry through_call
// REDEFINE: %{prefix} = ELIDED
// RUN: %{refused}
memref.global constant @elided : memref<4xi32> = dense_resource<__elided__>
func.func private @read_elided() -> memref<4xi32> {
  // ELIDED: [[@LINE+1]]:8: error: {{.*}} uses @elided, which has no data for dense_resource<__elided__>
  %g = memref.get_global @elided : memref<4xi32>
  return %g : memref<4xi32>
}
func.func @through_call() -> memref<4xi32> {
  %g = call @read_elided() : () -> memref<4xi32>
  return %g : memref<4xi32>
}

// REDEFINE: %{flags} = --entry external
// REDEFINE: %{prefix} = EXTERNAL
// RUN: %{refused}
ml_program.global private mutable @state : tensor<2xi32>
func.func @external() -> tensor<2xi32> {
  // EXTERNAL: [[@LINE+1]]:8: error: {{.*}} uses @state, which has no data
  %g = ml_program.global_load @state : tensor<2xi32>
  return %g : tensor<2xi32>
}

// REDEFINE: %{flags} = --entry declared
// REDEFINE: %{prefix} = DECLARED
// RUN: %{refused}
func.func private @expf(f32) -> f32
func.func @declared(%x: f32) -> f32 {
  // DECLARED: [[@LINE+1]]:8: error: {{.*}} uses @expf, which has no body
  %f = constant @expf : (f32) -> f32
  %r = call_indirect %f(%x) : (f32) -> f32
  return %r : f32
}

// REDEFINE: %{flags} = --entry filled
// REDEFINE: %{prefix} = FILLED
// RUN: %{refused}
func.func private @fill(memref<2xi32>)
func.func @filled(%m: memref<2xi32>) {
  // FILLED: [[@LINE+1]]:3: error: {{.*}} uses @fill, which has no body
  call @fill(%m) : (memref<2xi32>) -> ()
  return
}

// Printing, a constant that nothing uses, and a global that is first stored to need no stand-in.
// RUN: pleat run %s --entry complete --shapes 'memref<2xi32>=7..7' | FileCheck %s --check-prefix=COMPLETE
// COMPLETE:      result 0: 2xi32
// COMPLETE-NEXT: [1, 2]
// COMPLETE:      printed value 0: 2xi32
// COMPLETE-NEXT: [7, 7]
// COMPLETE-NEXT: printed value 1: 2xi32
// COMPLETE-NEXT: [1, 2]
func.func private @printMemrefI32(memref<2xi32>)
func.func private @log(tensor<2xi32>)
func.func @complete(%m: memref<2xi32>) -> tensor<2xi32> {
  %unused = arith.constant dense_resource<lost> : tensor<4xf32>
  %c = arith.constant dense<[1, 2]> : tensor<2xi32>
  ml_program.global_store @state = %c : tensor<2xi32>
  %g = ml_program.global_load @state : tensor<2xi32>
  call @printMemrefI32(%m) : (memref<2xi32>) -> ()
  call @log(%g) : (tensor<2xi32>) -> ()
  return %g : tensor<2xi32>
}

// Once one argument has an input, each needs a value. A range is none.
// RUN: pleat run %s --entry add --shapes 'tensor<2xi32>=1..1, tensor<2xi32>=2..2' -o %t.npy
// DEFINE: %{add} = pleat run %s --entry add --input %t.npy
// RUN: not %{add} 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not %{add} --shapes '1: tensor<2xi32>=0..9' --engine=reference 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: %{add} --shapes '1: tensor<2xi32>=3..3' | FileCheck %s --check-prefix=SUM
// RUN: %{add} --input %t.npy | FileCheck %s --check-prefix=SUM
// RUN: %{add} --stand-ins
// SUM: [6, 6]
// MISSING: [[@LINE+1]]:1: error: {{.*}} @add has no input for argument 1, which is tensor<2xi32>
func.func @add(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  %r = arith.addi %a, %b : tensor<2xi32>
  return %r : tensor<2xi32>
}
