# pleat::mlir is the pass, for a project's own `opt`. libpleat-mlir.so is the same as a plugin.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
if(NOT TARGET MLIRIR)
  find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22)
endif()
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "pleat's pass needs MLIR 22, but found ${LLVM_VERSION_MAJOR}; set MLIR_DIR")
endif()

function(compile_against_mlir target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} PUBLIC include)
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -fno-exceptions -fno-semantic-interposition
                         $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF
                        VISIBILITY_INLINES_HIDDEN ON)
endfunction()

add_library(pleat_pass_objects OBJECT dialects.cpp export.cpp export_attrs.cpp import.cpp
            import_attrs.cpp pass.cpp)
compile_against_mlir(pleat_pass_objects)
target_link_libraries(pleat_pass_objects PRIVATE pleat::pleat)

add_library(pleat_mlir STATIC $<TARGET_OBJECTS:pleat_pass_objects>)
add_library(pleat::mlir ALIAS pleat_mlir)
compile_against_mlir(pleat_mlir)
if(LLVM_LINK_LLVM_DYLIB AND TARGET MLIR)
  set(mlir_libraries MLIR LLVM)
else()
  set(mlir_libraries MLIRAffineDialect MLIRArithDialect MLIRAsmParser MLIRBufferizationDialect
      MLIRControlFlowDialect MLIRLinalgDialect MLIRMathDialect MLIRMemRefDialect MLIRPass
      MLIRSCFDialect MLIRTensorDialect MLIRUBDialect MLIRVectorDialect)
endif()
target_link_libraries(pleat_mlir PUBLIC ${mlir_libraries} PRIVATE pleat::pleat)

# It takes MLIR from the program that loads it.
add_library(pleat_plugin MODULE plugin.cpp $<TARGET_OBJECTS:pleat_pass_objects>)
compile_against_mlir(pleat_plugin)
target_link_libraries(pleat_plugin PRIVATE pleat::pleat)
target_link_options(pleat_plugin PRIVATE LINKER:--exclude-libs,ALL,-z,now)
set_target_properties(pleat_plugin PROPERTIES OUTPUT_NAME pleat-mlir EXCLUDE_FROM_ALL
                      $<NOT:${top_level}> LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
