include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.35)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
find_package(ZLIB REQUIRED)

# Static where there is a choice, so that the program can be copied to a GPU machine that lacks them.
find_library(JANSSON_LIBRARY NAMES libjansson.a jansson HINTS ${JANSSON_LIBRARY_DIRS} REQUIRED)
find_library(CSV_LIBRARY NAMES libcsv.a csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
# msgpack-c renamed its library in version 6.
find_library(MSGPACK_LIBRARY NAMES libmsgpack-c.a libmsgpackc.a msgpack-c msgpackc REQUIRED)
find_path(MSGPACK_INCLUDE_DIR msgpack.h REQUIRED)

add_library(hone_search STATIC tuner/search.c tuner/search_history.c tuner/search_model.c tuner/search_space.c)
target_include_directories(hone_search PUBLIC .)
target_link_libraries(hone_search PUBLIC m)

# The program without its main(), which the tests' Lua runner shares.
add_library(hone_tuning STATIC
  support/lua_objects.c families/guard.c compile/syntax.c compile/tokens.c compile/translation.c compile/unused.c
  gate/arena.c gate/callers.c ${generated}/callers.c gate/operand.c gate/placement.c gate/probe.c gate/scratch_watch.c gate/trial.c
  tuner/sharing.c tuner/speeds.c tuner/vendor/rival.c
  bindings/bindings.c bindings/code_objects.c bindings/compression.c bindings/database.c bindings/devices.c
  bindings/encoding.c
  bindings/files.c bindings/pack_records.c bindings/packs.c bindings/processes.c bindings/programs.c
  bindings/search.c bindings/sources.c bindings/text.c bindings/trials.c)
target_sources(hone_tuning INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/ship/linked_pack.S)
target_include_directories(hone_tuning SYSTEM PUBLIC ${LUA_INCLUDE_DIRS} ${JANSSON_INCLUDE_DIRS} ${CSV_INCLUDE_DIR}
                           ${MSGPACK_INCLUDE_DIR})
target_compile_definitions(hone_tuning PRIVATE HONE_RUNTIME_LINK_FLAGS="${sanitizer_flags_text}")
file(RELATIVE_PATH installed_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(bindings/programs.c PROPERTIES
  COMPILE_DEFINITIONS HONE_INSTALLED_LIBRARIES="${installed_libraries}")
target_link_libraries(hone_tuning PUBLIC
  hone_runtime hone_vendors hone_search ${LUA_LIBRARY} ${JANSSON_LIBRARY} ${CSV_LIBRARY}
  ${MSGPACK_LIBRARY} PkgConfig::SQLITE PkgConfig::OPENBLAS)
add_subdirectory(gate/observer)
add_subdirectory(gate/reference)
add_subdirectory(check)

# The built-in families' judges. Each file that defines a JUDGE gets a name for it from its path.
file(GLOB judges RELATIVE ${PROJECT_SOURCE_DIR}/templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*/judge.c
     ${PROJECT_SOURCE_DIR}/templates/*/judge/*.c)
foreach(path ${judges})
  string(MAKE_C_IDENTIFIER judge_${path} symbol)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/templates/${path} PROPERTIES COMPILE_DEFINITIONS JUDGE=${symbol})
  target_sources(hone_tuning PRIVATE ${PROJECT_SOURCE_DIR}/templates/${path})
endforeach()
target_sources(hone_tuning PRIVATE gate/judges/element.c gate/judges/judge.c gate/judges/lookup.c)
target_include_directories(hone_tuning PRIVATE gate/judges)

# The gate's C is there for gate/version.lua to hash, and the runtime's headers for a user's judge to include.
set(patterns generator/*.lua generator/interface/family.* runtime/*.h templates/*
             tuning_db/*.lua tuning_db/*.sql tuning_db/records/* tuning_db/queries/report/*
             tuning_db/families/text/* tuning_db/families/*.[ch] tuning_db/gate/*.[ch] tuning_db/compile/*.[ch]
             runtime/backends/host/*.[ch] tuning_db/cli/manual/text/*)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE names RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
list(REMOVE_DUPLICATES names)
set(embedded runtime.o ${PROJECT_BINARY_DIR}/runtime/runtime.o hone.h ${generated}/include/hone.h)
foreach(vendor rocm cuda)
  list(APPEND embedded preload/${vendor}.o ${PROJECT_BINARY_DIR}/runtime/preload/${vendor}.o)
endforeach()
list(APPEND embedded preload/audit.so ${PROJECT_BINARY_DIR}/runtime/preload/audit.so)
foreach(name hone-config.cmake hone-config-version.cmake hone.pc)
  list(APPEND embedded package/${name} ${PROJECT_BINARY_DIR}/package/shipped/${name})
endforeach()
foreach(name ${names} LICENSE runtime/exports.map tuning_db/ship/linked_pack.S)
  list(APPEND embedded ${name} ${PROJECT_SOURCE_DIR}/${name})
endforeach()
hone_embed(hone_tuning ${embedded})
add_dependencies(hone_tuning hone_runtime_object hone_preload_objects)

add_executable(hone cli/main.c)
target_link_libraries(hone PRIVATE hone_tuning)
set_target_properties(hone PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
