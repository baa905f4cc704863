add_executable(hone_run_lua run_lua.c)
target_include_directories(hone_run_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(hone_run_lua PRIVATE ${LUA_LIBRARY} m ${CMAKE_DL_LIBS})
