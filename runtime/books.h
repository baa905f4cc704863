/* What became of the calls that hone was offered in place of another library: for `hone run`, HONE_LOG and
 * HONE_TRACE. */
#ifndef HONE_BOOKS_H
#define HONE_BOOKS_H

#include "trace.h"

/* tuning_db/cli/tallies.lua reads them in this order. All after the first two are forwarded. */
enum outcome { TAKEN, FAILED, NOT_TUNED, VENDOR_IS_FASTER, NOT_FOR_HONE, NO_DEVICE, OUTCOMES };

/* Each is NULL unless the environment asks for it. */
struct books {
    struct tallies *tallies;
    struct trace *trace;
    FILE *log;
};

/* They stay open until exit. `name` tells them from the other books of a run. */
struct books books_open(const char *name, size_t functions);

/* `position` is that of the shape's function among those. */
void books_count(const struct books *books, size_t position, const struct trace_shape *shape,
                 enum outcome outcome);

/* A call that hone could be tuned for, whoever has done it. */
void books_trace(const struct books *books, const struct trace_shape *shape);

/* Why hone could not do what it would have. */
void books_note_trouble(const struct books *books, const char *text);

#endif
