foreach(name macros values)
  hone_lua_test(${name})
endforeach()
