# Intermediate code for link-time optimisation could be neither hidden from programs nor linked by another compiler.
add_compile_options(-fno-lto)

# So that the bytes do not depend on where they were built. The last match wins, and the assembler knows only the
# second option.
foreach(option -ffile-prefix-map -fdebug-prefix-map)
  add_compile_options(${option}=${CMAKE_BINARY_DIR}=. ${option}=${PROJECT_BINARY_DIR}=.
                      ${option}=${CMAKE_CURRENT_BINARY_DIR}=.
                      ${option}=${CMAKE_CURRENT_SOURCE_DIR}=runtime ${option}=${PROJECT_SOURCE_DIR}/templates=templates)
endforeach()

# Everything of libhone but its kernels. The few families whose functions are handwritten have them in library/.
file(GLOB handwritten CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*/library/*.c)
add_library(hone_runtime STATIC
  base/declaration.c base/failure.c base/formula.c base/loader.c base/pack.c base/pack_soundness.c
  backends/address.c backends/cuda.c backends/gpu.c backends/hip.c
  backends/host/executor.c backends/host/fiber.c backends/host/fiber_stack.S backends/host/host.c
  backends/host/meetings.c backends/host/parking.c
  added_packs.c bans.c books.c checks.c device.c handle.c launch.c linked_packs.c log.c memory.c
  numerics_modes.c pack_set.c plan.c plan_lookup.c pointer_mode.c scratch.c selection.c trace.c
  numerics/bytes.c numerics/inspection.c numerics/numerics.c numerics/scan.c numerics/tolerance.c numerics/verify.c
  numerics/view.c
  routines/call.c routines/dispatch.c routines/host_mode.c routines/layouts.c routines/operands.c routines/ordinary.c
  routines/sizes.c routines/workspace.c ${generated}/built_in.c ${handwritten})
target_include_directories(hone_runtime PUBLIC . ${PROJECT_SOURCE_DIR}/templates)
target_include_directories(hone_runtime SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR})
target_link_libraries(hone_runtime PUBLIC hone_header ${ZSTD_STATIC_LIBRARY} ${CMAKE_DL_LIBS} Threads::Threads)
set_target_properties(hone_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# In host pointer mode a family with an on_host.c runs its kernels' own text on the CPU, compiled once for each type.
file(GLOB on_host_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*/on_host.c)
foreach(source ${on_host_files})
  string(REGEX REPLACE ".*/([^/]+)/on_host.c$" "on_host_\\1" stem ${source})
  foreach(type s d c z)
    string(REGEX MATCH "[cz]" complex ${type})
    string(REGEX MATCH "[sc]" single ${type})
    add_library(hone_${stem}_${type} OBJECT ${source})
    target_compile_definitions(hone_${stem}_${type} PRIVATE ON_HOST=${stem}_${type} HONE_COMPLEX=$<BOOL:${complex}>
                               HONE_REAL=$<IF:$<BOOL:${single}>,float,double>)
    target_compile_options(hone_${stem}_${type} PRIVATE -ffp-contract=off -fno-math-errno)
    target_include_directories(hone_${stem}_${type} PRIVATE . ${PROJECT_SOURCE_DIR}/templates)
    target_sources(hone_runtime PRIVATE $<TARGET_OBJECTS:hone_${stem}_${type}>)
  endforeach()
endforeach()

# What `hone ship` links with packs: one object with Zstandard's decoder in it, whose only global names are hone_*.
add_custom_command(OUTPUT runtime.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o whole.o -Wl,--whole-archive $<TARGET_FILE:hone_runtime>
          -Wl,--no-whole-archive ${ZSTD_STATIC_LIBRARY}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=hone_* whole.o runtime.o
  DEPENDS hone_runtime BYPRODUCTS whole.o VERBATIM)
add_custom_target(hone_runtime_object DEPENDS runtime.o)

add_subdirectory(preload)
