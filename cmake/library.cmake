# Ships the library with the program just built, from the records, and installs both.
set(shipped ${PROJECT_BINARY_DIR}/library)
string(REPLACE ";" "," target_list "host;${HONE_TARGETS}")
string(REPLACE "," ";" routines "${HONE_ROUTINES}")

# It runs in the tree that it writes, where it meets no hone.db.
file(MAKE_DIRECTORY ${shipped})
set(preloadable ${shipped}/lib/libhone-rocm.so ${shipped}/lib/libhone-cuda.so ${shipped}/lib/libhone-audit.so)
add_custom_command(
  OUTPUT ${shipped}/lib/libhone.so.0 ${shipped}/lib/libhone.a ${preloadable} ${shipped}/share/hone/manifest.json
  COMMAND ${CMAKE_COMMAND} -E env "LDFLAGS=${CMAKE_SHARED_LINKER_FLAGS}" "HONE_HOST_FLAGS=${sanitizer_flags_text}"
          $<TARGET_FILE:hone> ship ${routines} --targets ${target_list} --cache ${HONE_CACHE_DIR} --out .
  DEPENDS hone WORKING_DIRECTORY ${shipped} COMMENT "Shipping libhone" USES_TERMINAL VERBATIM)
add_custom_target(hone_library ALL DEPENDS ${shipped}/lib/libhone.so.0)

# For FetchContent and add_subdirectory: the same names as find_package gives.
add_library(hone::hone SHARED IMPORTED GLOBAL)
add_library(hone::hone_static STATIC IMPORTED GLOBAL)
set_target_properties(hone::hone PROPERTIES IMPORTED_LOCATION ${shipped}/lib/libhone.so.0 IMPORTED_SONAME libhone.so.0)
set_target_properties(hone::hone_static PROPERTIES
  IMPORTED_LOCATION ${shipped}/lib/libhone.a INTERFACE_LINK_LIBRARIES "dl;pthread")
foreach(library hone::hone hone::hone_static)
  target_include_directories(${library} INTERFACE ${generated}/include)
  add_dependencies(${library} hone_library)
endforeach()

set(package ${PROJECT_BINARY_DIR}/package/installed)
install(TARGETS hone)
install(FILES ${shipped}/lib/libhone.so.0 ${shipped}/lib/libhone.so ${shipped}/lib/libhone.a ${preloadable} TYPE LIB)
install(FILES ${generated}/include/hone.h TYPE INCLUDE)
install(FILES ${package}/hone-config.cmake ${package}/hone-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/hone)
install(FILES ${package}/hone.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${shipped}/share/hone/manifest.json DESTINATION ${CMAKE_INSTALL_DATADIR}/hone)
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/hone)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/hone)
