/* HONE_TRACE: counts a handle's calls by shape, for `hone tune --workload`. docs/workloads.md has the format,
 * which later releases must keep reading. */
#ifndef HONE_TRACE_H
#define HONE_TRACE_H

#include "handle.h"

enum { TRACE_MOST_SIZES = 16 };

/* Compared as bytes, so it has no padding. Its texts must outlive the trace, and unused sizes be zeros. */
struct trace_shape {
    const char *function, *routine, *type;
    struct trace_size {
        const char *name;
        int64_t value;
    } sizes[TRACE_MOST_SIZES];
};

/* Leaves *trace alone unless HONE_TRACE is set. One that belongs to no handle is last written at exit. */
hone_status trace_create(struct trace **trace, struct failure *failure);
hone_status trace_open(hone_handle handle);

/* Writes what is left, so the handle must still have its packs. If any write has failed, says so in
 * failure_without_handle(). */
hone_status trace_close(hone_handle handle);

/* A call's sizes and choices. */
struct trace_shape trace_shape_of(const char *function, const struct declaration *declared,
                                  const union argument *arguments);

void trace_count(struct trace *trace, const struct trace_shape *shape);

#endif
