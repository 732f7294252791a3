// Which kernels merge, and which must not.
// RUN: pleat opt --fewest-reshapes --mlir-print-local-scope %s -o %t
// RUN: FileCheck %s --implicit-check-not='{{shape |linalg.generic|linalg.transpose|matmul |contract |math.exp}}' < %t
// RUN: pleat check %s %t
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

// A chain with permuted and broadcast maps, and a splat, is one kernel.
// CHECK-LABEL: @chain(
// CHECK: linalg.generic{{.*}}-> (d1, d0)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
// CHECK: math.exp
func.func @chain(%x: tensor<3x4xf32>, %b: tensor<3xf32>) -> tensor<4x3xf32> {
  %two = arith.constant dense<2.0> : tensor<3x4xf32>
  %p_init = tensor.empty() : tensor<3x4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %b, %two : tensor<3x4xf32>, tensor<3xf32>, tensor<3x4xf32>) outs(%p_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %in2: f32, %out: f32):
    %s = arith.subf %in0, %in1 : f32
    %v = arith.mulf %s, %in2 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  %q_init = tensor.empty() : tensor<4x3xf32>
  %q = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%p : tensor<3x4xf32>) outs(%q_init : tensor<4x3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.exp %in0 : f32
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  %r = arith.negf %q : tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// Fusing under a broadcast would take each root four times.
// CHECK-LABEL: @no_work_under_broadcast(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: math.exp
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
func.func @no_work_under_broadcast(%x: tensor<3x4xf32>, %b: tensor<4xf32>) -> tensor<3x4xf32> {
  %p_init = tensor.empty() : tensor<4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(j) -> (j)>, affine_map<(j) -> (j)>], iterator_types = ["parallel"]}
      ins(%b : tensor<4xf32>) outs(%p_init : tensor<4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.exp %in0 : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %r_init = tensor.empty() : tensor<3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %p : tensor<3x4xf32>, tensor<4xf32>) outs(%r_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.mulf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// The exponential moves in front of the broadcast, which goes into the last map.
// CHECK-LABEL: @compute_before_broadcast(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: math.exp
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
func.func @compute_before_broadcast(%x: tensor<3x4xf32>, %b: tensor<4xf32>) -> tensor<3x4xf32> {
  %wide_init = tensor.empty() : tensor<3x4xf32>
  %wide = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%b : tensor<4xf32>) outs(%wide_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    linalg.yield %in0 : f32
  } -> tensor<3x4xf32>
  %p = math.exp %wide : tensor<3x4xf32>
  %r = arith.mulf %x, %p : tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// A value that is needed twice is computed once, and stored as a second result.
// CHECK-LABEL: @extra_result(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>{{.*}}-> (d0)>
// CHECK: math.exp
func.func @extra_result(%x: tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<3xf32>) {
  %p = math.exp %x : tensor<3x4xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<3xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<3xf32>) -> tensor<3xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%p : tensor<3x4xf32>) outs(%zero : tensor<3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.addf %in0, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %p, %sum : tensor<3x4xf32>, tensor<3xf32>
}

// CHECK-LABEL: @sibling_reductions(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0)>{{.*}}-> (d0)>
func.func @sibling_reductions(%x: tensor<3x4xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<3xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<3xf32>) -> tensor<3xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x4xf32>) outs(%zero : tensor<3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.addf %in0, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  %top = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x4xf32>) outs(%zero : tensor<3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.maximumf %in0, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %sum, %top : tensor<3xf32>, tensor<3xf32>
}

// One loop nest cannot add in both orders.
// CHECK-LABEL: @reductions_in_other_orders(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> ()>
// CHECK: linalg.generic{{.*}}-> (d1, d0)>{{.*}}-> ()>
func.func @reductions_in_other_orders(%x: tensor<3x4xf32>) -> (tensor<f32>, tensor<f32>) {
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<f32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<f32>) -> tensor<f32>
  %rows = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%x : tensor<3x4xf32>) outs(%zero : tensor<f32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.addf %in0, %out : f32
    linalg.yield %v : f32
  } -> tensor<f32>
  %columns = linalg.generic {indexing_maps = [affine_map<(j, i) -> (i, j)>, affine_map<(j, i) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%x : tensor<3x4xf32>) outs(%zero : tensor<f32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.addf %in0, %out : f32
    linalg.yield %v : f32
  } -> tensor<f32>
  return %rows, %columns : tensor<f32>, tensor<f32>
}

