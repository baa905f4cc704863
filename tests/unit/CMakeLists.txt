set(empty_pack ${PROJECT_SOURCE_DIR}/tuning_db/ship/linked_pack.S)

hone_c_test(search LIBRARIES hone_search)
hone_c_test(sharing LIBRARIES hone_tuning)

# The runtime from the inside.
hone_c_test(executor LIBRARIES hone_runtime)
hone_c_test(launch SOURCES ${empty_pack} LIBRARIES hone_runtime)
hone_c_test(pack SOURCES sample_pack.c LIBRARIES hone_runtime)
hone_c_test(pack_fuzz SOURCES sample_pack.c ${empty_pack} LIBRARIES hone_runtime)
hone_c_test(selection SOURCES sample_pack.c ${empty_pack} LIBRARIES hone_runtime)
hone_c_test(unusable_gpu SOURCES ${empty_pack} LIBRARIES hone_runtime)
target_link_options(unusable_gpu_test PRIVATE LINKER:--wrap=access,--wrap=dlopen)
target_compile_definitions(unusable_gpu_test PRIVATE HIP_DOUBLE="$<TARGET_FILE:hip_double>")
add_dependencies(unusable_gpu_test hip_double)

# The public interface, on a library that is tuned and shipped when the tests run: building needs no device.
# Programs link with this stand-in, which has no kernels, and load the shipped library of the same soname.
add_library(hone_stand_in SHARED ${empty_pack})
target_link_libraries(hone_stand_in PRIVATE -Wl,--whole-archive hone_runtime -Wl,--no-whole-archive)
target_link_libraries(hone_stand_in INTERFACE hone_header)
set_target_properties(hone_stand_in PROPERTIES OUTPUT_NAME hone SOVERSION 0 LINKER_LANGUAGE C)

set(shipped ${CMAKE_CURRENT_BINARY_DIR}/shipped)
hone_lua_test(shipped_library ENVIRONMENT HONE_SHIPPED=${shipped})
set_tests_properties(shipped_library PROPERTIES FIXTURES_SETUP shipped_library)

hone_lua_test(linkage ENVIRONMENT HONE_SHIPPED=${shipped} HONE_READELF=${CMAKE_READELF})
set_tests_properties(linkage PROPERTIES FIXTURES_REQUIRED shipped_library)

hone_c_test(declared_arguments LIBRARIES hone_tuning ENVIRONMENT HONE_PACK=${shipped}/packs)
hone_c_test(plan_fuzz SOURCES ${empty_pack} LIBRARIES hone_runtime
            ENVIRONMENT HONE_FUZZED_PACK=${shipped}/packs/hone-host.pack)
set_tests_properties(declared_arguments plan_fuzz PROPERTIES FIXTURES_REQUIRED shipped_library)

add_library(public_calls STATIC conversion_job.c level1_job.c on_device.c potrf_batch.c solver_job.c
            ${PROJECT_SOURCE_DIR}/templates/sparse/judge/sparse_reference.c)
target_include_directories(public_calls PUBLIC ${PROJECT_SOURCE_DIR}/templates)
target_link_libraries(public_calls PUBLIC hone_stand_in PkgConfig::CMOCKA m)

function(hone_use_shipped_library target)
  set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
  # With the old tag, a libhone on LD_LIBRARY_PATH cannot take the shipped one's place.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags,-rpath,${shipped}/lib)
endfunction()

function(hone_public_test name)
  hone_c_test(${name} ${ARGN})
  target_link_libraries(${name}_test PRIVATE public_calls)
  hone_use_shipped_library(${name}_test)
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED shipped_library)
endfunction()

pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
hone_public_test(conversions)
hone_public_test(conversions_arguments)
hone_public_test(conversions_cases)
hone_public_test(conversions_huge)
hone_public_test(handle)
hone_public_test(level1 LIBRARIES PkgConfig::OPENBLAS)
hone_public_test(level1_arguments)
hone_public_test(level1_cases)
hone_public_test(level1_huge)
hone_public_test(level3)
hone_public_test(numerics_scan)
hone_public_test(numerics_verify)
hone_public_test(pointer_mode SOURCES throwing.cpp)
hone_public_test(potrf LIBRARIES PkgConfig::OPENBLAS)
hone_public_test(potrf_arguments)
hone_public_test(potrf_cases)
hone_public_test(solvers LIBRARIES PkgConfig::OPENBLAS)
hone_public_test(solvers_arguments)
hone_public_test(solvers_cases)
hone_public_test(streams)
set_source_files_properties(pointer_mode_test.c PROPERTIES COMPILE_OPTIONS -fexceptions)

