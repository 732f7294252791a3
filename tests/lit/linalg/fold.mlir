// RUN: pleat opt --canonicalize %s -o %t
// RUN: FileCheck %s < %t
// RUN: pleat check %s %t

#same = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>

// CHECK-LABEL: @transposes
// CHECK-NEXT: linalg.transpose ins(%arg0 {{.*}} outs(%arg2 {{.*}} permutation = [1, 0, 2]
// CHECK-NEXT: return
func.func @transposes(%a: tensor<2x3x4xf32>, %b: tensor<3x4x2xf32>, %c: tensor<3x2x4xf32>) -> tensor<3x2x4xf32> {
  %0 = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%b : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %1 = linalg.transpose ins(%0 : tensor<3x4x2xf32>) outs(%c : tensor<3x2x4xf32>) permutation = [0, 2, 1]
  return %1 : tensor<3x2x4xf32>
}

// CHECK-LABEL: @broadcasts
// CHECK-NEXT: linalg.broadcast ins(%arg0 {{.*}} outs(%arg2 {{.*}} dimensions = [0, 2]
// CHECK-NEXT: return
func.func @broadcasts(%a: tensor<3xf32>, %b: tensor<3x4xf32>, %c: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %0 = linalg.broadcast ins(%a : tensor<3xf32>) outs(%b : tensor<3x4xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<3x4xf32>) outs(%c : tensor<2x3x4xf32>) dimensions = [0]
  return %1 : tensor<2x3x4xf32>
}

// CHECK-LABEL: @uniform
// CHECK-NEXT: %[[TWOS:.+]] = arith.constant dense<2.000000e+00> : tensor<3x2xf32>
// CHECK-NEXT: %[[FILL:.+]] = linalg.fill ins(%arg0 : f32) outs(%arg2 :
// CHECK-NEXT: return %[[FILL]], %[[TWOS]]
func.func private @uniform(%x: f32, %a: tensor<2x3xf32>, %b: tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = linalg.transpose ins(%0 : tensor<2x3xf32>) outs(%b : tensor<3x2xf32>) permutation = [1, 0]
  %twos = arith.constant dense<2.0> : tensor<3xf32>
  %e = tensor.empty() : tensor<3x2xf32>
  %2 = linalg.broadcast ins(%twos : tensor<3xf32>) outs(%e : tensor<3x2xf32>) dimensions = [1]
  return %1, %2 : tensor<3x2xf32>, tensor<3x2xf32>
}

// CHECK-LABEL: @copies
// CHECK-NEXT: %[[SWAPPED:.+]] = linalg.generic
// CHECK: %[[COPY:.+]] = linalg.copy ins(%arg0 {{.*}} outs(%arg1
// CHECK-NEXT: return %arg0, %[[SWAPPED]], %arg0, %[[COPY]]
func.func @copies(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) {
  %e = tensor.empty() : tensor<2x2xf32>
  %0 = linalg.generic {indexing_maps = [#swap, #swap], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  %1 = linalg.generic {indexing_maps = [#swap, #same], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<2x2xf32>) outs(%b : tensor<2x2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  %2 = linalg.copy ins(%a : tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = linalg.copy ins(%a : tensor<2x2xf32>) outs(%b : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0, %1, %2, %3 : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @unit_loop
// CHECK-NOT: linalg.index 0
// CHECK: %[[J:.+]] = linalg.index 1
// CHECK-NEXT: linalg.yield %[[J]]
func.func @unit_loop(%a: tensor<1x4xindex>) -> tensor<1x4xindex> {
  %0 = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%a : tensor<1x4xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %j, %i : index
    linalg.yield %sum : index
  } -> tensor<1x4xindex>
  return %0 : tensor<1x4xindex>
}

// The second op would be invalid without its cast, though it may never run.
// CHECK-LABEL: @input_casts
// CHECK: linalg.exp ins(%arg0 : tensor<4xf32>)
// CHECK: linalg.exp ins(%cast : tensor<?xf32>)
func.func private @input_casts(%a: tensor<4xf32>, %b: tensor<5xf32>) -> (tensor<4xf32>, tensor<5xf32>) {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %1 = linalg.exp ins(%0 : tensor<?xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  %2 = linalg.exp ins(%0 : tensor<?xf32>) outs(%b : tensor<5xf32>) -> tensor<5xf32>
  return %1, %2 : tensor<4xf32>, tensor<5xf32>
}

// CHECK-LABEL: @tilings
// CHECK-NEXT: %[[UNPACKED:.+]] = linalg.unpack %arg1
// CHECK-NEXT: %[[PADDED:.+]] = linalg.pack %[[UNPACKED]] padding_value
// CHECK-NEXT: return %arg0, %[[PADDED]], %arg1
func.func @tilings(%a: tensor<6xf32>, %b: tensor<2x4xf32>, %c: tensor<8xf32>, %x: f32) -> (tensor<6xf32>, tensor<2x4xf32>, tensor<2x4xf32>) {
  %0 = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<6xf32> -> tensor<2x4xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xf32> -> tensor<6xf32>
  %2 = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xf32> -> tensor<6xf32>
  %3 = linalg.pack %2 padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<6xf32> -> tensor<2x4xf32>
  %4 = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [4] into %c : tensor<2x4xf32> -> tensor<8xf32>
  %5 = linalg.pack %4 inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x4xf32>
  return %1, %3, %5 : tensor<6xf32>, tensor<2x4xf32>, tensor<2x4xf32>
}
