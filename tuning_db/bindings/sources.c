/* Kernels' source text. */
#include "bindings.h"

#include "compile/translation.h"

static void add_text(void *buffer, const char *text, size_t length) {
    luaL_addlstring(buffer, text, length);
}

static int translate(lua_State *lua, void (*translation)(struct token *tokens, size_t count)) {
    const char *text = luaL_checkstring(lua, 1);
    const size_t count = tokens_scan(text, NULL);
    struct token *tokens = lua_newuserdatauv(lua, count * sizeof *tokens, 0);
    tokens_scan(text, tokens);
    translation(tokens, count);
    luaL_Buffer buffer;
    luaL_buffinit(lua, &buffer);
    tokens_write(text, tokens, count, add_text, &buffer);
    luaL_pushresult(&buffer);
    return 1;
}

static int for_host(lua_State *lua) {
    return translate(lua, translate_for_host);
}

static int for_amd(lua_State *lua) {
    return translate(lua, translate_for_amd);
}

void bind_sources(lua_State *lua) {
    luaL_setfuncs(
        lua, (const luaL_Reg[]){{"translate_for_host", for_host}, {"translate_for_amd", for_amd}, {0}}, 0);
}
