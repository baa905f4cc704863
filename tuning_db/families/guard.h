/* Runs Lua from a user's file within limits of time and memory. */
#ifndef HONE_GUARD_H
#define HONE_GUARD_H

#include <lauxlib.h>

/* gate/reference/native_family.lua documents these. */
int guard_call(lua_State *lua);
int guard_place_of(lua_State *lua);

#endif
