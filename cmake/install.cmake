# What `cmake --install` copies, and the .deb that `cpack` makes of it. An installation finds its
# parts by relative paths, so it may be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(pleat PROPERTIES EXPORT_NAME command)
set_target_properties(pleat_static PROPERTIES EXPORT_NAME pleat)
set_target_properties(pleat_shared PROPERTIES EXPORT_NAME shared)
set_target_properties(pleat_shape PROPERTIES EXPORT_NAME shape)
install(TARGETS pleat pleat_static pleat_shared pleat_shape EXPORT pleat
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/pleat TYPE INCLUDE)

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/pleat)
install(FILES README.md CHANGELOG.md DESTINATION ${doc_folder})
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright)
install(DIRECTORY docs examples DESTINATION ${doc_folder})

# For find_package(pleat). Like the SOVERSION, it takes each minor version for a new interface.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pleat)
write_basic_package_version_file(pleatConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT pleat NAMESPACE pleat:: FILE pleatTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/pleatConfig.cmake ${PROJECT_BINARY_DIR}/pleatConfigVersion.cmake
        DESTINATION ${package_folder})

# For pkg-config.
function(install_pkg_config name description private_libraries)
  file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/pleat.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
install_pkg_config(pleat ${PROJECT_DESCRIPTION} "-lm -pthread -ldl")
install_pkg_config(pleat-shape "The reshape algebra of pleat, on plain arrays" "")

# The man page takes its commands and flags from the program, which must run here for that.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT pleat.1
    COMMAND sh ${PROJECT_SOURCE_DIR}/man/generate $<TARGET_FILE:pleat> pleat.1
    DEPENDS pleat man/generate man/pleat.1.in
    VERBATIM)
  add_custom_target(pleat_man ALL DEPENDS pleat.1)
  install(FILES ${PROJECT_BINARY_DIR}/pleat.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The pleat project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "pleat reads and writes MLIR 22 text, folds reshapes with dynamic sizes,
decides which strided reshapes are views, fuses linalg ops through reshapes,
and checks that a rewrite kept the values. This package holds the command,
the libraries and their headers.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The native engine compiles kernels. Everything else works without a compiler.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev")
  # These two also make the package run ldconfig.
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  include(CPack)
endif()
