#include "books.h"

#include "log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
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

static struct tallies *map_tallies(const char *directory, const char *name, size_t count) {
    const size_t bytes = sizeof(struct tallies) + count * sizeof(struct tally);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s" FILE_SUFFIX, directory, name);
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
struct books books_open(const char *name, size_t functions) {
    const char *directory = secure_getenv("HONE_TALLIES");
    struct books books = {directory && *directory ? map_tallies(directory, name, functions) : NULL, NULL,
                          NULL};
    struct failure ignored;
    log_open_file(&books.log, &ignored);
    trace_create(&books.trace, &ignored);
    return books;
}

static void log_forwarding(FILE *log_file, const struct trace_shape *shape, enum outcome outcome) {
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

void books_count(const struct books *books, size_t position, const struct trace_shape *shape,
                 enum outcome outcome) {
    struct tally *tally = books->tallies ? &books->tallies->of[position] : NULL;
    if (tally && tally->calls[outcome]++ == 0)
        memcpy(tally->function, shape->function, strnlen(shape->function, sizeof tally->function));
    if (books->log && outcome > FAILED)
        log_forwarding(books->log, shape, outcome);
}

void books_trace(const struct books *books, const struct trace_shape *shape) {
    if (books->trace)
        trace_count(books->trace, shape);
}

void books_note_trouble(const struct books *books, const char *text) {
    if (books->tallies)
        snprintf(books->tallies->trouble, sizeof books->tallies->trouble, "%s", text);
    if (books->log) {
        fprintf(books->log, "hone: %s\n", text);
        fflush(books->log);
    }
}
