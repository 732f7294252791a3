// Reshapes pass through packs and unpacks, and those that undo each other go.
// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s --implicit-check-not='tensor.{{.*}}_shape %%' < %t
// RUN: pleat opt --fewest-reshapes --check=strict %s -o /dev/null
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// A collapse that cannot move above its transposing producer can move below the pack, where it
// meets its inverse.
// CHECK-LABEL: func.func @after_collapse(
// CHECK: linalg.pack %{{.*}} inner_dims_pos = [0, 2] inner_tiles = [8, 1]
func.func @after_collapse(%x: tensor<4x16x3xf32>, %b: tensor<16xf32>) -> tensor<2x3x4x8x1xf32> {
  %e_g = tensor.empty() : tensor<16x3x4xf32>
  %g = linalg.generic {indexing_maps = [affine_map<(a, b, c) -> (c, a, b)>, affine_map<(a, b, c) -> (a)>, affine_map<(a, b, c) -> (a, b, c)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x, %b : tensor<4x16x3xf32>, tensor<16xf32>) outs(%e_g : tensor<16x3x4xf32>) {
  ^bb0(%p0: f32, %p1: f32, %acc: f32):
    %v = arith.addf %p0, %p1 : f32
    linalg.yield %v : f32
  } -> tensor<16x3x4xf32>
  %k = tensor.collapse_shape %g [[0], [1, 2]] : tensor<16x3x4xf32> into tensor<16x12xf32>
  %d = tensor.empty() : tensor<2x12x8x1xf32>
  %p = linalg.pack %k inner_dims_pos = [0, 1] inner_tiles = [8, 1] into %d : tensor<16x12xf32> -> tensor<2x12x8x1xf32>
  %r = tensor.expand_shape %p [[0], [1, 2], [3], [4]] output_shape [2, 3, 4, 8, 1] : tensor<2x12x8x1xf32> into tensor<2x3x4x8x1xf32>
  return %r : tensor<2x3x4x8x1xf32>
}

// A pack whose tiles are whole dims moves no element, so with the collapse after it there is one
// collapse.
// CHECK-LABEL: func.func @moves_nothing(
// CHECK-NEXT: tensor.collapse_shape %arg0
// CHECK-NEXT: return
func.func @moves_nothing(%x: tensor<?x4x6xf32>) -> tensor<?x24xf32> {
  %i_n = arith.constant 0 : index
  %n = tensor.dim %x, %i_n : tensor<?x4x6xf32>
  %d = tensor.empty(%n) : tensor<?x1x1x4x6xf32>
  %p = linalg.pack %x inner_dims_pos = [1, 2] inner_tiles = [4, 6] into %d : tensor<?x4x6xf32> -> tensor<?x1x1x4x6xf32>
  %r = tensor.collapse_shape %p [[0], [1, 2, 3, 4]] : tensor<?x1x1x4x6xf32> into tensor<?x24xf32>
  return %r : tensor<?x24xf32>
}

// A tile can become a whole dim, whose count is 1.
// CHECK-LABEL: func.func @whole_tile(
// CHECK: linalg.unpack %arg0 {{.*}}inner_dims_pos = [1] inner_tiles = [8]
// CHECK-SAME: tensor<4x1x3x8xf32> -> tensor<4x8x3xf32>
func.func @whole_tile(%x: tensor<4x1x3x8xf32>) -> tensor<4x8x3xf32> {
  %p = tensor.collapse_shape %x [[0, 1], [2], [3]] : tensor<4x1x3x8xf32> into tensor<4x3x8xf32>
  %u_init = tensor.empty() : tensor<32x3xf32>
  %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [8] into %u_init
      : tensor<4x3x8xf32> -> tensor<32x3xf32>
  %r = tensor.expand_shape %u [[0, 1], [2]] output_shape [4, 8, 3] : tensor<32x3xf32> into tensor<4x8x3xf32>
  return %r : tensor<4x8x3xf32>
}

// A padded dim keeps its bounds, and the others are free.
// CHECK-LABEL: func.func @beside_padding(
// CHECK: linalg.pack %arg0 padding_value(%arg1 : f32) inner_dims_pos = [0] inner_tiles = [4]
// CHECK-SAME: tensor<5x2x3xf32> -> tensor<2x2x3x4xf32>
func.func @beside_padding(%x: tensor<5x2x3xf32>, %pad: f32) -> tensor<2x2x3x4xf32> {
  %k = tensor.collapse_shape %x [[0], [1, 2]] : tensor<5x2x3xf32> into tensor<5x6xf32>
  %p_init = tensor.empty() : tensor<2x6x4xf32>
  %p = linalg.pack %k padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %p_init
      : tensor<5x6xf32> -> tensor<2x6x4xf32>
  %r = tensor.expand_shape %p [[0], [1, 2], [3]] output_shape [2, 2, 3, 4]
      : tensor<2x6x4xf32> into tensor<2x2x3x4xf32>
  return %r : tensor<2x2x3x4xf32>
}

// An unpack and a pack cancel across a reshape and an elementwise op.
// CHECK-LABEL: func.func @cancel(
// CHECK-NOT: pack
// CHECK: math.exp
// CHECK-NOT: pack
// CHECK: return
func.func @cancel(%x: tensor<?x3x4x2xf32>) -> tensor<?x3x4x2xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x3x4x2xf32>
  %c4 = arith.constant 4 : index
  %rows = arith.muli %n, %c4 : index
  %u_init = tensor.empty(%rows) : tensor<?x6xf32>
  %u = linalg.unpack %x inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %u_init
      : tensor<?x3x4x2xf32> -> tensor<?x6xf32>
  %k = tensor.collapse_shape %u [[0, 1]] : tensor<?x6xf32> into tensor<?xf32>
  %e = math.exp %k : tensor<?xf32>
  %s = tensor.expand_shape %e [[0, 1]] output_shape [%rows, 6] : tensor<?xf32> into tensor<?x6xf32>
  %r_init = tensor.empty(%n) : tensor<?x3x4x2xf32>
  %r = linalg.pack %s inner_dims_pos = [0, 1] inner_tiles = [4, 2] into %r_init
      : tensor<?x6xf32> -> tensor<?x3x4x2xf32>
  return %r : tensor<?x3x4x2xf32>
}

