cmake_minimum_required(VERSION 3.22)
project(hone VERSION 0.1.0 LANGUAGES C ASM)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(HONE_SANITIZE "" CACHE STRING "Sanitizers for hone, its library and its host kernels, such as address,undefined")
option(HONE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE HONE_VERSION="${PROJECT_VERSION}")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
                    "$<$<BOOL:${HONE_WERROR}>:-Werror>")
if(HONE_SANITIZE)
  set(sanitizer_flags -fsanitize=${HONE_SANITIZE} -fno-sanitize-recover=all)
  add_compile_options(${sanitizer_flags} -g)
  add_link_options(${sanitizer_flags})
endif()
list(JOIN sanitizer_flags " " sanitizer_flags_text)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_subdirectory(runtime)
add_subdirectory(tuning_db)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
