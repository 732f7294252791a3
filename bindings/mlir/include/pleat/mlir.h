// pleat as a pass of MLIR 22. Link the CMake target pleat::mlir.
#ifndef PLEAT_MLIR_H
#define PLEAT_MLIR_H

#include <memory>
#include <string>

namespace mlir {
class Pass;
} // namespace mlir

namespace pleat {

struct PassOptions {
    // pleat's own passes, as in "canonicalize,vector-unroll{shape=2x4}". "O" is -O.
    std::string passes = "O";
    // Let them read the data of large constants, and so store a weight transposed. That takes time
    // and memory in proportion to the weights.
    bool rewrite_constants = false;
};

// The pass runs on a module, or on any op that is isolated from above, such as a function. If it
// fails, it leaves that op as it was.
std::unique_ptr<mlir::Pass> create_pass(const PassOptions &options = {});

// Makes it known to pipelines as `pleat`.
void register_pass();

} // namespace pleat

#endif
