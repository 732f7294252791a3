// A loop reaches each element of a memref of vectors.

// RUN: pleat run %s | FileCheck %s
// CHECK: [7, 8, 9, 10]
func.func @main() -> vector<4xi32> {
  %first = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %two = arith.constant dense<2> : vector<4xi32>
  %m = memref.alloc() : memref<1x4xvector<4xi32>>
  affine.store %first, %m[0, 0] : memref<1x4xvector<4xi32>>
  affine.for %i = 0 to 3 {
    %v = affine.load %m[0, %i] : memref<1x4xvector<4xi32>>
    %next = arith.addi %v, %two : vector<4xi32>
    affine.store %next, %m[0, %i + 1] : memref<1x4xvector<4xi32>>
  }
  %last = affine.load %m[0, 3] : memref<1x4xvector<4xi32>>
  return %last : vector<4xi32>
}
