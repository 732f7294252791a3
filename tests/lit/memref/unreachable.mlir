// In a block that nothing reaches, a view may be of itself. No pass follows it for ever.
// RUN: pleat opt --legalize-reshapes %s | FileCheck %s
// RUN: pleat opt --fold-memref-alias-ops %s | FileCheck %s
// RUN: pleat opt --expand-strided-metadata %s | FileCheck %s

// CHECK: func.func @f
func.func @f(%i: index) {
  return
^never:
  %m = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32>
  %x = memref.load %m[%i] : memref<4xf32>
  return
}
