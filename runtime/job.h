/* A call that has passed its argument checks, from the choice of a variant to its last launch. */
#ifndef HONE_JOB_H
#define HONE_JOB_H

#include "launch.h"

struct job;
struct view;

/* The launches of a planned variant. The numerics checks may run it several times. */
typedef hone_status job_runner(const struct job *job, struct launch *launch);

/* Says of the operands what the family's declarations cannot, and returns their new number. */
typedef size_t job_amender(const struct job *job, struct view *views, size_t count);

struct job {
    hone_handle handle;
    const char *function, *routine, *type;
    union argument *arguments; /* PACK_MAX_ARGUMENTS, however many the family declares */

    job_runner *run; /* NULL for one launch */
    const void *context;

    /* The next three are for the numerics checks. */
    job_amender *amend_views;

    /* What the family's check kernel works in, or 0 if it has none. As a double it cannot overflow. */
    double check_bytes;

    /* Rounding errors may grow without limit, as in a solve. */
    bool amplifies_errors;

    /* For the trace: a bit for each argument that is part of the shape, yet no extent of an operand. */
    uint32_t undeclared_sizes;
};

/* Runs a variant with no checks. */
hone_status job_launch(const struct job *job, struct choice choice);

#endif
