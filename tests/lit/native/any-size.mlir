// Each short length takes a tile of its own, and all of them come from one compilation.
// RUN: rm -rf %t && env PLEAT_CACHE_DIR=%t pleat run --any-size --stand-ins %s --entry layer \
// RUN:   --shapes 'tensor<1x96xf32>' > /dev/null && ls %t > %t.before
// RUN: sh -c 'for n in 0 1 2 3 4 5 6 7 8 9 10 11 13 17 25; do env PLEAT_CACHE_DIR=%t pleat check \
// RUN:   --any-size --engine=reference,native --entry layer --shapes "tensor<${n}x96xf32>" %s %s \
// RUN:   || exit 1; done'
// RUN: ls %t | diff - %t.before

// RUN: pleat run --any-size --stand-ins --print-kernels %s --entry layer | FileCheck %s
// CHECK:      m[[X:[0-9]+]]: 96*[[N:s[0-9]+]] x f32, given
// CHECK:      kernel of linalg.{{.*}}, for i0 < [[N]], i1 < 160, reduce i2 < 96
// CHECK-NEXT:   = load m[[X]][i0*96 + i2] : f32

// Known sizes are the same formulas with numbers put in.
// RUN: pleat run --stand-ins --print-kernels %s --entry layer --shapes 'tensor<5x96xf32>' \
// RUN:   | FileCheck %s --check-prefix KNOWN
// KNOWN: 480 x f32, given
// KNOWN: for i0 < 5, i1 < 160, reduce i2 < 96
func.func @layer(%x: tensor<?x96xf32>) -> tensor<?x160xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %w = arith.constant dense_resource<w> : tensor<96x160xf32>
  %n = tensor.dim %x, %c0 : tensor<?x96xf32>
  %e = tensor.empty(%n) : tensor<?x160xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e : tensor<?x160xf32>) -> tensor<?x160xf32>
  %y = linalg.matmul ins(%x, %w : tensor<?x96xf32>, tensor<96x160xf32>)
      outs(%z : tensor<?x160xf32>) -> tensor<?x160xf32>
  return %y : tensor<?x160xf32>
}

// An exporter's broadcast of a dim that may be 1 becomes a stride, and no gather.
// RUN: pleat run --any-size --print-kernels %s --entry spread | FileCheck %s --check-prefix SPREAD
// RUN: pleat run --any-size --entry spread %s --shapes 'tensor<1xf32>=2..2, index=3' \
// RUN:   | grep -xF '[2, 2, 2]'
// RUN: pleat check --any-size --engine=reference,native --entry spread %s %s \
// RUN:   --shapes 'tensor<5xf32>, index=5'
// SPREAD-NOT: arith.select
// SPREAD:     = load m{{[0-9]+}}[i0*{{.*}}] : f32
func.func @spread(%x: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %y = tensor.generate %n {
  ^bb0(%i: index):
    %is_one = arith.cmpi eq, %size, %c1 : index
    %at = arith.select %is_one, %c0, %i : index
    %v = tensor.extract %x[%at] : tensor<?xf32>
    tensor.yield %v : f32
  } : tensor<?xf32>
  return %y : tensor<?xf32>
}
