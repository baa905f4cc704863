/* Watches the handle's scratch memory across a call. */
#ifndef HONE_SCRATCH_WATCH_H
#define HONE_SCRATCH_WATCH_H

#include "handle.h"
#include "observer/observer.h"

struct scratch_watch {
    unsigned char poison;
    size_t unplanned_bytes; /* of workspace that the routine reserves by itself */
    bool is_sparse; /* blocks are left out, and the workspace starts as what they would leave: zeros */

    struct scratch_size size;
    struct scratch scratch;
    unsigned char *mapping; /* lent to the handle in place of a workspace that would not fit */
};

/* Poisons the workspace that a call with these scalars will get, and a guard zone after it. */
hone_status scratch_watch_begin(struct scratch_watch *watch, hone_handle handle,
                                const struct declaration *declared, const union argument *scalars);

/* Adds the workspace, the counters and the mailbox. */
hone_status scratch_watch_declare(const struct scratch_watch *watch, hone_handle handle,
                                  struct observation *observation);

/* Rejects a call that wrote the guard zone, or did not leave the counters at zero. */
hone_status scratch_watch_check(const struct scratch_watch *watch, hone_handle handle,
                                struct finding *finding);

void scratch_watch_end(struct scratch_watch *watch, hone_handle handle);

#endif
