# A project's own `opt`, with pleat's pass in it.
cmake_minimum_required(VERSION 3.20)
project(own_opt C CXX)
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22)

include(FetchContent)
set(PLEAT_MLIR ON)
FetchContent_Declare(pleat GIT_REPOSITORY ${PLEAT_URL} GIT_TAG main)
FetchContent_MakeAvailable(pleat)

add_executable(own-opt main.cpp)
target_link_libraries(own-opt pleat::mlir)
