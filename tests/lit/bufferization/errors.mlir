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

// -----

// CHECK: error: 'func.func' op needs true or false as bufferization.writable, not 1 : i64
func.func @f(%t: tensor<4xf32> {bufferization.writable = 1}) {
  return
}

// -----

// CHECK: error: 'func.func' op has no body, so no argument can have bufferization.writable
func.func private @f(tensor<4xf32> {bufferization.writable = true})

// -----

// CHECK: error: 'func.func' op needs "none", "read", "write" or "read-write" as bufferization.access, not "all"
func.func private @f(tensor<4xf32> {bufferization.access = "all"})

// -----

// CHECK: error: 'func.func' op needs a memref's layout as bufferization.buffer_layout, not [1]
func.func private @f(tensor<4xf32> {bufferization.buffer_layout = [1]})

// -----

// CHECK: error: 'func.func' op has "bufferization.writeable" on an argument, where
func.func private @f(tensor<4xf32> {bufferization.writeable = true})

// -----

// CHECK: error: 'tensor.empty' op has the attribute "bufferization.escape", but
%0 = tensor.empty() {bufferization.escape = [true]} : tensor<4xf32>

// -----

// CHECK: error: 'tensor.empty' op neither allocates nor frees a memref
%0 = tensor.empty() {bufferization.manual_deallocation} : tensor<4xf32>
