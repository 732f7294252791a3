// A slice that only its casts make valid keeps them, since the static op would be invalid.
// RUN: pleat opt --linalg-fold-unit-extent-dims %s | pleat opt | FileCheck %s
// RUN: pleat opt --fuse-reshapes=by=expansion %s | pleat opt | FileCheck %s

// CHECK-LABEL: @past_the_end(
// CHECK: tensor.insert_slice {{.*}} : tensor<3xf32> into tensor<?xf32>
func.func @past_the_end(%part: tensor<3xf32>, %whole: tensor<8xf32>) -> tensor<?xf32> {
  %hidden = tensor.cast %whole : tensor<8xf32> to tensor<?xf32>
  %r = tensor.insert_slice %part into %hidden[6] [3] [1] : tensor<3xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}
