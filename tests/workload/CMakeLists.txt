hone_c_test(trace SOURCES ${PROJECT_SOURCE_DIR}/tuning_db/ship/linked_pack.S LIBRARIES hone_runtime)
target_link_options(trace_test PRIVATE LINKER:--wrap=time)

hone_lua_test(workload_readers)
hone_lua_test(workload_fuzz)

add_executable(traced_calls traced_calls.c ${PROJECT_SOURCE_DIR}/tuning_db/ship/linked_pack.S)
target_link_libraries(traced_calls PRIVATE hone_runtime m)
hone_lua_test(workload_tuning ENVIRONMENT HONE_TRACED_CALLS=$<TARGET_FILE:traced_calls>)
