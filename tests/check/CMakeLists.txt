foreach(name check_arguments check_findings check_waves drafts)
  hone_lua_test(${name})
endforeach()
