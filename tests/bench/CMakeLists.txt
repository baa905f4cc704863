# The GPU benchmarks are built against a shipped library and the vendor's, by gpu_bench.sh.
find_package(ZLIB REQUIRED)
add_executable(search_bench search_bench.c)
target_include_directories(search_bench SYSTEM PRIVATE ${JANSSON_INCLUDE_DIRS})
target_link_libraries(search_bench PRIVATE hone_search ${JANSSON_LIBRARY} ZLIB::ZLIB)
set_target_properties(search_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
