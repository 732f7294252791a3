// Kernels whose values outgrow the cache run slice by slice, in any number of threads.
// RUN: %{long-check} --target=portable --threads=3 %s %s | FileCheck %s
// CHECK: 4 same on these inputs, 0 different, 0 without a verdict

// RUN: pleat run %s --entry attention --target=portable --bench | FileCheck %s --check-prefix BAND
// BAND: slowest kernels of 5 launches
// BAND: and 3 more in {{[0-9]+}} slices

// RUN: not pleat run %s --entry gather --target=portable --threads=3 \
// RUN:   --shapes 'tensor<64xf32>, tensor<512x512xi32>=0..64' 2>&1 | FileCheck %s --check-prefix FAULT
// Whichever thread takes which task, the earliest fault is the one reported.
// RUN: sh -c 'for n in 1 2 3 7; do pleat run %s --entry gather --target=portable --threads=$n \
// RUN:   --shapes "tensor<64xf32>, tensor<512x512xi32>=0..9999" 2>&1 | grep error:; done' \
// RUN:   | uniq -c | grep -E '^ +4 '

!qk = tensor<2x320x4xf32>
!scores = tensor<2x320x320xf32>
!square = tensor<512x512xf32>
#id = affine_map<(i, j) -> (i, j)>

func.func @attention(%q: !qk, %k: tensor<2x4x320xf32>, %v: !qk) -> !qk {
  %zeros = arith.constant dense<0.0> : !scores
  %s = linalg.batch_matmul ins(%q, %k : !qk, tensor<2x4x320xf32>) outs(%zeros : !scores) -> !scores
  %p = linalg.softmax dimension(2) ins(%s : !scores) outs(%zeros : !scores) -> !scores
  %y = linalg.batch_matmul ins(%p, %v : !scores, !qk) outs(%q : !qk) -> !qk
  return %y : !qk
}

// What a later kernel reads again cannot stay in a slot.
func.func @kept(%x: !square) -> (!square, !square) {
  %e = math.tanh %x : !square
  %p = linalg.softmax dimension(1) ins(%e : !square) outs(%x : !square) -> !square
  %c = linalg.softmax dimension(0) ins(%p : !square) outs(%x : !square) -> !square
  return %c, %e : !square, !square
}

// A transposed reader needs every slice of its producer.
func.func @crossed(%x: !square) -> !square {
  %p = linalg.softmax dimension(1) ins(%x : !square) outs(%x : !square) -> !square
  %t = linalg.transpose ins(%p : !square) outs(%x : !square) permutation = [1, 0]
  %sum = arith.addf %p, %t : !square
  %r = linalg.softmax dimension(1) ins(%sum : !square) outs(%x : !square) -> !square
  return %r : !square
}

func.func @gather(%table: tensor<64xf32>, %ids: tensor<512x512xi32>) -> !square {
  %e = tensor.empty() : !square
  %x = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<512x512xi32>) outs(%e : !square) {
  ^bb0(%id: i32, %out: f32):
    %i = arith.index_cast %id : i32 to index
    // FAULT: [[@LINE+1]]:10: error: 'tensor.extract' op is out of bounds: index 64
    %v = tensor.extract %table[%i] : tensor<64xf32>
    linalg.yield %v : f32
  } -> !square
  %p = linalg.softmax dimension(1) ins(%x : !square) outs(%e : !square) -> !square
  return %p : !square
}
