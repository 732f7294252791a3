// A run goes on with the threads that the system can give, and prints nothing about it.
// REQUIRES: no-sanitizer

// RUN: pleat run %s --threads=1 -o %t.one
// RUN: sh -c 'ulimit -v 500000 && pleat run %s --threads=1000 -o %t.many' 2>&1 | count 0
// RUN: cmp %t.one %t.many
func.func @main(%a: tensor<300x300xf32>) -> tensor<300x300xf32> {
  %r = linalg.matmul ins(%a, %a : tensor<300x300xf32>, tensor<300x300xf32>)
      outs(%a : tensor<300x300xf32>) -> tensor<300x300xf32>
  return %r : tensor<300x300xf32>
}
