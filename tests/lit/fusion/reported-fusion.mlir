// Programs of the kinds that users report.
// RUN: pleat opt --linalg-fuse-elementwise-ops --canonicalize --cse --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// An add between a split and its inverse needs only one reshape, on the other operand.
// CHECK-LABEL: @add_between_inverse_reshapes(
// CHECK: tensor.collapse_shape{{.*}}tensor<6x2xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
func.func @add_between_inverse_reshapes(%x: tensor<6x2xf32>, %y: tensor<2x3x2xf32>) -> tensor<6x2xf32> {
  %e = tensor.expand_shape %x [[0, 1], [2]] output_shape [2, 3, 2] : tensor<6x2xf32> into tensor<2x3x2xf32>
  %e_a = tensor.empty() : tensor<2x3x2xf32>
  %a = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%e, %y : tensor<2x3x2xf32>, tensor<2x3x2xf32>) outs(%e_a : tensor<2x3x2xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<2x3x2xf32>
  %r = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x2xf32> into tensor<6x2xf32>
  return %r : tensor<6x2xf32>
}

// A merge of outer dims followed by a split of the inner dim sits between two elementwise ops.
// CHECK-LABEL: @fuse_across_crossed_regroup(
// CHECK: linalg.generic{{.*}}-> (d0, d1, d2)>{{.*}}-> (d0, d1, d2)>
// CHECK: tensor.collapse_shape{{.*}}tensor<6x4xf32>
// CHECK: tensor.expand_shape{{.*}}tensor<6x2x2xf32>
func.func @fuse_across_crossed_regroup(%x: tensor<2x3x4xf32>) -> tensor<6x2x2xf32> {
  %e_a = tensor.empty() : tensor<2x3x4xf32>
  %a = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x : tensor<2x3x4xf32>) outs(%e_a : tensor<2x3x4xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.mulf %p0, %p0 : f32
    linalg.yield %v : f32
  } -> tensor<2x3x4xf32>
  %k = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %e = tensor.expand_shape %k [[0], [1, 2]] output_shape [6, 2, 2] : tensor<6x4xf32> into tensor<6x2x2xf32>
  %e_r = tensor.empty() : tensor<6x2x2xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%e : tensor<6x2x2xf32>) outs(%e_r : tensor<6x2x2xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.negf %p0 : f32
    linalg.yield %v : f32
  } -> tensor<6x2x2xf32>
  return %r : tensor<6x2x2xf32>
}

// Two elementwise ops are separated by a reshape whose factors do not line up.
// CHECK-LABEL: @fuse_across_unaligned_regroup(
// CHECK: tensor.collapse_shape{{.*}}tensor<6xf32>
// CHECK: tensor.expand_shape{{.*}}tensor<3x2xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
func.func @fuse_across_unaligned_regroup(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %e_a = tensor.empty() : tensor<2x3xf32>
  %a = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2x3xf32>) outs(%e_a : tensor<2x3xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.mulf %p0, %p0 : f32
    linalg.yield %v : f32
  } -> tensor<2x3xf32>
  %k = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %e = tensor.expand_shape %k [[0, 1]] output_shape [3, 2] : tensor<6xf32> into tensor<3x2xf32>
  %e_r = tensor.empty() : tensor<3x2xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%e, %y : tensor<3x2xf32>, tensor<3x2xf32>) outs(%e_r : tensor<3x2xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}

