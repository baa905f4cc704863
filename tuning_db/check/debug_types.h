/* Hands what a compiler has recorded of a twin's types to Lua; native_check.lua says in which form. */
#ifndef HONE_CHECK_DEBUG_TYPES_H
#define HONE_CHECK_DEBUG_TYPES_H

#include <lua.h>

int debug_types_find(lua_State *lua);

#endif
