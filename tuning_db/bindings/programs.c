#include "programs.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCONT};

static volatile sig_atomic_t program;

/* The terminal signals the whole process group, as a program that signals its parent is likely to: neither
 * signal needs passing on. */
static void pass_on(int number, siginfo_t *origin, void *context) {
    const int saved = errno;
    const bool from_terminal = origin->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
    (void)context;
    if (program > 0 && !from_terminal && origin->si_pid != program)
        kill(program, number);
    errno = saved;
}

/* The program waits for `go` to be closed, so that no signal that it provokes finds this process unprepared.
 */
static _Noreturn void become(char **words, pid_t parent, const int go[2]) {
    char ignored;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(go[1]);
    while (read(go[0], &ignored, 1) < 0 && errno == EINTR) {
    }
    close(go[0]);
    if (getppid() == parent)
        execvp(words[0], words);
    dprintf(STDERR_FILENO, "hone: cannot run %s: %s\n", words[0], strerror(errno));
    _exit(1);
}

static int wait_for(pid_t child, const int go[2]) {
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    int status = 0;
    program = child;
    for (size_t i = 0; i < sizeof passed_on / sizeof *passed_on; i++)
        sigaction(passed_on[i], &action, NULL);
    signal(SIGCHLD, SIG_DFL); /* ignoring it would discard the status */
    signal(SIGPIPE, SIG_IGN); /* a summary that no one reads must not change the exit code */
    close(go[0]);
    close(go[1]);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    program = 0;
    return status;
}

static int run_in_foreground(lua_State *lua) {
    const size_t count = (size_t)luaL_len(lua, 1);
    char **words = lua_newuserdatauv(lua, (count + 1) * sizeof *words, 0);
    /* The list keeps its strings alive, and ends in nil. */
    for (size_t i = 0; i <= count; i++, lua_pop(lua, 1))
        words[i] = lua_geti(lua, 1, (lua_Integer)i + 1) == LUA_TSTRING ? (char *)lua_tostring(lua, -1) : NULL;
    if (!words[0])
        return luaL_argerror(lua, 1, "no program");
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1))
        setenv(luaL_checkstring(lua, -2), luaL_checkstring(lua, -1), 1);
    int go[2];
    const pid_t parent = getpid(), child = pipe(go) == 0 ? fork() : -1;
    if (child < 0)
        return luaL_error(lua, "cannot start %s: %s", words[0], strerror(errno));
    if (child == 0)
        become(words, parent, go);
    const int status = wait_for(child, go);
    if (WIFSIGNALED(status))
        lua_pushnil(lua);
    lua_pushinteger(lua, WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    return WIFSIGNALED(status) ? 2 : 1;
}

/* A core of this process would replace the program's. */
static int end_by_signal(lua_State *lua) {
    const int number = (int)luaL_checkinteger(lua, 1);
    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    raise(number);
    return 0;
}

void bind_programs(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"run_in_foreground", run_in_foreground}, {"end_by_signal", end_by_signal}, {0}};
    luaL_setfuncs(lua, functions, 0);
    set_text(lua, "installed_libraries", HONE_INSTALLED_LIBRARIES);
}
