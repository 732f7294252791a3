cmake_minimum_required(VERSION 3.20)

# As a part of another project, pleat leaves that project's settings alone.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" top_level)
if(top_level)
  set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags for a release build")
endif()
project(pleat VERSION 0.2.0 DESCRIPTION "Exact reshapes for MLIR" LANGUAGES C)

option(PLEAT_INSTALL "Install pleat, and write its man page" ${top_level})
option(PLEAT_TESTS "Build the tests" ${top_level})
option(PLEAT_MLIR "Build the pass for MLIR 22, and its plugin" OFF)
option(PLEAT_PYTHON "Build the Python module, as pip does" OFF)
option(PLEAT_BENCH "Build the benchmarks that link MLIR" OFF)
option(PLEAT_WERROR "Treat warnings as errors" OFF)
option(PLEAT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PLEAT_FUZZ "Build the libFuzzer targets, with clang and the sanitizers" OFF)

if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_UNITY_BUILD OFF) # Static names repeat from file to file.
set(CMAKE_EXPORT_COMPILE_COMMANDS ${top_level})
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wvla "$<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes;-Wstrict-prototypes>")
# A folded or evaluated a * b + c must round twice, as the program says, and NaNs must count.
# In the other order, clang warns under a parent project's -ffast-math.
add_compile_options(-ffp-contract=off -fno-fast-math)
if(PLEAT_WERROR)
  add_compile_options(-Werror)
endif()
if(PLEAT_SANITIZE OR PLEAT_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(PLEAT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/libraries.cmake)

# The command sees the public headers alone.
file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(pleat ${command_sources})
target_link_libraries(pleat PRIVATE pleat_static)
add_executable(pleat::command ALIAS pleat)

if(PLEAT_INSTALL)
  include(cmake/install.cmake)
endif()

if(top_level AND NOT SKBUILD)
  foreach(example build_ir optimize)
    add_executable(example_${example} examples/${example}.c)
    target_link_libraries(example_${example} pleat::shared)
  endforeach()

  add_executable(bench_api bench/api.c src/cli/input.c src/cli/report.c src/cli/stats.c)
  target_include_directories(bench_api PRIVATE src)
  target_link_libraries(bench_api pleat::pleat m)
  add_executable(bench_call bench/call.c src/cli/input.c src/cli/report.c)
  target_include_directories(bench_call PRIVATE src)
  target_link_libraries(bench_call pleat::pleat)
endif()

if(SKBUILD OR PLEAT_PYTHON)
  add_subdirectory(bindings/python)
endif()

if(PLEAT_MLIR)
  add_subdirectory(bindings/mlir)
endif()

if(PLEAT_BENCH)
  add_subdirectory(bench)
endif()

if(PLEAT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
