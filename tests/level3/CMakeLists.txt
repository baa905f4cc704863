hone_lua_test(level3_gate)
hone_lua_test(level3_numerics)
hone_lua_test(level3_plans)
hone_lua_test(tiles)
