/* JSON through Jansson, and hashes through xxHash. */
#include "bindings.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SHOWN_DIGITS = 6 };

/* The value on top of the stack. What JSON cannot hold, such as NaN, becomes null. */
static json_t *to_json(lua_State *lua) {
    json_t *json = NULL;
    luaL_checkstack(lua, 3, "nested too deeply");
    if (lua_isboolean(lua, -1)) {
        json = json_boolean(lua_toboolean(lua, -1));
    } else if (lua_type(lua, -1) == LUA_TNUMBER) {
        json =
            lua_isinteger(lua, -1) ? json_integer(lua_tointeger(lua, -1)) : json_real(lua_tonumber(lua, -1));
    } else if (lua_isstring(lua, -1)) {
        json = json_string_nocheck(lua_tostring(lua, -1));
    } else if (lua_istable(lua, -1) && lua_rawlen(lua, -1) > 0) {
        json = json_array();
        for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
            json_array_append_new(json, to_json(lua));
        lua_pop(lua, 1);
    } else if (lua_istable(lua, -1)) {
        json = json_object();
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
            if (lua_type(lua, -2) == LUA_TSTRING)
                json_object_set_new(json, lua_tostring(lua, -2), to_json(lua));
    }
    return json ? json : json_null();
}

static void push_json(lua_State *lua, json_t *json) {
    const char *key;
    json_t *member;
    luaL_checkstack(lua, 3, "nested too deeply");
    if (json_is_object(json)) {
        lua_newtable(lua);
        json_object_foreach (json, key, member) {
            push_json(lua, member);
            lua_setfield(lua, -2, key);
        }
    } else if (json_is_array(json)) {
        lua_newtable(lua);
        for (size_t i = 0; i < json_array_size(json); i++) {
            push_json(lua, json_array_get(json, i));
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    } else if (json_is_string(json)) {
        lua_pushstring(lua, json_string_value(json));
    } else if (json_is_integer(json)) {
        lua_pushinteger(lua, json_integer_value(json));
    } else if (json_is_real(json)) {
        lua_pushnumber(lua, json_real_value(json));
    } else if (json_is_boolean(json)) {
        lua_pushboolean(lua, json_is_true(json));
    } else {
        lua_pushnil(lua);
    }
}

static int dump(lua_State *lua, size_t flags) {
    lua_settop(lua, 1);
    json_t *json = to_json(lua);
    char *text = json_dumps(json, flags | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    json_decref(json);
    if (!text)
        return luaL_error(lua, "a path or name is not valid UTF-8");
    lua_pushstring(lua, text);
    free(text);
    return 1;
}

static int encode(lua_State *lua) {
    return dump(lua, JSON_COMPACT);
}

static int present(lua_State *lua) {
    const size_t indent = (size_t)luaL_checkinteger(lua, 2);
    const size_t digits = (size_t)luaL_optinteger(lua, 3, SHOWN_DIGITS);
    return dump(lua, JSON_REAL_PRECISION(digits) | JSON_INDENT(indent));
}

static int decode(lua_State *lua) {
    json_error_t error;
    size_t size;
    const char *text = luaL_checklstring(lua, 1, &size);
    json_t *json = json_loadb(text, size, JSON_DECODE_ANY, &error);
    if (!json)
        return error.line > 1 ? luaL_error(lua, "invalid JSON on line %d: %s", error.line, error.text)
                              : luaL_error(lua, "invalid JSON: %s", error.text);
    push_json(lua, json);
    json_decref(json);
    return 1;
}

/* Jansson takes a hundred times the size of a text such as [{},{},...]. */
enum { MOST_BYTES_OF_A_VALUE = 16 << 20 };
static size_t allowance;

static void *allocate_within_allowance(size_t bytes) {
    allowance = bytes < allowance ? allowance - bytes : 0;
    return allowance > 0 ? malloc(bytes) : NULL;
}

static int decode_at(lua_State *lua) {
    json_error_t error;
    size_t size;
    const char *text = luaL_checklstring(lua, 1, &size);
    const size_t start = (size_t)luaL_checkinteger(lua, 2) - 1;
    luaL_argcheck(lua, start <= size, 2, "beyond the text");
    allowance = MOST_BYTES_OF_A_VALUE;
    json_set_alloc_funcs(allocate_within_allowance, free);
    json_t *json = json_loadb(text + start, size - start, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    json_set_alloc_funcs(malloc, free);
    lua_pushinteger(lua, (lua_Integer)start + error.position + 1);
    if (json && allowance > 0) {
        push_json(lua, json);
    } else {
        lua_pushnil(lua);
        lua_pushstring(lua, allowance == 0 ? "one value takes more than 16 MiB of memory"
                            : *error.text  ? error.text
                                           : "out of memory");
    }
    const int results = json && allowance > 0 ? 2 : 3;
    json_decref(json);
    return results;
}

/* Python writes these, and JSON lacks them. */
static size_t length_of_non_number(const char *text) {
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (*text == *words[i] && strncmp(text, words[i], strlen(words[i])) == 0)
            return strlen(words[i]);
    return 0;
}

static int quote_non_numbers(lua_State *lua) {
    size_t size, copied = 0;
    const char *text = luaL_checklstring(lua, 1, &size);
    bool is_in_string = false;
    luaL_Buffer buffer;
    luaL_buffinit(lua, &buffer);
    for (size_t at = 0; at < size; at++) {
        const size_t length = is_in_string ? 0 : length_of_non_number(text + at);
        if (length > 0) {
            luaL_addlstring(&buffer, text + copied, at - copied);
            luaL_addchar(&buffer, '"');
            luaL_addlstring(&buffer, text + at, length);
            luaL_addchar(&buffer, '"');
            copied = at + length;
            at = copied - 1;
        } else if (text[at] == '"') {
            is_in_string = !is_in_string;
        } else if (text[at] == '\\') {
            at++;
        }
    }
    if (copied == 0) {
        lua_pushvalue(lua, 1);
        return 1;
    }
    luaL_addlstring(&buffer, text + copied, size - copied);
    luaL_pushresult(&buffer);
    return 1;
}

static int hash(lua_State *lua) {
    size_t size;
    const char *bytes = luaL_checklstring(lua, 1, &size);
    lua_pushinteger(lua, (lua_Integer)XXH3_64bits(bytes, size));
    return 1;
}

void bind_encoding(lua_State *lua) {
    static const luaL_Reg functions[] = {{"encode", encode},
                                         {"decode", decode},
                                         {"present", present},
                                         {"hash", hash},
                                         {"decode_at", decode_at},
                                         {"quote_non_numbers", quote_non_numbers},
                                         {0}};
    luaL_setfuncs(lua, functions, 0);
}
