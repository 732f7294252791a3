// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'bufferization.alloc_tensor' op takes its sizes from `copy`, so it needs no others
func.func @f(%t: tensor<?xf32>, %i: index) {
  %0 = bufferization.alloc_tensor(%i) copy(%t) : tensor<?xf32>
  return
}

// -----

// CHECK: error: 'bufferization.dealloc' op needs a condition for each of its 1 memrefs
func.func @f(%m: memref<4xf32>, %c: i1) {
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}

// -----

// CHECK: error: 'bufferization.materialize_in_destination' op needs `writable` and no result, since it writes a memref
func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {
  bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

// CHECK: error: 'bufferization.to_buffer' op needs one shape in tensor<4xf32> and memref<?xf32>
func.func @f(%t: tensor<4xf32>) {
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<?xf32>
  return
}
