// The text of another dialect's type or attribute is kept, with the aliases and blobs that it uses.
// RUN: pleat opt %s -o %t && FileCheck %s < %t
// RUN: pleat opt %t | diff - %t
// RUN: pleat opt --mlir-print-local-scope %s | FileCheck --check-prefix=LOCAL %s

// CHECK:      #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: !word = i32
// CHECK-NEXT: #layout = #foo.layout<#map, "#unused">
// CHECK-NEXT: module {
#unused = 1
#map = affine_map<(i) -> (i + 1)>
!word = i32
#layout = #foo.layout<#map, "#unused">

// CHECK-NEXT: "foo.op"() {a = #map1, b = #map, c = #foo.data<dense_resource<blob>>}
// CHECK-SAME: -> !foo.buffer<!word->#layout>
// LOCAL: -> !foo.buffer<i32->#foo.layout<affine_map<(d0) -> (d0 + 1)>, "#unused">>
%0 = "foo.op"() {a = affine_map<(i) -> (i + 2)>, b = #map, c = #foo.data<dense_resource<blob>>}
    : () -> !foo.buffer<!word->#layout>

// An unknown op may be a symbol table.
// CHECK: func.call @inner()
"foo.module"() ({
  func.func @inner() {
    "func.call"() <{callee = @inner}> : () -> ()
    "foo.loop"() ({ func.call @inner() : () -> () }) : () -> ()
    return
  }
}) : () -> ()

// CHECK:      builtin: {
// CHECK-NEXT:   blob: "0x0100000005"
// CHECK-NEXT: },
// CHECK-NEXT: foo: {
// CHECK-NEXT:   own: "0x0100000006"
{-# dialect_resources: {foo: {own: "0x0100000006"}, builtin: {blob: "0x0100000005"}} #-}
