#map = affine_map<(d0)[s0] -> (d0, s0, 3)>
#map1 = affine_map<() -> (1, 2)>
#map2 = affine_map<(d0)[s0] -> (d0 floordiv 2 + s0)>
#map3 = affine_map<(d0)[s0] -> (d0, s0)>
#map4 = affine_map<(d0) -> (d0 + 4)>
#set = affine_set<(d0) : (d0 - 2 >= 0)>
#set1 = affine_set<(d0)[s0] : (d0 - s0 == 0)>
module @outer attributes {my.note} {
  func.func private @declared(i32 {my.note}) -> (f32 {my.note}) attributes {no_inline}
  func.func @calls(%arg0: i32) -> f32 {
    %0 = call @declared(%arg0) {no_inline} : (i32) -> f32
    %f = constant @declared : (i32) -> f32
    %1 = call_indirect %f(%arg0) : (i32) -> f32
    %2 = ub.poison : vector<4xf32>
    %3:2 = builtin.unrealized_conversion_cast %0, %arg0 : f32, i32 to i64, f16
    %4 = builtin.unrealized_conversion_cast to i8
    return %1 : f32
  }
  func.func @branches(%arg0: i32, %arg1: i1) {
    cf.assert %arg1, "must \22hold\22"
    cf.switch %arg0 : i32, [
      default: ^bb1,
      4294967295: ^bb2(%arg0 : i32),
      5: ^bb3
    ]
  ^bb1:  // pred: ^bb0
    cf.switch %arg0 : i32, [
      default: ^bb2(%arg0 : i32)] {my.note}
  ^bb2(%0: i32):  // 4 preds: ^bb0, ^bb1, ^bb2, ^bb4
    cf.cond_br %arg1, ^bb2(%0 : i32), ^bb3
  ^bb3:  // 2 preds: ^bb0, ^bb2
    cf.cond_br %arg1 weights([1, 2]), ^bb4, ^bb5
  ^bb4:  // pred: ^bb3
    cf.br ^bb2(%arg0 : i32)
  ^bb5:  // pred: ^bb3
    ub.unreachable
  }
  func.func @scf(%arg0: i32, %arg1: i1, %arg2: index, %arg3: f32, %arg4: tensor<?xf32>, %arg5: tensor<1xf32>) {
    scf.for %arg6 = %arg2 to %arg2 step %arg2 {
    }
    %0 = scf.for unsigned %arg6 = %arg0 to %arg0 step %arg0 iter_args(%arg7 = %arg3) -> (f32)  : i32 {
      scf.yield %arg7 : f32
    } {my.note}
    scf.if %arg1 {
    }
    %1:2 = scf.if %arg1 -> (f32, i32) {
      scf.yield %arg3, %arg0 : f32, i32
    } else {
      scf.yield %arg3, %arg0 : f32, i32
    }
    %2 = scf.while (%arg6 = %arg0) : (i32) -> f32 {
      scf.condition(%arg1) %arg3 : f32
    } do {
    ^bb0(%arg6: f32):
      scf.yield %arg0 : i32
    } attributes {my.note}
    scf.while : () -> () {
      scf.condition(%arg1)
    } do {
      scf.yield
    }
    %3 = scf.execute_region -> f32 no_inline {
      cf.br ^bb1
    ^bb1:  // pred: ^bb0
      scf.yield %arg3 : f32
    }
    %4 = scf.index_switch %arg2 -> i32 
    case 2 {
      scf.yield %arg0 : i32
    }
    case -5 {
      scf.yield %arg0 : i32
    }
    default {
      scf.yield %arg0 : i32
    }
    scf.index_switch %arg2 
    default {
    }
    %5 = scf.forall (%arg6, %arg7) in (4, %arg2) shared_outs(%arg8 = %arg4) -> (tensor<?xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg5 into %arg8[%arg6] [1] [1] : tensor<1xf32> into tensor<?xf32>
      }
    }
    scf.forall (%arg6) = (1) to (%arg2) step (2) {
    } {mapping = [#gpu.thread<x>]}
    scf.parallel (%arg6, %arg7) = (%arg2, %arg2) to (%arg2, %arg2) step (%arg2, %arg2) {
      scf.reduce 
    }
    %6:2 = scf.parallel (%arg6) = (%arg2) to (%arg2) step (%arg2) init (%arg3, %arg0) -> (f32, i32) {
      scf.reduce(%arg3, %arg0 : f32, i32) {
      ^bb0(%arg7: f32, %arg8: f32):
        scf.reduce.return %arg7 : f32
      }, {
      ^bb0(%arg7: i32, %arg8: i32):
        scf.reduce.return %arg8 : i32
      }
    }
    return
  }
  func.func @affine(%arg0: index, %arg1: f32, %arg2: memref<4x?xf32>, %arg3: memref<1xi32>) {
    %0 = affine.min #map(%arg0)[%arg0]
    %1 = affine.max #map1() {my.note}
    %2 = affine.linearize_index disjoint [%arg0, %arg0] by (4, %arg0) : index
    %3 = affine.linearize_index [%arg0, %arg0] by (4) : index
    %4:2 = affine.delinearize_index %arg0 into (4, %arg0) : index, index
    affine.for %arg4 = -1 to %arg0 {
      %6 = affine.apply #map2(%arg4)[%arg0]
      %7 = arith.addi %arg0, %arg0 : index
      %8 = affine.load %arg2[%6 + 1, symbol(%7)] : memref<4x?xf32>
      affine.store %8, %arg2[0, %arg4 mod 3] : memref<4x?xf32>
      %9 = affine.vector_load %arg2[%arg4, 0] : memref<4x?xf32>, vector<2xf32>
      affine.vector_store %9, %arg2[%arg4, 2] : memref<4x?xf32>, vector<2xf32>
      affine.prefetch %arg2[%arg4, 0], write, locality<3>, instr : memref<4x?xf32>
      affine.dma_start %arg2[%arg4, 1], %arg2[0, symbol(%arg0)], %arg3[0], %arg0, %arg0, %arg0 : memref<4x?xf32>, memref<4x?xf32>, memref<1xi32>
      affine.dma_wait %arg3[0], %arg0 : memref<1xi32>
      %10 = affine.for %arg5 = max #map3(%arg4)[%arg0] to #map4(%arg4) step 2 iter_args(%arg6 = %arg1) -> (f32) {
        affine.yield %arg6 : f32
      }
      affine.if #set(%arg4) {
      }
      %11 = affine.if #set1(%arg4)[%arg0] -> f32 {
        affine.yield %arg1 : f32
      } else {
        affine.yield %10 : f32
      }
    }
    affine.parallel (%arg4) = (0) to (symbol(%arg0)) {
    }
    %5 = affine.parallel (%arg4, %arg5) = (0, max(%arg0, 3)) to (min(symbol(%arg0), 4), 5) step (1, 2) reduce ("addf") -> (f32) {
      affine.yield %arg1 : f32
    }
    return
  }
}

