# Intermediate code for link-time optimisation could be neither hidden from programs nor linked by another compiler.
add_compile_options(-fno-lto)

# So that the bytes do not depend on where they were built. The last match wins, and the assembler knows only the
# second option.
foreach(option -ffile-prefix-map -fdebug-prefix-map)
  add_compile_options(${option}=${CMAKE_BINARY_DIR}=. ${option}=${CMAKE_CURRENT_BINARY_DIR}=.
                      ${option}=${CMAKE_CURRENT_SOURCE_DIR}=runtime ${option}=${PROJECT_SOURCE_DIR}/templates=templates)
endforeach()

# Everything of libhone but its kernels.
add_library(hone_runtime STATIC
  base/failure.c base/formula.c base/pack.c
  backends/address.c backends/cuda.c backends/gpu.c backends/hip.c
  backends/host/executor.c backends/host/fiber.c backends/host/fiber_stack.S backends/host/host.c
  added_packs.c bans.c checks.c device.c handle.c job.c launch.c linked_packs.c log.c memory.c numerics_modes.c
  pack_set.c pointer_mode.c scratch.c selection.c trace.c
  numerics/inspection.c numerics/numerics.c numerics/scan.c numerics/tolerance.c numerics/verify.c numerics/view.c
  routines/array.c routines/dispatch.c routines/family.c routines/reductions.c routines/rot.c routines/rotg.c
  routines/potrf.c routines/solver_checks.c routines/solves.c routines/sytrf.c routines/workspace.c
  routines/dense2sparse.c routines/matrices.c routines/matrix_views.c routines/pruning.c
  routines/sparse2dense.c routines/sparse_validate.c)
target_include_directories(hone_runtime PUBLIC . include ${PROJECT_SOURCE_DIR}/templates)
target_include_directories(hone_runtime SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR})
target_link_libraries(hone_runtime PUBLIC ${ZSTD_STATIC_LIBRARY} ${CMAKE_DL_LIBS} Threads::Threads)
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

# What `hone ship` links with packs: one object with Zstandard's decoder in it, whose only global names are hone_*.
add_custom_command(OUTPUT runtime.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o whole.o -Wl,--whole-archive $<TARGET_FILE:hone_runtime>
          -Wl,--no-whole-archive ${ZSTD_STATIC_LIBRARY}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=hone_* whole.o runtime.o
  DEPENDS hone_runtime BYPRODUCTS whole.o VERBATIM)
add_custom_target(hone_runtime_object DEPENDS runtime.o)

add_subdirectory(preload)
