/* An exhaustively measured space, read from a file in the T4 results format. */
#ifndef HONE_RECORDING_H
#define HONE_RECORDING_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

struct recording {
    const char *path;
    size_t count;
    size_t dimensions;
    double *points;
    double *times; /* INFINITY for an invalid configuration. */
    double best_time;
    json_t *positions; /* Of each configuration, by its text. */
};

/* Prints a message about `path`, and always returns false. */
__attribute__((format(printf, 2, 3))) bool fail(const char *path, const char *format, ...);

/* Says why if it fails. The recording must be freed either way. */
bool recording_read(struct recording *recording, const char *path);
void recording_free(struct recording *recording);

/* Puts `times`, which are in the order of `from`, in the order of `to`, with NaN for a configuration that
 * `from` lacks. Returns how many configurations the two share. */
size_t recording_align(const struct recording *from, const double *times, const struct recording *to,
                       double *aligned);

#endif
