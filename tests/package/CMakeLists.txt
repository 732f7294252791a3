# A project that uses pleat: an installed one, or the one at the git URL in PLEAT_URL.
cmake_minimum_required(VERSION 3.20)
project(consumer C)

if(PLEAT_URL)
  include(FetchContent)
  FetchContent_Declare(pleat GIT_REPOSITORY ${PLEAT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(pleat)
else()
  find_package(pleat 0.2 REQUIRED)
endif()

enable_testing()
foreach(library pleat shared)
  add_executable(optimize_${library} optimize.c)
  target_link_libraries(optimize_${library} pleat::${library})
  add_test(NAME ${library} COMMAND optimize_${library})
  set_tests_properties(${library} PROPERTIES PASS_REGULAR_EXPRESSION "2 before, 0 after")
endforeach()

add_executable(build_ir build_ir.c)
target_link_libraries(build_ir pleat::shared)
add_test(NAME build_ir COMMAND build_ir)

add_executable(reshape_view reshape_view.c)
target_link_libraries(reshape_view pleat::shape)
add_test(NAME shape COMMAND reshape_view)

add_test(NAME command
         COMMAND pleat::command opt -O --stats ${PROJECT_SOURCE_DIR}/transformer_block.mlir)
set_tests_properties(command PROPERTIES PASS_REGULAR_EXPRESSION "linalg.generic")
