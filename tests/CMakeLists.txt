enable_language(CXX)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

include(tiers.cmake)

# As in unit/testing.h.
set(skipped_code 77)

set(test_environment
  HONE_PROGRAM=$<TARGET_FILE:hone>
  HONE_SOURCE=${PROJECT_SOURCE_DIR}
  HONE_CACHE=${HONE_CACHE_DIR}
  "HONE_HOST_FLAGS=${sanitizer_flags_text}")

add_executable(lua_runner support/runner.c)
target_link_libraries(lua_runner PRIVATE hone_tuning)

# A test program in C, from NAME_test.c and any further SOURCES.
function(hone_c_test name)
  cmake_parse_arguments(test "" "" "SOURCES;LIBRARIES;ENVIRONMENT" ${ARGN})
  add_executable(${name}_test ${name}_test.c ${test_SOURCES})
  target_link_libraries(${name}_test PRIVATE PkgConfig::CMOCKA m ${test_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skipped_code} LABELS sanitized)
  hone_label_test(${name})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${test_environment} ${test_ENVIRONMENT})
endfunction()

# The tests in NAME_test.lua.
function(hone_lua_test name)
  cmake_parse_arguments(test "" "" "ENVIRONMENT" ${ARGN})
  add_test(NAME ${name} COMMAND lua_runner ${PROJECT_SOURCE_DIR}/tests/support/harness.lua
                                ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.lua)
  hone_label_test(${name})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${test_environment} ${test_ENVIRONMENT})
endfunction()

function(hone_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
  hone_label_test(${name})
endfunction()

add_subdirectory(amd)
add_subdirectory(arguments)
add_subdirectory(bench)
add_subdirectory(check)
add_subdirectory(cluster)
add_subdirectory(dialect)
add_subdirectory(end_to_end)
add_subdirectory(families)
add_subdirectory(install)
add_subdirectory(judging)
add_subdirectory(level3)
add_subdirectory(lua)
add_subdirectory(own)
add_subdirectory(parameters)
add_subdirectory(preload)
add_subdirectory(python)
add_subdirectory(queries)
add_subdirectory(report)
add_subdirectory(unit)
# These use the library and the functions of unit.
add_subdirectory(gesvd)
add_subdirectory(lu)
add_subdirectory(qr)
add_subdirectory(syev)
add_subdirectory(workload)
