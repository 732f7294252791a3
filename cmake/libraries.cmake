# The libraries.
#
# Internal functions have short names such as `intern` and `op_new`, which must not meet a user's.
# So all the sources are linked into one object, and a copy of it in which only pleat_* is global
# makes both the static and the shared library. Unit tests link the original. Link-time
# optimisation runs once, in that first link.

find_package(Threads REQUIRED)
find_path(PLEAT_XXHASH_DIR xxhash.h DOC "The folder that holds xxhash.h" CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT PLEAT_XXHASH_DIR)
  message(FATAL_ERROR "pleat needs xxhash.h: install libxxhash-dev, or set PLEAT_XXHASH_DIR")
endif()
# The header serves any target, but its folder may also hold the headers of another C library.
configure_file(${PLEAT_XXHASH_DIR}/xxhash.h xxhash/xxhash.h COPYONLY)

set(system_libraries m Threads::Threads ${CMAKE_DL_LIBS})
# These follow a parent project's options, and so override them. objcopy decides what is exported.
set(code_options -fPIC -fvisibility=default -fno-semantic-interposition -ffunction-sections
                 -fdata-sections)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")

# Generated kernels start with the text of these headers.
set(runtime_source ${PROJECT_BINARY_DIR}/runtime.c)
file(GLOB runtime_headers CONFIGURE_DEPENDS src/native/runtime/*.h src/kernel/instructions.h)
add_custom_command(
  OUTPUT ${runtime_source}
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${runtime_headers}" -DOUTPUT=${runtime_source}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${runtime_headers} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

add_library(pleat_objects OBJECT ${library_sources} ${runtime_source})
target_include_directories(pleat_objects PRIVATE include src)
target_include_directories(pleat_objects SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/xxhash)
target_compile_definitions(pleat_objects PRIVATE PLEAT_VERSION="${PROJECT_VERSION}")
target_compile_options(pleat_objects PRIVATE ${code_options})

if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release")
  target_compile_options(pleat_objects PRIVATE -flto)
  set(lto_options -flto=auto -flinker-output=nolto-rel ${code_options})
else()
  # objcopy cannot hide symbols in the intermediate code that a user's -flto would leave.
  target_compile_options(pleat_objects PRIVATE -fno-lto)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/partial_link.cmake)
partial_link_command(partial_link)
set(internal_object ${PROJECT_BINARY_DIR}/pleat_internal$<CONFIG>.o)
set(public_object ${PROJECT_BINARY_DIR}/pleat_public$<CONFIG>.o)
add_custom_command(
  OUTPUT ${internal_object} ${public_object}
  COMMAND ${partial_link} ${lto_options} $<TARGET_OBJECTS:pleat_objects> -o ${internal_object}
  # Link-time optimisation adds hidden names such as pleat_coalesce.localalias.
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=pleat_* --localize-hidden
          ${internal_object} ${public_object}
  DEPENDS pleat_objects $<TARGET_OBJECTS:pleat_objects>
  COMMENT "Linking the library into one object"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(pleat_linked DEPENDS ${internal_object} ${public_object})

function(add_pleat_library name kind object)
  add_library(${name} ${kind} ${object})
  add_dependencies(${name} pleat_linked)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${name} PRIVATE ${system_libraries})
  target_link_options(${name} PUBLIC $<BUILD_INTERFACE:LINKER:--gc-sections>)
endfunction()

add_pleat_library(pleat_static STATIC ${public_object})
add_pleat_library(pleat_shared SHARED ${public_object})
set_target_properties(pleat_static pleat_shared PROPERTIES OUTPUT_NAME pleat)
set_target_properties(pleat_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(pleat::pleat ALIAS pleat_static)
add_library(pleat::shared ALIAS pleat_shared)

add_pleat_library(pleat_internal STATIC ${internal_object})
set_target_properties(pleat_internal PROPERTIES EXCLUDE_FROM_ALL ON)
target_include_directories(pleat_internal PUBLIC src)

# The algebra of pleat/shape.h on its own, which needs only libc.
file(GLOB shape_sources CONFIGURE_DEPENDS src/shape/standalone/*.c)
add_library(pleat_shape STATIC ${shape_sources})
set_target_properties(pleat_shape PROPERTIES OUTPUT_NAME pleat-shape POSITION_INDEPENDENT_CODE ON
                      EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(pleat_shape PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
add_library(pleat::shape ALIAS pleat_shape)
