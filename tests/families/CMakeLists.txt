hone_lua_test(new_routine)
hone_lua_test(plans)

if(HONE_SANITIZE)
  hone_skipped_test(rebuilt_routine "it builds without the sanitizers")
else()
  hone_lua_test(rebuilt_routine ENVIRONMENT HONE_CMAKE=${CMAKE_COMMAND})
endif()
