# The runtime's options hold here too, but this directory has its own place in the build.
add_compile_options(-ffile-prefix-map=${CMAKE_CURRENT_BINARY_DIR}=.)

# For the generated sources.
include_directories(.)

foreach(vendor rocm cuda)
  add_custom_command(OUTPUT ${vendor}_functions.c ${vendor}_wrappers.c
    COMMAND hone_run_lua ${CMAKE_CURRENT_SOURCE_DIR}/generate.lua ${PROJECT_SOURCE_DIR} ${vendor} ${family_files}
    DEPENDS hone_run_lua generate.lua functions.lua functions.c.in wrappers.c.in ${family_inputs} VERBATIM)
endforeach()

# The vendors' functions as data, which the tuner uses too.
add_library(hone_vendors STATIC vendor.c rocm.c cuda.c rocm_functions.c cuda_functions.c)
target_link_libraries(hone_vendors PUBLIC hone_runtime)

add_library(hone_interception STATIC accounts.c binding.c intercept.c leads.c movers.c redirection.c servers.c serving.c
            staging.c widths.c)
add_library(hone_rocm_wrappers OBJECT rocm_wrappers.c hip_reset.c)
add_library(hone_cuda_wrappers OBJECT cuda_wrappers.c)
foreach(target hone_interception hone_rocm_wrappers hone_cuda_wrappers)
  target_link_libraries(${target} PUBLIC hone_vendors)
endforeach()

# What `hone ship` links with packs: an object with a runtime of its own, whose only global names are the vendor's
# and the auditor's way in.
set(rocm_names rocblas_* rocsolver_* hipsolverDn* hipDeviceReset hone_redirect_rocm)
set(cuda_names cublas* cusolverDn* hone_redirect_cuda)
foreach(vendor rocm cuda)
  list(TRANSFORM ${vendor}_names PREPEND --keep-global-symbol=)
  add_custom_command(OUTPUT ${vendor}.o
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o whole_${vendor}.o $<TARGET_OBJECTS:hone_${vendor}_wrappers>
            $<TARGET_FILE:hone_interception> $<TARGET_FILE:hone_vendors> $<TARGET_FILE:hone_runtime>
            ${ZSTD_STATIC_LIBRARY}
    COMMAND ${CMAKE_OBJCOPY} --wildcard ${${vendor}_names} whole_${vendor}.o ${vendor}.o
    DEPENDS hone_${vendor}_wrappers $<TARGET_OBJECTS:hone_${vendor}_wrappers> hone_interception hone_vendors
            hone_runtime
    BYPRODUCTS whole_${vendor}.o COMMAND_EXPAND_LISTS VERBATIM)
endforeach()

# It has a namespace of its own, where no sanitizer's library could start. So the flags of the build do not apply.
set(audit_sources ${CMAKE_CURRENT_SOURCE_DIR}/audit.c ${CMAKE_CURRENT_SOURCE_DIR}/audit_tls.c)
add_custom_command(OUTPUT audit.so
  COMMAND ${CMAKE_C_COMPILER} -std=c11 -D_GNU_SOURCE -O2 -fPIC -shared -s -Wl,-soname,libhone-audit.so -o audit.so
          ${audit_sources}
  DEPENDS ${audit_sources} audit_tls.h VERBATIM)
# For the warnings and the linter.
add_library(hone_audit OBJECT ${audit_sources})

add_custom_target(hone_preload_objects DEPENDS rocm.o cuda.o audit.so)
