target_sources(hone_tuning PRIVATE bindings.c debug_types.c kernel_names.c launch.c numbers.c)
target_include_directories(hone_tuning SYSTEM PRIVATE ${DW_INCLUDE_DIR})
