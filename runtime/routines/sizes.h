/* The checks of a call that need neither a device nor a handle: its choices, sizes and layouts. */
#ifndef HONE_SIZES_H
#define HONE_SIZES_H

#include "base/declaration.h"

struct sized_call {
    const char *function;
    const struct declaration *declared;
    union argument *arguments;
    struct failure *failure;
};

#define REFUSE_SIZE(call, format, ...)                                                                       \
    FAIL((call)->failure, HONE_INVALID_SIZE, "%s: " format, (call)->function, __VA_ARGS__)

/* Turns each choice into its position among the options. */
hone_status sizes_take_choices(const struct sized_call *call);

/* Comes after that, and sets the derived extents. In LAPACK's convention it checks the layouts too, unless
 * the call is a query that has none. */
hone_status sizes_check(const struct sized_call *call, bool has_layouts, bool *has_work);

#endif
