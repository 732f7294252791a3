// Numbered items fix some arguments, and the note on a long signature lists only what was open.
// RUN: pleat run %s --shapes '8: tensor<3xf32>, index=2' 2>&1 | FileCheck %s
// CHECK: ran with --shapes '0: tensor<{{[0-9]}}xi1>, 8: tensor<3xf32>, 9: index=2'
// CHECK: result 0: 3xf32
// CHECK: result 1: index = 2

// RUN: not pleat run %s --shapes '9: index=2, f32' 2>&1 | FileCheck %s --check-prefix PAST
// PAST: --shapes has an item for argument 10, but @main has 10 arguments
// RUN: not pleat run %s --shapes '1: f32, 1: f32' 2>&1 | FileCheck %s --check-prefix TWICE
// TWICE: --shapes has two items for argument 1

// RUN: pleat emit-c %s --shapes '0: tensor<2xi1>' | FileCheck %s --check-prefix OPEN
// OPEN:      model_measure(model_sizes *sizes,
// OPEN-NEXT:   int64_t argument8_size0,
// OPEN-NEXT:   int64_t argument9);
// RUN: pleat emit-c %s --shapes '0: tensor<2xi1>, 8: tensor<3xf32>, index=2' | not grep model_measure

func.func @main(%mask: tensor<?xi1>, %a: f32, %b: f32, %c: f32, %d: f32, %e: f32, %f: f32, %g: f32,
                %x: tensor<?xf32>, %n: index) -> (tensor<?xf32>, index) {
  return %x, %n : tensor<?xf32>, index
}
