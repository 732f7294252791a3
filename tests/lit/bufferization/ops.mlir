// Each op prints as it is written here, also after a trip through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: pleat opt --mlir-print-local-scope %s | diff %t -
// RUN: pleat opt --mlir-print-op-generic %s | pleat opt --mlir-print-local-scope | diff %t -
// RUN: %if mlir-opt %{ pleat opt --mlir-print-op-generic %s | mlir-opt --mlir-print-local-scope | diff %t - %}
module {
  func.func @buffers(%arg0: tensor<?x4xf32>, %arg1: memref<?x4xf32>, %arg2: index, %arg3: i1) {
    %0 = bufferization.alloc_tensor(%arg2) size_hint=%arg2 {memory_space = 1 : i64} : tensor<?x4xf32>
    %1 = bufferization.alloc_tensor() copy(%arg0) : tensor<?x4xf32>
    bufferization.dealloc_tensor %1 : tensor<?x4xf32>
    %2 = bufferization.clone %arg1 : memref<?x4xf32> to memref<?x4xf32>
    bufferization.dealloc (%2 : memref<?x4xf32>) if (%arg3)
    %3:2 = bufferization.dealloc (%2 : memref<?x4xf32>) if (%arg3) retain (%arg1, %arg1 : memref<?x4xf32>, memref<?x4xf32>)
    %4 = bufferization.dealloc retain (%arg1 : memref<?x4xf32>)
    %5 = bufferization.materialize_in_destination %arg0 in %0 : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
    bufferization.materialize_in_destination %arg0 in restrict writable %arg1 : (tensor<?x4xf32>, memref<?x4xf32>) -> ()
    %6 = bufferization.to_buffer %arg0 read_only : tensor<?x4xf32> to memref<?x4xf32>
    %7 = bufferization.to_tensor %arg1 restrict writable : memref<?x4xf32> to tensor<?x4xf32>
    return
  }
}
