/* Watches every load and store of a twin: a kernel that was compiled for the host executor with calls to
 * hooks.h. It stops the kernel at the first race, stray access or read of what nothing has written. The hooks
 * have no place for a context, so a process has one observer. */
#ifndef HONE_OBSERVER_H
#define HONE_OBSERVER_H

#include "backends/backend.h"
#include "finding.h"
#include "log.h"
#include "region.h"

enum { MOST_CALL_REGIONS = 2 * PACK_MAX_ARGUMENTS + 3 };

/* How a probe gets to the end of a call without the work before it. */
struct chosen_launches {
    size_t only, skipped; /* counted from 1, or 0 for none */
    bool are_unclamped;   /* so that the last blocks take no earlier turn */
};

struct observation {
    struct region regions[MOST_CALL_REGIONS];
    size_t region_count;
    bool ignores_accesses;          /* for a call whose shadow would not fit */
    bool may_read_unwritten_shared; /* which is poisoned, so a value that is used shows in the results */
    bool has_duplicates; /* the input names an element twice, so two writes to it are not the kernel's race */
    /* Unless these are 0, a call is given up once it has run so many basic blocks, or touched so many pages.
     */
    uint64_t most_steps;
    size_t most_pages;
    bool gave_up;
    uint64_t steps;          /* that it has run, if they were limited */
    bool has_global_atomics; /* so its blocks may work on a result together */
    bool ignores_lines;      /* it is of another kernel than the one whose coverage is kept */
    struct chosen_launches launches;
    bool is_in_lockstep;     /* with a log: the lanes of a wave take each access and branch together */
    struct finding_log *log; /* NULL to stop at the first fault */
};

/* Until observer_end, what the device fills, copies and allocates is followed too. */
hone_status observer_begin(struct device *device, struct observation *observation);

/* Rejects what the observer stopped, and returns the call's status unless that is why it failed. */
hone_status observer_end(struct device *device, hone_status status, struct finding *finding);

/* What the executor has had to guess in a run since this was last asked; an empty text for nothing. */
struct failure observer_take_doubt(void);

/* Of all runs since the last observer_forget_coverage, which must be of one kernel: calls `visit` for each
 * line of its templates that has code, none of which ran. False if there is no memory, or no table of lines.
 */
typedef void line_visitor(void *context, const char *file, int line);
bool observer_visit_unreached(line_visitor *visit, void *context);
void observer_forget_coverage(void);

#endif
