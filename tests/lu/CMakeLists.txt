hone_lua_test(layout_gate)
hone_lua_test(lu_gate)
hone_lua_test(lu_numerics)

# The library that tests/unit ships has only the LU baselines. This pack has the other algorithms, for the host.
set(shipped ${PROJECT_BINARY_DIR}/tests/unit/shipped)
set(winners ${CMAKE_CURRENT_BINARY_DIR}/winners)
hone_lua_test(lu_winners ENVIRONMENT HONE_LU_WINNERS=${winners})
set_tests_properties(lu_winners PROPERTIES FIXTURES_SETUP lu_winners)

pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
hone_public_test(layout)
hone_public_test(lu_arguments)
hone_public_test(lu_cases)
hone_public_test(lu_exchange LIBRARIES PkgConfig::OPENBLAS)
foreach(name lu_cases lu_exchange)
  add_test(NAME ${name}/winners COMMAND ${name}_test)
  set_tests_properties(${name}/winners PROPERTIES
    ENVIRONMENT "HONE_DEVICE=host;HONE_PACK=${winners}" FIXTURES_REQUIRED "shipped_library;lu_winners")
  hone_label_test(${name}/winners)
endforeach()

add_library(netlib_lu_shim MODULE netlib_lu_shim.c ../unit/shim.c)
target_link_libraries(netlib_lu_shim PRIVATE hone_stand_in)
hone_use_shipped_library(netlib_lu_shim)
if(NETLIB_LAPACK_TESTS)
  hone_lua_test(lu_netlib ENVIRONMENT
    HONE_LAPACK_TESTS=${NETLIB_LAPACK_TESTS} HONE_LAPACK_SHIM=$<TARGET_FILE:netlib_lu_shim> HONE_LU_WINNERS=${winners})
  set_tests_properties(lu_netlib PROPERTIES FIXTURES_REQUIRED "shipped_library;lu_winners")
else()
  hone_skipped_test(lu_netlib "install liblapack-test, or set NETLIB_LAPACK_TESTS")
endif()
