/* Finding and opening devices across the backends. */
#ifndef HONE_DEVICE_H
#define HONE_DEVICE_H

#include "backends/backend.h"

/* Ends with NULL. */
extern const struct backend *const device_backends[];

hone_status device_describe(const struct backend *backend, int ordinal, struct device_facts *facts,
                            struct failure *failure);

/* Fills in the device called `name` without opening it. NULL is HONE_DEVICE, or else the best one present. */
hone_status device_find(struct device *device, const char *name);

#endif
