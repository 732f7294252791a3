// Vectors move from and to memory as in the reference engine, at known sizes and at open ones.

// DEFINE: %{entry} =
// DEFINE: %{shapes} =
// DEFINE: %{run} = pleat run %s --all --entry %{entry} --shapes '%{shapes}'
// DEFINE: %{compare} = %{run} --engine=reference > %t && %{run} | diff %t - && %{run} --any-size | diff %t -
// DEFINE: %{refuse} = not %{run} --any-size 2>&1 | FileCheck %s --check-prefix

// REDEFINE: %{entry} = padded
// REDEFINE: %{shapes} = tensor<5x7xi32>, index=3, index=4
// RUN: %{compare}
// REDEFINE: %{shapes} = tensor<9x9xi32>, index=0, index=1
// RUN: %{compare}
// REDEFINE: %{shapes} = tensor<5x7xi32>, index=4611686018427387904, index=2
// RUN: %{compare}
// REDEFINE: %{shapes} = tensor<0x7xi32>, index=0, index=0
// RUN: %{compare}
// REDEFINE: %{shapes} = tensor<5x7xi32>, index=-1, index=0
// RUN: %{refuse} BEFORE
// BEFORE: 'vector.transfer_read' op is out of bounds: index -1 in dim 0, whose size is 5
func.func @padded(%t: tensor<?x?xi32>, %i: index, %j: index) -> (vector<4x2x3xi32>, tensor<?x?xi32>) {
  %pad = arith.constant -7 : i32
  %v = vector.transfer_read %t[%i, %j], %pad
      {permutation_map = affine_map<(a, b) -> (b, 0, a)>, in_bounds = [false, true, false]}
      : tensor<?x?xi32>, vector<4x2x3xi32>
  %part = vector.extract %v[1] : vector<2x3xi32> from vector<4x2x3xi32>
  %r = vector.transfer_write %part, %t[%i, %j] {permutation_map = affine_map<(a, b) -> (b, a)>}
      : vector<2x3xi32>, tensor<?x?xi32>
  return %v, %r : vector<4x2x3xi32>, tensor<?x?xi32>
}

// A lane that is masked off need not lie in the memory, which may be empty.
// REDEFINE: %{entry} = masked
// REDEFINE: %{shapes} = memref<2x3xi32>, index=0
// RUN: %{compare}
// REDEFINE: %{shapes} = memref<6x9xi32>, index=0
// RUN: %{compare}
// REDEFINE: %{shapes} = memref<0x100000000xi32>, index=0
// RUN: %{run} --any-size | FileCheck %s --check-prefix EMPTY
// EMPTY-COUNT-5: [-7, -7, -7, -7]
// EMPTY-COUNT-4: [9, 9, 9, 9, 9]
// REDEFINE: %{shapes} = memref<2x3xi32>, index=1
// RUN: %{refuse} PAST
// PAST: 'vector.transfer_read' op is out of bounds: index 2 in dim 0, whose size is 2
func.func @masked(%m: memref<?x?xi32>, %i: index) -> (vector<5x4xi32>, vector<4x5xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -7 : i32
  %other = arith.constant dense<9> : vector<4x5xi32>
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %columns = memref.dim %m, %c1 : memref<?x?xi32>
  %mask = vector.create_mask %rows, %columns : vector<4x5xi1>
  %v = vector.transfer_read %m[%i, %c0], %pad, %mask
      {permutation_map = affine_map<(a, b) -> (b, a)>, in_bounds = [true, true]}
      : memref<?x?xi32>, vector<5x4xi32>
  %w = vector.shape_cast %v : vector<5x4xi32> to vector<4x5xi32>
  vector.mask %mask {
    vector.transfer_write %w, %m[%c0, %c1] {in_bounds = [true, false]} : vector<4x5xi32>, memref<?x?xi32>
  } : vector<4x5xi1>
  %back = vector.mask %mask, %other {
    vector.transfer_read %m[%c0, %c0], %pad : memref<?x?xi32>, vector<4x5xi32>
  } : vector<4x5xi1> -> vector<4x5xi32>
  return %v, %back : vector<5x4xi32>, vector<4x5xi32>
}

// REDEFINE: %{entry} = rows
// REDEFINE: %{shapes} = tensor<21xi32>
// RUN: %{compare}
func.func @rows(%t: tensor<?xi32>) -> (tensor<?xi32>, vector<8xi32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : vector<8xi32>
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r:2 = scf.for %i = %c0 to %n step %c8 iter_args(%out = %t, %sum = %zeros) -> (tensor<?xi32>, vector<8xi32>) {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<8xi1>
    %v = vector.transfer_read %out[%i], %pad : tensor<?xi32>, vector<8xi32>
    %next = arith.addi %sum, %v : vector<8xi32>
    %written = vector.mask %mask {
      vector.transfer_write %next, %out[%i] {in_bounds = [true]} : vector<8xi32>, tensor<?xi32>
    } : vector<8xi1> -> tensor<?xi32>
    scf.yield %written, %next : tensor<?xi32>, vector<8xi32>
  }
  return %r#0, %r#1 : tensor<?xi32>, vector<8xi32>
}

