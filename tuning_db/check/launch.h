/* One launch of a source's twin under the observer, on arrays that belong to no family. */
#ifndef HONE_CHECK_LAUNCH_H
#define HONE_CHECK_LAUNCH_H

#include "gate/observer/observer.h"

enum { MOST_LAUNCH_ARRAYS = MOST_CALL_REGIONS };

/* The kernel's parameters, an array that they point to, or a variable or function of the twin. */
struct launch_memory {
    const char *name;
    enum region_use use; /* REGION_ABSENT for the parameters, and for what is the twin's own */
    size_t symbol;       /* in the twin's `hone_addresses`, from 1; 0 for none */
    size_t element_bytes, count;
    const void *contents; /* NULL leaves an array uninitialised, and a variable as it is */
    unsigned char *start; /* once the launch is open */
};

struct launch_pointer {
    size_t holder, offset, target; /* the first and the last are positions among the memories */
};

struct launch {
    struct device *device;
    struct pack_variant variant; /* of which only the wave and the shared memory's limit need be set */
    const void *image;
    struct geometry geometry;
    bool is_in_lockstep;
    struct launch_memory *memories; /* the parameters first */
    size_t memory_count;
    const struct launch_pointer *pointers;
    size_t pointer_count;

    struct kernel kernel;
    struct finding_log log;
    bool has_run_to_the_end;
};

/* Loads the twin anew, so that its variables have their first values, and lays the memory out. Failures are
 * left in the device's. */
hone_status launch_open(struct launch *launch);

/* What the kernel does wrong goes into the log, and is no failure. */
hone_status launch_run(struct launch *launch);

/* Also after a failure to open it. */
void launch_close(struct launch *launch);

#endif
