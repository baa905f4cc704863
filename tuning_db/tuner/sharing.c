#include "sharing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { POLL_NANOSECONDS = 200000, POLLS_PER_SIGN_OF_LIFE = 500 };

enum hold { HOLDS_NOTHING, HOLDS_SHARE, HOLDS_ALL };

/* Whoever waits for the GPU holds the turnstile, so a stream of shares cannot keep a timing out. */
static int gpu_lock = -1, turnstile = -1, parent_channel;
static enum hold hold;
static const struct backend *watched;
static struct backend watching;

static void wait_for_lock(int file, int kind) {
    static const char empty_message[] = "{}\n";
    for (unsigned polls = 1; flock(file, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK; polls++) {
        if (polls % POLLS_PER_SIGN_OF_LIFE == 0)
            send(parent_channel, empty_message, sizeof empty_message - 1, MSG_NOSIGNAL);
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
}

static void take(enum hold wanted) {
    wait_for_lock(turnstile, LOCK_EX);
    wait_for_lock(gpu_lock, wanted == HOLDS_ALL ? LOCK_EX : LOCK_SH);
    flock(turnstile, LOCK_UN);
    hold = wanted;
}

void sharing_leave(void) {
    if (hold != HOLDS_NOTHING)
        flock(gpu_lock, LOCK_UN);
    hold = HOLDS_NOTHING;
}

/* Says whether the device was idle. */
static bool take_share(void) {
    const bool was_idle = hold == HOLDS_NOTHING;
    if (was_idle)
        take(HOLDS_SHARE);
    return was_idle;
}

static hone_status ended(hone_status status, bool is_idle) {
    if (is_idle && hold == HOLDS_SHARE)
        sharing_leave();
    return status;
}

/* These leave the device as busy as they found it. */

static hone_status allocate(struct device *device, void **pointer, size_t bytes) {
    const bool was_idle = take_share();
    return ended(watched->allocate(device, pointer, bytes), was_idle);
}

static hone_status release(struct device *device, void *pointer) {
    const bool was_idle = take_share();
    return ended(watched->release(device, pointer), was_idle);
}

static hone_status load(struct device *device, const struct pack_variant *variant, const void *image,
                        struct kernel *kernel) {
    const bool was_idle = take_share();
    return ended(watched->load(device, variant, image, kernel), was_idle);
}

static hone_status find(struct device *device, struct kernel *kernel) {
    const bool was_idle = take_share();
    return ended(watched->find(device, kernel), was_idle);
}

static void unload(struct device *device, struct kernel *kernel) {
    const bool was_idle = take_share();
    watched->unload(device, kernel);
    ended(HONE_SUCCESS, was_idle);
}

/* These leave it busy. */

static hone_status copy(struct device *device, enum copy_kind kind, void *to, const void *from,
                        size_t bytes) {
    take_share();
    return watched->copy(device, kind, to, from, bytes);
}

static hone_status fill(struct device *device, void *to, unsigned char value, size_t bytes) {
    take_share();
    return watched->fill(device, to, value, bytes);
}

static hone_status launch(struct device *device, const struct kernel *kernel, const struct geometry *geometry,
                          union argument *arguments) {
    take_share();
    return watched->launch(device, kernel, geometry, arguments);
}

static hone_status start_timer(struct device *device) {
    take_share();
    return watched->start_timer(device);
}

/* These leave it idle. */

static hone_status stop_timer(struct device *device, double *microseconds) {
    return ended(watched->stop_timer(device, microseconds), true);
}

static hone_status synchronize(struct device *device) {
    return ended(watched->synchronize(device), true);
}

static hone_status drain(struct device *device) {
    return ended(watched->drain(device), true);
}

bool sharing_join(const char *directory, int channel) {
    const int folder = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    turnstile = openat(folder, "turnstile", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    gpu_lock = turnstile < 0 ? -1 : openat(folder, "gpu", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    close(folder);
    parent_channel = channel;
    if (gpu_lock >= 0)
        take(HOLDS_SHARE);
    return gpu_lock >= 0;
}

void sharing_watch(struct device *device) {
    sharing_leave();
    /* The gate knows the host by its backend's address. */
    if (device->backend == &host_backend)
        return;
    watched = device->backend;
    watching = *watched;
    watching.allocate = allocate;
    watching.release = release;
    watching.load = load;
    watching.find = find;
    watching.unload = unload;
    watching.copy = copy;
    watching.fill = fill;
    watching.launch = launch;
    watching.start_timer = start_timer;
    watching.stop_timer = stop_timer;
    watching.synchronize = synchronize;
    watching.drain = drain;
    device->backend = &watching;
}

void sharing_claim(void) {
    sharing_leave();
    if (gpu_lock >= 0)
        take(HOLDS_ALL);
}
