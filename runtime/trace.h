/* HONE_TRACE: counts a handle's calls by shape, for `hone tune --workload`. docs/workloads.md has the format,
 * which later releases must keep reading. */
#ifndef HONE_TRACE_H
#define HONE_TRACE_H

#include "job.h"

/* Leaves the handle's `trace` NULL unless HONE_TRACE is set. */
hone_status trace_open(hone_handle handle);

/* Writes what is left, so the handle must still have its packs. If any write has failed, says so in
 * failure_without_handle(). */
hone_status trace_close(hone_handle handle);

void trace_count(const struct job *job, const struct choice *choice);

#endif
