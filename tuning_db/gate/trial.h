/* One call of a routine through its public entry point, on generated inputs, that can be run and inspected
 * any number of times. The operands come from its family's declaration. */
#ifndef HONE_TRIAL_H
#define HONE_TRIAL_H

#include "arena.h"
#include "gate/judges/lookup.h"
#include "handle.h"
#include "observer/observer.h"

struct trial_plan {
    const char *routine, *type, *input;
    union argument arguments[PACK_MAX_ARGUMENTS]; /* the scalars; every count is at least 1 */
    union argument
        placed[PACK_MAX_ARGUMENTS]; /* what the call gets: larger steps, or with `live` a larger batch */
    struct live_items live;
    unsigned
        shifts[PACK_MAX_ARGUMENTS]; /* how many of its words an operand starts past a boundary of 16 bytes */
    uint64_t seed;
    unsigned char poison; /* fills outputs, padding and guard zones */
    bool sparse;          /* on the host: operands take addresses, and only the memory that is touched */
    bool has_duplicates;  /* as in struct observation */
    bool may_read_unwritten_shared; /* likewise */
    bool skips_blocks;              /* only chosen blocks run */
    bool is_sampled;                /* those need not write every output */
    bool has_stages; /* and may read outputs that the other blocks of an earlier launch would have written */
    bool tight;      /* operands end where their allocations do */
    size_t flush_bytes; /* written before each run, to empty the caches */
    size_t max_bytes;   /* of device memory; more is HONE_MEMORY_ERROR */
};

struct trial;

/* An arena serves one trial at a time. The trial outlives the pack, but not the handle. */
hone_status trial_create(struct trial **trial, struct arena *arena, const struct trial_plan *plan);
void trial_destroy(struct trial *trial);

/* Restores the inputs and times one call. */
void trial_run(struct trial *trial, double *microseconds, struct finding *finding);

/* The same for a twin, without a time. The trial adds the regions. A call that is given up is skipped. */
void trial_observe(struct trial *trial, struct observation *observation, struct finding *finding);

/* A function to be timed in the routine's place, such as a vendor's. `prepare` gets the operands first. */
struct substitute {
    hone_status (*prepare)(void *context, const union argument *arguments);
    hone_status (*call)(void *context);
    void *context;
};

/* Like trial_run, but the results are not for inspection. */
void trial_run_substitute(struct trial *trial, const struct substitute *substitute, double *microseconds,
                          struct finding *finding);

/* Checks what the last run left, all of it or the two ends of the batch, and returns a hash of that. */
uint64_t trial_inspect(struct trial *trial, bool ends_only, struct finding *finding);

/* Has the next results judged even if they equal those that have passed. */
void trial_forget_results(struct trial *trial);

/* Rejects a call that has failed, for the executor's reason if that has one. */
void trial_judge_status(const struct device *device, hone_status status, struct finding *finding);

#endif
