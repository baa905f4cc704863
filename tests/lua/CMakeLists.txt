hone_lua_test(generator)
hone_lua_test(layers)
hone_lua_test(pack_records)
hone_lua_test(tuner)
