#ifndef HONE_CHECK_BINDINGS_H
#define HONE_CHECK_BINDINGS_H

#include "backends/backend.h"

#include <lua.h>

/* Pushes the module that native_check.lua documents. */
int open_native_check(lua_State *lua);

/* Runs the launch that is the second argument, and pushes its outcome. */
int push_launch_outcome(lua_State *lua, struct device *host);

#endif
