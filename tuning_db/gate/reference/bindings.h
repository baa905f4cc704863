/* What Lua needs for users' families. */
#ifndef HONE_REFERENCE_BINDINGS_H
#define HONE_REFERENCE_BINDINGS_H

#include <lua.h>

/* Pushes the module that native_family.lua documents. */
int open_native_family(lua_State *lua);

#endif
