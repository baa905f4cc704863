/* Runs a scenario on the HIP double once for each HIP call that it makes, and fails that call. */
#ifndef HONE_FAILURE_SWEEP_H
#define HONE_FAILURE_SWEEP_H

#include <hone.h>
#include <stdbool.h>

enum step_kind {
    STEP_WORKS,
    STEP_GIVES_BACK, /* need not care which device is current */
    STEP_BORROWS,    /* works, and then gives back memory of its own */
    STEP_CLOSES      /* likewise, and has no way to report a failure */
};

struct step {
    const char *name;
    hone_status (*run)(void);
    enum step_kind kind;
};

#define STEP_OF(run, kind)                                                                                   \
    { #run, run, kind }

/* The steps use device 1 while the caller's is 0. The first one starts HIP, and the last leaves nothing held.
 */
struct scenario {
    const struct step *steps; /* ends with a NULL name */
    const char *(*last_error)(void);
};

/* Returns whether every failure was handled well, and prints those that were not. */
bool sweep_failures(struct scenario scenario);

/* Whether the sweep made this HIP function fail. */
bool sweep_reached(const char *function);

#endif
