// Every chunk has an output, an empty one if it is refused. Lines count from the top of the file.

// RUN: not pleat opt --split-input-file %s 2> %t | FileCheck %s
// RUN: FileCheck --check-prefix=ERROR --implicit-check-not=error: %s < %t

// CHECK:       module {
// CHECK-NEXT:    @first
// CHECK-NEXT:    @after_ruler
// CHECK-NEXT:  }
// CHECK-EMPTY:
// CHECK-NEXT:  {{^// -{5}$}}
// CHECK-NEXT:  {{^// -{5}$}}
// CHECK-NEXT:  module {
// CHECK-NEXT:  }
// CHECK-EMPTY:
// CHECK-NEXT:  {{^// -{5}$}}
// CHECK-NEXT:  module {
// CHECK-NEXT:    @first
// CHECK-NEXT:  }

func.func private @first()
// ------------------------------
func.func private @after_ruler()

// -----

// ERROR: split.mlir:[[@LINE+1]]:27: error:
func.func private @broken(%)

  // ----- An empty chunk follows.
// -----

func.func private @first()
