// Every memref op, as MLIR prints it. It comes back byte for byte, also through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: pleat opt %s | diff %t -
// RUN: pleat opt --mlir-print-op-generic %s | pleat opt | diff %t -
// RUN: %if mlir-opt %{ pleat opt --mlir-print-op-generic %s | mlir-opt | diff %t - %}
#map = affine_map<(d0, d1) -> (d0 * 4 + d1 + 4)>
module {
  memref.global "private" constant @table : memref<2xf32> = dense<[1.000000e+00, 2.000000e+00]> {alignment = 64 : i64}
  memref.global @blank : memref<2xf32> = uninitialized
  memref.global "public" @declared : memref<2xf32, 1> {note}
  func.func @buffers(%arg0: index, %arg1: memref<?xi8>) {
    %alloc = memref.alloc(%arg0)[%arg0] {alignment = 8 : i64} : memref<?xf32, strided<[?]>>
    %0 = memref.alloca_scope  -> (index) {
      memref.alloca_scope.return %arg0 : index
    } {note}
    memref.alloca_scope  {
      %alloca = memref.alloca() : memref<f32>
    }
    %1 = memref.realloc %arg1(%arg0) {alignment = 8 : i64} : memref<?xi8> to memref<?xi8>
    %2 = memref.realloc %1 : memref<?xi8> to memref<4xi8>
    %3 = memref.get_global @table : memref<2xf32>
    memref.dealloc %2 : memref<4xi8>
    return
  }
  func.func @accesses(%arg0: memref<8x4xf32>, %arg1: index, %arg2: memref<1xi32>, %arg3: f32) {
    %0 = memref.load %arg0[%arg1, %arg1] : memref<8x4xf32>
    memref.store %0, %arg0[%arg1, %arg1] {alignment = 4 : i64, nontemporal = true} : memref<8x4xf32>
    memref.copy %arg0, %arg0 : memref<8x4xf32> to memref<8x4xf32>
    %1 = memref.generic_atomic_rmw %arg0[%arg1, %arg1] : memref<8x4xf32> {
    ^bb0(%arg4: f32):
      memref.atomic_yield %arg4 : f32
    } {note}
    %2 = memref.atomic_rmw addf %arg3, %arg0[%arg1, %arg1] : (f32, memref<8x4xf32>) -> f32
    memref.prefetch %arg0[%arg1, %arg1], write, locality<2>, instr : memref<8x4xf32>
    memref.prefetch %arg0[%arg1, %arg1], read, locality<0>, data : memref<8x4xf32>
    memref.dma_start %arg0[%arg1, %arg1], %arg0[%arg1, %arg1], %arg1, %arg2[%arg1] : memref<8x4xf32>, memref<8x4xf32>, memref<1xi32>
    memref.dma_start %arg0[%arg1, %arg1], %arg0[%arg1, %arg1], %arg1, %arg2[%arg1], %arg1, %arg1 : memref<8x4xf32>, memref<8x4xf32>, memref<1xi32>
    memref.dma_wait %arg2[%arg1], %arg1 {note} : memref<1xi32>
    return
  }
  func.func @queries(%arg0: memref<8x4xf32>, %arg1: index, %arg2: memref<f32>) {
    %0 = memref.rank %arg0 : memref<8x4xf32>
    %dim = memref.dim {note} %arg0, %arg1 : memref<8x4xf32>
    %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<8x4xf32> -> index
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<8x4xf32> -> memref<f32>, index, index, index, index, index
    %base_buffer_0, %offset_1 = memref.extract_strided_metadata %arg2 : memref<f32> -> memref<f32>, index
    return
  }
  func.func @views(%arg0: memref<8x4xf32>, %arg1: index, %arg2: memref<?xi8>, %arg3: memref<2xindex>) {
    %cast = memref.cast %arg0 : memref<8x4xf32> to memref<*xf32>
    %memspacecast = memref.memory_space_cast %arg0 : memref<8x4xf32> to memref<8x4xf32, 1>
    %reinterpret_cast = memref.reinterpret_cast %cast to offset: [%arg1], sizes: [2, %arg1], strides: [%arg1, -1] : memref<*xf32> to memref<2x?xf32, strided<[?, -1], offset: ?>>
    %subview = memref.subview %arg0[%arg1, 3] [1, 2] [1, -2] : memref<8x4xf32> to memref<2xf32, strided<[-2], offset: ?>>
    %subview_0 = memref.subview %arg0[1, 0] [2, 2] [1, 1] : memref<8x4xf32> to memref<2x2xf32, #map>
    %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<8x4xf32> into memref<32xf32>
    %expand_shape = memref.expand_shape %arg2 [[0, 1]] output_shape [2, %arg1] : memref<?xi8> into memref<2x?xi8>
    %reshape = memref.reshape %arg0(%arg3) : (memref<8x4xf32>, memref<2xindex>) -> memref<?x?xf32>
    %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) {note} : memref<8x4xf32> to memref<4x8xf32, strided<[1, 4]>>
    %view = memref.view %arg2[%arg1][%arg1] : memref<?xi8> to memref<?xf32>
    %assume_align = memref.assume_alignment %arg0, 16 : memref<8x4xf32>
    %0:2 = memref.distinct_objects %arg0, %arg2 : memref<8x4xf32>, memref<?xi8>
    return
  }
}

