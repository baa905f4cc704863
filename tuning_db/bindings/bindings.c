#include "bindings.h"

#include "check/bindings.h"
#include "gate/reference/bindings.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

/* Written by cmake/embed.cmake; ends with a NULL path. */
extern const struct embedded_file {
    const char *path, *bytes;
    size_t size;
} embedded_files[];

static const struct embedded_file *find_embedded(const char *path) {
    const struct embedded_file *file = embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->path ? file : NULL;
}

static int embedded(lua_State *lua) {
    const struct embedded_file *file = find_embedded(luaL_checkstring(lua, 1));
    if (!file)
        return luaL_error(lua, "%s is not built into this program", lua_tostring(lua, 1));
    lua_pushlstring(lua, file->bytes, file->size);
    return 1;
}

static int list_embedded(lua_State *lua) {
    lua_newtable(lua);
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        lua_pushstring(lua, file->path);
        lua_rawseti(lua, -2, file - embedded_files + 1);
    }
    return 1;
}

static int search_embedded(lua_State *lua) {
    const char *stem = luaL_gsub(lua, luaL_checkstring(lua, 1), ".", "/");
    const struct embedded_file *file = find_embedded(lua_pushfstring(lua, "%s.lua", stem));
    if (!file)
        file = find_embedded(lua_pushfstring(lua, "%s/init.lua", stem));
    if (!file)
        return 0;
    if (luaL_loadbufferx(lua, file->bytes, file->size, lua_pushfstring(lua, "@%s", file->path), "t") !=
        LUA_OK)
        return lua_error(lua);
    return 1;
}

static int open_native(lua_State *lua) {
    lua_newtable(lua);
    lua_pushcfunction(lua, embedded);
    lua_setfield(lua, -2, "embedded");
    lua_pushcfunction(lua, list_embedded);
    lua_setfield(lua, -2, "list_embedded");
    set_text(lua, "version", HONE_VERSION);
    set_text(lua, "runtime_link_flags", HONE_RUNTIME_LINK_FLAGS);
    bind_code_objects(lua);
    bind_database(lua);
    bind_device(lua);
    bind_compression(lua);
    bind_encoding(lua);
    bind_files(lua);
    bind_processes(lua);
    bind_search(lua);
    bind_sources(lua);
    return 1;
}

static int start(lua_State *lua) {
    luaL_openlibs(lua);
    luaL_requiref(lua, "native", open_native, 0);
    luaL_requiref(lua, "native_pack", open_native_pack, 0);
    luaL_requiref(lua, "native_text", open_native_text, 0);
    luaL_requiref(lua, "native_check", open_native_check, 0);
    luaL_requiref(lua, "native_family", open_native_family, 0);

    /* Modules come from the program alone, never from the directory that it runs in. */
    lua_getglobal(lua, "package");
    lua_newtable(lua);
    lua_pushcfunction(lua, search_embedded);
    lua_rawseti(lua, -2, 1);
    lua_setfield(lua, -2, "searchers");

    if (luaL_loadstring(lua, lua_tostring(lua, 1)) != LUA_OK)
        return lua_error(lua);
    lua_pushvalue(lua, 2);
    lua_call(lua, 1, 1);
    return 1;
}

int run_lua_program(const char *chunk, int argc, char **argv) {
    lua_State *lua = luaL_newstate();
    if (!lua) {
        fputs("hone: out of memory\n", stderr);
        return 1;
    }
    lua_pushcfunction(lua, start);
    lua_pushstring(lua, chunk);
    lua_newtable(lua);
    for (int i = 1; i < argc; i++) {
        lua_pushstring(lua, argv[i]);
        lua_rawseti(lua, -2, i);
    }
    int code = 1;
    if (lua_pcall(lua, 2, 1, 0) == LUA_OK)
        code = (int)lua_tointeger(lua, -1);
    else
        fprintf(stderr, "hone: %s\n", luaL_tolstring(lua, -1, NULL));
    lua_close(lua);
    return code;
}
