#include "trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    MOST_SHAPES = 1 << 15,
    SLOTS = 2 * MOST_SHAPES,
    LONGEST_LINE = 1024,
    SECONDS_UNWRITTEN = 60 /* what a program that is killed may lose */
};

struct tally {
    struct trace_shape shape;
    uint64_t calls;
};

struct trace {
    struct trace *next;
    int file, error;
    time_t written;
    uint16_t count, slots[SLOTS]; /* a hash table of 1 + a place in `tallies` */
    struct tally tallies[MOST_SHAPES];
};

/* Guards the list and all that is in it: a thread may exit or fork while the others are counting. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct trace *traces;
static bool has_exited;

/* Returns 0 or an errno. */
static int append(int file, const char *text, size_t length) {
    while (length > 0) {
        const ssize_t written = write(file, text, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written < 0 ? errno : EIO;
        text += written;
        length -= (size_t)written;
    }
    return 0;
}

/* The widths of the names keep it within LONGEST_LINE. */
static size_t describe(const struct tally *tally, char *line) {
    const struct trace_shape *shape = &tally->shape;
    char *end = line + sprintf(line, "hone-trace/1 function=%.96s routine=%.32s type=%.8s", shape->function,
                               shape->routine, shape->type);
    for (size_t i = 0; i < TRACE_MOST_SIZES && shape->sizes[i].name; i++)
        end += sprintf(end, " %.24s=%" PRId64, shape->sizes[i].name, shape->sizes[i].value);
    return (size_t)(end - line + sprintf(end, " calls=%" PRIu64 "\n", tally->calls));
}

static void forget(struct trace *trace) {
    if (trace->count > 0)
        memset(trace->slots, 0, sizeof trace->slots);
    trace->count = 0;
}

/* Each write is of whole lines and small enough to be atomic, so that those of other processes do not mix. */
static void flush(struct trace *trace) {
    char lines[PIPE_BUF];
    size_t length = 0;
    for (size_t i = 0; i < trace->count; i++) {
        length += describe(&trace->tallies[i], lines + length);
        if (i + 1 == trace->count || length + LONGEST_LINE > sizeof lines) {
            const int error = append(trace->file, lines, length);
            trace->error = error ? error : trace->error;
            length = 0;
        }
    }
    forget(trace);
    trace->written = time(NULL);
}

/* A signal handler may call exit() while its own thread holds the lock, so this gives up after a while. */
__attribute__((destructor)) static void flush_at_exit(void) {
    if (pthread_mutex_timedlock(&lock, &(struct timespec){.tv_sec = time(NULL) + 3}) != 0)
        return;
    for (struct trace *trace = traces; trace; trace = trace->next)
        flush(trace);
    has_exited = true;
    pthread_mutex_unlock(&lock);
}

static void before_fork(void) {
    pthread_mutex_lock(&lock);
}

static void in_parent(void) {
    pthread_mutex_unlock(&lock);
}

/* The calls so far are the parent's to write. */
static void in_child(void) {
    for (struct trace *trace = traces; trace; trace = trace->next)
        forget(trace);
    pthread_mutex_unlock(&lock);
}

static void watch_forks(void) {
    pthread_atfork(before_fork, in_parent, in_child);
}

/* The heading also shows at once whether the disk is full. Returns 0 or an errno. */
static int open_file(const char *path, int *file) {
    static const char heading[] = "# Calls to libhone, for `hone tune --workload`.\n";
    struct stat status;
    *file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (*file < 0)
        return errno;
    const bool is_new = fstat(*file, &status) == 0 && status.st_size == 0;
    const int error = is_new ? append(*file, heading, sizeof heading - 1) : 0;
    if (error)
        close(*file);
    return error;
}

hone_status trace_create(struct trace **created, struct failure *failure) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *path = secure_getenv("HONE_TRACE");
    if (!path || !*path)
        return HONE_SUCCESS;
    struct trace *trace = calloc(1, sizeof *trace);
    if (!trace)
        return FAIL(failure, HONE_MEMORY_ERROR, "no host memory for HONE_TRACE");
    const int error = open_file(path, &trace->file);
    if (error) {
        free(trace);
        return FAIL(failure, HONE_INVALID_VALUE,
                    "HONE_TRACE is '%.300s'; expected a file that can be written: %s", path, strerror(error));
    }
    trace->written = time(NULL);
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
    trace->next = traces;
    traces = *created = trace;
    pthread_mutex_unlock(&lock);
    return HONE_SUCCESS;
}

hone_status trace_open(hone_handle handle) {
    return trace_create(&handle->trace, &handle->device.failure);
}

hone_status trace_close(hone_handle handle) {
    struct trace *trace = handle->trace, **link = &traces;
    if (!trace)
        return HONE_SUCCESS;
    pthread_mutex_lock(&lock);
    flush(trace);
    while (*link != trace)
        link = &(*link)->next;
    *link = trace->next;
    pthread_mutex_unlock(&lock);
    const int error = close(trace->file) != 0 ? errno : trace->error;
    free(trace);
    handle->trace = NULL;
    if (error)
        return FAIL(failure_without_handle(), HONE_INVALID_VALUE,
                    "the handle is destroyed, but some of its calls are missing from HONE_TRACE: %s",
                    strerror(error));
    return HONE_SUCCESS;
}

/* Other scalars hold layouts, or values that change with every call. */
struct trace_shape trace_shape_of(const char *function, const struct declaration *declared,
                                  const union argument *arguments) {
    struct trace_shape shape = {function, declared->family->routine, declared->family->type, {{0}}};
    size_t taken = 0;
    FOR_EACH_BIT (i, declared->sizes | declared->choices)
        if (taken < TRACE_MOST_SIZES)
            shape.sizes[taken++] = (struct trace_size){declared->arguments[i].name, arguments[i].scalar};
    return shape;
}

static struct tally *tally_for(struct trace *trace, const struct trace_shape *shape) {
    size_t slot = XXH3_64bits(shape, sizeof *shape) % SLOTS;
    while (trace->slots[slot] &&
           memcmp(&trace->tallies[trace->slots[slot] - 1].shape, shape, sizeof *shape) != 0)
        slot = (slot + 1) % SLOTS;
    if (!trace->slots[slot]) {
        trace->tallies[trace->count] = (struct tally){*shape, 0};
        trace->slots[slot] = ++trace->count;
    }
    return &trace->tallies[trace->slots[slot] - 1];
}

void trace_count(struct trace *trace, const struct trace_shape *shape) {
    pthread_mutex_lock(&lock);
    tally_for(trace, shape)->calls++;
    if (trace->count == MOST_SHAPES || has_exited || time(NULL) - trace->written >= SECONDS_UNWRITTEN)
        flush(trace);
    pthread_mutex_unlock(&lock);
}
