# Sets `result` to the command that links objects into one object, for which CMake has no rule.
#
# Of the user's flags it takes those that choose the target and its tools. The others are meant for
# programs: -pie and --gc-sections do not go with -r, and -fsanitize would link in a runtime.
function(partial_link_command result)
  separate_arguments(command NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1}")
  list(PREPEND command ${CMAKE_C_COMPILER})
  foreach(setting TARGET EXTERNAL_TOOLCHAIN)
    if(CMAKE_C_COMPILER_${setting} AND CMAKE_C_COMPILE_OPTIONS_${setting})
      list(APPEND command ${CMAKE_C_COMPILE_OPTIONS_${setting}}${CMAKE_C_COMPILER_${setting}})
    endif()
  endforeach()

  set(wanted "--target=|--gcc-toolchain=|-B.|-m(arch|cpu|abi)=")
  # gcc knows its target's linker, and lld could not run gcc's link-time optimisation.
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
    string(APPEND wanted "|-fuse-ld=|--ld-path=")
  endif()
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
  get_directory_property(link_options LINK_OPTIONS)
  list(APPEND flags ${link_options})
  string(REPLACE ";-target;" ";--target=" flags ";${flags}")
  string(REPLACE ";-B;" ";-B" flags "${flags}")
  list(FILTER flags INCLUDE REGEX "^(${wanted})")
  set(${result} ${command} ${flags} -r -nostdlib PARENT_SCOPE)
endfunction()
