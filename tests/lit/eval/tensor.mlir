// The ops of the tensor dialect, and those of linalg that are no plain loop nests.
// RUN: pleat run --engine=reference %s --entry slices | FileCheck %s --check-prefix SLICES
// RUN: pleat run --engine=reference %s --entry gathers | FileCheck %s --check-prefix GATHERS
// RUN: pleat run --engine=reference %s --entry packs | FileCheck %s --check-prefix PACKS
// RUN: pleat run --engine=reference %s --entry unshared | FileCheck %s --check-prefix UNSHARED

func.func private @count() -> tensor<2x3xi32> {
  %numbers = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  return %numbers : tensor<2x3xi32>
}

// SLICES: [1, 3, 4, 6]
// SLICES: [0, 1, 1, 3, 4, 6, 6]
// SLICES: [2, 5, 1, 3, 4, 6]
func.func @slices() -> (tensor<4xi32>, tensor<7xi32>, tensor<6xi32>) {
  %x = call @count() : () -> tensor<2x3xi32>
  %ends = tensor.extract_slice %x[0, 0] [2, 2] [1, 2] : tensor<2x3xi32> to tensor<2x2xi32>
  %flat = tensor.collapse_shape %ends [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %padded = tensor.pad %flat low[2] high[1] {
  ^bb0(%i: index):
    %own = arith.index_cast %i : index to i32
    tensor.yield %own : i32
  } : tensor<4xi32> to tensor<7xi32>
  %column = tensor.extract_slice %x[0, 1] [2, 1] [1, 1] : tensor<2x3xi32> to tensor<2xi32>
  %joined = tensor.concat dim(0) %column, %flat : (tensor<2xi32>, tensor<4xi32>) -> tensor<6xi32>
  return %flat, %padded, %joined : tensor<4xi32>, tensor<7xi32>, tensor<6xi32>
}

// GATHERS:      [3, 6],
// GATHERS-NEXT: [1, 4]
// GATHERS:      [1, 3, 3],
// GATHERS-NEXT: [4, 6, 6]
func.func @gathers() -> (tensor<2x2xi32>, tensor<2x3xi32>) {
  %x = call @count() : () -> tensor<2x3xi32>
  %from = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  %columns = tensor.gather %x[%from] gather_dims([1])
      : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %to = arith.constant dense<[[1], [0]]> : tensor<2x1xindex>
  %back = tensor.scatter %columns into %x[%to] scatter_dims([1]) unique
      : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>
  return %columns, %back : tensor<2x2xi32>, tensor<2x3xi32>
}

// PACKS:      [1, 2],
// PACKS-NEXT: [4, 5]],
// PACKS-NEXT: [3, 0],
// PACKS-NEXT: [6, 0]]]
// PACKS:      [1, 2, 3],
// PACKS-NEXT: [4, 5, 6]
// PACKS:      [0.5, 0, 0.5]
func.func @packs() -> (tensor<2x2x2xi32>, tensor<2x3xi32>, tensor<3xf32>) {
  %x = call @count() : () -> tensor<2x3xi32>
  %zero = arith.constant 0 : i32
  %tiles = tensor.empty() : tensor<2x2x2xi32>
  %packed = linalg.pack %x padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1]
      inner_tiles = [2] into %tiles : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %plain = tensor.empty() : tensor<2x3xi32>
  %unpacked = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
      into %plain : tensor<2x2x2xi32> -> tensor<2x3xi32>
  %logits = arith.constant dense<[1000.0, 0.0, 1000.0]> : tensor<3xf32>
  %shares = linalg.softmax dimension(0) ins(%logits : tensor<3xf32>) outs(%logits : tensor<3xf32>)
      -> tensor<3xf32>
  return %packed, %unpacked, %shares : tensor<2x2x2xi32>, tensor<2x3xi32>, tensor<3xf32>
}

// An update happens in place only where nothing reads the old tensor: not a later op, not a slice
// of it, and not the next round of a loop.
// UNSHARED: [1, 2, 3]
// UNSHARED: [9, 5, 6]
// UNSHARED: [2, 4, 6]
func.func @unshared() -> (tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) {
  %x = call @count() : () -> tensor<2x3xi32>
  %top = tensor.extract_slice %x[0, 0] [1, 3] [1, 1] : tensor<2x3xi32> to tensor<3xi32>
  %nine = arith.constant 9 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %y = tensor.insert %nine into %x[%c0, %c0] : tensor<2x3xi32>
  %z = tensor.insert %nine into %y[%c1, %c0] : tensor<2x3xi32>
  %bottom = tensor.extract_slice %z[1, 0] [1, 3] [1, 1] : tensor<2x3xi32> to tensor<3xi32>
  %own = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%last = %top) -> tensor<3xi32> {
    %next = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        outs(%own : tensor<3xi32>) {
    ^bb0(%old: i32):
      %twice = arith.addi %old, %old : i32
      linalg.yield %twice : i32
    } -> tensor<3xi32>
    scf.yield %next : tensor<3xi32>
  }
  return %top, %bottom, %sum : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>
}
