// Each op prints as it is written here, also after a trip through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: pleat opt --mlir-print-local-scope %s | diff %t -
// RUN: pleat opt --mlir-print-op-generic %s | pleat opt --mlir-print-local-scope | diff %t -
// RUN: %if mlir-opt %{ pleat opt --mlir-print-op-generic %s | mlir-opt --mlir-print-local-scope | diff %t - %}
module {
  ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
  ml_program.global public @table(#ml_program.extern : tensor<4xf32>) : tensor<4xf32>
  ml_program.global private mutable @state : tensor<?xf32> {note}
  ml_program.func private @outside(i32) -> i32
  ml_program.func @step() -> tensor<4xf32> {
    %seed = ml_program.global_load @seed : tensor<i64>
    ml_program.global_store @seed = %seed : tensor<i64>
    %table = ml_program.global_load_const @table : tensor<4xf32>
    ml_program.return %table : tensor<4xf32>
  }
  ml_program.subgraph @graph() -> tensor<?xf32> {
    %result, %produceToken = ml_program.global_load_graph @state ordering(%1, %0 -> !ml_program.token) : tensor<?xf32>
    %0 = ml_program.global_store_graph @state = %result ordering(() -> !ml_program.token) : tensor<?xf32>
    %1 = ml_program.token
    ml_program.output %result : tensor<?xf32>
  }
}
