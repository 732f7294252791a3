// Which functions a pass reaches, in what order passes run, and mistakes in a pipeline.

// RUN: pleat opt %s | FileCheck --check-prefixes=OUTER-KEPT,INNER-KEPT %s
// RUN: pleat opt --pass-pipeline='builtin.module()' %s \
// RUN:   | FileCheck --check-prefixes=OUTER-KEPT,INNER-KEPT %s
// RUN: pleat opt -cse %s | FileCheck --check-prefixes=OUTER,INNER %s
// RUN: pleat opt --pass-pipeline 'builtin.module(cse)' %s | FileCheck --check-prefixes=OUTER,INNER %s
// RUN: pleat opt --pass-pipeline='any(any(cse))' %s | FileCheck --check-prefixes=OUTER,INNER %s
// RUN: pleat opt --pass-pipeline='builtin.module(func.func(cse))' %s \
// RUN:   | FileCheck --check-prefixes=OUTER,INNER-KEPT %s
// RUN: pleat opt --pass-pipeline='builtin.module(builtin.module(func.func(cse)))' %s \
// RUN:   | FileCheck --check-prefixes=OUTER-KEPT,INNER %s

func.func private @declared()

// OUTER-KEPT:      @outer
// OUTER-KEPT-NEXT: arith.muli
// OUTER:           @outer
// OUTER-NEXT:      return
func.func @outer(%x: i32) {
  %dead = arith.muli %x, %x : i32
  return
}

// INNER-KEPT:      @inner
// INNER-KEPT-NEXT: arith.muli
// INNER:           @inner
// INNER-NEXT:      return
module {
  func.func @inner(%x: i32) {
    %dead = arith.muli %x, %x : i32
    return
  }
}

// RUN: pleat opt --cse %s --mlir-print-ir-after-all -o /dev/null --canonicalize=top-down \
// RUN:   --pass-pipeline=' builtin.module( func.func(cse, canonicalize{ max-iterations=3 }) )' \
// RUN:   --verify-each 2>&1 | FileCheck --check-prefix=ORDER %s
// ORDER:      // -----// IR Dump After cse //----- //
// ORDER-NEXT: module {
// ORDER:      After canonicalize
// ORDER:      After cse
// ORDER:      After canonicalize
// ORDER-NOT:  After

// Every option that mlir-opt lists for these passes, and values with braces and quotes.
// RUN: pleat opt %s --mlir-print-ir-after-all -o /dev/null -p 'builtin.module( \
// RUN:   canonicalize{ max-iterations=10 max-num-rewrites=-1 region-simplify="normal" \
// RUN:                 test-convergence=false top-down=true}, \
// RUN:   inline{default-pipeline=canonicalize{top-down=1 max-iterations=2} inlining-threshold=9 \
// RUN:          max-iterations=4 op-pipelines="func.func(cse) }" }, \
// RUN:   linalg-fold-unit-extent-dims{use-rank-reducing-slices=false})' 2>&1 \
// RUN:   | FileCheck --check-prefix=ALL-OPTIONS %s
// ALL-OPTIONS: After canonicalize
// ALL-OPTIONS: After inline
// ALL-OPTIONS: After linalg-fold-unit-extent-dims

// RUN: not pleat opt --pass-pipeline='builtin.module(func.func(ces))' %s 2>&1 \
// RUN:   | FileCheck --check-prefix=PASS %s
// PASS: error: unknown pass 'ces'; the nearest is 'cse'

// RUN: not pleat opt --canonicalize=topdown=true %s 2>&1 | FileCheck --check-prefix=OPTION %s
// OPTION: error: pass 'canonicalize' has no option 'topdown'; the nearest is 'top-down'

// RUN: not pleat opt --cse=fast %s 2>&1 | FileCheck --check-prefix=NO-OPTIONS %s
// NO-OPTIONS: error: pass 'cse' takes no options, but was given 'fast'

// RUN: not pleat opt --canonicalize='top-down region-simplify=wild' %s 2>&1 \
// RUN:   | FileCheck --check-prefix=CHOICE %s
// CHOICE: error: option 'region-simplify' of pass 'canonicalize' is one of normal|{{.*}}, not 'wild'

// RUN: not pleat opt --pass-pipeline='builtin.module(cse' %s 2>&1 | FileCheck --check-prefix=OPEN %s
// OPEN: error: expected ',' or ')' at character 19 of the pipeline 'builtin.module(cse'

// RUN: not pleat opt --pass-pipeline='cse{' %s 2>&1 | FileCheck --check-prefix=BRACE %s
// BRACE: error: expected '}' at character 5

// RUN: not pleat opt --pass-pipeline='cse,,cse' %s 2>&1 | FileCheck --check-prefix=COMMA %s
// COMMA: error: expected a pass at character 5

// RUN: not pleat opt --pass-pipeline='cse)' %s 2>&1 | FileCheck --check-prefix=END %s
// END: error: expected ',' or the end at character 4

// RUN: not pleat opt --pass-pipeline='builtin.module(gpu.module(cse))' %s 2>&1 \
// RUN:   | FileCheck --check-prefix=ANCHOR %s
// ANCHOR: error: passes run on builtin.module, func.func or any, not on 'gpu.module'

// RUN: not pleat opt --pass-pipeline='builtin.module(func.func(inline))' %s 2>&1 \
// RUN:   | FileCheck --check-prefix=LEVEL %s
// LEVEL: error: pass 'inline' runs on a module; move it out of func.func(...)

// RUN: pleat opt --cse --legalize-reshapes --mlir-print-ir-after-all %s -o /dev/null 2>&1 \
// RUN:   | FileCheck --check-prefix=FIRST %s
// FIRST: After legalize-reshapes
// FIRST: After cse
