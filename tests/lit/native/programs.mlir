// Whole programs agree with the reference engine, as they are and after -O.
// RUN: pleat check --engine=reference,native %s %s | FileCheck %s
// RUN: pleat opt -O %s -o %t.mlir
// RUN: pleat check --engine=native %s %t.mlir --entry tensors
// CHECK: 12 same on these inputs, 0 different, 0 without a verdict

#id1 = affine_map<(i) -> (i)>
#id2 = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

func.func @tensors(%x: tensor<6x40xf32>, %ids: tensor<9xi32>)
    -> (tensor<6x40xf32>, tensor<9x40xf32>, tensor<6xindex>, tensor<6x40xf32>, tensor<240xf32>,
        tensor<9x44xf32>, tensor<12x40xf32>) {
  %e = tensor.empty() : tensor<6x40xf32>
  %soft = linalg.softmax dimension(1) ins(%x : tensor<6x40xf32>) outs(%e : tensor<6x40xf32>) -> tensor<6x40xf32>

  // A gather whose index is only in bounds where its branch is taken.
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.empty() : tensor<9x40xf32>
  %gathered = linalg.generic {indexing_maps = [#row, #id2], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<9xi32>) outs(%rows : tensor<9x40xf32>) {
  ^bb0(%id: i32, %out: f32):
    %i = arith.index_cast %id : i32 to index
    %j = linalg.index 1 : index
    %inside = arith.cmpi ult, %i, %c6 : index
    %r = scf.if %inside -> f32 {
      %v = tensor.extract %x[%i, %j] : tensor<6x40xf32>
      scf.yield %v : f32
    } else {
      scf.yield %zero : f32
    }
    linalg.yield %r : f32
  } -> tensor<9x40xf32>

  // Two carries that depend on each other, and a running value of one: the argmax and the cummax.
  %low = arith.constant dense<-100.0> : tensor<6xf32>
  %none = arith.constant dense<0> : tensor<6xindex>
  %max, %argmax, %running = linalg.generic
      {indexing_maps = [#id2, #row, #row, #id2], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<6x40xf32>) outs(%low, %none, %e : tensor<6xf32>, tensor<6xindex>, tensor<6x40xf32>) {
  ^bb0(%v: f32, %best: f32, %at: index, %out: f32):
    %j = linalg.index 1 : index
    %wins = arith.cmpf ogt, %v, %best : f32
    %new_best = arith.select %wins, %v, %best : f32
    %new_at = arith.select %wins, %j, %at : index
    linalg.yield %new_best, %new_at, %new_best : f32, index, f32
  } -> (tensor<6xf32>, tensor<6xindex>, tensor<6x40xf32>)

  // No strides express this reshape.
  %te = tensor.empty() : tensor<40x6xf32>
  %t = linalg.transpose ins(%x : tensor<6x40xf32>) outs(%te : tensor<40x6xf32>) permutation = [1, 0]
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<40x6xf32> into tensor<240xf32>

  %padded = tensor.pad %x low[1, 3] high[2, 1] {
  ^bb0(%i: index, %j: index):
    %n = arith.muli %i, %j : index
    %w = arith.index_cast %n : index to i32
    %f = arith.sitofp %w : i32 to f32
    tensor.yield %f : f32
  } : tensor<6x40xf32> to tensor<9x44xf32>
  %both = tensor.concat dim(0) %soft, %x : (tensor<6x40xf32>, tensor<6x40xf32>) -> tensor<12x40xf32>
  return %soft, %gathered, %argmax, %running, %flat, %padded, %both
      : tensor<6x40xf32>, tensor<9x40xf32>, tensor<6xindex>, tensor<6x40xf32>, tensor<240xf32>,
        tensor<9x44xf32>, tensor<12x40xf32>
}

// The update of %a must not reach %a's other users, though the copies between the updates may go.
func.func @updates(%x: tensor<8xf32>, %y: tensor<2xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %a = arith.addf %x, %x : tensor<8xf32>
  %r = scf.for %i = %c0 to %c6 step %c2 iter_args(%t = %a) -> tensor<8xf32> {
    %old = tensor.extract_slice %t[%c0] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %sum = arith.addf %old, %y : tensor<2xf32>
    %new = tensor.insert_slice %sum into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %new : tensor<8xf32>
  }
  %after = arith.mulf %a, %x : tensor<8xf32>
  return %r, %after : tensor<8xf32>, tensor<8xf32>
}

// Each point reads what the one before wrote; and an init that several points reach.
func.func @overlap(%m: memref<40xi32>, %x: tensor<5x3xi32>, %y: tensor<7xi32>) -> tensor<7xi32> {
  %from = memref.subview %m[0] [39] [1] : memref<40xi32> to memref<39xi32, strided<[1]>>
  %to = memref.subview %m[1] [39] [1] : memref<40xi32> to memref<39xi32, strided<[1], offset: 1>>
  linalg.generic {indexing_maps = [#id1, #id1], iterator_types = ["parallel"]}
      ins(%from : memref<39xi32, strided<[1]>>) outs(%to : memref<39xi32, strided<[1], offset: 1>>) {
  ^bb0(%a: i32, %b: i32):
    %s = arith.addi %a, %b : i32
    linalg.yield %s : i32
  }
  %r = linalg.generic {indexing_maps = [#id2, affine_map<(i, j) -> (i + j)>], iterator_types = ["reduction", "reduction"]}
      ins(%x : tensor<5x3xi32>) outs(%y : tensor<7xi32>) {
  ^bb0(%a: i32, %b: i32):
    %s = arith.addi %a, %b : i32
    linalg.yield %s : i32
  } -> tensor<7xi32>
  return %r : tensor<7xi32>
}

// 13 rows end in a tile that overlaps the one before, which must not add twice.
func.func @in_place(%a: memref<13x48xf32>, %b: memref<48x70xf32>, %c: memref<13x70xf32>, %v: memref<48xf32>, %w: memref<13xf32>) {
  linalg.matmul ins(%a, %b : memref<13x48xf32>, memref<48x70xf32>) outs(%c : memref<13x70xf32>)
  linalg.matvec ins(%a, %v : memref<13x48xf32>, memref<48xf32>) outs(%w : memref<13xf32>)
  return
}

func.func @scalar_loops(%m: memref<4x16xf32>, %out: memref<4xf32>, %flip: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<8xf32>
  %one = arith.constant 1.0 : f32
  %r:2 = affine.for %i = 0 to 4 iter_args(%a = %one, %b = %flip) -> (f32, f32) {
    %sums = affine.for %j = 0 to 16 step 8 iter_args(%sum = %zeros) -> vector<8xf32> {
      %v = vector.load %m[%i, %j] : memref<4x16xf32>, vector<8xf32>
      %next = vector.fma %v, %v, %sum : vector<8xf32>
      affine.yield %next : vector<8xf32>
    }
    %total = vector.reduction <add>, %sums : vector<8xf32> into f32
    %first = affine.load %m[%i, %i mod 3] : memref<4x16xf32>
    %second = affine.load %m[%i, 5] : memref<4x16xf32>
    %rises = arith.cmpf olt, %first, %second : f32
    scf.if %rises {
      memref.store %total, %out[%i] : memref<4xf32>
    }
    %grown = arith.addf %a, %total : f32
    affine.yield %b, %grown : f32, f32
  }
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i, %j) = (%c1, %c0) to (%c4, %c4) step (%c1, %c1) {
    memref.store %flip, %m[%i, %j] : memref<4x16xf32>
  }
  affine.for %j = 0 to 16 {
    affine.if affine_set<(j) : (j - 9 >= 0, j mod 2 == 0)>(%j) {
      affine.store %one, %m[0, %j] : memref<4x16xf32>
    }
  }
  return %r#0 : f32
}

// Sizes and branches that come from data.
func.func @from_data(%x: tensor<20xf32>, %n: tensor<i8>) -> (tensor<?xf32>, i8) {
  %three = arith.constant 3 : i8
  %one = arith.constant 1 : i8
  %byte = tensor.extract %n[] : tensor<i8>
  %small = arith.remui %byte, %three : i8
  %doubled = arith.addf %x, %x : tensor<20xf32>
  %last:2 = scf.while (%k = %small, %t = %doubled) : (i8, tensor<20xf32>) -> (i8, tensor<20xf32>) {
    %goes_on = arith.cmpi ule, %k, %three : i8
    scf.condition(%goes_on) %k, %t : i8, tensor<20xf32>
  } do {
  ^bb0(%k: i8, %t: tensor<20xf32>):
    %next = arith.addi %k, %one : i8
    %more = arith.addf %t, %x : tensor<20xf32>
    scf.yield %next, %more : i8, tensor<20xf32>
  }
  %wide = arith.addi %small, %three : i8
  %size = arith.index_cast %wide : i8 to index
  %part = tensor.extract_slice %last#1[1] [%size] [2] : tensor<20xf32> to tensor<?xf32>
  return %part, %last#0 : tensor<?xf32>, i8
}

memref.global @state : memref<3xi32> = dense<[1, 2, 3]>
func.func private @elsewhere(tensor<3xi32>) -> tensor<3xi32>

func.func @effects(%x: tensor<3xi32>) -> tensor<3xi32> {
  %state = memref.get_global @state : memref<3xi32>
  %old = bufferization.to_tensor %state restrict : memref<3xi32> to tensor<3xi32>
  %sum = arith.addi %old, %x : tensor<3xi32>
  bufferization.materialize_in_destination %sum in writable %state : (tensor<3xi32>, memref<3xi32>) -> ()
  %c1 = arith.constant 1 : index
  %middle = tensor.extract %sum[%c1] : tensor<3xi32>
  vector.print %middle : i32
  %answer = func.call @elsewhere(%sum) : (tensor<3xi32>) -> tensor<3xi32>
  %r = arith.muli %answer, %sum : tensor<3xi32>
  return %r : tensor<3xi32>
}

// A pack has a kernel of its own. The reduction has none, and is unrolled.
func.func @others(%x: tensor<5x3xf32>, %pad: f32, %v: vector<2x3xf32>)
    -> (tensor<3x3x2xf32>, tensor<5x3xf32>, vector<2xf32>) {
  %e = tensor.empty() : tensor<3x3x2xf32>
  %packed = linalg.pack %x padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0]
      inner_tiles = [2] into %e : tensor<5x3xf32> -> tensor<3x3x2xf32>
  %turned = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2] into %x
      : tensor<3x3x2xf32> -> tensor<5x3xf32>
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %sums = vector.multi_reduction <add>, %v, %zeros [1] : vector<2x3xf32> to vector<2xf32>
  return %packed, %turned, %sums : tensor<3x3x2xf32>, tensor<5x3xf32>, vector<2xf32>
}

// The checker tries the sizes 1 and 0 too.
func.func @dynamic(%a: tensor<?x8xi8>, %b: tensor<8x?xi8>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %za = arith.constant -3 : i32
  %zb = arith.constant 5 : i32
  %r = linalg.quantized_matmul ins(%a, %b, %za, %zb : tensor<?x8xi8>, tensor<8x?xi8>, i32, i32)
      outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

// The condition decides the size of the result.
func.func @select_sizes(%c: i1, %a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = arith.select %c, %a, %b : tensor<?xf32>
  return %r : tensor<?xf32>
}

// All but the mask is constant.
func.func @masked(%mask: vector<2x4xi1>) -> vector<2xi32> {
  %v = arith.constant dense<[[1, 2, 4, 8], [16, 32, 64, 128]]> : vector<2x4xi32>
  %zeros = arith.constant dense<0> : vector<2xi32>
  %r = vector.mask %mask {
    vector.multi_reduction <add>, %v, %zeros [1] : vector<2x4xi32> to vector<2xi32>
  } : vector<2x4xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}

func.func @shape_of(%x: tensor<?x5x?xf32>) -> tensor<3xindex> {
  %r = tensor.generate {
  ^bb0(%d: index):
    %size = tensor.dim %x, %d : tensor<?x5x?xf32>
    tensor.yield %size : index
  } : tensor<3xindex>
  return %r : tensor<3xindex>
}
