// A declared function's dynamic result has the sizes of its last argument of that type.
// RUN: pleat run %s --stand-ins --entry update --shapes 'tensor<2xf32>, tensor<5xf32>' --engine=reference \
// RUN:   | FileCheck %s
// RUN: pleat check %s %s --entry update --engine=reference,native
// CHECK: result 0: 5xf32

// The search for sizes does none of the work on 2^30 elements, and so finds the error at once.
// RUN: not pleat run %s --stand-ins --entry unknown --engine=reference --max-steps 100000 2>&1 \
// RUN:   | FileCheck %s --check-prefix UNKNOWN

func.func private @scatter(tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
func.func private @decode(tensor<1073741824xi8>) -> tensor<1073741824xi8>
func.func private @nonzero(tensor<?xf32>) -> tensor<?xi64>

func.func @update(%values: tensor<?xf32>, %destination: tensor<?xf32>) -> tensor<?xf32> {
  %r = call @scatter(%values, %destination) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @unknown(%weights: tensor<1073741824xi8>, %x: tensor<?xf32>) -> tensor<?xi64> {
  %w = call @decode(%weights) : (tensor<1073741824xi8>) -> tensor<1073741824xi8>
  // UNKNOWN: [[@LINE+1]]:8: error: {{.*}} @nonzero has no body, so the sizes of its result
  %r = call @nonzero(%x) : (tensor<?xf32>) -> tensor<?xi64>
  return %r : tensor<?xi64>
}
