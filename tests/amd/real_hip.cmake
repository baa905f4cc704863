# The test against real HIP libraries and headers. A prefix may hold either or both.
set(HONE_HIP_PREFIXES "" CACHE STRING
    "HIP installations to test against beside the machine's own; see scripts/hip_runtimes.sh")

set(hip_headers "")
set(hip_libraries "")
set(prefixes ${HONE_HIP_PREFIXES} $ENV{ROCM_PATH} /opt/rocm /usr)
list(REMOVE_DUPLICATES prefixes)
foreach(prefix ${prefixes})
  if(EXISTS ${prefix}/include/hip/hip_runtime_api.h)
    list(APPEND hip_headers ${prefix}/include)
  endif()
  file(GLOB found ${prefix}/lib/libamdhip64.so.[567] ${prefix}/lib64/libamdhip64.so.[567]
                  ${prefix}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libamdhip64.so.[567])
  list(APPEND hip_libraries ${found})
  if(prefix IN_LIST HONE_HIP_PREFIXES AND NOT found AND NOT ${prefix}/include IN_LIST hip_headers)
    message(FATAL_ERROR "HONE_HIP_PREFIXES names ${prefix}, which has neither HIP's library nor its headers")
  endif()
endforeach()

add_executable(hip_library hip_library.c)
target_link_libraries(hip_library PRIVATE hone_runtime)
target_link_options(hip_library PRIVATE LINKER:--wrap=dlsym)

if(hip_headers)
  # The test compiles this itself, for each version. The target tells editors and linters how.
  list(GET hip_headers 0 first_headers)
  add_library(hip_headers OBJECT EXCLUDE_FROM_ALL hip_headers.cpp)
  target_compile_features(hip_headers PRIVATE cxx_std_17)
  set_target_properties(hip_headers PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_definitions(hip_headers PRIVATE __HIP_PLATFORM_AMD__)
  target_include_directories(hip_headers SYSTEM PRIVATE ${first_headers})
endif()

set(advice "install ROCm, or configure with -DHONE_HIP_PREFIXES=\"$(scripts/hip_runtimes.sh build/hip)\"")
if(HONE_REQUIRE_AMD_TESTS AND NOT (hip_headers AND hip_libraries))
  message(FATAL_ERROR "The AMD tests are required, but HIP's library or headers are missing: ${advice}")
elseif(hip_headers OR hip_libraries)
  list(JOIN hip_headers ":" hip_headers)
  list(JOIN hip_libraries ":" hip_libraries)
  hone_lua_test(real_hip ENVIRONMENT
    HONE_HIP_HEADERS=${hip_headers} HONE_HIP_LIBRARIES=${hip_libraries} HONE_CXX=${CMAKE_CXX_COMPILER}
    HONE_HIP_LIBRARY=$<TARGET_FILE:hip_library> HONE_HIP_DOUBLE=$<TARGET_FILE_DIR:hip_double>)
else()
  hone_skipped_test(real_hip "there is no HIP here: install ROCm, or set HONE_HIP_PREFIXES")
endif()
set_property(TEST real_hip APPEND PROPERTY LABELS amd)
