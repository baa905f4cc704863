/* Carries out a variant's plan: its workspace, its loops, its launches and its calls of other families.
 * Nothing waits for the stream, so a graph can capture all of it. */
#ifndef HONE_PLAN_H
#define HONE_PLAN_H

#include "job.h"

/* A plan that has several steps is rehearsed first, so that one which is refused has launched nothing. */
hone_status plan_run(const struct job *job, struct choice choice);

/* The scratch memory that plan_run would need, with that of its callees. It loads nothing. */
hone_status plan_measure(const struct job *job, struct choice choice, struct scratch_size *needed);

/* Loads a variant's kernels, and gives the most bytes that one of their threads spills. */
hone_status plan_load(hone_handle handle, struct choice choice, int *scratch_bytes);

#endif
