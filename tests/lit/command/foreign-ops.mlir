// RUN: pleat opt -O %s 2> %t.remarks | FileCheck %s --check-prefixes CHECK,USUAL
// RUN: FileCheck %s --check-prefix REMARK --implicit-check-not remark: < %t.remarks
// RUN: pleat opt -O %s --pure-ops=my.other,my.scale --function-ops=my.func --enterable-ops=my.region \
// RUN:   2> %t.remarks | FileCheck %s --check-prefixes CHECK,TOLD
// RUN: not grep remark %t.remarks
// RUN: pleat explain --dot --function-ops=my.func --enterable-ops=my.region %s | grep 'label="@my.func"'
// RUN: pleat opt --print-sizes %s -o /dev/null 2>&1 | grep 'sizes of @entry'
// RUN: not pleat opt --pure-ops=util.return %s 2>&1 | FileCheck %s --check-prefix END
// END: 'util.return' op ends a block of 'util.func', and so cannot be declared pure

// CHECK-LABEL: sym_name = "entry"
// CHECK:         "util.return"(%arg0)
"util.func"() <{sym_name = "entry"}> ({
^bb0(%x: tensor<6x4xf32>):
  %a = tensor.collapse_shape %x [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %b = tensor.expand_shape %a [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  "util.return"(%b) : (tensor<6x4xf32>) -> ()
}) : () -> ()

// A function is found at any depth, and a launch is entered.
// CHECK-LABEL: func.func @deep
// CHECK-NEXT:    "gpu.launch"
// CHECK-NEXT:      vector.print %arg0
"my.container"() ({
  builtin.module {
    "gpu.module"() ({
      func.func @deep(%v: vector<4xf32>) {
        "gpu.launch"() ({
          %w = vector.shape_cast %v : vector<4xf32> to vector<4xf32>
          vector.print %w : vector<4xf32>
          "gpu.terminator"() : () -> ()
        }) : () -> ()
        return
      }
    }) : () -> ()
  }
}) : () -> ()

// The constant of a function within another stays in it.
// CHECK-LABEL: func.func @outer
// CHECK-NEXT:    "my.func"
// TOLD-NEXT:       arith.constant dense<1> : vector<4xi8>
// USUAL:           vector.shape_cast
// CHECK:         "my.region"
// TOLD-NEXT:       "my.end"(%arg0)
// USUAL-NEXT:      vector.shape_cast
func.func @outer(%v: vector<4xf32>) {
  // REMARK: [[@LINE+1]]:3: remark: 'my.func' op is not known to hold ordinary code
  "my.func"() ({
    %c = arith.constant dense<1> : vector<2x2xi8>
    %w = vector.shape_cast %c : vector<2x2xi8> to vector<4xi8>
    "my.end"(%w) : (vector<4xi8>) -> ()
  }) : () -> ()
  // REMARK: [[@LINE+1]]:3: remark: 'my.region' op
  "my.region"() ({
    %w = vector.shape_cast %v : vector<4xf32> to vector<4xf32>
    "my.end"(%w) : (vector<4xf32>) -> ()
  }) : () -> ()
  return
}

// The region may run after the store, or many times, so it keeps its own load.
// CHECK-LABEL: func.func @reads
// CHECK-NEXT:    memref.load
// CHECK-NEXT:    "my.region"
// CHECK-NEXT:      memref.load
func.func @reads(%m: memref<f32>) -> f32 {
  %a = memref.load %m[] : memref<f32>
  "my.region"() ({
    %b = memref.load %m[] : memref<f32>
    "my.end"(%b) : (f32) -> ()
  }) : () -> ()
  return %a : f32
}

// CHECK-LABEL: func.func @scaled
// CHECK:         my.scale
// TOLD-NEXT:     math.absi
// USUAL-NEXT:    linalg.map { math.absi }
func.func @scaled(%x: tensor<24xi32>) -> tensor<24xi32> {
  %e = tensor.empty() : tensor<24xi32>
  %a = linalg.map ins(%x : tensor<24xi32>) outs(%e : tensor<24xi32>) (%p: i32, %o: i32) {
    %q = "my.scale"(%p) : (i32) -> i32
    linalg.yield %q : i32
  }
  %b = linalg.map { math.absi } ins(%a : tensor<24xi32>) outs(%e : tensor<24xi32>)
  return %b : tensor<24xi32>
}
