add_library(vendor_signatures OBJECT signatures.c dense_signatures.c)
set_target_properties(vendor_signatures PROPERTIES C_VISIBILITY_PRESET hidden)

# libNAME.so, in a directory of its own vendor's.
function(hone_stand_in_for name directory version)
  set(target stand_in_${name}_${version})
  add_library(${target} SHARED stand_in.c)
  target_compile_definitions(${target} PRIVATE IS_${name} VERSION=${version})
  target_link_libraries(${target} PRIVATE vendor_signatures ${CMAKE_DL_LIBS} ${ARGN})
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${directory})
endfunction()

hone_stand_in_for(rocblas rocm 1)
hone_stand_in_for(rocsolver rocm 1 stand_in_rocblas_1)
hone_stand_in_for(hipsolver rocm 1 stand_in_rocsolver_1)
hone_stand_in_for(cublas cuda 1)
hone_stand_in_for(cusolver cuda 1 stand_in_cublas_1)
hone_stand_in_for(cusolver other_cuda 2 stand_in_cublas_1)
# clang-tidy loses track of va_start when it is given one file twice.
set_target_properties(stand_in_rocsolver_1 stand_in_hipsolver_1 stand_in_cublas_1 stand_in_cusolver_1 stand_in_cusolver_2
                      PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(rocm stand_in_rocblas_1 stand_in_rocsolver_1 stand_in_hipsolver_1)

add_executable(every_function every_function.c sample_call.c)
add_executable(every_dense_function every_dense_function.c dense_call.c)
foreach(target every_function every_dense_function)
  target_link_libraries(${target} PRIVATE
    hone_header vendor_signatures ${rocm} stand_in_cublas_1 stand_in_cusolver_1 PkgConfig::CMOCKA ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
endforeach()

add_executable(application application.c)
target_link_libraries(application PRIVATE ${rocm} Threads::Threads)

add_executable(interpreter interpreter.c)
target_link_libraries(interpreter PRIVATE ${CMAKE_DL_LIBS})
add_executable(preload_shapes shapes.c)
target_link_libraries(preload_shapes PRIVATE stand_in_cublas_1 stand_in_cusolver_1)

add_executable(looker looker.c)
target_link_libraries(looker PRIVATE ${CMAKE_DL_LIBS})
foreach(version 1 2)
  add_library(module_${version} MODULE module.c)
  target_link_libraries(module_${version} PRIVATE stand_in_cusolver_${version})
endforeach()

add_executable(on_gpus on_gpus.c)
target_link_libraries(on_gpus PRIVATE ${rocm} hip_double PkgConfig::CMOCKA)

set(environment HONE_PRELOAD_TESTS=${CMAKE_CURRENT_BINARY_DIR})
hone_lua_test(preload ENVIRONMENT ${environment} HONE_READELF=${CMAKE_READELF})
hone_lua_test(preload_dense ENVIRONMENT ${environment})
hone_lua_test(vendor_times ENVIRONMENT ${environment})

hone_find_amd_obstacle(obstacle)
if(obstacle)
  hone_skipped_test(preload_on_gpus "${obstacle}")
else()
  hone_lua_test(preload_on_gpus ENVIRONMENT ${environment} HONE_HIP_DOUBLE=$<TARGET_FILE_DIR:hip_double>)
endif()
set_property(TEST preload_on_gpus APPEND PROPERTY LABELS amd)

find_path(HONE_CUDA_HEADERS cusolverDn.h HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include NO_DEFAULT_PATH)
if(HONE_CUDA_HEADERS)
  hone_lua_test(cuda_headers ENVIRONMENT HONE_CUDA_HEADERS=${HONE_CUDA_HEADERS} HONE_CXX=${CMAKE_CXX_COMPILER})
else()
  hone_skipped_test(cuda_headers "cuSOLVER's headers are not here")
endif()

set(HONE_ROCM_LIBRARIES "" CACHE PATH "What scripts/rocm_libraries.sh has unpacked, to hold the wrappers to")
if(HONE_ROCM_LIBRARIES)
  hone_lua_test(real_libraries ENVIRONMENT HONE_ROCM_LIBRARIES=${HONE_ROCM_LIBRARIES} HONE_CXX=${CMAKE_CXX_COMPILER})
else()
  hone_skipped_test(real_libraries "ROCm's libraries are not here: `./run test --all` fetches them on Debian")
endif()
set_property(TEST real_libraries APPEND PROPERTY LABELS amd)
