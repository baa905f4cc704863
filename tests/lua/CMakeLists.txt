hone_lua_test(generator)
hone_lua_test(tuner)
