# What a wheel holds: the Python package, with the program in bin/ and the shipped libraries in lib/.
# pyproject.toml builds only the target hone_wheel, and installs only the component `wheel`.
set(wheel_tree ${PROJECT_BINARY_DIR}/wheel_library)
file(MAKE_DIRECTORY ${wheel_tree})
add_custom_target(hone_wheel
  COMMAND ${CMAKE_COMMAND} -E env "LDFLAGS=${CMAKE_SHARED_LINKER_FLAGS}"
          ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:hone> "-Dtargets=${HONE_TARGETS}" "-Droutines=${HONE_ROUTINES}"
          -Dcache=${HONE_CACHE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/wheel/ship.cmake
  WORKING_DIRECTORY ${wheel_tree} COMMENT "Shipping libhone for the wheel" USES_TERMINAL VERBATIM)
add_dependencies(hone_wheel hone hone_python)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/python/hone DESTINATION . COMPONENT wheel PATTERN __pycache__ EXCLUDE)
install(TARGETS hone_python DESTINATION hone COMPONENT wheel)
install(TARGETS hone DESTINATION hone/bin COMPONENT wheel)
install(DIRECTORY ${wheel_tree}/lib DESTINATION hone COMPONENT wheel
        FILES_MATCHING REGEX "/libhone(\\.so\\.0|-[^/]*\\.so)$" REGEX "/lib/(cmake|pkgconfig)$" EXCLUDE)
