// RUN: pleat opt --vector-unroll=shape=4 %s 2> %t | FileCheck %s
// RUN: grep -c 'is not unrolled: its elements are packed' %t | grep -x 6

// Element 4 of a vector of i1 is in its first byte, but element 4 of a memref is in the fifth.
// CHECK-LABEL: @bits(
// CHECK: vector.load {{.*}}, vector<16xi1>
// CHECK-COUNT-4: arith.select {{.*}} : vector<4xi1>, vector<4xf32>
func.func @bits(%m: memref<16xi1>, %x: vector<16xf32>, %y: vector<16xf32>, %i: index)
    -> vector<16xf32> {
  %k = vector.load %m[%i] : memref<16xi1>, vector<16xi1>
  %r = arith.select %k, %x, %y : vector<16xi1>, vector<16xf32>
  return %r : vector<16xf32>
}

// CHECK-LABEL: @odd_widths(
// CHECK-NEXT: vector.maskedload {{.*}} into vector<8xi4>
// CHECK-NEXT: vector.maskedstore {{.*}}, vector<8xi4>
// CHECK-NEXT: vector.transfer_read {{.*}}, vector<8xi24>
// CHECK-NEXT: vector.transfer_write {{.*}} : vector<8xi24>, tensor<16xi24>
// CHECK-NEXT: vector.store {{.*}}, vector<8xf80>
func.func @odd_widths(%a: memref<16xi4>, %b: tensor<16xi24>, %c: memref<16xf80>, %i: index,
                      %mask: vector<8xi1>, %x: vector<8xi4>, %y: i24, %z: vector<8xf80>)
    -> tensor<16xi24> {
  %0 = vector.maskedload %a[%i], %mask, %x : memref<16xi4>, vector<8xi1>, vector<8xi4> into vector<8xi4>
  vector.maskedstore %a[%i], %mask, %0 : memref<16xi4>, vector<8xi1>, vector<8xi4>
  %1 = vector.transfer_read %b[%i], %y : tensor<16xi24>, vector<8xi24>
  %2 = vector.transfer_write %1, %b[%i] : vector<8xi24>, tensor<16xi24>
  vector.store %z, %c[%i] : memref<16xf80>, vector<8xf80>
  return %2 : tensor<16xi24>
}

// A gather has an address for each element, and bytes are not packed.
// CHECK-LABEL: @not_packed(
// CHECK-COUNT-2: vector.gather {{.*}} into vector<4xi1>
// CHECK-COUNT-2: vector.load {{.*}}, vector<4xi8>
func.func @not_packed(%a: memref<16xi1>, %b: memref<16xi8>, %i: index, %at: vector<8xi32>,
                      %mask: vector<8xi1>) -> (vector<8xi1>, vector<8xi8>) {
  %0 = vector.gather %a[%i] [%at], %mask, %mask
      : memref<16xi1>, vector<8xi32>, vector<8xi1>, vector<8xi1> into vector<8xi1>
  %1 = vector.load %b[%i] : memref<16xi8>, vector<8xi8>
  return %0, %1 : vector<8xi1>, vector<8xi8>
}
