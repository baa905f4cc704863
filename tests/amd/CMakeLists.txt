option(HONE_REQUIRE_AMD_TESTS "Fail to configure, rather than skip the AMD tests, without a suitable clang" OFF)

# The soname that hone tries first, so that an installed HIP never takes the double's place.
add_library(hip_double SHARED hip_double.c)
set_target_properties(hip_double PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 7)

# These find a shipped library through LD_LIBRARY_PATH.
add_executable(call_potrf call_potrf.c)
target_link_libraries(call_potrf PRIVATE hone_stand_in)
add_executable(hip_queues hip_queues.c)
target_link_libraries(hip_queues PRIVATE hone_stand_in hip_double PkgConfig::CMOCKA)
set_target_properties(call_potrf hip_queues PROPERTIES SKIP_BUILD_RPATH ON)

include(find_toolchain.cmake)
hone_find_amd_obstacle(obstacle)
if(obstacle)
  string(APPEND obstacle ": install clang, lld and llvm, 20 or newer")
  if(HONE_REQUIRE_AMD_TESTS)
    message(FATAL_ERROR "The AMD tests are required, but ${obstacle}")
  endif()
  message(STATUS "The AMD tests will be skipped: ${obstacle}")
endif()

foreach(name barriers code_objects hip_launch hip_tuning rounding)
  if(obstacle)
    hone_skipped_test(${name} "${obstacle}")
  else()
    hone_lua_test(${name} ENVIRONMENT
      HONE_HIP_DOUBLE=$<TARGET_FILE_DIR:hip_double> HONE_CALL_POTRF=$<TARGET_FILE:call_potrf>
      HONE_HIP_QUEUES=$<TARGET_FILE:hip_queues>)
  endif()
  set_tests_properties(${name} PROPERTIES LABELS amd)
endforeach()
