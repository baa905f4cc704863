hone_c_test(halves LIBRARIES hone_runtime)
foreach(name narrow_types)
  hone_lua_test(${name})
endforeach()