// A producer is read through two splits that conflict; the rewrite must end.
// CHECK-LABEL: @fuse_diamond_with_shared_producer(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: tensor.expand_shape{{.*}}tensor<3x4xf32>
// CHECK: tensor.expand_shape{{.*}}tensor<4x3xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1, d0)>{{.*}}-> (d0, d1)>
func.func @fuse_diamond_with_shared_producer(%x: tensor<12xf32>) -> tensor<3x4xf32> {
  %e_a = tensor.empty() : tensor<12xf32>
  %a = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<12xf32>) outs(%e_a : tensor<12xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.mulf %p0, %p0 : f32
    linalg.yield %v : f32
  } -> tensor<12xf32>
  %p = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %q = tensor.expand_shape %a [[0, 1]] output_shape [4, 3] : tensor<12xf32> into tensor<4x3xf32>
  %e_r = tensor.empty() : tensor<3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%p, %q : tensor<3x4xf32>, tensor<4x3xf32>) outs(%e_r : tensor<3x4xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// An elementwise op between a flatten of two unknown dims and its inverse needs no reshape.
// CHECK-LABEL: @fuse_dynamic_flatten_sandwich(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
func.func @fuse_dynamic_flatten_sandwich(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %i_a = arith.constant 0 : index
  %a = tensor.dim %x, %i_a : tensor<?x?xf32>
  %i_b = arith.constant 1 : index
  %b = tensor.dim %x, %i_b : tensor<?x?xf32>
  %n = arith.muli %a, %b : index
  %k = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %e_g = tensor.empty(%n) : tensor<?xf32>
  %g = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%k : tensor<?xf32>) outs(%e_g : tensor<?xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.mulf %p0, %p0 : f32
    linalg.yield %v : f32
  } -> tensor<?xf32>
  %r = tensor.expand_shape %g [[0, 1]] output_shape [%a, %b] : tensor<?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// One loop is static in one operand and unknown in the reshaped operand.
// CHECK-LABEL: @fuse_mixed_static_dynamic_operands(
// CHECK: tensor.collapse_shape{{.*}}tensor<?x3xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
func.func @fuse_mixed_static_dynamic_operands(%x: tensor<?x2x3xf32>, %y: tensor<8x3xf32>) -> tensor<8x3xf32> {
  %k = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x2x3xf32> into tensor<?x3xf32>
  %e_r = tensor.empty() : tensor<8x3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%k, %y : tensor<?x3xf32>, tensor<8x3xf32>) outs(%e_r : tensor<8x3xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<8x3xf32>
  return %r : tensor<8x3xf32>
}

// A broadcast of a rank-0 tensor can write the unit-expanded shape directly.
// CHECK-LABEL: @fuse_scalar_reshape(
// CHECK: linalg.generic{{.*}}-> (0)>{{.*}}-> (d0, d1)>
func.func @fuse_scalar_reshape(%x: tensor<1xf32>) -> (tensor<1x10xf32>, tensor<1xf32>) {
  %s = tensor.collapse_shape %x [] : tensor<1xf32> into tensor<f32>
  %e = tensor.empty() : tensor<10xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%s : tensor<f32>) outs(%e : tensor<10xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<10xf32>
  %r = tensor.expand_shape %y [[0, 1]] output_shape [1, 10] : tensor<10xf32> into tensor<1x10xf32>
  return %r, %x : tensor<1x10xf32>, tensor<1xf32>
}

// A split sits between an elementwise producer and a consumer that permutes and adds a bias.
// CHECK-LABEL: @fuse_split_into_permuted_consumer(
// CHECK: tensor.expand_shape{{.*}}tensor<4x2x3xf32>
// CHECK: linalg.generic{{.*}}-> (d1, d0, d2)>{{.*}}-> (d0, d2)>{{.*}}-> (d0, d1, d2)>
func.func @fuse_split_into_permuted_consumer(%x: tensor<4x6xf32>, %b: tensor<2x3xf32>) -> tensor<2x4x3xf32> {
  %e_a = tensor.empty() : tensor<4x6xf32>
  %a = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4x6xf32>) outs(%e_a : tensor<4x6xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.mulf %p0, %p0 : f32
    linalg.yield %v : f32
  } -> tensor<4x6xf32>
  %e = tensor.expand_shape %a [[0], [1, 2]] output_shape [4, 2, 3] : tensor<4x6xf32> into tensor<4x2x3xf32>
  %e_r = tensor.empty() : tensor<2x4x3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (j, i, k)>, affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%e, %b : tensor<4x2x3xf32>, tensor<2x3xf32>) outs(%e_r : tensor<2x4x3xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<2x4x3xf32>
  return %r : tensor<2x4x3xf32>
}

