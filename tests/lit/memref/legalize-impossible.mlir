// No word from the user makes these copies right.
// RUN: not pleat opt --legalize-reshapes=copy=always --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'memref.collapse_shape' op is not a view, and a copy cannot stand in for it: 'linalg.fill' on line {{[0-9]+}} writes the view while its source is live. Only loads and stores can be sent to the source
func.func @f(%m: memref<3x4xf32, strided<[6, 1]>>, %x: f32) {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
  linalg.fill ins(%x : f32) outs(%f : memref<12xf32>)
  return
}

// -----

// CHECK: error: 'memref.collapse_shape' op is not a view, and a copy cannot stand in for it: 'linalg.fill' on line {{[0-9]+}} writes the source while the view is live. Only loads and stores can be sent to the source
func.func @f(%m: memref<3x4xf32, strided<[6, 1]>>, %x: f32, %out: memref<12xf32>) {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
  linalg.abs ins(%f : memref<12xf32>) outs(%out : memref<12xf32>)
  linalg.fill ins(%x : f32) outs(%m : memref<3x4xf32, strided<[6, 1]>>)
  linalg.abs ins(%f : memref<12xf32>) outs(%out : memref<12xf32>)
  return
}

// -----

// The next trip reads what this one wrote.
// CHECK: error: 'memref.collapse_shape' op is not a view, and a copy cannot stand in for it: 'linalg.add' on line {{[0-9]+}} writes the view while its source is live. Only loads and stores can be sent to the source
func.func @f(%x: f32) {
  %m = memref.alloc() : memref<3x4xf32, strided<[6, 1]>>
  affine.for %i = 0 to 2 {
    %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
    linalg.add ins(%f, %f : memref<12xf32>, memref<12xf32>) outs(%f : memref<12xf32>)
  }
  return
}

// -----

// CHECK: error: 'memref.collapse_shape' op is not a view, and a copy cannot stand in for it: 'memref.dealloc' on line {{[0-9]+}} frees the source through the view. Only loads and stores can be sent to the source
func.func @f(%m: memref<3x4xf32, strided<[6, 1]>>, %x: f32) {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
  memref.dealloc %f : memref<12xf32>
  return
}

// -----

// CHECK: error: 'memref.collapse_shape' op is not a view, and its type, memref<12xf32, strided<[0]>>, may give two elements of a copy one address or one a negative address; state the identity layout instead
func.func @f(%m: memref<3x4xf32, strided<[6, 1]>>) -> memref<12xf32, strided<[0]>> {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32, strided<[0]>>
  return %f : memref<12xf32, strided<[0]>>
}

// -----

// A view with a wrong type stays an error.
// CHECK: error: 'memref.collapse_shape' op has the wrong layout: element 1 of result dim 0 lies at offset 2, but the result type reads offset 1. The result type ought to be 'memref<12xf32, strided<[2]>>'
func.func @f(%m: memref<3x4xf32, strided<[8, 2]>>) {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[8, 2]>> into memref<12xf32>
  return
}
