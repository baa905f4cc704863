/* Has hone do a vendor's call, with the vendor's widths of pivots, positions and info. */
#ifndef HONE_SERVING_H
#define HONE_SERVING_H

#include "servers.h"

/* A call that has passed the checks of its sizes, and has work to do. */
struct service {
    struct server *server;
    const struct vendor_function *function;
    const struct counterpart *counterpart;
    const struct declaration *declared;
    union argument *arguments;   /* for hone's function */
    const union argument *sized; /* with the derived extents */
    void *info;                  /* the vendor's, where the family has none */
};

/* A failure before the handle's `last` is set has written nothing of the caller's. */
hone_status serve(const struct service *service);

#endif