// REDEFINE: %{entry} = lanes
// REDEFINE: %{shapes} = memref<3x9xi32>, vector<6xi1>, vector<6xi8>=-2..6, vector<6xi32>, index=2
// RUN: %{compare}
// REDEFINE: %{shapes} = memref<3x9xi32>, vector<6xi1>=1..1, vector<6xi8>=7..7, vector<6xi32>, index=2
// RUN: %{refuse} GATHER
// GATHER: 'vector.gather' op is out of bounds: index 9 in dim 1, whose size is 9
func.func @lanes(%m: memref<?x?xi32>, %mask: vector<6xi1>, %steps: vector<6xi8>, %v: vector<6xi32>, %j: index)
    -> (vector<6xi32>, vector<6xi32>, vector<6xi32>, vector<3x4xi32>, vector<2x3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = vector.gather %m[%c0, %j] [%steps], %mask, %v
      : memref<?x?xi32>, vector<6xi8>, vector<6xi1>, vector<6xi32> into vector<6xi32>
  %1 = vector.maskedload %m[%c1, %j], %mask, %v : memref<?x?xi32>, vector<6xi1>, vector<6xi32> into vector<6xi32>
  %2 = vector.expandload %m[%c2, %j], %mask, %v : memref<?x?xi32>, vector<6xi1>, vector<6xi32> into vector<6xi32>
  vector.scatter %m[%c1, %j] [%steps], %mask, %v : memref<?x?xi32>, vector<6xi8>, vector<6xi1>, vector<6xi32>
  vector.maskedstore %m[%c2, %j], %mask, %0 : memref<?x?xi32>, vector<6xi1>, vector<6xi32>
  vector.compressstore %m[%c0, %j], %mask, %1 : memref<?x?xi32>, vector<6xi1>, vector<6xi32>
  %3 = vector.load %m[%c0, %j] : memref<?x?xi32>, vector<3x4xi32>
  vector.store %3, %m[%c0, %c1] : memref<?x?xi32>, vector<3x4xi32>
  %4 = affine.vector_load %m[1, symbol(%j) + 1] : memref<?x?xi32>, vector<2x3xi32>
  affine.vector_store %4, %m[0, symbol(%j) * 3] : memref<?x?xi32>, vector<2x3xi32>
  return %0, %1, %2, %3, %4 : vector<6xi32>, vector<6xi32>, vector<6xi32>, vector<3x4xi32>, vector<2x3xi32>
}

// REDEFINE: %{entry} = unsigned_steps
// REDEFINE: %{shapes} = tensor<256xi32>, vector<9xui8>=120..255, vector<9xi1>, vector<9xi32>
// RUN: %{compare}
func.func @unsigned_steps(%t: tensor<?xi32>, %steps: vector<9xui8>, %bits: vector<9xi1>, %v: vector<9xi32>)
    -> (vector<9xi32>, vector<9xi32>) {
  %c0 = arith.constant 0 : index
  %0 = vector.gather %t[%c0] [%steps], %bits, %v
      : tensor<?xi32>, vector<9xui8>, vector<9xi1>, vector<9xi32> into vector<9xi32>
  %1 = vector.gather %t[%c0] [%bits], %bits, %v
      : tensor<?xi32>, vector<9xi1>, vector<9xi1>, vector<9xi32> into vector<9xi32>
  return %0, %1 : vector<9xi32>, vector<9xi32>
}

// REDEFINE: %{entry} = slices
// REDEFINE: %{shapes} = tensor<4x3x5xi32>, tensor<6x2xi16>=0..3
// RUN: %{compare}
// REDEFINE: %{shapes} = tensor<4x3x5xi32>, tensor<6x2xi16>=4..4
// RUN: %{refuse} SLICE
// SLICE: 'tensor.gather' op is out of bounds: index 4 in dim 0, whose size is 4
func.func @slices(%t: tensor<?x?x?xi32>, %at: tensor<?x2xi16>) -> (tensor<?x?xi32>, tensor<?x?x?xi32>) {
  %0 = tensor.gather %t[%at] gather_dims([0, 2]) : (tensor<?x?x?xi32>, tensor<?x2xi16>) -> tensor<?x?xi32>
  %1 = tensor.gather %t[%at] gather_dims([0, 2]) : (tensor<?x?x?xi32>, tensor<?x2xi16>) -> tensor<?x1x?x1xi32>
  %twice = arith.addi %1, %1 : tensor<?x1x?x1xi32>
  %2 = tensor.scatter %twice into %t[%at] scatter_dims([0, 2]) unique
      : (tensor<?x1x?x1xi32>, tensor<?x?x?xi32>, tensor<?x2xi16>) -> tensor<?x?x?xi32>
  return %0, %2 : tensor<?x?xi32>, tensor<?x?x?xi32>
}
