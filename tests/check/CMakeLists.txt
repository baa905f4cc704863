foreach(name check_arguments check_findings check_waves)
  hone_lua_test(${name})
endforeach()
