/* The Lua state that the `hone` program runs in. native.lua documents what the bindings offer it. */
#ifndef HONE_BINDINGS_H
#define HONE_BINDINGS_H

#include "support/lua_objects.h"

/* Each adds its functions to the table on top of the stack. */
void bind_code_objects(lua_State *lua);
void bind_database(lua_State *lua);
void bind_device(lua_State *lua);
void bind_compression(lua_State *lua);
void bind_encoding(lua_State *lua);
void bind_files(lua_State *lua);
void bind_processes(lua_State *lua);
void bind_search(lua_State *lua);
void bind_sources(lua_State *lua);

/* Push the modules that native_pack.lua and native_text.lua document. */
int open_native_pack(lua_State *lua);
int open_native_text(lua_State *lua);

/* Runs a chunk of Lua with the list of arguments, and returns the exit code that it gives. */
int run_lua_program(const char *chunk, int argc, char **argv);

#endif
