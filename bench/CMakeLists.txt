# The benchmark that calls MLIR as a library, from Debian's libmlir-22-dev.
enable_language(CXX)
set(PLEAT_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where MLIR is installed")
find_library(PLEAT_MLIR_LIBRARY MLIR HINTS ${PLEAT_LLVM_ROOT}/lib REQUIRED)
find_library(PLEAT_LLVM_LIBRARY LLVM HINTS ${PLEAT_LLVM_ROOT}/lib REQUIRED)

add_executable(bench_reassociate reassociate.cpp)
target_compile_features(bench_reassociate PRIVATE cxx_std_17)
target_include_directories(bench_reassociate SYSTEM PRIVATE ${PLEAT_LLVM_ROOT}/include)
target_link_libraries(bench_reassociate pleat::pleat ${PLEAT_MLIR_LIBRARY} ${PLEAT_LLVM_LIBRARY})
set_target_properties(bench_reassociate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