// A value used through two different unit-dim expands must not make the rewrite cycle.
// CHECK-LABEL: @fuse_unit_dim_ping_pong(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
func.func @fuse_unit_dim_ping_pong(%x: tensor<4xf32>) -> tensor<4x4xf32> {
  %e_a = tensor.empty() : tensor<4xf32>
  %a = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%e_a : tensor<4xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = arith.mulf %p0, %p0 : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %p = tensor.expand_shape %a [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<4x1xf32>
  %q = tensor.expand_shape %a [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
  %e_r = tensor.empty() : tensor<4x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, 0)>, affine_map<(i, j) -> (0, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%p, %q : tensor<4x1xf32>, tensor<1x4xf32>) outs(%e_r : tensor<4x4xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// A body that reads its loop index needs the index rebuilt when that loop is split.
// CHECK-LABEL: @fuse_with_loop_index(
// CHECK: tensor.collapse_shape{{.*}}tensor<2x6xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
func.func @fuse_with_loop_index(%x: tensor<2x3x2xf32>) -> tensor<2x6xf32> {
  %k = tensor.collapse_shape %x [[0], [1, 2]] : tensor<2x3x2xf32> into tensor<2x6xf32>
  %e_r = tensor.empty() : tensor<2x6xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%k : tensor<2x6xf32>) outs(%e_r : tensor<2x6xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %n = linalg.index 1 : index
    %w = arith.index_cast %n : index to i32
    %f = arith.sitofp %w : i32 to f32
    %v = arith.mulf %p0, %f : f32
    linalg.yield %v : f32
  } -> tensor<2x6xf32>
  return %r : tensor<2x6xf32>
}

// A loop body that splits its carried value, works elementwise and merges it again needs no reshape.
// CHECK-LABEL: @loop_carried_reshape_pair(
// CHECK: scf.for{{.*}}tensor<6xf32>
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
func.func @loop_carried_reshape_pair(%x: tensor<6xf32>) -> tensor<6xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %n = %c0 to %c3 step %c1 iter_args(%t = %x) -> (tensor<6xf32>) {
    %e = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
    %e_g = tensor.empty() : tensor<2x3xf32>
    %g = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
        ins(%e : tensor<2x3xf32>) outs(%e_g : tensor<2x3xf32>) {
    ^bb0(%p0: f32, %acc: f32):
      %v = arith.addf %p0, %p0 : f32
      linalg.yield %v : f32
    } -> tensor<2x3xf32>
    %k = tensor.collapse_shape %g [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
    scf.yield %k : tensor<6xf32>
  }
  return %r : tensor<6xf32>
}

// A pad of an untouched dim lets the merge before it cancel with the split after it.
// CHECK-LABEL: @pad_between_inverse_reshapes(
// CHECK: tensor.pad
func.func @pad_between_inverse_reshapes(%x: tensor<2x3x2xf32>) -> tensor<2x3x4xf32> {
  %z = arith.constant -1.0 : f32
  %k = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x3x2xf32> into tensor<6x2xf32>
  %p = tensor.pad %k low[0, 1] high[0, 1] {
  ^bb0(%j0: index, %j1: index):
    tensor.yield %z : f32
  } : tensor<6x2xf32> to tensor<6x4xf32>
  %r = tensor.expand_shape %p [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

// Dims split before a transpose and merged after it move together, so neither reshape is needed.
// CHECK-LABEL: @transpose_between_split_and_merge(
// CHECK: linalg.transpose{{.*}}tensor<5x6xf32>
func.func @transpose_between_split_and_merge(%x: tensor<6x5xf32>) -> tensor<5x6xf32> {
  %e = tensor.expand_shape %x [[0, 1], [2]] output_shape [2, 3, 5] : tensor<6x5xf32> into tensor<2x3x5xf32>
  %e_t = tensor.empty() : tensor<5x2x3xf32>
  %t = linalg.transpose ins(%e : tensor<2x3x5xf32>) outs(%e_t : tensor<5x2x3xf32>) permutation = [2, 0, 1]
  %r = tensor.collapse_shape %t [[0], [1, 2]] : tensor<5x2x3xf32> into tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
