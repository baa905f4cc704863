/* Finds a variant's plan, whatever the format of its pack. */
#ifndef HONE_PLAN_LOOKUP_H
#define HONE_PLAN_LOOKUP_H

#include "selection.h"

/* It may point into itself, so it is not copied. */
struct plan {
    const struct pack *pack; /* which holds the formulas' steps and the callees */
    struct variant_plan record;
    const struct pack_kernel *kernels;
    const struct pack_action *actions;
    const struct pack_span *formulas;
    uint32_t most_arguments; /* that a kernel takes */

    struct pack_kernel only_kernel;
    struct pack_action only_action;
};

hone_status plan_look_up(const struct choice *choice, struct plan *plan, struct failure *failure);

#endif
