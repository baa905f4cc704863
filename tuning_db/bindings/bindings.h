/* The Lua state that the `hone` program runs in. native.lua documents what the bindings offer it. */
#ifndef HONE_BINDINGS_H
#define HONE_BINDINGS_H

#include <lauxlib.h>
#include <lua.h>

/* Each adds its functions to the table on top of the stack. */
void bind_code_objects(lua_State *lua);
void bind_database(lua_State *lua);
void bind_device(lua_State *lua);
void bind_encoding(lua_State *lua);
void bind_files(lua_State *lua);
void bind_processes(lua_State *lua);
void bind_search(lua_State *lua);

/* Push the modules that native_pack.lua, native_text.lua and own/native_family.lua document. */
int open_native_pack(lua_State *lua);
int open_native_text(lua_State *lua);
int open_native_family(lua_State *lua);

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

/* Runs a chunk of Lua with the list of arguments, and returns the exit code that it gives. */
int run_lua_program(const char *chunk, int argc, char **argv);

#endif
