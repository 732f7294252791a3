// What `mlir-opt --load-pass-plugin` looks for.
#include <mlir/Tools/Plugins/PassPlugin.h>
#include <pleat/mlir.h>
#include <pleat/pleat.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) mlir::PassPluginLibraryInfo
mlirGetPassPluginInfo() {
    return {MLIR_PLUGIN_API_VERSION, "pleat", pleat_version(), pleat::register_pass};
}
