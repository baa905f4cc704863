/* SQLite. Errors are raised as "PATH: message". */
#include "bindings.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <string.h>

#define DATABASE "hone.database"
#define STATEMENT "hone.statement"

enum { WAIT_FOR_LOCK_MS = 60000 };

static int fail(lua_State *lua, sqlite3 *database) {
    const int cause = sqlite3_system_errno(database), code = sqlite3_errcode(database);
    lua_getiuservalue(lua, 1, 1);
    lua_pushfstring(lua, ": %s", sqlite3_errmsg(database));
    if (cause != 0 && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
        lua_pushfstring(lua, " (%s)", strerror(cause));
    else
        lua_pushliteral(lua, "");
    lua_concat(lua, 3);
    return lua_error(lua);
}

static int open_database(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 1);
    const int flags = (lua_toboolean(lua, 3) ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) |
                      (lua_toboolean(lua, 2) ? SQLITE_OPEN_CREATE : 0) | SQLITE_OPEN_NOMUTEX;
    sqlite3 **database = (sqlite3 **)push_object(lua, DATABASE);
    lua_pushvalue(lua, 1);
    lua_setiuservalue(lua, -2, 1);
    lua_insert(lua, 1);
    /* With ./ in front, names such as ":memory:" and "file:x" are files like any other. */
    if (sqlite3_open_v2(lua_pushfstring(lua, "%s%s", *path == '/' ? "" : "./", path), database, flags, NULL))
        return fail(lua, *database);
    sqlite3_busy_timeout(*database, WAIT_FOR_LOCK_MS);
    lua_settop(lua, 1);
    return 1;
}

static int close_database(lua_State *lua) {
    sqlite3_close_v2(take_object(lua, DATABASE));
    return 0;
}

static int close_statement(lua_State *lua) {
    sqlite3_finalize(take_object(lua, STATEMENT));
    return 0;
}

static int execute(lua_State *lua) {
    sqlite3 *database = check_object(lua, 1, DATABASE);
    return sqlite3_exec(database, luaL_checkstring(lua, 2), NULL, NULL, NULL) ? fail(lua, database) : 0;
}

/* Binds the value on top of the stack. */
static int bind_value(lua_State *lua, sqlite3_stmt *statement, int position) {
    switch (lua_type(lua, -1)) {
    case LUA_TNIL:
        return sqlite3_bind_null(statement, position);
    case LUA_TBOOLEAN:
        return sqlite3_bind_int(statement, position, lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        return lua_isinteger(lua, -1) ? sqlite3_bind_int64(statement, position, lua_tointeger(lua, -1))
                                      : sqlite3_bind_double(statement, position, lua_tonumber(lua, -1));
    default:
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how SQLite defines SQLITE_TRANSIENT */
        return sqlite3_bind_text(statement, position, luaL_checkstring(lua, -1), -1, SQLITE_TRANSIENT);
    }
}

static void push_row(lua_State *lua, sqlite3_stmt *statement, bool by_position) {
    const int count = sqlite3_column_count(statement);
    lua_createtable(lua, by_position ? count : 0, by_position ? 0 : count);
    for (int column = 0; column < count; column++) {
        const int type = sqlite3_column_type(statement, column);
        if (type == SQLITE_NULL)
            continue;
        if (type == SQLITE_INTEGER) {
            lua_pushinteger(lua, sqlite3_column_int64(statement, column));
        } else if (type == SQLITE_FLOAT) {
            lua_pushnumber(lua, sqlite3_column_double(statement, column));
        } else {
            const char *text = (const char *)sqlite3_column_text(statement, column);
            lua_pushlstring(lua, text, (size_t)sqlite3_column_bytes(statement, column));
        }
        if (by_position)
            lua_rawseti(lua, -2, column + 1);
        else
            lua_setfield(lua, -2, sqlite3_column_name(statement, column));
    }
}

/* Pushes the first statement of argument 2, with the parameters of argument 3, and returns the text after it.
 * The statement is NULL if there is none. */
static const char *push_statement(lua_State *lua, sqlite3_stmt **prepared) {
    sqlite3 *database = check_object(lua, 1, DATABASE);
    const char *sql = luaL_checkstring(lua, 2), *rest;
    lua_settop(lua, 3);
    sqlite3_stmt **statement = (sqlite3_stmt **)push_object(lua, STATEMENT);
    /* For messages. */
    lua_getiuservalue(lua, 1, 1);
    lua_setiuservalue(lua, -2, 1);
    if (sqlite3_prepare_v2(database, sql, -1, statement, &rest) != SQLITE_OK)
        fail(lua, database);
    for (int position = 1; position <= sqlite3_bind_parameter_count(*statement); position++) {
        const char *name = sqlite3_bind_parameter_name(*statement, position);
        lua_getfield(lua, 3, name ? name + 1 : "");
        if (bind_value(lua, *statement, position) != SQLITE_OK)
            fail(lua, database);
        lua_pop(lua, 1);
    }
    *prepared = *statement;
    return rest;
}

static int query(lua_State *lua) {
    sqlite3_stmt *statement;
    push_statement(lua, &statement);
    lua_toclose(lua, -1);
    lua_newtable(lua);
    int step;
    for (lua_Integer row = 1; (step = sqlite3_step(statement)) == SQLITE_ROW; row++) {
        push_row(lua, statement, false);
        lua_rawseti(lua, -2, row);
    }
    return step == SQLITE_DONE ? 1 : fail(lua, sqlite3_db_handle(statement));
}

static int prepare(lua_State *lua) {
    sqlite3_stmt *statement;
    lua_pushstring(lua, push_statement(lua, &statement));
    return statement ? 2 : 0;
}

static int next_row(lua_State *lua) {
    sqlite3_stmt *statement = check_object(lua, 1, STATEMENT);
    const int step = sqlite3_step(statement);
    if (step != SQLITE_ROW)
        return step == SQLITE_DONE ? 0 : fail(lua, sqlite3_db_handle(statement));
    push_row(lua, statement, lua_toboolean(lua, 2));
    return 1;
}

static int columns(lua_State *lua) {
    sqlite3_stmt *statement = check_object(lua, 1, STATEMENT);
    lua_newtable(lua);
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        lua_pushstring(lua, sqlite3_column_name(statement, column));
        lua_rawseti(lua, -2, column + 1);
    }
    return 1;
}

static int only_reads(lua_State *lua) {
    lua_pushboolean(lua, sqlite3_stmt_readonly(check_object(lua, 1, STATEMENT)));
    return 1;
}

void bind_database(lua_State *lua) {
    static const luaL_Reg methods[] = {
        {"close", close_database}, {"execute", execute}, {"query", query}, {"prepare", prepare}, {0}};
    static const luaL_Reg statement_methods[] = {{"close", close_statement},
                                                 {"next_row", next_row},
                                                 {"columns", columns},
                                                 {"only_reads", only_reads},
                                                 {0}};
    static const luaL_Reg functions[] = {{"open_database", open_database}, {0}};
    bind_class(lua, DATABASE, methods);
    bind_class(lua, STATEMENT, statement_methods);
    luaL_setfuncs(lua, functions, 0);
}
