// RUN: pleat opt --canonicalize --check=strict %s | FileCheck %s
// RUN: %if mlir-opt %{ pleat opt --canonicalize %s | mlir-opt %}

// Constants that open the function stay. Others go in front, and then those that folds make.
// CHECK-LABEL: @constant_order(
// CHECK-NEXT: %c5_i32 =
// CHECK-NEXT: %c4_i32 =
// CHECK-NEXT: %c3_i32 =
// CHECK-NEXT: %c1_i32 =
// CHECK-NEXT: %c2_i32 =
// CHECK-NEXT: arith.divui
func.func @constant_order(%x: i32) -> (i32, i32, i32, i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = arith.divui %x, %two : i32
  %three = arith.constant 3 : i32
  %five = arith.addi %two, %three : i32
  %four = arith.constant 4 : i32
  %again = arith.constant 1 : i32
  return %a, %again, %three, %four, %five : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @elements(
// CHECK-DAG: %[[ROOTS:.*]] = arith.constant dense<[2.000000e+00, 3.000000e+00]> : tensor<2xf32>
// CHECK-DAG: %[[ABOVE:.*]] = arith.constant dense<[false, true]> : tensor<2xi1>
// CHECK-DAG: %[[SPLAT:.*]] = arith.constant dense<6> : vector<8xi8>
// CHECK: return %[[ROOTS]], %[[ABOVE]], %[[SPLAT]]
func.func @elements() -> (tensor<2xf32>, tensor<2xi1>, vector<8xi8>) {
  %squares = arith.constant dense<[4.0, 9.0]> : tensor<2xf32>
  %five = arith.constant dense<5.0> : tensor<2xf32>
  %roots = math.sqrt %squares : tensor<2xf32>
  %above = arith.cmpf ogt, %squares, %five : tensor<2xf32>
  %three = arith.constant dense<3> : vector<8xi8>
  %six = arith.addi %three, %three : vector<8xi8>
  return %roots, %above, %six : tensor<2xf32>, tensor<2xi1>, vector<8xi8>
}

// CHECK-LABEL: @poison_and_undefined_stay(
// CHECK: arith.divsi
// CHECK-NEXT: arith.shli
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.remui
func.func private @poison_and_undefined_stay() -> (i8, i8, i8, tensor<2xi8>) {
  %zero = arith.constant 0 : i8
  %large = arith.constant 100 : i8
  %some_zero = arith.constant dense<[1, 0]> : tensor<2xi8>
  %a = arith.divsi %large, %zero : i8
  %b = arith.shli %large, %large : i8
  %c = arith.addi %large, %large overflow<nsw> : i8
  %d = arith.remui %some_zero, %some_zero : tensor<2xi8>
  return %a, %b, %c, %d : i8, i8, i8, tensor<2xi8>
}

// CHECK-LABEL: @targets_differ(
// CHECK: index.divu
// CHECK-NEXT: index.sizeof
// CHECK-NEXT: arith.truncf
// CHECK-NEXT: arith.negf
// CHECK-NEXT: return %idx4,
func.func @targets_differ() -> (index, index, index, f8E4M3FN, f16) {
  %two = index.constant 2
  %huge = index.constant 4294967296
  %sum = index.add %two, %two
  %half = index.divu %huge, %two
  %width = index.sizeof
  %thousand = arith.constant 1000.0 : f32
  %tiny = arith.truncf %thousand : f32 to f8E4M3FN
  %nan = arith.constant 0x7E01 : f16
  %negated = arith.negf %nan : f16
  return %sum, %half, %width, %tiny, %negated : index, index, index, f8E4M3FN, f16
}

// CHECK-LABEL: @integers(
// CHECK: %[[A:.*]] = arith.subi %c3_i32, %arg0
// CHECK-NEXT: %[[B:.*]] = arith.muli %arg0, %c10_i32
// CHECK-NEXT: %[[C:.*]] = arith.cmpi sle, %arg0, %c2_i32
// CHECK-NEXT: %[[D:.*]] = arith.muli %arg0, %arg1
// CHECK-NEXT: return %[[A]], %[[B]], %[[C]], %arg0, %[[D]]
func.func @integers(%x: i32, %y: i32) -> (i32, i32, i1, i32, i32) {
  %two = arith.constant 2 : i32
  %five = arith.constant 5 : i32
  %true = arith.constant true
  %0 = arith.addi %two, %x : i32
  %a = arith.subi %five, %0 : i32
  %1 = arith.muli %x, %two : i32
  %b = arith.muli %five, %1 : i32
  %2 = arith.cmpi slt, %two, %x : i32
  %c = arith.xori %2, %true : i1
  %3 = arith.muli %x, %five overflow<nsw> : i32
  %same = arith.divsi %3, %five : i32
  %d, %high = arith.mului_extended %x, %y : i32
  return %a, %b, %c, %same, %d : i32, i32, i1, i32, i32
}

// x + 0 is not x for -0, x * 0 is not 0 for a NaN, and sums do not associate.
// CHECK-LABEL: @floats(
// CHECK: %[[A:.*]] = arith.addf %arg0,
// CHECK-NEXT: %[[B:.*]] = arith.mulf %arg0,
// CHECK-NEXT: arith.addf %arg0,
// CHECK-NEXT: %[[C:.*]] = arith.addf
// CHECK-NEXT: return %arg0, %[[A]], %[[B]], %[[C]]
func.func @floats(%x: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %0 = arith.mulf %one, %x : f32
  %same = arith.subf %0, %zero : f32
  %a = arith.addf %x, %zero : f32
  %b = arith.mulf %x, %zero fastmath<fast> : f32
  %1 = arith.addf %x, %one : f32
  %c = arith.addf %1, %one : f32
  return %same, %a, %b, %c : f32, f32, f32, f32
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %[[A:.*]] = arith.extui %arg0 : i8 to i32
// CHECK-NEXT: arith.index_cast %arg1 : index to i8
// CHECK-NEXT: %[[LOSSY:.*]] = arith.index_cast
// CHECK-NEXT: return %[[A]], %arg0, %[[LOSSY]], %arg2, %arg2
func.func @casts(%b: i8, %n: index, %h: f16) -> (i32, i8, index, f16, f16) {
  %0 = arith.extui %b : i8 to i16
  %1 = arith.extsi %0 : i16 to i64
  %a = arith.trunci %1 : i64 to i32
  %2 = arith.index_cast %b : i8 to index
  %exact = arith.index_cast %2 : index to i8
  %3 = arith.index_cast %n : index to i8
  %lossy = arith.index_cast %3 : i8 to index
  %4 = arith.extf %h : f16 to f32
  %back = arith.truncf %4 : f32 to f16
  %5 = arith.bitcast %h : f16 to i16
  %bits = arith.bitcast %5 : i16 to f16
  return %a, %exact, %lossy, %back, %bits : i32, i8, index, f16, f16
}

// CHECK-LABEL: @conversion_and_back(
// CHECK-NEXT: return %arg0
func.func private @conversion_and_back(%b: i8) -> i8 {
  %0 = builtin.unrealized_conversion_cast %b : i8 to si8
  %1 = builtin.unrealized_conversion_cast %0 : si8 to i8
  return %1 : i8
}

// CHECK-LABEL: @complex(
// CHECK-NEXT: return %arg1
func.func @complex(%x: f32, %y: f32) -> f32 {
  %0 = complex.create %x, %y : complex<f32>
  %1 = complex.neg %0 : complex<f32>
  %2 = complex.neg %1 : complex<f32>
  %3 = complex.im %2 : complex<f32>
  return %3 : f32
}

// Whatever rounds to 8 bits or fewer stays: a product, a conversion, and a sign that the format
// lacks. What is exact is folded.
// CHECK-LABEL: @narrow_floats(
// CHECK: %[[SIX:.*]] = arith.constant 6.000000e+00 : f4E2M1FN
// CHECK: %[[PRODUCT:.*]] = arith.mulf
// CHECK-NEXT: %[[FROM_INTEGER:.*]] = arith.sitofp
// CHECK-NEXT: %[[NEGATED:.*]] = arith.negf
// CHECK-NEXT: return %[[SIX]], %[[PRODUCT]], %[[FROM_INTEGER]], %[[NEGATED]], %true
func.func @narrow_floats() -> (f4E2M1FN, f4E2M1FN, f8E4M3FN, f8E8M0FNU, i1) {
  %three = arith.constant 3.0 : f4E2M1FN
  %six = arith.addf %three, %three : f4E2M1FN
  %nine = arith.mulf %three, %three : f4E2M1FN
  %thousand = arith.constant 1000 : i32
  %large = arith.sitofp %thousand : i32 to f8E4M3FN
  %least = arith.constant 0x00 : f8E8M0FNU
  %negated = arith.negf %least : f8E8M0FNU
  %normal = math.isnormal %least : f8E8M0FNU
  return %six, %nine, %large, %negated, %normal : f4E2M1FN, f4E2M1FN, f8E4M3FN, f8E8M0FNU, i1
}
