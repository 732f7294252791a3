#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/Tensor/IR/Tensor.h>
#include <mlir/Tools/mlir-opt/MlirOptMain.h>
#include <pleat/mlir.h>

int main(int argc, char **argv) {
    mlir::DialectRegistry registry;
    registry.insert<mlir::func::FuncDialect, mlir::tensor::TensorDialect>();
    pleat::register_pass();
    return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "own-opt", registry));
}
