/* What C that is called from Lua needs to hand over objects and tables. */
#ifndef HONE_LUA_OBJECTS_H
#define HONE_LUA_OBJECTS_H

#include <lauxlib.h>
#include <lua.h>

/* Registers a userdata type whose "close" method also runs on collection and at the end of a <close> scope.
 */
void bind_class(lua_State *lua, const char *name, const luaL_Reg *methods);

/* Pushes a userdata of that type which holds one pointer, NULL for now. */
void **push_object(lua_State *lua, const char *name);

/* The pointer in the object at `position`; raises an error if the object is closed. */
void *check_object(lua_State *lua, int position, const char *name);

/* Takes the pointer out of the first argument, leaving it closed. NULL if it already was. */
void *take_object(lua_State *lua, const char *name);

/* Set a field of the table on top of the stack. */
void set_text(lua_State *lua, const char *key, const char *value);
void set_integer(lua_State *lua, const char *key, lua_Integer value);
void set_number(lua_State *lua, const char *key, double value);
void set_boolean(lua_State *lua, const char *key, int value);

#endif