// Each element is read at two points, so it has to be stored.
// CHECK-LABEL: @read_with_its_transpose(
// CHECK: math.exp
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1, d0)>{{.*}}-> (d0, d1)>
func.func @read_with_its_transpose(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %p = math.exp %x : tensor<4x4xf32>
  %r_init = tensor.empty() : tensor<4x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%p, %p : tensor<4x4xf32>, tensor<4x4xf32>) outs(%r_init : tensor<4x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.subf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// The sum stands between the two, so merging them would make a cycle.
// CHECK-LABEL: @path_through_reduction(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>{{.*}}-> (d0)>
// CHECK: math.exp
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0)>{{.*}}-> (d0, d1)>
func.func @path_through_reduction(%x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %p = math.exp %x : tensor<3x4xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<3xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<3xf32>) -> tensor<3xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%p : tensor<3x4xf32>) outs(%zero : tensor<3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.addf %in0, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  %r_init = tensor.empty() : tensor<3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%p, %sum : tensor<3x4xf32>, tensor<3xf32>) outs(%r_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.divf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// Only the iota gives the reduced loop its extent, so some operand must still stand for it.
// CHECK-LABEL: @only_operand_of_a_loop(
// CHECK: linalg.generic{{.*}}-> (d1)>{{.*}}-> (d0)>
func.func @only_operand_of_a_loop(%init: tensor<3xf32>) -> tensor<3xf32> {
  %iota_init = tensor.empty() : tensor<3x4xf32>
  %iota = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%iota_init : tensor<3x4xf32>) {
  ^bb0(%out: f32):
    %j = linalg.index 1 : index
    %n = arith.index_cast %j : index to i32
    %v = arith.sitofp %n : i32 to f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%iota : tensor<3x4xf32>) outs(%init : tensor<3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.addf %in0, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %sum : tensor<3xf32>
}

// Both broadcasts need their cuts, and no loop nest has 6x4 and 4x6.
// CHECK-LABEL: @conflicting_cuts(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
// CHECK: tensor.collapse_shape{{.*}}tensor<24xf32>
// CHECK: tensor.expand_shape{{.*}}tensor<4x6xf32>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
func.func @conflicting_cuts(%x: tensor<6x4xf32>, %a: tensor<4xf32>, %b: tensor<6xf32>) -> tensor<4x6xf32> {
  %p_init = tensor.empty() : tensor<6x4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %a : tensor<6x4xf32>, tensor<4xf32>) outs(%p_init : tensor<6x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.addf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<6x4xf32>
  %flat = tensor.collapse_shape %p [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %q = tensor.expand_shape %flat [[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
  %r_init = tensor.empty() : tensor<4x6xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%q, %b : tensor<4x6xf32>, tensor<6xf32>) outs(%r_init : tensor<4x6xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.mulf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}

// The index of the producer's loop is rebuilt from the two loops that replace it.
// CHECK-LABEL: @index_through_split(
// CHECK: linalg.generic{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
func.func @index_through_split(%b: tensor<4xf32>) -> tensor<3x4xf32> {
  %c = arith.constant 1 : index
  %iota_init = tensor.empty() : tensor<12xf32>
  %iota = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%iota_init : tensor<12xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %f = arith.sitofp %n : i32 to f32
    %s = tensor.extract %b[%c] : tensor<4xf32>
    %v = arith.addf %f, %s : f32
    linalg.yield %v : f32
  } -> tensor<12xf32>
  %p = tensor.expand_shape %iota [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %r_init = tensor.empty() : tensor<3x4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%p, %b : tensor<3x4xf32>, tensor<4xf32>) outs(%r_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.mulf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// An assert runs where it did, and once; its kernel may still take in a producer.
// CHECK-LABEL: @asserts(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: math.exp
// CHECK: cf.assert
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
func.func @asserts(%x: tensor<4xf32>) -> tensor<4xf32> {
  %p = math.exp %x : tensor<4xf32>
  %a_init = tensor.empty() : tensor<4xf32>
  %a = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%p : tensor<4xf32>) outs(%a_init : tensor<4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %ok = arith.cmpf ord, %in0, %in0 : f32
    cf.assert %ok, "not a number"
    %v = math.sqrt %in0 : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %b_init = tensor.empty() : tensor<4xf32>
  %b = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%p : tensor<4xf32>) outs(%b_init : tensor<4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %ok = arith.cmpf ord, %in0, %in0 : f32
    cf.assert %ok, "not a number"
    %v = math.sqrt %in0 : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %r = arith.addf %a, %b : tensor<4xf32>
  return %r : tensor<4xf32>
}

// The first kernel may come to rely on the assert, so that goes first.
// CHECK-LABEL: @assert_on_sizes(
// CHECK: cf.assert
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: math.exp
func.func @assert_on_sizes(%x: tensor<?xf32>, %y: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  %p_init = tensor.empty(%n) : tensor<?xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%y : tensor<?xf32>) outs(%p_init : tensor<?xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.exp %in0 : f32
    linalg.yield %v : f32
  } -> tensor<?xf32>
  %m = tensor.dim %x, %c0 : tensor<?xf32>
  %same = arith.cmpi eq, %m, %n : index
  cf.assert %same, "sizes differ"
  %r_init = tensor.empty(%m) : tensor<?xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x, %p : tensor<?xf32>, tensor<?xf32>) outs(%r_init : tensor<?xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.addf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<?xf32>
  return %p, %r : tensor<?xf32>, tensor<?xf32>
}

// The buffer is overwritten between the two kernels, so the first may not move.
// CHECK-LABEL: @read_before_write(
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
// CHECK: math.exp
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>{{.*}}-> (d0)>
func.func @read_before_write(%m: memref<4xf32>, %y: tensor<4xf32>, %s: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %x = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %p_init = tensor.empty() : tensor<4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%p_init : tensor<4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.exp %in0 : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  memref.store %s, %m[%c0] : memref<4xf32>
  %r_init = tensor.empty() : tensor<4xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%p, %y : tensor<4xf32>, tensor<4xf32>) outs(%r_init : tensor<4xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.addf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// The index that exporters compute beside a maximum goes if nothing uses it.
// CHECK-LABEL: @unused_argmax(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0)>
func.func @unused_argmax(%x: tensor<3x4xf32>, %top: tensor<3xf32>, %at: tensor<3xi64>) -> tensor<3xf32> {
  %r:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x4xf32>) outs(%top, %at : tensor<3xf32>, tensor<3xi64>) {
  ^bb0(%in: f32, %best: f32, %where: i64):
    %j = linalg.index 1 : index
    %n = arith.index_cast %j : index to i64
    %v = arith.maximumf %in, %best : f32
    %more = arith.cmpf ogt, %in, %best : f32
    %w = arith.select %more, %n, %where : i64
    linalg.yield %v, %w : f32, i64
  } -> (tensor<3xf32>, tensor<3xi64>)
  return %r#0 : tensor<3xf32>
}

// The scale is computed at compile time.
// CHECK-LABEL: @constant_kernel(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d1)>{{.*}}-> (d0, d1)>
func.func @constant_kernel(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %variance = arith.constant dense<[1.0, 4.0, 16.0]> : tensor<3xf32>
  %scale_init = tensor.empty() : tensor<3xf32>
  %scale = linalg.generic {indexing_maps = [affine_map<(j) -> (j)>, affine_map<(j) -> (j)>], iterator_types = ["parallel"]}
      ins(%variance : tensor<3xf32>) outs(%scale_init : tensor<3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = math.sqrt %in0 : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  %r_init = tensor.empty() : tensor<2x3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %scale : tensor<2x3xf32>, tensor<3xf32>) outs(%r_init : tensor<2x3xf32>) {
  ^bb0(%in0: f32, %in1: f32, %out: f32):
    %v = arith.divf %in0, %in1 : f32
    linalg.yield %v : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// A kept op is neither fused nor reshaped.
// CHECK-LABEL: @kept(
// CHECK: tensor.expand_shape{{.*}}tensor<3x4xf32>
// CHECK: math.exp
// CHECK: tensor.collapse_shape{{.*}}tensor<12xf32>
// CHECK: linalg.generic{{.*}}-> (d0)>{{.*}}-> (d0)>
func.func @kept(%x: tensor<12xf32>) -> tensor<12xf32> {
  %e = tensor.expand_shape %x [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
  %p = math.exp %e {pleat.keep} : tensor<3x4xf32>
  %c = tensor.collapse_shape %p [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>
  %r_init = tensor.empty() : tensor<12xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%c : tensor<12xf32>) outs(%r_init : tensor<12xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.negf %in0 : f32
    linalg.yield %v : f32
  } -> tensor<12xf32>
  return %r : tensor<12xf32>
}

// A long body that is stored anyway runs faster outside the ordered loop.
// CHECK-LABEL: @long_body_before_sum(
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0, d1)>
// CHECK: linalg.generic{{.*}}-> (d0, d1)>{{.*}}-> (d0)>
func.func @long_body_before_sum(%x: tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<3xf32>) {
  %p_init = tensor.empty() : tensor<3x4xf32>
  %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<3x4xf32>) outs(%p_init : tensor<3x4xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %s0 = math.sin %in0 : f32
    %s1 = math.sin %s0 : f32
    %s2 = math.sin %s1 : f32
    %s3 = math.sin %s2 : f32
    %s4 = math.sin %s3 : f32
    %s5 = math.sin %s4 : f32
    %s6 = math.sin %s5 : f32
    %s7 = math.sin %s6 : f32
    %s8 = math.sin %s7 : f32
    %s9 = math.sin %s8 : f32
    %s10 = math.sin %s9 : f32
    %s11 = math.sin %s10 : f32
    %v = math.sin %s11 : f32
    linalg.yield %v : f32
  } -> tensor<3x4xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<3xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<3xf32>) -> tensor<3xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%p : tensor<3x4xf32>) outs(%zero : tensor<3xf32>) {
  ^bb0(%in0: f32, %out: f32):
    %v = arith.addf %in0, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %p, %sum : tensor<3x4xf32>, tensor<3xf32>
}
