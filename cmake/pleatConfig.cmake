# Read by find_package(pleat). Gives pleat::pleat, pleat::shared, pleat::shape and pleat::command.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/pleatTargets.cmake")
