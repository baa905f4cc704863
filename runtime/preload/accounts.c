#include "accounts.h"

#include "intercept.h"
#include "log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A file in the directory HONE_TALLIES, which every process of a `hone run` maps. So no count is lost to a
 * signal, _exit or exec. Another layout needs another FILE_SUFFIX. */
#define FILE_SUFFIX ".1"
struct tallies {
    char trouble[512];
    struct tally {
        char function[48];
        _Atomic uint64_t calls[OUTCOMES];
    } of[];
};

static struct tallies *tallies;
static struct trace *trace;
static FILE *log_file;

static struct tallies *map_tallies(const char *directory) {
    size_t count = 0;
    while (preloaded_vendor->functions[count].name)
        count++;
    const size_t bytes = sizeof(struct tallies) + count * sizeof(struct tally);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s" FILE_SUFFIX, directory, preloaded_vendor->name);
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return NULL;
    /* On a full disk, a page that has not been allocated would kill the program. */
    void *mapped = posix_fallocate(file, 0, (off_t)bytes) == 0
                       ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

/* A log or a trace that cannot be written also keeps a handle from being made, which is then the trouble. */
static void open_accounts(void) {
    const char *directory = secure_getenv("HONE_TALLIES");
    struct failure ignored;
    tallies = directory && *directory ? map_tallies(directory) : NULL;
    log_open_file(&log_file, &ignored);
    trace_create(&trace, &ignored);
}

static void prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_accounts);
}

static void log_forwarding(const struct trace_shape *shape, enum outcome outcome) {
    static const char *const reasons[OUTCOMES] = {[NOT_TUNED] = "no tuned variant covers this shape",
                                                  [VENDOR_IS_FASTER] = "the vendor's library is faster",
                                                  [NOT_FOR_HONE] = "it is empty, invalid or not for hone",
                                                  [NO_DEVICE] = "hone cannot use the device"};
    char sizes[TRACE_MOST_SIZES * 48] = "", *end = sizes;
    for (const struct trace_size *size = shape->sizes; size < shape->sizes + TRACE_MOST_SIZES && size->name;
         size++)
        end += sprintf(end, " %s=%" PRId64, size->name, size->value);
    fprintf(log_file, "hone: %s%s is forwarded: %s\n", shape->function, sizes, reasons[outcome]);
    fflush(log_file);
}

void account_call(const struct vendor_function *function, const struct trace_shape *shape,
                  enum outcome outcome) {
    prepare();
    struct tally *tally = tallies ? &tallies->of[function - preloaded_vendor->functions] : NULL;
    if (tally && tally->calls[outcome]++ == 0)
        memcpy(tally->function, function->name, strnlen(function->name, sizeof tally->function));
    if (log_file && outcome > FAILED)
        log_forwarding(shape, outcome);
}

void account_work(const struct trace_shape *shape) {
    prepare();
    if (trace)
        trace_count(trace, shape);
}

void account_trouble(const char *text) {
    prepare();
    if (tallies)
        snprintf(tallies->trouble, sizeof tallies->trouble, "%s", text);
    if (log_file) {
        fprintf(log_file, "hone: %s\n", text);
        fflush(log_file);
    }
}
