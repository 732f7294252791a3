// In every pass, destinations, memory spaces and unknown attributes stay with their work.
// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat opt --fewest-reshapes --check=strict %s | FileCheck %s
// RUN: pleat opt --linalg-fold-unit-extent-dims %s | FileCheck %s
// RUN: pleat opt --fuse-reshapes=by=collapsing %s | FileCheck %s
// RUN: pleat opt --canonicalize --cse %s | FileCheck %s
// RUN: %if mlir-opt %{ mlir-opt %t --allow-unregistered-dialect -o /dev/null %}

// CHECK-LABEL: func.func @bias_relu(
// CHECK: linalg.fill {{.*}} outs(%arg3
func.func @bias_relu(%a: tensor<8x16xf32>, %b: tensor<16x32xf32>, %bias: tensor<8x32xf32>, %out: tensor<8x32xf32>) -> tensor<8x32xf32> {
  %z = arith.constant 0.0 : f32
  %f = linalg.fill ins(%z : f32) outs(%out : tensor<8x32xf32>) -> tensor<8x32xf32>
  %m = linalg.matmul ins(%a, %b : tensor<8x16xf32>, tensor<16x32xf32>) outs(%f : tensor<8x32xf32>) -> tensor<8x32xf32>
  %s = linalg.add ins(%m, %bias : tensor<8x32xf32>, tensor<8x32xf32>) outs(%m : tensor<8x32xf32>) -> tensor<8x32xf32>
  %e = linalg.exp ins(%s : tensor<8x32xf32>) outs(%s : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %e : tensor<8x32xf32>
}

// CHECK-LABEL: func.func @space2(
// CHECK: %[[NEAR:.*]] = bufferization.alloc_tensor() {memory_space = 3
// CHECK: outs(%[[NEAR]]
func.func @space2(%x: tensor<8x32xf32>, %w: tensor<32x8xf32>, %o: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %l1 = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<8x32xf32>
  %e = tensor.empty() : tensor<8x32xf32>
  %b = linalg.abs ins(%x : tensor<8x32xf32>) outs(%e : tensor<8x32xf32>) -> tensor<8x32xf32>
  %c = linalg.exp ins(%b : tensor<8x32xf32>) outs(%l1 : tensor<8x32xf32>) -> tensor<8x32xf32>
  %m = linalg.matmul ins(%c, %w : tensor<8x32xf32>, tensor<32x8xf32>) outs(%o : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %m : tensor<8x8xf32>
}

// CHECK-LABEL: func.func @mat(
// CHECK-NOT: tensor.empty
// CHECK: materialize_in_destination
func.func @mat(%x: memref<8x32xf32>, %y: memref<8x32xf32>) {
  %a = bufferization.to_tensor %x restrict : memref<8x32xf32> to tensor<8x32xf32>
  %o = bufferization.to_tensor %y restrict writable : memref<8x32xf32> to tensor<8x32xf32>
  %b = linalg.abs ins(%a : tensor<8x32xf32>) outs(%o : tensor<8x32xf32>) -> tensor<8x32xf32>
  %c = linalg.exp ins(%b : tensor<8x32xf32>) outs(%b : tensor<8x32xf32>) -> tensor<8x32xf32>
  bufferization.materialize_in_destination %c in writable %y : (tensor<8x32xf32>, memref<8x32xf32>) -> ()
  return
}

// A copy into another memory space is the point of the program.
// CHECK-LABEL: func.func @promotion(
// CHECK: bufferization.alloc_tensor
// CHECK-NEXT: linalg.copy
func.func @promotion(%a: tensor<64x32xf32>, %b: tensor<32x16xf32>, %c: tensor<64x16xf32>) -> tensor<64x16xf32> {
  %r = scf.forall (%i) = (0) to (64) step (16) shared_outs(%o = %c) -> tensor<64x16xf32> {
    %as = tensor.extract_slice %a[%i, 0] [16, 32] [1, 1] : tensor<64x32xf32> to tensor<16x32xf32>
    %os = tensor.extract_slice %o[%i, 0] [16, 16] [1, 1] : tensor<64x16xf32> to tensor<16x16xf32>
    %l1 = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<16x32xf32>
    %p = linalg.copy ins(%as : tensor<16x32xf32>) outs(%l1 : tensor<16x32xf32>) -> tensor<16x32xf32>
    %m = linalg.matmul ins(%p, %b : tensor<16x32xf32>, tensor<32x16xf32>) outs(%os : tensor<16x16xf32>) -> tensor<16x16xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %m into %o[%i, 0] [16, 16] [1, 1] : tensor<16x16xf32> into tensor<64x16xf32>
    }
  }
  return %r : tensor<64x16xf32>
}

// A kernel that reads such a copy does not look through it.
// CHECK-LABEL: func.func @read_of_promoted(
// CHECK: %[[NEAR:.*]] = linalg.copy
// CHECK: math.exp %[[NEAR]]
func.func @read_of_promoted(%x: tensor<8xf32>) -> tensor<8xf32> {
  %near = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<8xf32>
  %c = linalg.copy ins(%x : tensor<8xf32>) outs(%near : tensor<8xf32>) -> tensor<8xf32>
  %r = math.exp %c : tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func.func @copy_into_argument(
// CHECK: linalg.transpose {{.*}} outs(%arg1
func.func @copy_into_argument(%x: tensor<8xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.transpose ins(%x : tensor<8xf32>) outs(%out : tensor<8xf32>) permutation = [0]
  return %r : tensor<8xf32>
}

// Tile sizes stay on the loops that they were chosen for.
// CHECK-LABEL: func.func @tile_sizes(
// CHECK: linalg.matmul {tile_sizes
func.func @tile_sizes(%x: tensor<2x8x12xf32>, %w: tensor<12x32xf32>) -> tensor<2x8x32xf32> {
  %z = arith.constant 0.0 : f32
  %a = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x8x12xf32> into tensor<16x12xf32>
  %e = tensor.empty() : tensor<16x32xf32>
  %f = linalg.fill ins(%z : f32) outs(%e : tensor<16x32xf32>) -> tensor<16x32xf32>
  %m = linalg.matmul {tile_sizes = array<i64: 8, 16, 4>} ins(%a, %w : tensor<16x12xf32>, tensor<12x32xf32>) outs(%f : tensor<16x32xf32>) -> tensor<16x32xf32>
  %r = tensor.expand_shape %m [[0, 1], [2]] output_shape [2, 8, 32] : tensor<16x32xf32> into tensor<2x8x32xf32>
  return %r : tensor<2x8x32xf32>
}

#a_id2 = affine_map<(i,j)->(i,j)>
#a_id1 = affine_map<(i)->(i)>
// Work for one device does not move to another.
// CHECK-LABEL: func.func @devices(
// CHECK: tensor<6x4xf32>) attrs = {{.*}}"npu"
// CHECK: tensor<24xf32>) attrs = {{.*}}"cpu"
func.func @devices(%x: tensor<6x4xf32>, %b: tensor<4xf32>) -> tensor<6x4xf32> {
  %e = tensor.empty() : tensor<6x4xf32>
  %a = linalg.generic {indexing_maps = [#a_id2, affine_map<(i,j)->(j)>, #a_id2], iterator_types = ["parallel","parallel"]} ins(%x, %b : tensor<6x4xf32>, tensor<4xf32>) outs(%e : tensor<6x4xf32>) attrs = {device = "npu"} {
  ^bb0(%p: f32, %q: f32, %o: f32):
    %s = arith.addf %p, %q : f32
    linalg.yield %s : f32
  } -> tensor<6x4xf32>
  %c = tensor.collapse_shape %a [[0,1]] : tensor<6x4xf32> into tensor<24xf32>
  %e1 = tensor.empty() : tensor<24xf32>
  %d = linalg.generic {indexing_maps = [#a_id1, #a_id1], iterator_types = ["parallel"]} ins(%c : tensor<24xf32>) outs(%e1 : tensor<24xf32>) attrs = {device = "cpu", tile_sizes = array<i64: 8>} {
  ^bb0(%p: f32, %o: f32):
    %s = math.exp %p : f32
    linalg.yield %s : f32
  } -> tensor<24xf32>
  %r = tensor.expand_shape %d [[0,1]] output_shape [6,4] : tensor<24xf32> into tensor<6x4xf32>
  return %r : tensor<6x4xf32>
}
