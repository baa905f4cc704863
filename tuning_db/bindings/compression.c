/* Compression through Zstandard: of one text, or of many that share a dictionary. */
#include "bindings.h"

#include <zdict.h>
#include <zstd.h>

/* A dictionary is only made where every byte counts. */
enum { LEVEL = 12, LEVEL_WITH_DICTIONARY = 18, SAMPLE_BYTES_PER_DICTIONARY_BYTE = 128 };

static int compress(lua_State *lua) {
    size_t size;
    luaL_Buffer buffer;
    const char *bytes = luaL_checklstring(lua, 1, &size);
    const size_t room = ZSTD_compressBound(size);
    const size_t written = ZSTD_compress(luaL_buffinitsize(lua, &buffer, room), room, bytes, size, LEVEL);
    if (ZSTD_isError(written))
        return luaL_error(lua, "compressing: %s", ZSTD_getErrorName(written));
    luaL_pushresultsize(&buffer, written);
    return 1;
}

/* Takes texts that are joined into one, and a list of their lengths. Gives a dictionary, and a list of
 * frames. */
static int compress_together(lua_State *lua) {
    size_t total, summed = 0;
    const char *text = luaL_checklstring(lua, 1, &total);
    const size_t count = (size_t)luaL_len(lua, 2);
    size_t *sizes = lua_newuserdatauv(lua, count * sizeof *sizes, 0);
    for (size_t i = 0; i < count; i++) {
        lua_geti(lua, 2, (lua_Integer)i + 1);
        summed += sizes[i] = (size_t)lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    luaL_argcheck(lua, summed == total, 2, "the lengths do not add up");
    const size_t room = ZSTD_compressBound(total);
    char *output = lua_newuserdatauv(lua, room, 0);
    size_t written =
        ZDICT_trainFromBuffer(output, total / SAMPLE_BYTES_PER_DICTIONARY_BYTE, text, sizes, (unsigned)count);
    if (ZDICT_isError(written))
        return luaL_error(lua, "making a dictionary: %s", ZDICT_getErrorName(written));
    lua_pushlstring(lua, output, written);
    lua_createtable(lua, (int)count, 0);

    ZSTD_CDict *dictionary = ZSTD_createCDict(output, written, LEVEL_WITH_DICTIONARY);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    size_t done = 0;
    for (; dictionary && context && done < count; text += sizes[done++]) {
        written = ZSTD_compress_usingCDict(context, output, room, text, sizes[done], dictionary);
        if (ZSTD_isError(written))
            break;
        lua_pushlstring(lua, output, written);
        lua_seti(lua, -2, (lua_Integer)done + 1);
    }
    ZSTD_freeCCtx(context);
    ZSTD_freeCDict(dictionary);
    return done == count ? 2 : luaL_error(lua, "compressing: no memory is left");
}

void bind_compression(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"compress", compress}, {"compress_together", compress_together}, {0}};
    luaL_setfuncs(lua, functions, 0);
}
