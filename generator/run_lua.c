/* Runs a Lua script with its arguments during the build, which has Lua's library but perhaps no interpreter.
 */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

int main(int argc, char **argv) {
    lua_State *lua = argc > 1 ? luaL_newstate() : NULL;
    if (!lua)
        return 1;
    luaL_openlibs(lua);
    luaL_checkstack(lua, argc, "too many arguments");
    int status = luaL_loadfile(lua, argv[1]);
    for (int i = 2; status == LUA_OK && i < argc; i++)
        lua_pushstring(lua, argv[i]);
    if (status == LUA_OK)
        status = lua_pcall(lua, argc - 2, 0, 0);
    if (status != LUA_OK)
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    lua_close(lua);
    return status != LUA_OK;
}
