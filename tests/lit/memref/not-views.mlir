// Reshapes whose result type does not give the elements their addresses.
// RUN: not pleat opt --split-input-file %s 2>&1 | FileCheck %s

// Rows of 16 that start 18 apart.
// CHECK{LITERAL}: error: 'memref.collapse_shape' op is not a view: element 16 of result dim 2 lies at offset 18, but one stride for that dim would read offset 16. The closest grouping that is one is [[0], [1, 2], [3], [4]], into memref<1x16x4x16xf32, strided<[1152, 72, 18, 1]>>. To keep this grouping, use --legalize-reshapes
func.func @f(%m: memref<1x1x16x4x16xf32, strided<[1152, 1152, 72, 18, 1]>>) {
  %0 = memref.collapse_shape %m [[0], [1, 2], [3, 4]] : memref<1x1x16x4x16xf32, strided<[1152, 1152, 72, 18, 1]>> into memref<1x16x64xf32, strided<[1152, 72, 1]>>
  return
}

// -----

// Rows of 4 that start 6 apart.
// CHECK{LITERAL}: error: 'memref.collapse_shape' op is not a view: element 4 of result dim 1 lies at offset 6, but one stride for that dim would read offset 4. The closest grouping that is one is [[0], [1], [2]], into memref<3x2x4xf32, strided<[12, 6, 1]>>. To keep this grouping, use --legalize-reshapes
func.func @f(%m: memref<3x2x4xf32, strided<[12, 6, 1]>>) {
  %0 = memref.collapse_shape %m [[0], [1, 2]] : memref<3x2x4xf32, strided<[12, 6, 1]>> into memref<3x8xf32, strided<[12, 1]>>
  return
}

// -----

// A transposed matrix.
// CHECK{LITERAL}: error: 'memref.collapse_shape' op is not a view: element 6 of result dim 0 lies at offset 1, but one stride for that dim would read offset 24. The closest grouping that is one is [[0], [1]], into memref<4x6xf32, strided<[1, 4]>>. To keep this grouping, use --legalize-reshapes
func.func @f(%m: memref<4x6xf32, strided<[1, 4]>>) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32, strided<[1, 4]>> into memref<24xf32, strided<[?]>>
  return
}

// -----

// MLIR accepts this, although 10 is no multiple of 3.
// CHECK{LITERAL}: error: 'memref.collapse_shape' op is not a view: dim 0 of the source has stride 10, but the dims inside it span a multiple of 3 that is never 10 for sizes above 1. The closest grouping that is one is [[0], [1, 2]], into memref<2x?xf32, strided<[10, 1]>>. To keep this grouping, use --legalize-reshapes
func.func @f(%m: memref<2x?x3xf32, strided<[10, 3, 1]>>) {
  %0 = memref.collapse_shape %m [[0, 1, 2]] : memref<2x?x3xf32, strided<[10, 3, 1]>> into memref<?xf32, strided<[1]>>
  return
}

// -----

// Right only for a size of 1, and MLIR refuses it.
// CHECK{LITERAL}: error: 'memref.collapse_shape' op is not a view: element 3 of result dim 0 lies at offset 7, but one stride for that dim would read offset 3. The closest grouping that is one is [[0], [1]], into memref<?x3xf32, strided<[7, 1]>>. To keep this grouping, use --legalize-reshapes
func.func @f(%m: memref<?x3xf32, strided<[7, 1]>>) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<?x3xf32, strided<[7, 1]>> into memref<?xf32, strided<[1]>>
  return
}

// -----

// A gap outside a dynamic size.
// CHECK{LITERAL}: error: 'memref.collapse_shape' op is not a view: dim 0 of the source has stride 7, but the dims inside it span 6. The closest grouping that is one is [[0], [1, 2]], into memref<2x?xf32, strided<[7, ?]>>. To keep this grouping, use --legalize-reshapes
func.func @f(%m: memref<2x3x?xf32, strided<[7, 2, 1]>>) {
  %0 = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x?xf32, strided<[7, 2, 1]>> into memref<?xf32, strided<[?]>>
  return
}

// -----

// A view, but with another stride.
// CHECK: error: 'memref.collapse_shape' op has the wrong layout: element 1 of result dim 0 lies at offset 2, but the result type reads offset 1. The result type ought to be 'memref<6xf32, strided<[2]>>'
func.func @f(%m: memref<2x3xf32, strided<[6, 2]>>) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, strided<[6, 2]>> into memref<6xf32>
  return
}

// -----

// A view, but at another offset.
// CHECK: error: 'memref.collapse_shape' op has the wrong layout: the first element lies at offset 7, but the result type reads offset 0. The result type ought to be 'memref<6xf32, strided<[1], offset: 7>>'
func.func @f(%m: memref<2x3xf32, strided<[3, 1], offset: 7>>) {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, strided<[3, 1], offset: 7>> into memref<6xf32>
  return
}

// -----

// The rows of an identity layout cannot be 7 apart if they hold a multiple of 4.
// CHECK: error: 'memref.expand_shape' op has the wrong layout: no run-time values give each element its address for sizes above 1. The result type ought to be 'memref<2x?x4xf32>'
func.func @f(%m: memref<2x?xf32>, %n: index) {
  %0 = memref.expand_shape %m [[0], [1, 2]] output_shape [2, %n, 4] : memref<2x?xf32> into memref<2x?x4xf32, strided<[7, 4, 1]>>
  return
}
