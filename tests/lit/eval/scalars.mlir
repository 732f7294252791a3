// Scalars of each width, and how poison and uninitialised values spread.
// RUN: pleat run --engine=reference %s --entry widths | FileCheck %s --check-prefix WIDTHS
// RUN: pleat run --engine=reference %s --entry wide | FileCheck %s --check-prefix WIDE
// RUN: pleat run --engine=reference %s --entry undefined | FileCheck %s --check-prefix UNDEFINED --match-full-lines
// RUN: pleat run --engine=reference %s --entry constants | FileCheck %s --check-prefix CONSTANTS --match-full-lines

// WIDTHS: i3 = -3
// WIDTHS: i24 = -8388608
// WIDTHS: f16 = 2048
// WIDTHS: bf16 = 256
// WIDTHS: f64 = 0.30000000000000004
// WIDTHS: complex<f32> = (-3, 4)
// WIDTHS: index = -1
func.func @widths() -> (i3, i24, f16, bf16, f64, complex<f32>, index) {
  %two = arith.constant 2 : i3
  %three = arith.constant 3 : i3
  %i3 = arith.addi %two, %three : i3
  %top = arith.constant dense<[8388607, 1]> : tensor<2xi24>
  %c0 = index.constant 0
  %c1 = index.constant 1
  %a = tensor.extract %top[%c0] : tensor<2xi24>
  %b = tensor.extract %top[%c1] : tensor<2xi24>
  %i24 = arith.addi %a, %b : i24
  %h = arith.constant 2048.0 : f16
  %h1 = arith.constant 1.0 : f16
  %f16 = arith.addf %h, %h1 : f16
  %g = arith.constant 256.0 : bf16
  %g1 = arith.constant 1.0 : bf16
  %bf16 = arith.addf %g, %g1 : bf16
  %x = arith.constant 0.1 : f64
  %y = arith.constant 0.2 : f64
  %f64 = arith.addf %x, %y : f64
  %z = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %square = complex.mul %z, %z : complex<f32>
  %less = index.sub %c0, %c1
  return %i3, %i24, %f16, %bf16, %f64, %square, %less : i3, i24, f16, bf16, f64, complex<f32>, index
}

// WIDE: i128 = -36893488147419103231
// WIDE: i128 = poison
// WIDE: [-1, 11529215046068469760]
// WIDE: i128 = 65
// WIDE: f64 = 1.8446744073709552e+19
func.func @wide() -> (i128, i128, tensor<2xi100>, i128, f64) {
  %ones = arith.constant -1 : i64
  %word = arith.extui %ones : i64 to i128
  %square = arith.muli %word, %word overflow<nuw> : i128
  %wrapped = arith.muli %word, %word overflow<nsw> : i128
  %x = arith.constant dense<[-3, 34587645138205409280]> : tensor<2xi100>
  %three = arith.constant dense<3> : tensor<2xi100>
  %third = arith.divsi %x, %three : tensor<2xi100>
  %bit = arith.constant 36893488147419103232 : i128
  %zeros = math.cttz %bit : i128
  %float = arith.uitofp %word : i128 to f64
  return %square, %wrapped, %third, %zeros, %float : i128, i128, tensor<2xi100>, i128, f64
}

// UNDEFINED: [2, poison]
// UNDEFINED: [2, 8]
// UNDEFINED: [uninitialised, 13]
func.func @undefined() -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
  %ones = arith.constant dense<1> : tensor<2xi8>
  %by = arith.constant dense<[1, 8]> : tensor<2xi8>
  %shifted = arith.shli %ones, %by : tensor<2xi8>
  %first = arith.constant dense<[true, false]> : tensor<2xi1>
  %chosen = arith.select %first, %shifted, %by : tensor<2xi1>, tensor<2xi8>
  %empty = tensor.empty() : tensor<2xi8>
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i8
  %half = tensor.insert %five into %empty[%c1] : tensor<2xi8>
  %sum = arith.addi %half, %by : tensor<2xi8>
  return %shifted, %chosen, %sum : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
}

// CONSTANTS: [0, 7, 0, 9]
// CONSTANTS: [1, 2]
// CONSTANTS: [(1, 2), (3, 4)]
func.func @constants() -> (tensor<4xi32>, tensor<2xi16>, tensor<2xcomplex<f32>>) {
  %sparse = arith.constant sparse<[[1], [3]], [7, 9]> : tensor<4xi32>
  %resource = arith.constant dense_resource<data> : tensor<2xi16>
  %complex = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  return %sparse, %resource, %complex : tensor<4xi32>, tensor<2xi16>, tensor<2xcomplex<f32>>
}

{-# dialect_resources: { builtin: { data: "0x0200000001000200" } } #-}
