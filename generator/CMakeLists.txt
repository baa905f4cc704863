add_executable(hone_run_lua run_lua.c)
target_include_directories(hone_run_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(hone_run_lua PRIVATE ${LUA_LIBRARY} m ${CMAKE_DL_LIBS})

# What follows from the families in templates/: the header, the public functions, and the gate's way to call them.
file(GLOB_RECURSE generator_files CONFIGURE_DEPENDS *.lua *.in)
file(GLOB_RECURSE family_paths CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*.lua
     ${PROJECT_SOURCE_DIR}/templates/*.h.in)
file(GLOB family_files RELATIVE ${PROJECT_SOURCE_DIR}/templates ${PROJECT_SOURCE_DIR}/templates/*/*.lua)
file(MAKE_DIRECTORY ${generated}/include)
add_custom_command(OUTPUT ${generated}/include/hone.h ${generated}/built_in.c ${generated}/callers.c
  COMMAND hone_run_lua ${CMAKE_CURRENT_SOURCE_DIR}/interface/generate.lua ${PROJECT_SOURCE_DIR} ${generated}
          ${family_files}
  DEPENDS hone_run_lua ${generator_files} ${family_paths} ${PROJECT_SOURCE_DIR}/runtime/include/hone.h.in VERBATIM)
add_custom_target(hone_generated DEPENDS ${generated}/include/hone.h ${generated}/built_in.c ${generated}/callers.c)

add_library(hone_header INTERFACE)
target_include_directories(hone_header INTERFACE ${generated}/include)
add_dependencies(hone_header hone_generated)

set(family_files ${family_files} PARENT_SCOPE)
set(family_inputs ${generator_files} ${family_paths} PARENT_SCOPE)
