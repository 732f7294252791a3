// Where reshapes end up: through slices, pads, concats, gathers, loops and branches.
// RUN: pleat opt -O --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// One reshape of the result, rather than one of each argument.
// CHECK-LABEL: @fewest(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: tensor.expand_shape{{.*}}tensor<3x4xf32>
func.func @fewest(%a: tensor<12xf32>, %b: tensor<12xf32>, %c: tensor<12xf32>) -> tensor<3x4xf32> {
  %x = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %y = tensor.expand_shape %b [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %z = tensor.expand_shape %c [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %r_init = tensor.empty() : tensor<3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %y, %z : tensor<3x4xf32>, tensor<3x4xf32>, tensor<3x4xf32>) outs(%r_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %in2: f32, %out: f32):
    %s = arith.subf %in0, %in1 : f32
    %v = arith.mulf %s, %in2 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// The offsets are whole rows, so the flat weights are reshaped once for both slices.
// CHECK-LABEL: @slices_of_flat_weights(
// CHECK: tensor.expand_shape{{.*}}tensor<12x4xf32>
// CHECK: tensor.extract_slice{{.*}}tensor<3x4xf32>
// CHECK: tensor.extract_slice{{.*}}tensor<5x4xf32>
func.func @slices_of_flat_weights(%w: tensor<48xf32>) -> (tensor<3x4xf32>, tensor<5x4xf32>) {
  %a = tensor.extract_slice %w[4] [12] [1] : tensor<48xf32> to tensor<12xf32>
  %b = tensor.extract_slice %w[20] [20] [1] : tensor<48xf32> to tensor<20xf32>
  %x = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %y = tensor.expand_shape %b [[0, 1]] output_shape [5, 4] : tensor<20xf32> into tensor<5x4xf32>
  return %x, %y : tensor<3x4xf32>, tensor<5x4xf32>
}

// This offset is not, so the reshapes stay.
// CHECK-LABEL: @slice_inside_a_row(
// CHECK: tensor.collapse_shape{{.*}}tensor<48xf32>
// CHECK: tensor.extract_slice{{.*}}tensor<12xf32>
// CHECK: tensor.expand_shape{{.*}}tensor<3x4xf32>
func.func @slice_inside_a_row(%w: tensor<12x4xf32>) -> tensor<3x4xf32> {
  %flat = tensor.collapse_shape %w [[0, 1]] : tensor<12x4xf32> into tensor<48xf32>
  %a = tensor.extract_slice %flat[6] [12] [1] : tensor<48xf32> to tensor<12xf32>
  %x = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  return %x : tensor<3x4xf32>
}

// CHECK-LABEL: @strided_slice(
// CHECK: tensor.extract_slice{{.*}}tensor<?x3x4xf32>
func.func @strided_slice(%x: tensor<?x3x8xf32>) -> tensor<?x3x4xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %b = tensor.dim %x, %c0 : tensor<?x3x8xf32>
  %n = arith.muli %b, %c3 : index
  %rows = tensor.collapse_shape %x [[0, 1], [2]] : tensor<?x3x8xf32> into tensor<?x8xf32>
  %odd = tensor.extract_slice %rows[0, 1] [%n, 4] [1, 2] : tensor<?x8xf32> to tensor<?x4xf32>
  %r = tensor.expand_shape %odd [[0, 1], [2]] output_shape [%b, 3, 4] : tensor<?x4xf32> into tensor<?x3x4xf32>
  return %r : tensor<?x3x4xf32>
}

// CHECK-LABEL: @pad_of_whole_rows(
// CHECK: tensor.pad
func.func @pad_of_whole_rows(%x: tensor<3x4xf32>) -> tensor<6x4xf32> {
  %zero = arith.constant 0.0 : f32
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %p = tensor.pad %flat low[4] high[8] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<12xf32> to tensor<24xf32>
  %r = tensor.expand_shape %p [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  return %r : tensor<6x4xf32>
}

// The inserts fill their destination, so they are a concat, which the cut passes through.
// CHECK-LABEL: @inserts_as_concat(
// CHECK: tensor.concat{{.*}}tensor<5x4xf32>
func.func @inserts_as_concat(%a: tensor<2x4xf32>, %b: tensor<3x4xf32>) -> tensor<5x4xf32> {
  %x = tensor.collapse_shape %a [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  %y = tensor.collapse_shape %b [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %e = tensor.empty() : tensor<20xf32>
  %high = tensor.insert_slice %y into %e[8] [12] [1] : tensor<12xf32> into tensor<20xf32>
  %both = tensor.insert_slice %x into %high[0] [8] [1] : tensor<8xf32> into tensor<20xf32>
  %r = tensor.expand_shape %both [[0, 1]] output_shape [5, 4] : tensor<20xf32> into tensor<5x4xf32>
  return %r : tensor<5x4xf32>
}

// These leave a gap.
// CHECK-LABEL: @inserts_with_a_gap(
// CHECK: tensor.insert_slice{{.*}}tensor<5xf32>
// CHECK: tensor.insert_slice{{.*}}tensor<5xf32>
func.func @inserts_with_a_gap(%a: tensor<2xf32>, %b: tensor<2xf32>, %d: tensor<5xf32>) -> tensor<5xf32> {
  %low = tensor.insert_slice %a into %d[0] [2] [1] : tensor<2xf32> into tensor<5xf32>
  %r = tensor.insert_slice %b into %low[3] [2] [1] : tensor<2xf32> into tensor<5xf32>
  return %r : tensor<5xf32>
}

// CHECK-LABEL: @gather(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>
func.func @gather(%table: tensor<2x12xf32>, %row: index) -> tensor<3x4xf32> {
  %flat_init = tensor.empty() : tensor<12xf32>
  %flat = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%flat_init : tensor<12xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %v = tensor.extract %table[%row, %i] : tensor<2x12xf32>
    linalg.yield %v : f32
  } -> tensor<12xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// A gather needs no unit dims.
// CHECK-LABEL: @gather_through_unit_dims(
func.func @gather_through_unit_dims(%table: tensor<5x1x4xf32>, %i: index, %j: index) -> f32 {
  %c0 = arith.constant 0 : index
  %e = tensor.expand_shape %table [[0, 1], [2], [3]] output_shape [1, 5, 1, 4] : tensor<5x1x4xf32> into tensor<1x5x1x4xf32>
  %r = tensor.extract %e[%c0, %i, %c0, %j] : tensor<1x5x1x4xf32>
  return %r : f32
}

// The fused body folds to a copy, which is then no kernel at all.
// CHECK-LABEL: @folds_to_a_copy(
func.func @folds_to_a_copy(%x: tensor<12xi32>) -> tensor<12xi32> {
  %e = tensor.empty() : tensor<12xi32>
  %copy = linalg.map ins(%x : tensor<12xi32>) outs(%e : tensor<12xi32>) (%a: i32, %out: i32) {
    linalg.yield %a : i32
  }
  %r = linalg.max ins(%x, %copy : tensor<12xi32>, tensor<12xi32>) outs(%e : tensor<12xi32>) -> tensor<12xi32>
  return %r : tensor<12xi32>
}

// The sides of this select may differ in size, so it is no elementwise op.
// CHECK-LABEL: @select_of_whole_tensors(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
func.func @select_of_whole_tensors(%c: i1, %x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.sin %in0 : f32
    linalg.yield %v : f32
  } -> tensor<?xf32>
  %r = arith.select %c, %p, %y : tensor<?xf32>
  return %r : tensor<?xf32>
}

// The reshapes around the loop go in and dissolve.
// CHECK-LABEL: @around_a_loop(
// CHECK: scf.for{{.*}}tensor<?x4xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
func.func @around_a_loop(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : tensor<?x4xf32>
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %flat) -> tensor<?xf32> {
    %next = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%t : tensor<?xf32>) outs(%t : tensor<?xf32>) {
    ^bb0(%in0: f32, %out: f32):
      %v = math.sin %in0 : f32
      linalg.yield %v : f32
    } -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %r = tensor.expand_shape %last [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// The body needs the rows, so the loop carries them, and the reshapes outside dissolve.
// CHECK-LABEL: @inside_a_loop(
// CHECK: scf.for{{.*}}tensor<3x4xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
// CHECK: tensor.collapse_shape{{.*}}tensor<12xf32>
func.func @inside_a_loop(%x: tensor<3x4xf32>, %b: tensor<4xf32>) -> tensor<12xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %flat) -> tensor<12xf32> {
    %rows = tensor.expand_shape %t [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
    %sum_init = tensor.empty() : tensor<3x4xf32>
    %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
        ins(%rows, %b : tensor<3x4xf32>, tensor<4xf32>) outs(%sum_init : tensor<3x4xf32>) {
    ^bb0(%in0: f32, %in1: f32, %out: f32):
      %v = arith.addf %in0, %in1 : f32
      linalg.yield %v : f32
    } -> tensor<3x4xf32>
    %next = tensor.collapse_shape %sum [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
    scf.yield %next : tensor<12xf32>
  }
  return %last : tensor<12xf32>
}

// CHECK-LABEL: @branches(
// CHECK: scf.if{{.*}}tensor<3x4xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
func.func @branches(%x: tensor<3x4xf32>, %y: tensor<3x4xf32>, %c: i1) -> tensor<3x4xf32> {
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %b = tensor.collapse_shape %y [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %flat = scf.if %c -> tensor<12xf32> {
    %p_init = tensor.empty() : tensor<12xf32>
    %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%a : tensor<12xf32>) outs(%p_init : tensor<12xf32>) {
    ^bb0(%in0: f32, %out: f32):
      %v = math.sin %in0 : f32
      linalg.yield %v : f32
    } -> tensor<12xf32>
    scf.yield %p : tensor<12xf32>
  } else {
    scf.yield %b : tensor<12xf32>
  }
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// A later block uses the value, so the first must still make it.
// CHECK-LABEL: @used_in_a_later_block(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: tensor.expand_shape{{.*}}tensor<3x4xf32>
func.func @used_in_a_later_block(%x: tensor<12xf32>) -> (tensor<3x4xf32>, tensor<12xf32>) {
  %p_init = tensor.empty() : tensor<12xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<12xf32>) outs(%p_init : tensor<12xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.sin %in0 : f32
    linalg.yield %v : f32
  } -> tensor<12xf32>
  %e = tensor.expand_shape %p [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %q_init = tensor.empty() : tensor<3x4xf32>
  %q = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%e : tensor<3x4xf32>) outs(%q_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.negf %in0 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  cf.br ^next
^next:
  return %q, %p : tensor<3x4xf32>, tensor<12xf32>
}
