# What a wheel holds besides the Python files: the module on the stable ABI, and the command.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
add_library(pleat_python MODULE core.c modules.c program.c shapes.c)
target_compile_definitions(pleat_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(pleat_python PRIVATE Python::Module pleat::pleat)
target_link_options(pleat_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(pleat_python PROPERTIES OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so
                      C_VISIBILITY_PRESET hidden)
if(SKBUILD)
  install(TARGETS pleat_python DESTINATION pleat)
  install(TARGETS pleat DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
