#include "guard.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST_LINES = 10000000, MOST_BYTES = 512 << 20, MOST_SECONDS = 10, MOST_TABLES = 1 << 14 };

/* Neither a hook nor a signal handler has a place for its own data. */
static struct {
    lua_Alloc allocate;
    const char *volatile file; /* NULL outside a call */
    volatile sig_atomic_t line, seconds;
    long lines;
    long long bytes;

    /* Where the tables of a file are written; the last few may still lack their lines. */
    bool notes_tables;
    struct {
        const void *address;
        int line, chunk;
    } tables[MOST_TABLES];
    int table_count, placed_count;
} guard;

static void *allocate(void *context, void *block, size_t old_bytes, size_t new_bytes) {
    const long long growth = (long long)new_bytes - (long long)(block ? old_bytes : 0);
    if (growth > 0 && growth > MOST_BYTES - guard.bytes)
        return NULL;
    void *allocated = guard.allocate(context, block, old_bytes, new_bytes);
    guard.bytes += growth;
    /* For a new object, Lua gives its type in place of the old size. */
    if (guard.notes_tables && !block && old_bytes == LUA_TTABLE && guard.table_count < MOST_TABLES)
        guard.tables[guard.table_count++].address = allocated;
    return allocated;
}

/* A table gets the line of the next instruction: its own is that of the token before the brace. */
static void watch(lua_State *lua, lua_Debug *place) {
    if (place->event == LUA_HOOKLINE) {
        guard.line = place->currentline;
        if (++guard.lines == MOST_LINES) {
            lua_pushfstring(lua, "stopped after %d steps: is this an endless loop?", MOST_LINES);
            lua_error(lua);
        }
    }
    for (; guard.placed_count < guard.table_count && lua_getinfo(lua, "Sl", place); guard.placed_count++) {
        const char *number = strchr(place->short_src, '#');
        guard.tables[guard.placed_count].line = place->currentline;
        guard.tables[guard.placed_count].chunk = number ? (int)strtol(number + 1, NULL, 10) : 0;
    }
}

/* No hook runs inside one of Lua's own functions, and a pattern can keep that busy for years. */
static void count_second(int number) {
    (void)number;
    if (!guard.file || ++guard.seconds < MOST_SECONDS)
        return;
    dprintf(STDERR_FILENO, "hone: %s:%d: stopped after %d s: is this an endless loop?\n", guard.file,
            (int)guard.line, MOST_SECONDS);
    _exit(1);
}

static void start_clock(void) {
    static bool is_started;
    if (is_started)
        return;
    is_started = true;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = count_second, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_interval.tv_sec = 1, .it_value.tv_sec = 1}, NULL);
}

enum { FILE_NAME = 1, NOTES_TABLES, HANDLER, FUNCTION };

static int give_results(lua_State *lua, int status) {
    lua_pushboolean(lua, status == LUA_OK);
    lua_replace(lua, HANDLER);
    return lua_gettop(lua) - NOTES_TABLES;
}

int guard_call(lua_State *lua) {
    void *context;
    /* A call within another, as of `block` within a `plan`, shares its limits. */
    if (guard.file)
        return give_results(lua, lua_pcall(lua, lua_gettop(lua) - FUNCTION, LUA_MULTRET, HANDLER));
    start_clock();
    guard.lines = guard.bytes = guard.seconds = 0;
    guard.file = luaL_checkstring(lua, FILE_NAME);
    guard.notes_tables = lua_toboolean(lua, NOTES_TABLES);
    if (guard.notes_tables)
        guard.table_count = guard.placed_count = 0;
    guard.allocate = lua_getallocf(lua, &context);
    lua_setallocf(lua, allocate, context);
    lua_sethook(lua, watch, LUA_MASKLINE | (guard.notes_tables ? LUA_MASKCOUNT : 0), 1);
    const int status = lua_pcall(lua, lua_gettop(lua) - FUNCTION, LUA_MULTRET, HANDLER);
    lua_sethook(lua, NULL, 0, 0);
    lua_setallocf(lua, guard.allocate, context);
    if (status == LUA_ERRMEM) {
        lua_pop(lua, 1);
        lua_pushfstring(lua, "%s:%d: stopped at %d MiB of memory", guard.file, (int)guard.line,
                        MOST_BYTES >> 20);
    }
    guard.file = NULL;
    guard.table_count = guard.placed_count;
    return give_results(lua, status);
}

int guard_place_of(lua_State *lua) {
    for (int i = guard.placed_count - 1; i >= 0; i--)
        if (guard.tables[i].address == lua_topointer(lua, 1)) {
            lua_pushinteger(lua, guard.tables[i].line);
            lua_pushinteger(lua, guard.tables[i].chunk);
            return guard.tables[i].chunk > 0 ? 2 : 0;
        }
    return 0;
}
