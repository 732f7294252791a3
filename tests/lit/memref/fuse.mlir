// RUN: pleat opt -O --check=strict %s -o %t
// RUN: FileCheck %s --implicit-check-not=tensor --implicit-check-not=memref.copy \
// RUN:   --implicit-check-not=linalg.exp --implicit-check-not=linalg.generic \
// RUN:   --implicit-check-not=memref.alloc --implicit-check-not=memref.dealloc < %t
// RUN: pleat opt --fewest-reshapes --check=strict %s | FileCheck %s
// RUN: %if mlir-opt %{ mlir-opt %t -o /dev/null %}

#id = affine_map<(a, b) -> (a, b)>
memref.global "private" constant @zeros : memref<4x4xf32> = dense<0.0>

// The kernel writes the result through a view of it.
// CHECK-LABEL: @into_temporary_then_copy(
// CHECK: %[[R:.*]] = memref.alloc() : memref<24xf32>
// CHECK: %[[VIEW:.*]] = memref.expand_shape %[[R]]
// CHECK: linalg.generic {{.*}} ins(%arg0 : {{.*}} outs(%[[VIEW]] :
// CHECK: return %[[R]]
func.func @into_temporary_then_copy(%x: memref<4x6xf32>) -> memref<24xf32> {
  %r = memref.alloc() : memref<24xf32>
  %t = memref.alloc() : memref<4x6xf32>
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : memref<4x6xf32>) outs(%t : memref<4x6xf32>) {
  ^bb0(%p0: f32, %acc: f32):
    %v = math.exp %p0 : f32
    linalg.yield %v : f32
  }
  %k = memref.collapse_shape %t [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  memref.copy %k, %r : memref<24xf32> to memref<24xf32>
  memref.dealloc %t : memref<4x6xf32>
  return %r : memref<24xf32>
}

// CHECK-LABEL: @dynamic_through_cast(
// CHECK: memref.alloc(
// CHECK: linalg.generic
// CHECK: math.exp
// CHECK-NEXT: arith.negf
func.func @dynamic_through_cast(%x: memref<?x6xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %n = memref.dim %x, %c0 : memref<?x6xf32>
  %all = arith.muli %n, %c6 : index
  %t = memref.alloc(%n) : memref<?x6xf32>
  linalg.exp ins(%x : memref<?x6xf32>) outs(%t : memref<?x6xf32>)
  %k = memref.reinterpret_cast %t to offset: [0], sizes: [%all], strides: [1] : memref<?x6xf32> to memref<?xf32>
  %r = memref.alloc(%all) : memref<?xf32>
  linalg.negf ins(%k : memref<?xf32>) outs(%r : memref<?xf32>)
  memref.dealloc %t : memref<?x6xf32>
  return %r : memref<?xf32>
}

// CHECK-LABEL: @through_stored_shape(
// CHECK: memref.alloc(
// CHECK: linalg.generic
// CHECK: math.exp
// CHECK-NEXT: arith.negf
func.func @through_stored_shape(%x: memref<?x6xf32>) -> memref<?x2x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = memref.dim %x, %c0 : memref<?x6xf32>
  %t = memref.alloc(%n) : memref<?x6xf32>
  linalg.exp ins(%x : memref<?x6xf32>) outs(%t : memref<?x6xf32>)
  %shape = memref.alloc() : memref<3xindex>
  memref.store %n, %shape[%c0] : memref<3xindex>
  memref.store %c2, %shape[%c1] : memref<3xindex>
  memref.store %c3, %shape[%c2] : memref<3xindex>
  %k = memref.reshape %t(%shape) : (memref<?x6xf32>, memref<3xindex>) -> memref<?x2x3xf32>
  %r = memref.alloc(%n) : memref<?x2x3xf32>
  linalg.negf ins(%k : memref<?x2x3xf32>) outs(%r : memref<?x2x3xf32>)
  return %r : memref<?x2x3xf32>
}

