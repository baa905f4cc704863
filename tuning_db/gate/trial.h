/* One call of a routine through its public entry point, on generated inputs, that can be run and inspected
 * any number of times. The operands come from the declarations in the handle's pack. */
#ifndef HONE_TRIAL_H
#define HONE_TRIAL_H

#include "arena.h"
#include "handle.h"
#include "problems/problem.h"

struct trial_plan {
    const char *routine, *type, *input;
    union argument arguments[PACK_MAX_ARGUMENTS]; /* the scalars; every count is at least 1 */
    uint64_t seed;
    unsigned char poison; /* fills outputs, padding and guard zones */
    bool misaligned;      /* operands have only their type's own alignment */
    bool tight;           /* operands end where their allocations do */
    size_t flush_bytes;   /* written before each run, to empty the caches */
    size_t max_bytes;     /* of device memory; more is HONE_MEMORY_ERROR */
};

struct trial;

/* An arena serves one trial at a time. The trial outlives the pack, but not the handle. */
hone_status trial_create(struct trial **trial, struct arena *arena, const struct trial_plan *plan);
void trial_destroy(struct trial *trial);

/* Restores the inputs and times one call. */
void trial_run(struct trial *trial, double *microseconds, struct finding *finding);

/* The same with the vendor's function in hone's place. Its results are not for inspection. */
struct rival;
void trial_run_rival(struct trial *trial, struct rival *rival, double *microseconds, struct finding *finding);

/* Checks what the last run left, all of it or the two ends of the batch, and returns a hash of that. */
uint64_t trial_inspect(struct trial *trial, bool ends_only, struct finding *finding);

#endif
