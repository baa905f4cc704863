# The package, laid out under python/ in the build as it is installed. Without Python's headers there is none.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/hone)
add_library(hone_python MODULE native/accounts.c native/devices.c native/dlpack.c native/families.c native/module.c
            native/programs.c ${PROJECT_SOURCE_DIR}/tuning_db/ship/linked_pack.S)
target_compile_definitions(hone_python PRIVATE Py_LIMITED_API=0x030A0000)
target_link_libraries(hone_python PRIVATE hone_runtime Python::Module)
target_link_options(hone_python PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(hone_python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${package})
# `hone run` needs it.
add_dependencies(hone hone_python)

# Links, so that an edit needs no build.
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/hone CONFIGURE_DEPENDS hone/*)
list(REMOVE_ITEM sources __pycache__)
file(MAKE_DIRECTORY ${package}/bin)
foreach(name ${sources})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/hone/${name} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../library/lib ${package}/lib SYMBOLIC)
file(CREATE_LINK ../../../hone ${package}/bin/hone SYMBOLIC)

if(SKBUILD)
  include(${PROJECT_SOURCE_DIR}/cmake/wheel.cmake)
  return()
endif()

set(installed ${CMAKE_INSTALL_LIBDIR}/hone/python/hone)
file(RELATIVE_PATH to_program ${CMAKE_INSTALL_FULL_LIBDIR}/hone/python/hone/bin ${CMAKE_INSTALL_FULL_BINDIR}/hone)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/links/bin ${CMAKE_CURRENT_BINARY_DIR}/links/lib)
file(CREATE_LINK ../../../../libhone.so.0 ${CMAKE_CURRENT_BINARY_DIR}/links/lib/libhone.so.0 SYMBOLIC)
file(CREATE_LINK ${to_program} ${CMAKE_CURRENT_BINARY_DIR}/links/bin/hone SYMBOLIC)
install(DIRECTORY hone/ DESTINATION ${installed} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/links/ DESTINATION ${installed})
install(TARGETS hone_python DESTINATION ${installed})