function(hone_repeat_test name setting)
  add_test(NAME ${name}/${setting} COMMAND ${name}_test)
  set_tests_properties(${name}/${setting} PROPERTIES
    ENVIRONMENT ${setting} FIXTURES_REQUIRED shipped_library SKIP_RETURN_CODE ${skipped_code})
endfunction()

foreach(name conversions conversions_cases level1 level1_cases level1_huge level3 potrf potrf_cases solvers
             solvers_cases)
  foreach(setting HONE_MAX_GRID=1 HONE_MAX_GRID=3 HONE_MAX_GRID=7 HONE_VARIANT=baseline HONE_CHECK_NUMERICS=verify)
    hone_repeat_test(${name} ${setting})
  endforeach()
  set_tests_properties(${name}/HONE_CHECK_NUMERICS=verify PROPERTIES FAIL_REGULAR_EXPRESSION "baseline's is returned")
endforeach()
hone_repeat_test(numerics_scan HONE_MAX_GRID=1)

if(NOT HONE_SANITIZE)
  hone_public_test(fork LIBRARIES Threads::Threads)
else()
  hone_skipped_test(fork "AddressSanitizer's own allocator can hang in the child of a process with threads")
endif()

# Everything that a thread runs must be built for the sanitizer, so this has a runtime of its own.
if(NOT HONE_SANITIZE)
  get_target_property(runtime_sources hone_runtime SOURCES)
  list(TRANSFORM runtime_sources PREPEND ${PROJECT_SOURCE_DIR}/runtime/ REGEX "^[a-z]")
  add_library(threads_runtime STATIC ${runtime_sources})
  target_link_libraries(threads_runtime PUBLIC $<TARGET_PROPERTY:hone_runtime,LINK_LIBRARIES>)
  target_include_directories(threads_runtime PUBLIC $<TARGET_PROPERTY:hone_runtime,INCLUDE_DIRECTORIES>)
  target_compile_options(threads_runtime PUBLIC -fsanitize=thread -O1)
  target_link_options(threads_runtime PUBLIC -fsanitize=thread)
  set_target_properties(threads_runtime PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # or the runtime is linted twice
  add_dependencies(threads_runtime hone_runtime)
  hone_c_test(threads SOURCES ${empty_pack} LIBRARIES threads_runtime
              ENVIRONMENT HONE_PACK=${shipped}/packs TSAN_OPTIONS=halt_on_error=1)
  set_tests_properties(threads PROPERTIES FIXTURES_REQUIRED shipped_library)
else()
  hone_skipped_test(threads "ThreadSanitizer does not go with this build's sanitizers")
endif()

foreach(library blas lapack level3)
  add_library(netlib_${library}_shim MODULE netlib_${library}_shim.c shim.c)
  target_link_libraries(netlib_${library}_shim PRIVATE hone_stand_in)
  hone_use_shipped_library(netlib_${library}_shim)
endforeach()
find_path(NETLIB_TESTS xblat1s PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas
          DOC "The directory of Netlib's BLAS test programs")
find_path(NETLIB_LAPACK_TESTS xlintsts PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lapack
          DOC "The directory of Netlib's LAPACK test programs")
if(NETLIB_TESTS AND NETLIB_LAPACK_TESTS)
  hone_lua_test(netlib ENVIRONMENT
    HONE_BLAS_TESTS=${NETLIB_TESTS} HONE_BLAS_SHIM=$<TARGET_FILE:netlib_blas_shim>
    HONE_LEVEL3_TESTS=${NETLIB_TESTS} HONE_LEVEL3_SHIM=$<TARGET_FILE:netlib_level3_shim>
    HONE_LAPACK_TESTS=${NETLIB_LAPACK_TESTS} HONE_LAPACK_SHIM=$<TARGET_FILE:netlib_lapack_shim>)
  set_tests_properties(netlib PROPERTIES FIXTURES_REQUIRED shipped_library)
else()
  hone_skipped_test(netlib "install libblas-test and liblapack-test, or set NETLIB_TESTS and NETLIB_LAPACK_TESTS")
endif()
