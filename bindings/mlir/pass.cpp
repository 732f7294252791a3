// The pass: export, run pleat's passes, and import. MLIR's op is touched only in the last step.
#include "bridge.h"

#include <mlir/IR/BuiltinOps.h>
#include <mlir/Pass/Pass.h>
#include <pleat/mlir.h>

using namespace mlir;

namespace pleat {
namespace {

using OwnedContext = std::unique_ptr<PleatContext, decltype(&pleat_context_destroy)>;

OwnedContext new_context() {
    OwnedContext context(pleat_context_create(), pleat_context_destroy);
    if (!context)
        llvm::report_bad_alloc_error("pleat has no memory for a context");
    return context;
}

Location place_of(const PleatError *error, Operation *root) {
    return error->origin ? Location::getFromOpaquePointer(error->origin) : root->getLoc();
}

void emit_remark(void *root, const PleatError *remark) {
    emitRemark(place_of(remark, static_cast<Operation *>(root)), remark->message);
}

class OptimisePass : public PassWrapper<OptimisePass, OperationPass<>> {
  public:
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OptimisePass)

    explicit OptimisePass(const pleat::PassOptions &options = {}) {
        passes = options.passes;
        rewrite_constants = options.rewrite_constants;
    }

    // MLIR copies the options afterwards.
    OptimisePass(const OptimisePass &other) : PassWrapper(other) {
    }

    StringRef getName() const override {
        return "pleat";
    }
    StringRef getArgument() const override {
        return "pleat";
    }
    StringRef getDescription() const override {
        return "Fold and fuse through reshapes";
    }
    void getDependentDialects(DialectRegistry &registry) const override {
        insert_dialects(registry);
    }

    LogicalResult initialize(MLIRContext *host) override {
        OwnedContext context = new_context();
        PleatPipeline *pipeline;
        if (pleat_pipeline_create(context.get(), &pipeline) ||
            pleat_pipeline_parse(pipeline, passes.c_str()))
            return emitError(UnknownLoc::get(host), "pleat: ")
                   << pleat_error(context.get())->message;
        return success();
    }

    void runOnOperation() override {
        Operation *root = getOperation();
        OwnedContext context = new_context();
        // MLIR's own threads take the functions of a nested pass.
        pleat_set_threads(context.get(),
                          !root->getParentOp() && getContext().isMultithreadingEnabled()
                              ? getContext().getNumThreads()
                              : 1);
        pleat_set_remark_handler(context.get(), emit_remark, root);
        Originals originals;
        if (PleatOp *copy = optimised_copy(context.get(), originals)) {
            if (!import_regions(root, context.get(), copy, originals))
                markAllAnalysesPreserved();
            return;
        }
        const PleatError *error = pleat_error(context.get());
        emitError(place_of(error, root), error->message);
        signalPassFailure();
    }

  private:
    // Returns NULL on failure.
    PleatOp *optimised_copy(PleatContext *context, Originals &originals) {
        Operation *root = getOperation();
        PleatModule *module;
        if ((isa<ModuleOp>(root) ? pleat_module_create : pleat_module_create_part)(context,
                                                                                   &module))
            return nullptr;
        PleatBuilder builder = pleat_builder(module);
        PleatOp *copy = export_op(root, context, &builder, originals, rewrite_constants);
        return pleat_finish(&builder) || pleat_apply_passes(module, passes.c_str()) ? nullptr
                                                                                    : copy;
    }

    Option<std::string> passes{*this, "passes", llvm::cl::init("O"),
                               llvm::cl::desc("pleat's passes, as in canonicalize,vector-unroll")};
    Option<bool> rewrite_constants{
        *this, "rewrite-constants",
        llvm::cl::desc("Let them read large constants, and so store a weight transposed")};
};

} // namespace

std::unique_ptr<mlir::Pass> create_pass(const PassOptions &options) {
    return std::make_unique<OptimisePass>(options);
}

void register_pass() {
    PassRegistration<OptimisePass>();
}

} // namespace pleat
