# Static where there is a choice, like the program's other libraries.
find_path(DW_INCLUDE_DIR elfutils/libdw.h REQUIRED)
find_library(DW_LIBRARY NAMES libdw.a dw REQUIRED)
find_library(ELF_LIBRARY NAMES libelf.a elf REQUIRED)

# An object library, since only twins refer to the hooks and a linker would leave them out of an archive.
add_library(hone_observer OBJECT
  accesses.c atomics.c coverage.c hooks.c lines.c log.c observer.c ordering.c region.c reports.c shadow.c
  shared_arrays.c shared_variables.c source_hooks.c supervision.c)
target_include_directories(hone_observer PRIVATE ${PROJECT_SOURCE_DIR}/tuning_db)
target_include_directories(hone_observer SYSTEM PRIVATE ${DW_INCLUDE_DIR})
target_link_libraries(hone_observer PRIVATE hone_runtime)

target_sources(hone_tuning INTERFACE $<TARGET_OBJECTS:hone_observer>)
target_link_libraries(hone_tuning PUBLIC ${DW_LIBRARY} ${ELF_LIBRARY} ZLIB::ZLIB ${ZSTD_STATIC_LIBRARY})
target_link_options(hone_tuning INTERFACE LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/exports.list)
