// A write that may lie past the end of a unit dim is a loop of one round or none.
// RUN: pleat check --engine=reference,native %s %s --shapes '2: i32=1'
// RUN: pleat check --engine=reference,native --any-size %s %s --shapes '2: i32=1'
// RUN: pleat check --engine=reference,native %s %s --shapes '2: i32=0' --entry whole
func.func @whole(%x: tensor<1xi32>, %v: vector<1xi32>, %at: i32) -> tensor<1xi32> {
  %i = arith.index_castui %at : i32 to index
  %y = vector.transfer_write %v, %x[%i] : vector<1xi32>, tensor<1xi32>
  return %y : tensor<1xi32>
}

func.func @column(%x: tensor<4x1xi32>, %s: i32, %at: i32) -> tensor<4x1xi32> {
  %c0 = arith.constant 0 : index
  %i = arith.index_castui %at : i32 to index
  %v = vector.broadcast %s : i32 to vector<4x1xi32>
  %y = vector.transfer_write %v, %x[%c0, %i] : vector<4x1xi32>, tensor<4x1xi32>
  return %y : tensor<4x1xi32>
}
