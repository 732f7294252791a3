// RUN: pleat opt --canonicalize %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t

// CHECK-LABEL: @rank
// CHECK: return %c2 :
func.func @rank(%a: tensor<4x2xf32>) -> index {
  %0 = tensor.cast %a : tensor<4x2xf32> to tensor<*xf32>
  %1 = tensor.rank %0 : tensor<*xf32>
  return %1 : index
}

// CHECK-LABEL: @bitcasts
// CHECK-NEXT: return %arg0
func.func @bitcasts(%a: tensor<4xi32>) -> tensor<4xi32> {
  %0 = tensor.bitcast %a : tensor<4xi32> to tensor<4xui32>
  %1 = tensor.bitcast %0 : tensor<4xui32> to tensor<4xi32>
  return %1 : tensor<4xi32>
}

// CHECK-LABEL: @constants
// CHECK-DAG: dense<7> : tensor<3xi16>
// CHECK-DAG: dense<[7, -1]> : tensor<2xi16>
// CHECK-DAG: dense<7> : tensor<1xi16>
// CHECK-NOT: tensor.
func.func @constants() -> (tensor<3xi16>, tensor<2xi16>, tensor<1xi16>) {
  %a = arith.constant 7 : i16
  %b = arith.constant -1 : i16
  %0 = tensor.splat %a : tensor<3xi16>
  %1 = tensor.from_elements %a, %b : tensor<2xi16>
  %2 = tensor.extract_slice %0[1] [1] [1] : tensor<3xi16> to tensor<1xi16>
  return %0, %1, %2 : tensor<3xi16>, tensor<2xi16>, tensor<1xi16>
}

