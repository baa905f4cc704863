/* hone's handles in a program that knows nothing of them. One is lent for a single call, and none belongs to
 * a vendor's handle or is ever destroyed: so the program may share, destroy and remake its handles as it
 * likes, and a graph that captured a call stays valid. */
#ifndef HONE_SERVERS_H
#define HONE_SERVERS_H

#include "vendor.h"

#include <stdatomic.h>

struct server {
    struct server *next;
    struct gpu_identity gpu;
    atomic_bool is_lent;
    hone_handle handle; /* NULL if hone cannot use the device */
    struct scratch_pool conversions;
};

/* For the calling thread's current device. NULL if hone cannot serve that now. */
struct server *server_borrow(const struct vendor *vendor);
void server_return(struct server *server);

#endif
