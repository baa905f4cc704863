# The files through which CMake and pkg-config find the library: once for the tree that `hone ship` writes, and once
# for the directories of `cmake --install`.
include(CMakePackageConfigHelpers)

function(hone_describe_package layout lib_to_include lib_to_program)
  set(directory ${PROJECT_BINARY_DIR}/package/${layout})
  foreach(name hone-config.cmake hone.pc)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/package/${name}.in ${directory}/${name} @ONLY)
  endforeach()
  write_basic_package_version_file(${directory}/hone-config-version.cmake COMPATIBILITY AnyNewerVersion)
endfunction()

file(RELATIVE_PATH installed_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
hone_describe_package(shipped ../include "")
file(RELATIVE_PATH installed_program ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR}/hone)
hone_describe_package(installed ${installed_headers} ${installed_program})

include(${CMAKE_CURRENT_LIST_DIR}/package/hone-kernels.cmake)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/package/hone-kernels.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/hone)
