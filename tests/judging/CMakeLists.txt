hone_c_test(halves LIBRARIES hone_runtime)
foreach(name array_layouts by_baseline narrow_types npy_examples sampled_blocks unordered)
  hone_lua_test(${name})
endforeach()
