set(empty_pack ${PROJECT_SOURCE_DIR}/tuning_db/ship/linked_pack.S)

hone_c_test(search LIBRARIES hone_search)

# The runtime from the inside.
hone_c_test(executor LIBRARIES hone_runtime)
hone_c_test(launch LIBRARIES hone_runtime)
hone_c_test(pack SOURCES sample_pack.c LIBRARIES hone_runtime)
hone_c_test(selection SOURCES sample_pack.c LIBRARIES hone_runtime)
hone_c_test(unusable_gpu SOURCES ${empty_pack} LIBRARIES hone_runtime)
target_link_options(unusable_gpu_test PRIVATE LINKER:--wrap=access,--wrap=dlopen)
target_compile_definitions(unusable_gpu_test PRIVATE HIP_DOUBLE="$<TARGET_FILE:hip_double>")
add_dependencies(unusable_gpu_test hip_double)

# The public interface, on a library that is tuned and shipped when the tests run: building needs no device.
# Programs link with this stand-in, which has no kernels, and load the shipped library of the same soname.
add_library(hone_stand_in SHARED ${empty_pack})
target_link_libraries(hone_stand_in PRIVATE -Wl,--whole-archive hone_runtime -Wl,--no-whole-archive)
target_include_directories(hone_stand_in INTERFACE ${PROJECT_SOURCE_DIR}/runtime/include)
set_target_properties(hone_stand_in PROPERTIES OUTPUT_NAME hone SOVERSION 0 LINKER_LANGUAGE C)

set(shipped ${CMAKE_CURRENT_BINARY_DIR}/shipped)
hone_lua_test(shipped_library ENVIRONMENT HONE_SHIPPED=${shipped})
set_tests_properties(shipped_library PROPERTIES FIXTURES_SETUP shipped_library)

hone_lua_test(linkage ENVIRONMENT HONE_SHIPPED=${shipped} HONE_READELF=${CMAKE_READELF})
set_tests_properties(linkage PROPERTIES FIXTURES_REQUIRED shipped_library)

add_library(potrf_batch STATIC potrf_batch.c)
target_link_libraries(potrf_batch PUBLIC hone_stand_in PkgConfig::CMOCKA)

pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
hone_c_test(handle LIBRARIES potrf_batch)
hone_c_test(potrf LIBRARIES potrf_batch PkgConfig::OPENBLAS)
hone_c_test(potrf_arguments LIBRARIES potrf_batch)
hone_c_test(potrf_cases LIBRARIES potrf_batch)
foreach(name handle potrf potrf_arguments potrf_cases)
  set_target_properties(${name}_test PROPERTIES SKIP_BUILD_RPATH ON)
  # With the old tag, a libhone on LD_LIBRARY_PATH cannot take the shipped one's place.
  target_link_options(${name}_test PRIVATE LINKER:--disable-new-dtags,-rpath,${shipped}/lib)
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED shipped_library)
endforeach()

foreach(name potrf potrf_cases)
  foreach(setting HONE_MAX_GRID=1 HONE_MAX_GRID=3 HONE_MAX_GRID=7 HONE_VARIANT=baseline)
    add_test(NAME ${name}/${setting} COMMAND ${name}_test)
    set_tests_properties(${name}/${setting} PROPERTIES ENVIRONMENT ${setting} FIXTURES_REQUIRED shipped_library)
  endforeach()
endforeach()
