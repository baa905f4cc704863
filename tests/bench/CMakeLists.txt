# The GPU benchmarks are built when they are run, against a shipped library and the vendor's.
find_package(ZLIB REQUIRED)
add_executable(search_bench recording.c search_bench.c)
target_include_directories(search_bench SYSTEM PRIVATE ${JANSSON_INCLUDE_DIRS})
target_link_libraries(search_bench PRIVATE hone_search ${JANSSON_LIBRARY} ZLIB::ZLIB)
set_target_properties(search_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# The comparison's ROCm side, on the CPU. A stand-in has every header's and library's name in a tree like ROCm's.
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
set(rocm ${CMAKE_CURRENT_BINARY_DIR}/rocm)
foreach(header hip/hip_runtime_api.h rocblas/rocblas.h rocsolver/rocsolver.h rocsparse/rocsparse.h)
  file(CONFIGURE OUTPUT ${rocm}/include/${header} CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/rocm_stand_in.h\"\n")
endforeach()
foreach(library amdhip64 rocsolver rocsparse)
  file(CONFIGURE OUTPUT ${rocm}/lib/lib${library}.a CONTENT "!<arch>\n")
endforeach()
add_library(rocm_stand_in SHARED rocm_stand_in.c rocsolver_stand_in.c)
target_link_libraries(rocm_stand_in PRIVATE PkgConfig::OPENBLAS)
set_target_properties(rocm_stand_in PROPERTIES OUTPUT_NAME rocblas LIBRARY_OUTPUT_DIRECTORY ${rocm}/lib
                                               C_VISIBILITY_PRESET default)

# The comparison builds these itself. The target tells editors and linters how.
file(GLOB comparison_sources comparison/*.c)
list(FILTER comparison_sources EXCLUDE REGEX "peer_nvidia")
add_library(comparison OBJECT bench.c ${comparison_sources})
target_compile_definitions(comparison PRIVATE __HIP_PLATFORM_AMD__)
target_include_directories(comparison PRIVATE ${rocm}/include)
target_link_libraries(comparison PRIVATE hone_header)

hone_lua_test(comparison ENVIRONMENT ROCM_PATH=${rocm} HONE_RUNNER=$<TARGET_FILE:lua_runner>
                                     HONE_SHIPPED=${PROJECT_BINARY_DIR}/tests/unit/shipped)
set_tests_properties(comparison PROPERTIES FIXTURES_REQUIRED shipped_library)

hone_find_amd_obstacle(obstacle)
if(obstacle)
  hone_skipped_test(mutation "${obstacle}")
  hone_skipped_test(contribute "${obstacle}")
else()
  hone_lua_test(mutation ENVIRONMENT HONE_RUNNER=$<TARGET_FILE:lua_runner>)
  hone_lua_test(contribute ENVIRONMENT
    HONE_RUNNER=$<TARGET_FILE:lua_runner> HONE_HIP_DOUBLE=$<TARGET_FILE_DIR:hip_double> HONE_ROCM_STAND_IN=${rocm}
    HONE_PRELOAD_TESTS=${PROJECT_BINARY_DIR}/tests/preload)
endif()
set_property(TEST contribute mutation APPEND PROPERTY LABELS amd)
