hone_lua_test(gesvd_gate)
hone_lua_test(gesvd_numerics)

# The library that tests/unit ships has only gesvd's baseline. This pack has the other algorithms, for the host.
set(winners ${CMAKE_CURRENT_BINARY_DIR}/winners)
hone_lua_test(gesvd_winners ENVIRONMENT HONE_GESVD_WINNERS=${winners})
set_tests_properties(gesvd_winners PROPERTIES FIXTURES_SETUP gesvd_winners)

get_directory_property(shipped DIRECTORY ../unit DEFINITION shipped)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
include_directories(../unit)

hone_public_test(gesvd_cases SOURCES svd_batch.c)
hone_public_test(gesvd_lapack SOURCES svd_batch.c LIBRARIES PkgConfig::OPENBLAS)
foreach(name gesvd_cases gesvd_lapack)
  add_test(NAME ${name}/winners COMMAND ${name}_test)
  set_tests_properties(${name}/winners PROPERTIES
    ENVIRONMENT "HONE_DEVICE=host;HONE_PACK=${winners}" FIXTURES_REQUIRED "shipped_library;gesvd_winners")
  hone_label_test(${name}/winners)
  hone_repeat_test(${name} HONE_CHECK_NUMERICS=verify)
  set_tests_properties(${name}/HONE_CHECK_NUMERICS=verify PROPERTIES FAIL_REGULAR_EXPRESSION "fails its check")
endforeach()
