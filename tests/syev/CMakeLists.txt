hone_lua_test(syev_gate)
hone_lua_test(syev_numerics)

# The library that tests/unit ships has only the baseline. This pack has the other algorithms, for the host.
get_directory_property(shipped DIRECTORY ../unit DEFINITION shipped)
set(winners ${CMAKE_CURRENT_BINARY_DIR}/winners)
hone_lua_test(syev_winners ENVIRONMENT HONE_SYEV_WINNERS=${winners})
set_tests_properties(syev_winners PROPERTIES FIXTURES_SETUP syev_winners)

pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
include_directories(../unit)
hone_public_test(syev_cases SOURCES syev_calls.c)
hone_public_test(syev_exchange SOURCES syev_calls.c LIBRARIES PkgConfig::OPENBLAS)
foreach(name syev_cases syev_exchange)
  add_test(NAME ${name}/winners COMMAND ${name}_test)
  set_tests_properties(${name}/winners PROPERTIES
    ENVIRONMENT "HONE_DEVICE=host;HONE_PACK=${winners}" FIXTURES_REQUIRED "shipped_library;syev_winners")
  hone_label_test(${name}/winners)
endforeach()
hone_repeat_test(syev_exchange HONE_CHECK_NUMERICS=verify)
set_tests_properties(syev_exchange/HONE_CHECK_NUMERICS=verify PROPERTIES FAIL_REGULAR_EXPRESSION "fails its check")
