option(HONE_REQUIRE_AMD_TESTS "Fail to configure, rather than skip the AMD tests, without a suitable clang or HIP" OFF)

# msgpack-c renamed its module in version 6.
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)
add_library(hip_double_parts OBJECT
  double/calls.c double/code_object.c double/devices.c double/launch.c double/memory.c double/modules.c double/queues.c)
target_link_libraries(hip_double_parts PUBLIC PkgConfig::MSGPACK Threads::Threads)

# All three lie in one directory. hone tries 7 first, so there an installed HIP never takes the double's place.
set(doubles hip_double_5 hip_double_6 hip_double)
set(versions 5 6 7)
foreach(double version IN ZIP_LISTS doubles versions)
  add_library(${double} SHARED double/version.c)
  target_compile_definitions(${double} PRIVATE HIP_DOUBLE_VERSION=${version})
  target_link_libraries(${double} PRIVATE hip_double_parts)
  set_target_properties(${double} PROPERTIES OUTPUT_NAME amdhip64 SUFFIX .so.${version})
endforeach()
add_dependencies(hip_double hip_double_5 hip_double_6)

# Builds NAME.c and any further SOURCES into NAME_5, NAME_6 and NAME_7, each linked with that version of the double.
# They find it, and a shipped library, through LD_LIBRARY_PATH.
function(hone_double_program name)
  cmake_parse_arguments(program "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_library(${name}_objects OBJECT ${name}.c ${program_SOURCES})
  target_link_libraries(${name}_objects PUBLIC ${program_LIBRARIES} PkgConfig::CMOCKA Threads::Threads)
  foreach(double version IN ZIP_LISTS doubles versions)
    add_executable(${name}_${version})
    target_link_libraries(${name}_${version} PRIVATE ${name}_objects ${double})
    set_target_properties(${name}_${version} PROPERTIES SKIP_BUILD_RPATH ON)
  endforeach()
endfunction()

hone_double_program(backend_failures SOURCES failure_sweep.c LIBRARIES hone_runtime)
hone_double_program(double_refusals)
hone_double_program(every_routine LIBRARIES public_calls)
hone_double_program(hip_queues LIBRARIES hone_stand_in)
hone_double_program(library_failures SOURCES failure_sweep.c LIBRARIES hone_stand_in)
hone_double_program(several_gpus LIBRARIES hone_stand_in)

add_executable(call_potrf call_potrf.c)
target_link_libraries(call_potrf PRIVATE hone_stand_in)
set_target_properties(call_potrf PROPERTIES SKIP_BUILD_RPATH ON)

include(real_hip.cmake)

include(find_toolchain.cmake)
hone_find_amd_obstacle(obstacle)
if(obstacle)
  string(APPEND obstacle ": install clang, lld and llvm, 20 or newer")
  if(HONE_REQUIRE_AMD_TESTS)
    message(FATAL_ERROR "The AMD tests are required, but ${obstacle}")
  endif()
  message(STATUS "The AMD tests will be skipped: ${obstacle}")
endif()

foreach(name barriers code_objects hip_launch hip_tuning hip_versions instructions metadata near_winners occupancy
             rounding shipping whole_library)
  if(obstacle)
    hone_skipped_test(${name} "${obstacle}")
  else()
    hone_lua_test(${name} ENVIRONMENT
      HONE_HIP_DOUBLE=$<TARGET_FILE_DIR:hip_double> HONE_CALL_POTRF=$<TARGET_FILE:call_potrf>
      HONE_HIP_QUEUES=$<TARGET_FILE:hip_queues_7>)
  endif()
  set_property(TEST ${name} APPEND PROPERTY LABELS amd)
endforeach()
set_tests_properties(whole_library PROPERTIES PROCESSORS 2 TIMEOUT 14400)
