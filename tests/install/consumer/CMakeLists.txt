# A user's project: C with the shared library, and C++ with the static one.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C CXX)

if(HONE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(hone GIT_REPOSITORY ${HONE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(hone)
else()
  find_package(hone 0.1 REQUIRED)
endif()

add_executable(in_c cholesky.c)
target_link_libraries(in_c PRIVATE hone::hone)
add_executable(in_cpp factor.cpp)
target_link_libraries(in_cpp PRIVATE hone::hone_static)

if(EXISTS ${PROJECT_SOURCE_DIR}/scale.lua)
  add_executable(own_kernel scale_main.c)
  hone_add_kernels(own_kernel FAMILY scale.lua)
endif()
