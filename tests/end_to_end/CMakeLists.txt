hone_lua_test(gate)
hone_lua_test(level1_gate)
hone_lua_test(pipeline)
hone_lua_test(survival)
