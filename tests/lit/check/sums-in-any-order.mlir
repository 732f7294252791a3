// Folding puts the terms of a sum in another order, in which a part of it overflows.
// RUN: pleat opt --canonicalize %s | pleat check %s - --shapes 'index=-9223372036854775808, index=7, index=3'
func.func @f(%a: index, %b: index, %c: index) -> index {
  %sum = affine.apply affine_map<(d0, d1)[s0] -> (d0 + d1 - s0)>(%a, %b)[%c]
  return %sum : index
}
