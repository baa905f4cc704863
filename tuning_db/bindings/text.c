/* Text files a line at a time, and CSV rows. native_text.lua documents them. */
#include "bindings.h"

#include <csv.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define LINES "hone.lines"

enum { CHUNK = 1 << 16 };

struct lines {
    gzFile file;
    bool follows_return, has_line_feeds;
    const char *failure;
    lua_Integer number;
    size_t at, end, longest;
    char text[CHUNK], line[];
};

/* False at the end, or on a failure. */
static bool refill(struct lines *lines) {
    int code;
    const int count = gzread(lines->file, lines->text, CHUNK);
    gzerror(lines->file, &code);
    if (count <= 0 && code != Z_OK)
        lines->failure = code == Z_ERRNO ? strerror(errno) : "the gzip data is damaged or cut short";
    lines->at = 0;
    lines->end = count > 0 ? (size_t)count : 0;
    return count > 0;
}

static int open_lines(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 1);
    const size_t longest = (size_t)luaL_checkinteger(lua, 2);
    void **object = push_object(lua, LINES);
    struct lines *lines = *object = calloc(1, sizeof *lines + longest);
    if (!lines || !(lines->file = gzopen(path, "rbe")))
        return luaL_fileresult(lua, 0, path);
    lines->longest = longest;
    lines->number = 1;
    if (refill(lines) && memcmp(lines->text, "\xEF\xBB\xBF", 3) == 0)
        lines->at = 3;
    return 1;
}

static int close_lines(lua_State *lua) {
    struct lines *lines = take_object(lua, LINES);
    if (lines && lines->file)
        gzclose(lines->file);
    free(lines);
    return 0;
}

/* Among line feeds a lone return, as of a progress bar, ends a line without counting as one. */
static void count_ending(struct lines *lines, char ending) {
    const bool is_counted = lines->follows_return && !lines->has_line_feeds;
    lines->number += ending == '\n' ? !is_counted : !lines->has_line_feeds;
    lines->has_line_feeds |= ending == '\n';
    lines->follows_return = ending == '\r';
}

static int next_line(lua_State *lua) {
    struct lines *lines = check_object(lua, 1, LINES);
    size_t length = 0;
    while (!lines->failure && (lines->at < lines->end || refill(lines))) {
        const char *start = lines->text + lines->at, *end = lines->text + lines->end, *stop = start;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        const size_t count = (size_t)(stop - start);
        if (count > lines->longest - length) {
            lines->failure =
                lua_pushfstring(lua, "a line may have at most %I bytes", (lua_Integer)lines->longest);
            break;
        }
        memcpy(lines->line + length, start, count);
        length += count;
        lines->at += count;
        lines->follows_return &= count == 0;
        if (stop < end && length > 0)
            break;
        if (stop < end)
            count_ending(lines, lines->text[lines->at++]);
    }
    if (length > 0 && !lines->failure)
        lua_pushlstring(lua, lines->line, length);
    else
        lua_pushnil(lua);
    lua_pushinteger(lua, lines->number);
    lua_pushstring(lua, lines->failure);
    lines->failure = NULL;
    return 3;
}

struct row {
    lua_State *lua;
    lua_Integer cells;
    bool is_complete;
};

static void add_cell(void *text, size_t length, void *context) {
    struct row *row = context;
    lua_pushlstring(row->lua, text, length);
    lua_rawseti(row->lua, -2, ++row->cells);
}

static void end_row(int ending, void *context) {
    (void)ending;
    ((struct row *)context)->is_complete = true;
}

static int split_row(lua_State *lua) {
    size_t length;
    const char *text = luaL_checklstring(lua, 1, &length), *separator = luaL_checkstring(lua, 2);
    struct row row = {lua, 0, false};
    struct csv_parser parser;
    lua_newtable(lua);
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)*separator);
    csv_parse(&parser, text, length, add_cell, end_row, &row);
    csv_parse(&parser, "\n", 1, add_cell, end_row, &row);
    csv_free(&parser);
    return row.is_complete;
}

int open_native_text(lua_State *lua) {
    static const luaL_Reg methods[] = {{"close", close_lines}, {"next", next_line}, {0}};
    static const luaL_Reg functions[] = {{"open_lines", open_lines}, {"split_row", split_row}, {0}};
    bind_class(lua, LINES, methods);
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    return 1;
}
