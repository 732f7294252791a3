// A copy is refused where something might tell it from a view.
// RUN: not pleat opt --legalize-reshapes --split-input-file %s 2>&1 | FileCheck %s

// CHECK: error: 'memref.collapse_shape' op is not a view, and a copy cannot stand in for it: 'func.return' on line {{[0-9]+}} lets the view escape. If nothing writes either buffer while the other is live, vouch for that with --legalize-reshapes=copy=always
func.func @f(%m: memref<3x4xf32, strided<[6, 1]>>) -> memref<12xf32> {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
  return %f : memref<12xf32>
}

// -----

// Arguments may alias.
// CHECK: error: 'memref.collapse_shape' op is not a view, and a copy cannot stand in for it: 'linalg.abs' on line {{[0-9]+}} may write the source while the view is live. If nothing writes either buffer while the other is live, vouch for that with --legalize-reshapes=copy=always
func.func @f(%m: memref<3x4xf32, strided<[6, 1]>>, %x: f32, %out: memref<12xf32>) {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
  linalg.abs ins(%f : memref<12xf32>) outs(%out : memref<12xf32>)
  linalg.abs ins(%f : memref<12xf32>) outs(%out : memref<12xf32>)
  return
}

// -----

// CHECK: error: 'memref.collapse_shape' op is not a view, and a copy cannot stand in for it: 'func.call' on line {{[0-9]+}} may write the source while the view is live. If nothing writes either buffer while the other is live, vouch for that with --legalize-reshapes=copy=always
// A callee may reach the source in other ways.
func.func @f(%m: memref<3x4xf32, strided<[6, 1]>>) {
  %out = memref.alloc() : memref<12xf32>
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
  linalg.abs ins(%f : memref<12xf32>) outs(%out : memref<12xf32>)
  call @g() : () -> ()
  linalg.abs ins(%f : memref<12xf32>) outs(%out : memref<12xf32>)
  return
}
func.func private @g()

// -----

// CHECK: error: 'memref.collapse_shape' op is not a view, and a copy cannot stand in for it: 'linalg.abs' on line {{[0-9]+}} uses the view in another block. If nothing writes either buffer while the other is live, vouch for that with --legalize-reshapes=copy=always
func.func @f(%m: memref<3x4xf32, strided<[6, 1]>>, %x: f32, %out: memref<12xf32>) {
  %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xf32, strided<[6, 1]>> into memref<12xf32>
  cf.br ^next
  ^next:
  linalg.abs ins(%f : memref<12xf32>) outs(%out : memref<12xf32>)
  return
}

// -----

// CHECK: error: {{.*}} 'linalg.softmax' on line {{[0-9]+}} writes the source while the view is live
func.func @f(%in: memref<2x3xf32>, %out: memref<4xf32>) {
  %source = memref.alloc() : memref<2x3xf32>
  %v = memref.subview %source[0, 0] [2, 2] [1, 1] : memref<2x3xf32> to memref<2x2xf32, strided<[3, 1]>>
  %c = memref.collapse_shape %v [[0, 1]] : memref<2x2xf32, strided<[3, 1]>> into memref<4xf32, strided<[1]>>
  memref.copy %c, %out : memref<4xf32, strided<[1]>> to memref<4xf32>
  linalg.softmax dimension(1) ins(%in : memref<2x3xf32>) outs(%source : memref<2x3xf32>)
  memref.copy %c, %out : memref<4xf32, strided<[1]>> to memref<4xf32>
  return
}
