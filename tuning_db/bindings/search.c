/* The search strategy, with positions that start at 1. */
#include "tuner/search.h"
#include "bindings.h"

#include <math.h>

#define SEARCH "hone.search"

static int new_search(lua_State *lua) {
    const size_t count = (size_t)luaL_len(lua, 1), dimensions = (size_t)luaL_checkinteger(lua, 2);
    const uint64_t seed = (uint64_t)luaL_checkinteger(lua, 3);
    double *points = lua_newuserdatauv(lua, count * dimensions * sizeof *points, 0);
    for (size_t i = 0; i < count * dimensions; i++, lua_pop(lua, 2)) {
        lua_geti(lua, 1, (lua_Integer)(i / dimensions) + 1);
        lua_geti(lua, -1, (lua_Integer)(i % dimensions) + 1);
        points[i] = luaL_checknumber(lua, -1);
    }
    void **search = push_object(lua, SEARCH);
    *search = search_create(count, dimensions, points, seed);
    return *search ? 1 : luaL_error(lua, "out of memory");
}

static int close_search(lua_State *lua) {
    struct search *search = take_object(lua, SEARCH);
    if (search)
        search_destroy(search);
    return 0;
}

static int hint(lua_State *lua) {
    search_hint(check_object(lua, 1, SEARCH), (size_t)luaL_checkinteger(lua, 2) - 1);
    return 0;
}

static int add_history(lua_State *lua) {
    struct search *search = check_object(lua, 1, SEARCH);
    luaL_checktype(lua, 2, LUA_TTABLE);
    double *times = lua_newuserdatauv(lua, search_count(search) * sizeof *times, 0);
    for (size_t i = 0; i < search_count(search); i++, lua_pop(lua, 1))
        times[i] = lua_geti(lua, 2, (lua_Integer)i + 1) == LUA_TNIL ? NAN : luaL_checknumber(lua, -1);
    return search_add_history(search, times) ? 0 : luaL_error(lua, "out of memory");
}

static int propose(lua_State *lua) {
    const ptrdiff_t index = search_propose(check_object(lua, 1, SEARCH));
    lua_pushinteger(lua, index + 1);
    return index >= 0;
}

static int report(lua_State *lua) {
    search_report(check_object(lua, 1, SEARCH), (size_t)luaL_checkinteger(lua, 2) - 1,
                  luaL_checknumber(lua, 3));
    return 0;
}

void bind_search(lua_State *lua) {
    static const luaL_Reg methods[] = {{"add_history", add_history}, {"close", close_search}, {"hint", hint},
                                       {"propose", propose},         {"report", report},      {0}};
    static const luaL_Reg functions[] = {{"new_search", new_search}, {0}};
    bind_class(lua, SEARCH, methods);
    luaL_setfuncs(lua, functions, 0);
}
