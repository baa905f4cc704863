/* A call of a family, from its argument checks to its last launch. */
#ifndef HONE_JOB_H
#define HONE_JOB_H

#include "handle.h"

struct job;
struct view;

/* Lists the operands for the numerics checks, and returns their number. */
typedef size_t job_lister(const struct job *job, struct view *views);

struct job {
    hone_handle handle;
    const char *function;
    const struct declaration *declared;
    union argument *arguments; /* PACK_MAX_ARGUMENTS; a plan works in those that the family leaves free */

    /* For a family whose operands are more than its declaration can say. */
    job_lister *list_views;
    const void *context;
};

#endif
