# Everything of libhone but its kernels: `hone ship` links this archive with a pack.
add_library(hone_runtime STATIC
  device.c failure.c handle.c launch.c memory.c pack.c selection.c
  backends/cuda.c backends/gpu.c backends/hip.c
  backends/host/executor.c backends/host/fiber.c backends/host/fiber_stack.S backends/host/host.c
  routines/potrf.c)
target_include_directories(hone_runtime PUBLIC . include)
target_include_directories(hone_runtime SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(hone_runtime PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
set_target_properties(hone_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
