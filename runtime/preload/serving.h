/* Has hone do a vendor's call, with the vendor's widths of pivots, positions and info. */
#ifndef HONE_SERVING_H
#define HONE_SERVING_H

#include "servers.h"

/* The sizes are positive. A failure before the handle's `last` is set has written nothing of the caller's. */
hone_status serve(struct server *server, const struct vendor_function *function, enum element type,
                  const struct vendor_call *call);

#endif
