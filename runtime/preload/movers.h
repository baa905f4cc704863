/* Calls of the routines that only move data, which a library may have been shipped without. */
#ifndef HONE_MOVERS_H
#define HONE_MOVERS_H

#include "handle.h"

/* A list of them ends with an empty one. The arguments that it leaves out are 0. */
struct named_argument {
    const char *name;
    union argument value;
};

bool mover_is_shipped(hone_handle handle, const char *routine, const char *type);

/* The handle's `last` stays as it was, so that it still tells whether the call itself has begun. */
hone_status mover_run(hone_handle handle, const char *routine, const char *type,
                      const struct named_argument *list);

#endif
