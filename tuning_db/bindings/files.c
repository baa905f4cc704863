/* The file operations that Lua lacks. Like Lua's own, they fail with nil and a message. */
#include "bindings.h"
#include "programs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static int file_kind(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 1);
    struct stat status;
    if (stat(path, &status) != 0)
        return luaL_fileresult(lua, 0, path);
    lua_pushstring(lua, S_ISDIR(status.st_mode) ? "directory" : access(path, X_OK) == 0 ? "program" : "file");
    return 1;
}

static int read_unzipped(lua_State *lua) {
    enum { PIECE = 1 << 20 };
    const char *path = luaL_checkstring(lua, 1);
    const size_t most = (size_t)luaL_checkinteger(lua, 2);
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return luaL_fileresult(lua, 0, path);
    luaL_Buffer buffer;
    luaL_buffinit(lua, &buffer);
    for (int got;
         luaL_bufflen(&buffer) <= most && (got = gzread(file, luaL_prepbuffsize(&buffer, PIECE), PIECE)) > 0;)
        luaL_addsize(&buffer, (size_t)got);
    const bool is_too_long = luaL_bufflen(&buffer) > most;
    int code;
    const char *cause = gzerror(file, &code);
    luaL_pushresult(&buffer);
    lua_pushnil(lua);
    if (is_too_long)
        lua_pushfstring(lua, "%s: it holds more than the limit of %d MiB", path, (int)(most >> 20));
    else
        lua_pushstring(lua, cause);
    gzclose(file);
    if (is_too_long || code != Z_OK)
        return 2;
    lua_pop(lua, 2);
    return 1;
}

static int list_directory(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 1);
    DIR *directory = opendir(path);
    if (!directory)
        return luaL_fileresult(lua, 0, path);
    lua_newtable(lua);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        lua_pushstring(lua, entry->d_name);
        lua_rawseti(lua, -2, luaL_len(lua, -2) + 1);
    }
    closedir(directory);
    return 1;
}

static int make_directory(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 1);
    return luaL_fileresult(lua, mkdir(path, 0777) == 0 || errno == EEXIST, path);
}

static int make_temporary_directory(lua_State *lua) {
    const char *parent = luaL_checkstring(lua, 1);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/hone-XXXXXX", parent);
    if (!mkdtemp(path))
        return luaL_fileresult(lua, 0, parent);
    lua_pushstring(lua, path);
    return 1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_tree(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 1);
    return luaL_fileresult(lua, nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0, path);
}

static int make_link(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 2);
    return luaL_fileresult(lua, symlink(luaL_checkstring(lua, 1), path) == 0, path);
}

static int make_hard_link(lua_State *lua) {
    const char *path = luaL_checkstring(lua, 2);
    return luaL_fileresult(lua, link(luaL_checkstring(lua, 1), path) == 0, path);
}

static int real_path(lua_State *lua) {
    char resolved[PATH_MAX];
    if (!realpath(luaL_checkstring(lua, 1), resolved))
        return luaL_fileresult(lua, 0, lua_tostring(lua, 1));
    lua_pushstring(lua, resolved);
    return 1;
}

static FILE *check_file(lua_State *lua) {
    return ((luaL_Stream *)luaL_checkudata(lua, 1, LUA_FILEHANDLE))->f;
}

static int sync_file(lua_State *lua) {
    FILE *file = check_file(lua);
    return luaL_fileresult(lua, fflush(file) == 0 && fsync(fileno(file)) == 0, NULL);
}

/* The stream remembers only that a write has failed, so another is tried for the cause. */
static int check_writes(lua_State *lua) {
    FILE *file = check_file(lua);
    if (fflush(file) == 0 && !ferror(file))
        return luaL_fileresult(lua, 1, NULL);
    if (fputc('\n', file) != EOF && fflush(file) == 0)
        errno = EIO;
    return luaL_fileresult(lua, 0, NULL);
}

static int try_lock(lua_State *lua) {
    const int locked = flock(fileno(check_file(lua)), LOCK_EX | LOCK_NB) == 0;
    /* A file system without locks leaves nothing to wait for. */
    lua_pushboolean(lua, locked || errno != EWOULDBLOCK);
    return 1;
}

static int is_terminal(lua_State *lua) {
    lua_pushboolean(lua, isatty(fileno(check_file(lua))));
    return 1;
}

void bind_files(lua_State *lua) {
    static const luaL_Reg functions[] = {{"file_kind", file_kind},
                                         {"read_unzipped", read_unzipped},
                                         {"list_directory", list_directory},
                                         {"make_directory", make_directory},
                                         {"make_temporary_directory", make_temporary_directory},
                                         {"remove_tree", remove_tree},
                                         {"make_link", make_link},
                                         {"make_hard_link", make_hard_link},
                                         {"check_writes", check_writes},
                                         {"real_path", real_path},
                                         {"sync_file", sync_file},
                                         {"try_lock", try_lock},
                                         {"is_terminal", is_terminal},
                                         {0}};
    luaL_setfuncs(lua, functions, 0);
    bind_programs(lua);
}
