foreach(name expressions known macros t1 values)
  hone_lua_test(${name})
endforeach()
