foreach(name known macros values)
  hone_lua_test(${name})
endforeach()
