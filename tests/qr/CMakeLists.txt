hone_lua_test(qr_gate)
hone_lua_test(qr_numerics)

# The rest uses the library that tests/unit ships, and so comes after that folder.
get_directory_property(shipped DIRECTORY ../unit DEFINITION shipped)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
include_directories(../unit)

hone_public_test(qr_cases SOURCES qr_calls.c)
hone_public_test(qr_exchange SOURCES qr_calls.c LIBRARIES PkgConfig::OPENBLAS)
foreach(name qr_cases qr_exchange)
  hone_repeat_test(${name} HONE_VARIANT=baseline)
endforeach()
hone_repeat_test(qr_exchange HONE_CHECK_NUMERICS=verify)
set_tests_properties(qr_exchange/HONE_CHECK_NUMERICS=verify PROPERTIES FAIL_REGULAR_EXPRESSION "fails its check")

add_library(netlib_qr_shim MODULE netlib_qr_shim.c ../unit/shim.c)
target_link_libraries(netlib_qr_shim PRIVATE hone_stand_in)
hone_use_shipped_library(netlib_qr_shim)
if(NETLIB_LAPACK_TESTS)
  hone_lua_test(qr_netlib ENVIRONMENT HONE_LAPACK_TESTS=${NETLIB_LAPACK_TESTS}
                HONE_QR_SHIM=$<TARGET_FILE:netlib_qr_shim>)
  set_tests_properties(qr_netlib PROPERTIES FIXTURES_REQUIRED shipped_library)
else()
  hone_skipped_test(qr_netlib "install liblapack-test, or set NETLIB_LAPACK_TESTS")
endif()
