# Everything of libhone but its kernels: `hone ship` links this archive with a pack.
add_library(hone_runtime STATIC
  device.c failure.c handle.c launch.c memory.c pack.c pointer_mode.c scratch.c selection.c
  backends/address.c backends/cuda.c backends/gpu.c backends/hip.c
  backends/host/executor.c backends/host/fiber.c backends/host/fiber_stack.S backends/host/host.c
  routines/array.c routines/checks.c routines/reductions.c routines/rot.c routines/rotg.c
  routines/potrf.c routines/solver_checks.c routines/solves.c routines/sytrf.c routines/workspace.c
  routines/dense2sparse.c routines/matrices.c routines/pruning.c routines/sparse2dense.c routines/sparse_validate.c)
target_include_directories(hone_runtime PUBLIC . include ${PROJECT_SOURCE_DIR}/templates)
target_include_directories(hone_runtime SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(hone_runtime PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
set_target_properties(hone_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# In host pointer mode rotg and rotmg run the kernels' own text on the CPU, compiled here once per type.
foreach(type s d c z)
  add_library(hone_givens_${type} OBJECT routines/givens.c)
  string(REGEX MATCH "[cz]" complex ${type})
  target_compile_definitions(hone_givens_${type} PRIVATE GIVENS_TYPE=${type} HONE_COMPLEX=$<BOOL:${complex}>)
  target_compile_options(hone_givens_${type} PRIVATE -ffp-contract=off -fno-math-errno)
  target_include_directories(hone_givens_${type} PRIVATE include ${PROJECT_SOURCE_DIR}/templates)
  target_sources(hone_runtime PRIVATE $<TARGET_OBJECTS:hone_givens_${type}>)
endforeach()
