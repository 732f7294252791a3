// Other dialects' ops come back as they were, from bytecode, and their interfaces say what they are.
// RUN: mlir-opt %s --emit-bytecode -o %t.mlirbc
// RUN: %{mlir} -p 'builtin.module(pleat)' %t.mlirbc | FileCheck %s
// RUN: %{mlir} -p 'builtin.module(any(pleat))' %t.mlirbc | FileCheck %s
#id = affine_map<(i) -> (i)>
module attributes {gpu.container_module, transform.with_named_sequence} {
  // CHECK-LABEL: func.func @weights
  // CHECK-NEXT:    %[[W:.*]] = arith.constant dense_resource<w> : tensor<2x2xf32>
  // CHECK-NEXT:    tosa.add %arg0, %[[W]]
  func.func @weights(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
    %w = arith.constant dense_resource<w> : tensor<4xf32>
    %r = tensor.expand_shape %w [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
    %y = tosa.add %x, %r : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    return %y : tensor<2x2xf32>
  }

  // CHECK-LABEL: func.func @pure
  // CHECK:         linalg.generic
  // CHECK:           tosa.apply_scale {{.*}}rounding_mode = SINGLE_ROUND
  // CHECK-NEXT:      math.absi
  // CHECK-NOT:     linalg.generic
  func.func @pure(%x: tensor<24xi32>, %m: i32, %s: i8) -> tensor<24xi32> {
    %e = tensor.empty() : tensor<24xi32>
    %a = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
        ins(%x : tensor<24xi32>) outs(%e : tensor<24xi32>) {
    ^bb0(%p: i32, %o: i32):
      %q = tosa.apply_scale %p, %m, %s {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
      linalg.yield %q : i32
    } -> tensor<24xi32>
    %b = linalg.map { math.absi } ins(%a : tensor<24xi32>) outs(%e : tensor<24xi32>)
    return %b : tensor<24xi32>
  }

  // CHECK-LABEL: gpu.func @kernel
  // CHECK-NEXT:    vector.print %arg0
  gpu.module @device {
    gpu.func @kernel(%v: vector<16xf32>) kernel {
      %a = vector.shape_cast %v : vector<16xf32> to vector<4x4xf32>
      %b = vector.shape_cast %a : vector<4x4xf32> to vector<16xf32>
      vector.print %b : vector<16xf32>
      gpu.return
    }
  }

  // Loads of another dialect do not merge across its store.
  // CHECK-LABEL: llvm.func @memory(%arg0: !llvm.ptr, %arg1: !llvm.struct<(i32, f32)>)
  // CHECK-NEXT:    llvm.load
  // CHECK-NEXT:    llvm.store
  // CHECK-NEXT:    llvm.load
  llvm.func @memory(%p: !llvm.ptr, %s: !llvm.struct<(i32, f32)>) -> i32 {
    %a = llvm.load %p : !llvm.ptr -> i32
    llvm.store %s, %p : !llvm.struct<(i32, f32)>, !llvm.ptr
    %b = llvm.load %p : !llvm.ptr -> i32
    %c = llvm.add %a, %b : i32
    llvm.return %c : i32
  }

  // CHECK-LABEL: transform.named_sequence @__transform_main
  // CHECK-NEXT:    transform.structured.match ops{["linalg.matmul"]}
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
// CHECK: w: "0x040000000000803F000000400000404000008040"
{-# dialect_resources: { builtin: { w: "0x040000000000803F000000400000404000008040" } } #-}