// CHECK-LABEL: @extracts
// CHECK-NEXT: %c4_i32 = arith.constant
// CHECK-NEXT: return %c4_i32, %arg1, %arg0, %arg1, %arg0 :
func.func @extracts(%x: i32, %y: i32, %a: tensor<2xi32>) -> (i32, i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %0 = tensor.extract %table[%c1, %c0] : tensor<2x3xi32>
  %pair = tensor.from_elements %x, %y : tensor<2xi32>
  %some = tensor.cast %pair : tensor<2xi32> to tensor<?xi32>
  %1 = tensor.extract %some[%c1] : tensor<?xi32>
  %splat = tensor.splat %x : tensor<2xi32>
  %2 = tensor.extract %splat[%c1] : tensor<2xi32>
  %fill = linalg.fill ins(%y : i32) outs(%a : tensor<2xi32>) -> tensor<2xi32>
  %3 = tensor.extract %fill[%c0] : tensor<2xi32>
  %new = tensor.insert %x into %a[%c1] : tensor<2xi32>
  %4 = tensor.extract %new[%c1] : tensor<2xi32>
  return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @slice_of_slice
// CHECK-NEXT: tensor.extract_slice %arg0[2, 5, 1] [1, 2, 1] [1, 6, 1] : tensor<4x16x3xf32> to tensor<2xf32>
// CHECK-NEXT: return
func.func @slice_of_slice(%a: tensor<4x16x3xf32>) -> tensor<2xf32> {
  %0 = tensor.extract_slice %a[2, 3, 0] [1, 6, 2] [1, 2, 1] : tensor<4x16x3xf32> to tensor<6x2xf32>
  %1 = tensor.extract_slice %0[1, 1] [2, 1] [3, 1] : tensor<6x2xf32> to tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @static_slices
// CHECK-NEXT: %[[PART:.+]] = tensor.extract_slice %arg0[2] [2] [1] : tensor<8xf32> to tensor<2xf32>
// CHECK-NEXT: %[[NEW:.+]] = tensor.insert_slice %[[PART]] into %arg0[0] [2] [2] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: tensor.cast %[[NEW]]
func.func @static_slices(%a: tensor<8xf32>) -> tensor<?xf32> {
  %c2 = arith.constant 2 : index
  %0 = tensor.cast %a : tensor<8xf32> to tensor<?xf32>
  %1 = tensor.extract_slice %0[%c2] [%c2] [1] : tensor<?xf32> to tensor<?xf32>
  %2 = tensor.insert_slice %1 into %0[0] [%c2] [%c2] : tensor<?xf32> into tensor<?xf32>
  return %2 : tensor<?xf32>
}

// The slice would be invalid with its constant, though it may never run.
// CHECK-LABEL: @outside
// CHECK: tensor.extract_slice %arg0[%c9] [2] [1]
func.func private @outside(%a: tensor<8xf32>) -> tensor<2xf32> {
  %c9 = arith.constant 9 : index
  %0 = tensor.extract_slice %a[%c9] [2] [1] : tensor<8xf32> to tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @same_box
// CHECK-NEXT: %[[NEW:.+]] = tensor.insert_slice %arg2 into %arg0[3]
// CHECK-NEXT: return %arg1, %[[NEW]], %arg0, %arg0
func.func @same_box(%a: tensor<8xf32>, %b: tensor<2xf32>, %c: tensor<2xf32>, %none: tensor<0xf32>)
    -> (tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %0 = tensor.insert_slice %b into %a[3] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %1 = tensor.extract_slice %0[3] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %2 = tensor.insert_slice %c into %0[3] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %3 = tensor.extract_slice %a[1] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %4 = tensor.insert_slice %3 into %a[1] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %5 = tensor.insert_slice %none into %a[1] [0] [1] : tensor<0xf32> into tensor<8xf32>
  return %1, %2, %4, %5 : tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: @pads
// CHECK: %[[KEPT:.+]] = tensor.pad %arg0 nofold low[0] high[0]
// CHECK: tensor.pad %arg0 low[2] high[1]
// CHECK: tensor<4xf32> to tensor<7xf32>
// CHECK: return %arg0, %[[KEPT]],
func.func @pads(%a: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %0 = tensor.pad %a low[%c0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  %1 = tensor.pad %a nofold low[%c0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  %2 = tensor.pad %a low[%c2] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, tensor<?xf32>
}

// CHECK-LABEL: @concats
// CHECK-NEXT: %[[TWICE:.+]] = tensor.concat dim(0) %arg0, %arg0 :
// CHECK-NEXT: return %arg0, %[[TWICE]]
func.func @concats(%a: tensor<4xf32>, %none: tensor<0xf32>) -> (tensor<4xf32>, tensor<8xf32>) {
  %0 = tensor.concat dim(0) %none, %a : (tensor<0xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = tensor.concat dim(0) %a, %none, %a : (tensor<4xf32>, tensor<0xf32>, tensor<4xf32>) -> tensor<8xf32>
  return %0, %1 : tensor<4xf32>, tensor<8xf32>
}

// CHECK-LABEL: @pads_of_pads
// CHECK-NEXT: %[[SAME:.+]] = tensor.pad %arg0 low[3] high[1]
// CHECK: tensor.pad %[[SAME]] low[1] high[1]
func.func @pads_of_pads(%a: tensor<4xf32>, %x: f32, %y: f32) -> tensor<10xf32> {
  %0 = tensor.pad %a low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  %1 = tensor.pad %0 low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<6xf32> to tensor<8xf32>
  %2 = tensor.pad %1 low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %y : f32
  } : tensor<8xf32> to tensor<10xf32>
  return %2 : tensor<10xf32>
}

// It has no elements, but its strides would overflow.
// CHECK-LABEL: @huge_empty_splat(
// CHECK-NOT: dense<
// CHECK: return
func.func private @huge_empty_splat(%c: i1, %x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %one = arith.constant 1.0 : f32
  %r = scf.if %c -> tensor<?x?xf32> {
    %huge = tensor.splat %one : tensor<9223372036854775807x0xf32>
    %loose = tensor.cast %huge : tensor<9223372036854775807x0xf32> to tensor<?x?xf32>
    scf.yield %loose : tensor<?x?xf32>
  } else {
    scf.yield %x : tensor<?x?xf32>
  }
  return %r : tensor<?x?xf32>
}

// As a constant, it would take 32 GiB even though the branch never runs.
// CHECK-LABEL: @huge_splat(
// CHECK: scf.if
// CHECK-NEXT: tensor.splat
func.func @huge_splat(%n: index, %x: tensor<?xf32>) -> tensor<?xf32> {
  %one = arith.constant 1.0 : f32
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %square = arith.muli %n, %n : index
  %rest = arith.andi %square, %c3 : index
  %never = arith.cmpi eq, %rest, %c2 : index
  %r = scf.if %never -> tensor<?xf32> {
    %huge = tensor.splat %one : tensor<8589934592xf32>
    %loose = tensor.cast %huge : tensor<8589934592xf32> to tensor<?xf32>
    scf.yield %loose : tensor<?xf32>
  } else {
    scf.yield %x : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
