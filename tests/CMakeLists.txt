file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(${name} pleat_internal cmocka)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PLEAT_CACHE_DIR=${PROJECT_BINARY_DIR}/kernels)
endforeach()
foreach(name api_test build_api_test host_api_test program_test)
  target_link_options(${name} PRIVATE LINKER:--wrap=malloc,--wrap=aligned_alloc)
endforeach()

target_compile_definitions(op_support_test
                           PRIVATE OP_SUPPORT_TABLE="${CMAKE_CURRENT_SOURCE_DIR}/unit/op_support.txt")

find_program(PLEAT_LIT lit HINTS /usr/lib/llvm-22/bin REQUIRED
             DOC "lit, in the folder that also holds FileCheck, not and split-file")
get_filename_component(llvm_tools ${PLEAT_LIT} DIRECTORY)
get_directory_property(link_options LINK_OPTIONS)
list(JOIN link_options " " link_options)
add_test(NAME lit COMMAND ${PLEAT_LIT} --succinct --verbose --param build=${PROJECT_BINARY_DIR}
                          --param "link=${CMAKE_C_COMPILER} ${link_options}"
                          --param llvm_tools=${llvm_tools} ${CMAKE_CURRENT_SOURCE_DIR}/lit)

if(PLEAT_FUZZ)
  foreach(name text npy passes)
    add_executable(pleat_fuzz_${name} fuzz/${name}_target.c fuzz/target.c)
    set_target_properties(pleat_fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(pleat_fuzz_${name} pleat::pleat)
    target_link_options(pleat_fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:--wrap=aligned_alloc)
  endforeach()
  target_sources(pleat_fuzz_text PRIVATE fuzz/mutate.c)
  target_sources(pleat_fuzz_passes PRIVATE fuzz/mutate.c)
endif()
