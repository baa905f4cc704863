/* Watches the handle's scratch memory across a call. */
#ifndef HONE_SCRATCH_WATCH_H
#define HONE_SCRATCH_WATCH_H

#include "handle.h"
#include "problems/problem.h"

struct scratch_watch {
    unsigned char poison;
    struct scratch_size size;
    struct scratch scratch;
};

/* Poisons the workspace that a call with these scalars will get, and a guard zone after it. */
hone_status scratch_watch_begin(struct scratch_watch *watch, hone_handle handle, const char *routine,
                                const char *type, const union argument *scalars);

/* Rejects a call that wrote the guard zone, or did not leave the counters at zero. */
hone_status scratch_watch_check(const struct scratch_watch *watch, hone_handle handle,
                                struct finding *finding);

#endif