// Padding that is dropped again need not be computed.
// CHECK-LABEL: func.func @padding_cancels(
// CHECK-NOT: pack
// CHECK: math.exp
// CHECK-NOT: pack
// CHECK: return
func.func @padding_cancels(%x: tensor<?x3xf32>, %pad: f32) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x3xf32>
  %c4 = arith.constant 4 : index
  %count = arith.ceildivui %n, %c4 : index
  %p_init = tensor.empty(%count) : tensor<?x3x4xf32>
  %p = linalg.pack %x padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %p_init
      : tensor<?x3xf32> -> tensor<?x3x4xf32>
  %e = math.exp %p : tensor<?x3x4xf32>
  %r_init = tensor.empty(%n) : tensor<?x3xf32>
  %r = linalg.unpack %e inner_dims_pos = [0] inner_tiles = [4] into %r_init
      : tensor<?x3x4xf32> -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

// The other way round, the pack replaces the padding, so both stay.
// CHECK-LABEL: func.func @padding_is_replaced(
// CHECK: linalg.unpack
// CHECK: linalg.pack
func.func @padding_is_replaced(%x: tensor<2x3x4xf32>, %pad: f32) -> tensor<2x3x4xf32> {
  %u_init = tensor.empty() : tensor<7x3xf32>
  %u = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %u_init
      : tensor<2x3x4xf32> -> tensor<7x3xf32>
  %r_init = tensor.empty() : tensor<2x3x4xf32>
  %r = linalg.pack %u padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %r_init
      : tensor<7x3xf32> -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

// A kernel reads through an unpack.
// CHECK-LABEL: func.func @unpack_fuses(
// CHECK-NOT: linalg.unpack
// CHECK: linalg.generic {{.*}} ins(%arg0
// CHECK: tensor.collapse_shape
func.func @unpack_fuses(%x: tensor<2x3x4xf32>) -> tensor<8x3xf32> {
  %u_init = tensor.empty() : tensor<8x3xf32>
  %u = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %u_init
      : tensor<2x3x4xf32> -> tensor<8x3xf32>
  %r = math.exp %u : tensor<8x3xf32>
  return %r : tensor<8x3xf32>
}

// A pack takes in a transpose, but no work: back ends match it.
// CHECK-LABEL: func.func @pack_stays(
// CHECK: math.exp
// CHECK-NOT: linalg.transpose
// CHECK: linalg.pack %{{.*}} inner_dims_pos = [1] inner_tiles = [4]
func.func @pack_stays(%x: tensor<3x8xf32>) -> (tensor<3x8xf32>, tensor<2x3x4xf32>) {
  %e = math.exp %x : tensor<3x8xf32>
  %d = tensor.empty() : tensor<8x3xf32>
  %t = linalg.transpose ins(%e : tensor<3x8xf32>) outs(%d : tensor<8x3xf32>) permutation = [1, 0]
  %r_init = tensor.empty() : tensor<2x3x4xf32>
  %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %r_init
      : tensor<8x3xf32> -> tensor<2x3x4xf32>
  return %e, %r : tensor<3x8xf32>, tensor<2x3x4xf32>
}

// A pack of a fill is a fill, if it pads with the same.
// CHECK-LABEL: func.func @fills(
// CHECK: linalg.pack %{{.*}} padding_value(%arg1
// CHECK-NOT: linalg.pack
func.func @fills(%v: f32, %other: f32) -> (tensor<2x3x4xf32>, tensor<2x3x4xf32>) {
  %d = tensor.empty() : tensor<7x3xf32>
  %f = linalg.fill ins(%v : f32) outs(%d : tensor<7x3xf32>) -> tensor<7x3xf32>
  %a_init = tensor.empty() : tensor<2x3x4xf32>
  %a = linalg.pack %f padding_value(%v : f32) inner_dims_pos = [0] inner_tiles = [4] into %a_init
      : tensor<7x3xf32> -> tensor<2x3x4xf32>
  %b_init = tensor.empty() : tensor<2x3x4xf32>
  %b = linalg.pack %f padding_value(%other : f32) inner_dims_pos = [0] inner_tiles = [4] into %b_init
      : tensor<7x3xf32> -> tensor<2x3x4xf32>
  return %a, %b : tensor<2x3x4xf32>, tensor<2x3x4xf32>
}
