/* Child processes, the sockets that connect them, signals and the clock. */
#include "bindings.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CHANNEL = 3, COULD_NOT_START = 127 };

static volatile sig_atomic_t interrupted;

static int check_int(lua_State *lua, int position) {
    return (int)luaL_checkinteger(lua, position);
}

/* The child gets its own process group, so that Ctrl-C reaches only the parent, which stops it in good
 * order; and it does not outlive the parent. */
static _Noreturn void become(char **words, int socket, int is_worker, pid_t parent) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, is_worker ? SIGKILL : SIGTERM);
    if (getppid() != parent)
        _exit(COULD_NOT_START);
    signal(SIGTTOU, SIG_IGN);
    const int inheritable = fcntl(socket, F_DUPFD, CHANNEL + 1), nothing = open("/dev/null", O_RDONLY);
    dup2(nothing, STDIN_FILENO);
    if (is_worker) {
        /* A scheduler signals every process of a job, and a worker's end would be blamed on its candidate. */
        signal(SIGINT, SIG_IGN);
        signal(SIGTERM, SIG_IGN);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setenv("OPENBLAS_NUM_THREADS", "1", 1); /* workers already take a core each */
        dup2(STDERR_FILENO, STDOUT_FILENO);
        dup2(inheritable, CHANNEL);
    } else {
        setpriority(PRIO_PROCESS, 0, 10);
        dup2(inheritable, STDOUT_FILENO);
        dup2(inheritable, STDERR_FILENO);
    }
    /* An inherited file would keep its lock held. */
    closefrom(CHANNEL + is_worker);
    execvp(words[0], words);
    dprintf(STDERR_FILENO, "%s: %s\n", words[0], strerror(errno));
    _exit(COULD_NOT_START);
}

static int spawn(lua_State *lua) {
    const int is_worker = lua_toboolean(lua, 2);
    const lua_Integer count = luaL_len(lua, 1);
    luaL_argcheck(lua, count > 0, 1, "no program");
    luaL_checkstack(lua, (int)count + 4, "too many arguments");
    char **words = lua_newuserdatauv(lua, (size_t)(count + 1) * sizeof *words, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_geti(lua, 1, i + 1);
        words[i] = (char *)luaL_checkstring(lua, -1);
    }
    words[count] = NULL;

    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return luaL_error(lua, "cannot start %s: %s", words[0], strerror(errno));
    const pid_t parent = getpid(), child = fork();
    if (child == 0)
        become(words, sockets[1], is_worker, parent);
    const int cause = errno;
    close(sockets[1]);
    if (child < 0) {
        close(sockets[0]);
        return luaL_error(lua, "cannot start %s: %s", words[0], strerror(cause));
    }
    lua_pushinteger(lua, child);
    lua_pushinteger(lua, sockets[0]);
    return 2;
}

static int reap(lua_State *lua) {
    int status = 0;
    if (waitpid(check_int(lua, 1), &status, WNOHANG) == 0)
        return 0;
    if (WIFSIGNALED(status)) {
        lua_pushinteger(lua, 128 + WTERMSIG(status));
        lua_pushstring(lua, strsignal(WTERMSIG(status)));
    } else {
        lua_pushinteger(lua, WEXITSTATUS(status));
        lua_pushfstring(lua, "exit code %d", WEXITSTATUS(status));
    }
    return 2;
}

static int send_signal(lua_State *lua) {
    static const char *const names[] = {"INT", "TERM", "KILL", NULL};
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    kill(check_int(lua, 1), signals[luaL_checkoption(lua, 2, NULL, names)]);
    return 0;
}

static int send_bytes(lua_State *lua) {
    size_t size;
    const char *bytes = luaL_checklstring(lua, 2, &size);
    lua_pushboolean(lua, send(check_int(lua, 1), bytes, size, MSG_NOSIGNAL) == (ssize_t)size);
    return 1;
}

static int receive_bytes(lua_State *lua) {
    char bytes[1 << 16];
    const ssize_t size = recv(check_int(lua, 1), bytes, sizeof bytes, MSG_DONTWAIT);
    if (size == 0 || (size < 0 && errno != EAGAIN))
        return 0;
    lua_pushlstring(lua, bytes, size < 0 ? 0 : (size_t)size);
    return 1;
}

static int close_socket(lua_State *lua) {
    close(check_int(lua, 1));
    return 0;
}

static int wait_for_input(lua_State *lua) {
    const size_t count = (size_t)luaL_len(lua, 1);
    const double seconds = luaL_checknumber(lua, 2);
    struct pollfd *sockets = lua_newuserdatauv(lua, count * sizeof *sockets, 0);
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_geti(lua, 1, (lua_Integer)i + 1);
        sockets[i] = (struct pollfd){.fd = check_int(lua, -1), .events = POLLIN};
    }
    poll(sockets, count, (int)(1e3 * seconds));
    return 0;
}

static void note_interrupt(int signal_number) {
    interrupted = signal_number;
}

/* A fresh page costs ten times as much as clearing a used one, and a worker allocates its operands anew for
 * every candidate. */
static int keep_freed_memory(lua_State *lua) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, (int)luaL_checkinteger(lua, 1));
    return 0;
}

/* A second signal ends the process at once. */
static int catch_interrupts(lua_State *lua) {
    (void)lua;
    const struct sigaction action = {.sa_handler = note_interrupt,
                                     .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* A file size limit then reads as a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    return 0;
}

static int was_interrupted(lua_State *lua) {
    lua_pushboolean(lua, interrupted);
    return 1;
}

static int now(lua_State *lua) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    lua_pushnumber(lua, (double)time.tv_sec + 1e-9 * (double)time.tv_nsec);
    return 1;
}

void bind_processes(lua_State *lua) {
    static const luaL_Reg functions[] = {{"spawn", spawn},
                                         {"reap", reap},
                                         {"signal", send_signal},
                                         {"send", send_bytes},
                                         {"receive", receive_bytes},
                                         {"close_socket", close_socket},
                                         {"wait_for_input", wait_for_input},
                                         {"catch_interrupts", catch_interrupts},
                                         {"keep_freed_memory", keep_freed_memory},
                                         {"was_interrupted", was_interrupted},
                                         {"now", now},
                                         {0}};
    cpu_set_t cores;
    luaL_setfuncs(lua, functions, 0);
    set_integer(lua, "pid", getpid());
    set_integer(lua, "worker_channel", CHANNEL);
    set_integer(lua, "cores", sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1);
}