// Each half is computed where it belongs.
// CHECK-LABEL: @halves(
// CHECK: %[[R:.*]] = memref.alloc() : memref<8xf32>
// CHECK: %[[LOW:.*]] = memref.subview %[[R]][0]
// CHECK: linalg.exp {{.*}} outs(%[[LOW]] :
// CHECK: %[[HIGH:.*]] = memref.subview %[[R]][4]
// CHECK: linalg.negf {{.*}} outs(%[[HIGH]] :
func.func @halves(%x: memref<4xf32>, %y: memref<4xf32>) -> memref<8xf32> {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  linalg.exp ins(%x : memref<4xf32>) outs(%a : memref<4xf32>)
  linalg.negf ins(%y : memref<4xf32>) outs(%b : memref<4xf32>)
  %r = memref.alloc() : memref<8xf32>
  %low = memref.subview %r[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %r[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.copy %a, %low : memref<4xf32> to memref<4xf32, strided<[1]>>
  memref.copy %b, %high : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  return %r : memref<8xf32>
}

// The product needs a temporary, which is aligned and freed as those before it were.
// CHECK-LABEL: @one_temporary_stays(
// CHECK: %[[R:.*]] = memref.alloc() : memref<4x4xf32, 1>
// CHECK: %[[T:.*]] = memref.alloc() {alignment = 128 : i64} : memref<4x4xf32, 1>
// CHECK: linalg.generic {{.*}} outs(%[[T]] :
// CHECK: linalg.matmul ins(%[[T]], %arg0 {{.*}} outs(%[[R]] :
// CHECK-NEXT: memref.dealloc %[[T]]
!near = memref<4x4xf32, 1>
func.func @one_temporary_stays(%x: !near) -> !near {
  %zero = arith.constant 0.0 : f32
  %a = memref.alloc() {alignment = 128} : !near
  %b = memref.alloc() : !near
  %r = memref.alloc() : !near
  linalg.exp ins(%x : !near) outs(%a : !near)
  linalg.negf ins(%a : !near) outs(%b : !near)
  memref.dealloc %a : !near
  linalg.fill ins(%zero : f32) outs(%r : !near)
  linalg.matmul ins(%b, %x : !near, !near) outs(%r : !near)
  memref.dealloc %b : !near
  return %r : !near
}

// CHECK-LABEL: @uniform_global(
// CHECK: %[[R:.*]] = memref.alloc()
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[R]] :
// CHECK-NEXT: linalg.matmul {{.*}} outs(%[[R]] :
func.func @uniform_global(%x: memref<4x4xf32>) -> memref<4x4xf32> {
  %zeros = memref.get_global @zeros : memref<4x4xf32>
  %t = memref.alloc() : memref<4x4xf32>
  memref.copy %zeros, %t : memref<4x4xf32> to memref<4x4xf32>
  linalg.matmul ins(%x, %x : memref<4x4xf32>, memref<4x4xf32>) outs(%t : memref<4x4xf32>)
  %r = memref.alloc() : memref<4x4xf32>
  memref.copy %t, %r : memref<4x4xf32> to memref<4x4xf32>
  return %r : memref<4x4xf32>
}

// CHECK-LABEL: @no_alias(
// CHECK: linalg.generic {{.*}} ins(%arg0 : {{.*}} outs(%arg1 :
func.func @no_alias(%x: memref<4xf32>, %y: memref<4xf32> {llvm.noalias}) {
  %t = memref.alloca() : memref<4xf32>
  linalg.exp ins(%x : memref<4xf32>) outs(%t : memref<4xf32>)
  linalg.negf ins(%t : memref<4xf32>) outs(%y : memref<4xf32>)
  return
}

// No stride spans the rows of %x, so the fused kernel keeps both loops.
// CHECK-LABEL: @rows_with_gaps(
// CHECK: memref.alloc()
// CHECK: linalg.generic {{.*}} ins(%arg0,
!gaps = memref<4x6xf32, strided<[8, 1]>>
func.func @rows_with_gaps(%x: !gaps, %y: memref<24xf32>) -> memref<24xf32> {
  %t = memref.alloc() : memref<4x6xf32>
  linalg.exp ins(%x : !gaps) outs(%t : memref<4x6xf32>)
  %k = memref.collapse_shape %t [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %r = memref.alloc() : memref<24xf32>
  linalg.add ins(%k, %y : memref<24xf32>, memref<24xf32>) outs(%r : memref<24xf32>)
  return %r : memref<24xf32>
}

// Each iteration overwrites the temporary before it reads it.
// CHECK-LABEL: @in_a_loop(
// CHECK: scf.for
// CHECK: linalg.generic {{.*}} ins(%[[ROW:.*]] : {{.*}}) outs(%[[ROW]] :
!row = memref<6xf32, strided<[1], offset: ?>>
func.func @in_a_loop(%x: memref<4x6xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %t = memref.alloc() : memref<6xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %row = memref.subview %x[%i, 0] [1, 6] [1, 1] : memref<4x6xf32> to !row
    linalg.exp ins(%row : !row) outs(%t : memref<6xf32>)
    linalg.negf ins(%t : memref<6xf32>) outs(%row : !row)
  }
  memref.dealloc %t : memref<6xf32>
  return
}
