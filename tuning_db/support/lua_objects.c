#include "lua_objects.h"

void bind_class(lua_State *lua, const char *name, const luaL_Reg *methods) {
    luaL_newmetatable(lua, name);
    luaL_setfuncs(lua, methods, 0);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "__index");
    lua_getfield(lua, -1, "close");
    lua_setfield(lua, -2, "__gc");
    lua_getfield(lua, -1, "close");
    lua_setfield(lua, -2, "__close");
    lua_pop(lua, 1);
}

void **push_object(lua_State *lua, const char *name) {
    void **object = lua_newuserdatauv(lua, sizeof *object, 1);
    *object = NULL;
    luaL_setmetatable(lua, name);
    return object;
}

void *check_object(lua_State *lua, int position, const char *name) {
    void **object = luaL_checkudata(lua, position, name);
    luaL_argcheck(lua, *object, position, "closed");
    return *object;
}

void *take_object(lua_State *lua, const char *name) {
    void **object = luaL_checkudata(lua, 1, name);
    void *pointer = *object;
    *object = NULL;
    return pointer;
}

void set_text(lua_State *lua, const char *key, const char *value) {
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, key);
}

void set_integer(lua_State *lua, const char *key, lua_Integer value) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, key);
}

void set_number(lua_State *lua, const char *key, double value) {
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, key);
}

void set_boolean(lua_State *lua, const char *key, int value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}
