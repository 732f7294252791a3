// Reshapes pass through loops that work tile by tile, which then still update in place.
// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s --implicit-check-not='tensor.{{.*}}_shape %%' < %t
// RUN: pleat opt --fewest-reshapes --check=strict %s -o /dev/null
// RUN: %if mlir-opt %{ mlir-opt %t --convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries -o /dev/null %}

// Each thread merges its tile before inserting it, and the whole is split again after the loop: the
// loop can write the split shape.
// CHECK-LABEL: func.func @forall(
// CHECK: scf.forall {{.*}} -> (tensor<6x4x5xf32>)
// CHECK: tensor.parallel_insert_slice {{.*}} [2, 4, 5]
func.func @forall(%x: tensor<6x4x5xf32>) -> tensor<6x4x5xf32> {
  %d = tensor.empty() : tensor<24x5xf32>
  %l = scf.forall (%i) in (3) shared_outs(%o = %d) -> (tensor<24x5xf32>) {
    %at = affine.apply affine_map<(i) -> (i * 2)>(%i)
    %s = tensor.extract_slice %x[%at, 0, 0] [2, 4, 5] [1, 1, 1] : tensor<6x4x5xf32> to tensor<2x4x5xf32>
    %e_g = tensor.empty() : tensor<2x4x5xf32>
    %g = linalg.generic {indexing_maps = [affine_map<(a, b, c) -> (a, b, c)>, affine_map<(a, b, c) -> (a, b, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%s : tensor<2x4x5xf32>) outs(%e_g : tensor<2x4x5xf32>) {
    ^bb0(%p0: f32, %acc: f32):
      %v = math.exp %p0 : f32
      linalg.yield %v : f32
    } -> tensor<2x4x5xf32>
    %k = tensor.collapse_shape %g [[0, 1], [2]] : tensor<2x4x5xf32> into tensor<8x5xf32>
    %row = affine.apply affine_map<(i) -> (i * 8)>(%i)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %k into %o[%row, 0] [8, 5] [1, 1] : tensor<8x5xf32> into tensor<24x5xf32>
    }
  }
  %r = tensor.expand_shape %l [[0, 1], [2]] output_shape [6, 4, 5] : tensor<24x5xf32> into tensor<6x4x5xf32>
  return %r : tensor<6x4x5xf32>
}

// A tile of whole rows, of which the last may have fewer.
// CHECK-LABEL: func.func @last_tile(
// CHECK: scf.for {{.*}} iter_args(%[[O:.*]] = %arg0)
// CHECK: tensor.extract_slice %[[O]][%{{.*}}, 0] [%{{.*}}, 4]
// CHECK: tensor.insert_slice %{{.*}} into %[[O]]
func.func @last_tile(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %k = tensor.collapse_shape %x [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %c0 = arith.constant 0 : index
  %total = tensor.dim %k, %c0 : tensor<?xf32>
  %step = arith.constant 8 : index
  %l = scf.for %i = %c0 to %total step %step iter_args(%o = %k) -> tensor<?xf32> {
    %size = affine.min affine_map<(i)[n] -> (n - i, 8)>(%i)[%total]
    %s = tensor.extract_slice %o[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %e = math.exp %s : tensor<?xf32>
    %u = tensor.insert_slice %e into %o[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    scf.yield %u : tensor<?xf32>
  }
  %n = tensor.dim %x, %c0 : tensor<?x4xf32>
  %r = tensor.expand_shape %l [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// A tile within one row.
// CHECK-LABEL: func.func @within_a_row(
// CHECK: scf.for {{.*}} iter_args(%[[O:.*]] = %arg0)
// CHECK: arith.remui
// CHECK: tensor.extract_slice %[[O]][%{{.*}}, %{{.*}}] [1, 4]
func.func @within_a_row(%x: tensor<3x8xf32>) -> tensor<3x8xf32> {
  %k = tensor.collapse_shape %x [[0, 1]] : tensor<3x8xf32> into tensor<24xf32>
  %c0 = arith.constant 0 : index
  %total = tensor.dim %k, %c0 : tensor<24xf32>
  %step = arith.constant 4 : index
  %l = scf.for %i = %c0 to %total step %step iter_args(%o = %k) -> tensor<24xf32> {
    %s = tensor.extract_slice %o[%i] [4] [1] : tensor<24xf32> to tensor<4xf32>
    %e = math.exp %s : tensor<4xf32>
    %u = tensor.insert_slice %e into %o[%i] [4] [1] : tensor<4xf32> into tensor<24xf32>
    scf.yield %u : tensor<24xf32>
  }
  %r = tensor.expand_shape %l [[0, 1]] output_shape [3, 8] : tensor<24xf32> into tensor<3x8xf32>
  return %r : tensor<3x8xf32>
}

// Tiles that straddle rows keep the reshapes outside.
// CHECK-LABEL: func.func @straddles(
// CHECK: tensor.collapse_shape
// CHECK: scf.for {{.*}} -> (tensor<24xf32>)
// CHECK: tensor.expand_shape
func.func @straddles(%x: tensor<3x8xf32>) -> tensor<3x8xf32> {
  %k = tensor.collapse_shape %x [[0, 1]] : tensor<3x8xf32> into tensor<24xf32>
  %c0 = arith.constant 0 : index
  %total = tensor.dim %k, %c0 : tensor<24xf32>
  %step = arith.constant 6 : index
  %l = scf.for %i = %c0 to %total step %step iter_args(%o = %k) -> tensor<24xf32> {
    %s = tensor.extract_slice %o[%i] [6] [1] : tensor<24xf32> to tensor<6xf32>
    %e = math.exp %s : tensor<6xf32>
    %u = tensor.insert_slice %e into %o[%i] [6] [1] : tensor<6xf32> into tensor<24xf32>
    scf.yield %u : tensor<24xf32>
  }
  %r = tensor.expand_shape %l [[0, 1]] output_shape [3, 8] : tensor<24xf32> into tensor<3x8xf32>
  return %r : tensor<3x8xf32>
}

// A tensor that the loop only reads.
// CHECK-LABEL: func.func @read(
// CHECK: scf.forall
// CHECK: tensor.extract_slice %arg0[%{{.*}}, %{{.*}}] [1, 4]
func.func @read(%x: tensor<3x8xf32>, %d: tensor<24xf32>) -> tensor<24xf32> {
  %k = tensor.collapse_shape %x [[0, 1]] : tensor<3x8xf32> into tensor<24xf32>
  %l = scf.forall (%i) = (0) to (24) step (4) shared_outs(%o = %d) -> tensor<24xf32> {
    %s = tensor.extract_slice %k[%i] [4] [1] : tensor<24xf32> to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [4] [1] : tensor<4xf32> into tensor<24xf32>
    }
  }
  return %l : tensor<24xf32>
}

// Reshapes that do not dissolve in the body move out of it.
// CHECK-LABEL: func.func @leaves(
// CHECK: scf.forall {{.*}} -> (tensor<6x4xf32>)
// CHECK: tensor.parallel_insert_slice {{.*}} [2, 4]
// CHECK: tensor.collapse_shape
func.func @leaves(%x: tensor<2x4xf32>) -> tensor<24xf32> {
  %d = tensor.empty() : tensor<24xf32>
  %l = scf.forall (%i) = (0) to (24) step (8) shared_outs(%o = %d) -> tensor<24xf32> {
    %t = math.exp %x {pleat.keep} : tensor<2x4xf32>
    %s = tensor.collapse_shape %t [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [8] [1] : tensor<8xf32> into tensor<24xf32>
    }
  }
  return %l : tensor<24xf32>
}
