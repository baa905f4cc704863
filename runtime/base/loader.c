#include "loader.h"

#include <dlfcn.h>
#include <pthread.h>

/* The steps share it, so none waits for another: a plugin's constructor comes here holding the loader's own
 * lock. */
static pthread_rwlock_t forks = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void) {
    pthread_rwlock_wrlock(&forks);
}

/* The child's thread is not the one that locked it. */
static void in_child(void) {
    pthread_rwlock_init(&forks, NULL);
}

static void watch_forks(void) {
    pthread_atfork(before_fork, allow_forks, in_child);
}

void hold_off_forks(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_rwlock_rdlock(&forks);
}

void allow_forks(void) {
    pthread_rwlock_unlock(&forks);
}

void *loader_open(const char *path, int flags) {
    hold_off_forks();
    void *library = dlopen(path, flags);
    allow_forks();
    return library;
}

void loader_close(void *library) {
    hold_off_forks();
    dlclose(library);
    allow_forks();
}
