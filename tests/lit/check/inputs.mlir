// Without --shapes, the inputs are ones that the function accepts.
// RUN: pleat check %s %s
// DEFINE: %{run} = pleat run --engine=reference %s --entry
// DEFINE: %{check} = 2>&1 | FileCheck %s --check-prefix

// RUN: %{run} product %{check} PRODUCT
// PRODUCT: ran with --shapes 'tensor<[[#M:]]x[[#K:]]xf32>,
// PRODUCT-SAME: tensor<[[#K]]x[[#N:]]xf32>,
// PRODUCT-SAME: tensor<[[#mul(M, N)]]xf32>'
func.func @product(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %flat: tensor<?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %b, %c1 : tensor<?x?xf32>
  %c = tensor.expand_shape %flat [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// RUN: %{run} large %{check} LARGE
// LARGE: ran with --shapes 'tensor<5000x[[#]]xf32>'
func.func @large(%x: tensor<?x?xf32>) -> tensor<5000x?xf32> {
  %r = tensor.cast %x : tensor<?x?xf32> to tensor<5000x?xf32>
  return %r : tensor<5000x?xf32>
}

// RUN: %{run} contiguous %{check} CONTIGUOUS
// CONTIGUOUS: ran with --shapes 'memref<[[#]]x[[#N:]]xf32,
// CONTIGUOUS-SAME: strided<{{\[}}[[#N]], 1], offset: [[#]]>>'
func.func @contiguous(%m: memref<?x?xf32, strided<[?, 1], offset: ?>>) -> memref<?xf32, strided<[?], offset: ?>> {
  %r = memref.collapse_shape %m [[0, 1]]
      : memref<?x?xf32, strided<[?, 1], offset: ?>> into memref<?xf32, strided<[?], offset: ?>>
  return %r : memref<?xf32, strided<[?], offset: ?>>
}

// Indices are in range, divisors are not 0, and other integers keep their whole range.
// RUN: %{run} lookup %{check} LOOKUP
// LOOKUP: ran with --shapes 'tensor<5xi32>, tensor<2000xi32>=0..4, tensor<2000xi8>=1..127'
#each = affine_map<(i) -> (i)>
func.func @lookup(%table: tensor<5xi32>, %keys: tensor<2000xi32>, %by: tensor<2000xi8>) -> tensor<2000xi32> {
  %r = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%by : tensor<2000xi8>) outs(%keys : tensor<2000xi32>) {
  ^bb0(%small: i8, %key: i32):
    %zero = arith.constant 0 : i32
    %is_natural = arith.cmpi sge, %key, %zero : i32
    cf.assert %is_natural, "negative key"
    %i = arith.index_cast %key : i32 to index
    %found = tensor.extract %table[%i] : tensor<5xi32>
    %divisor = arith.extsi %small : i8 to i32
    %part = arith.divsi %found, %divisor : i32
    linalg.yield %part : i32
  } -> tensor<2000xi32>
  return %r : tensor<2000xi32>
}

// Only positive inputs give this one a finite result.
func.func @root(%x: tensor<30x30xf32>) -> tensor<30xf32> {
  %roots = math.sqrt %x : tensor<30x30xf32>
  %zeros = arith.constant dense<0.0> : tensor<30xf32>
  %r = linalg.reduce { arith.addf } ins(%roots : tensor<30x30xf32>) outs(%zeros : tensor<30xf32>) dimensions = [1]
  return %r : tensor<30xf32>
}

// RUN: %{run} unranked %{check} UNRANKED
// UNRANKED: ran with --shapes 'tensor<[[#]]x2x3xf32>'
func.func @unranked(%x: tensor<*xf32>) -> tensor<?x2x3xf32> {
  %r = tensor.cast %x : tensor<*xf32> to tensor<?x2x3xf32>
  return %r : tensor<?x2x3xf32>
}

// RUN: %{run} given --shapes 'tensor<2xi8> = -3..-3, f32=1.5, index=7' %{check} GIVEN
// GIVEN: [-3, -3]
// GIVEN: f32 = 1.5
// GIVEN: index = 7
func.func @given(%x: tensor<?xi8>, %y: f32, %n: index) -> (tensor<?xi8>, f32, index) {
  return %x, %y, %n : tensor<?xi8>, f32, index
}

// RUN: not %{run} given --shapes 'tensor<2xi8>' %{check} COUNT
// RUN: not %{run} given --shapes 'tensor<2xi8>, f32, index,' %{check} COMMA
// COMMA: --shapes has 4 items
// RUN: not %{run} given --shapes '2x3, f32, index' %{check} SYNTAX
// RUN: not %{run} given --shapes 'tensor<2x3xi8>, f32, index' %{check} TYPE
// RUN: not %{run} given --shapes 'tensor<2xi8>=0..300, f32, index' %{check} VALUE
// COUNT: --shapes has 1 items, but @given has 3 arguments
// SYNTAX: --shapes has '2x3', which is no type
// TYPE: --shapes gives tensor<2x3xi8> for argument 0, which is tensor<?xi8>
// VALUE: --shapes gives tensor<2xi8> the value '0..300'

// RUN: not pleat run --engine=reference %s %{check} ENTRY
// ENTRY: the module has 7 public functions and no @main; choose one, as in --entry product
