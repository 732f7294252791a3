// Names, aliases and layout are those of mlir-opt, in every form.
// RUN: pleat opt %s | FileCheck %s
// RUN: pleat opt --mlir-print-op-generic %s | FileCheck --check-prefix=GENERIC %s
// RUN: pleat opt --mlir-print-debuginfo %s | FileCheck --check-prefix=DEBUG %s
// RUN: pleat opt --mlir-print-local-scope --mlir-elide-elementsattrs-if-larger=2 %s \
// RUN:   | FileCheck --check-prefix=LOCAL %s

// DEFINE: %{flags} =
// DEFINE: %{compare} = pleat opt %{flags} %s -o %t && \
// DEFINE:   mlir-opt --allow-unregistered-dialect %{flags} %s | diff - %t
// RUN: %if mlir-opt %{ %{compare} %}
// REDEFINE: %{flags} = --mlir-print-op-generic
// RUN: %if mlir-opt %{ %{compare} %}
// REDEFINE: %{flags} = --mlir-print-debuginfo
// RUN: %if mlir-opt %{ %{compare} %}
// REDEFINE: %{flags} = --mlir-print-local-scope --mlir-elide-elementsattrs-if-larger=2
// RUN: %if mlir-opt %{ %{compare} %}

// Aliases are numbered as they are printed; a generic op is searched from the inside out.
// CHECK:      #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (d0 + 3)>
// CHECK-NEXT: #map2 = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: #set = affine_set<(d0) : (d0 >= 0)>
// CHECK-NEXT: module {
#unused = affine_map<(i) -> (i + 9)>
#shifted = affine_map<(i) -> (i + 1)>
!buffer = memref<4xf32, #shifted>

// CHECK-NEXT: func.func private @declared(memref<4xf32, #map> {a.b}) -> (i1 {a.c})
// LOCAL: @declared(memref<4xf32, affine_map<(d0) -> (d0 + 1)>> {a.b})
func.func private @declared(!buffer {a.b}) -> (i1 {a.c})

// A region goes on from the numbers of the whole region around it.
// CHECK-NEXT: func.func @names(%arg0: i1) {
// CHECK-NEXT:   %cst = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
// CHECK-NEXT:   %0:2 = "a.pair"() ({
// CHECK-NEXT:   ^bb0(%arg1: i1):
// CHECK-NEXT:     %cst_1 = arith.constant 1.000000e+00 : f32
// CHECK-NEXT:     %2 = "a.inner"() {a = #map1} : () -> i1
// CHECK-NEXT:   }, {
// CHECK-NEXT:   }) {a = #map2, b = #set} : () -> (i1, i1)
// CHECK-NEXT:   %cst_0 = arith.constant dense_resource<used> : tensor<1xi8>
// CHECK-NEXT:   cf.cond_br %0#1, ^bb2, ^bb2
// CHECK-NEXT: ^bb1:  // no predecessors
// CHECK-NEXT:   "a.use"(%1) <{p = 1 : i64}> : (i1) -> ()
// CHECK-NEXT: ^bb2:  // 2 preds: ^bb0, ^bb0
// CHECK-NEXT:   %1 = arith.xori %arg0, %0#0 : i1
// GENERIC: "arith.xori"(%arg0, %1#0) : (i1, i1) -> i1
// LOCAL: dense_resource<__elided__> : tensor<3xi8>
// DEBUG: #[[ARGUMENT:loc[0-9]*]] = loc("argument")
// DEBUG: func.func @names(%arg0: i1 loc("argument"))
// DEBUG-NEXT: tensor<3xi8> loc(#[[CALL:loc[0-9]*]])
// DEBUG: #[[CALLER:loc[0-9]*]] = loc("model.py":7:4)
// DEBUG: #[[CALL]] = loc(callsite(#[[ARGUMENT]] at #[[CALLER]]))
func.func @names(%flag: i1 loc("argument")) {
  %list = arith.constant dense<[1, 2, 3]> : tensor<3xi8> loc(#defined_later)
  %first, %second = "a.pair"() ({
  ^entry(%inner: i1):
    %one = arith.constant 1.0 : f32
    %value = "a.inner"() {a = affine_map<(i) -> (i + 3)>} : () -> i1
  }, {}) {b = affine_set<(i) : (i >= 0)>, a = affine_map<(i) -> (i + 2)>} : () -> (i1, i1)
  %blob = arith.constant dense_resource<used> : tensor<1xi8>
  cf.cond_br %second, ^exit, ^exit
^dead:
  "a.use"(%later) <{p = 1}> : (i1) -> ()
^exit:
  %later = arith.xori %flag, %first : i1
  return
}
#defined_later = loc(callsite("argument" at "model.py":7:4))

// CHECK:      dialect_resources: {
// CHECK-NEXT:   builtin: {
// CHECK-NEXT:     used: "0x40000000AB"
// CHECK-NEXT:   }
// CHECK-NEXT: },
// CHECK-NEXT: external_resources: {
// CHECK-NEXT:   tool: {
// CHECK-NEXT:     flag: true,
// CHECK-NEXT:     text: "x"
// LOCAL-NOT: dialect_resources
{-#
  external_resources: {tool: {flag: true, text: "x"}},
  dialect_resources: {builtin: {unused: "0x0100000005", used: "0x40000000ab"}}
#-}
