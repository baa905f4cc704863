hone_lua_test(optional)
hone_lua_test(takes)

hone_find_amd_obstacle(obstacle)
if(obstacle)
  hone_skipped_test(signature "${obstacle}")
else()
  hone_lua_test(signature ENVIRONMENT
                HONE_HIPCC=${CMAKE_CURRENT_SOURCE_DIR}/hipcc/hipcc)
endif()
set_property(TEST signature APPEND PROPERTY LABELS amd)
