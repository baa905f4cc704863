/* The one way in which a kernel is launched. */
#ifndef HONE_LAUNCH_H
#define HONE_LAUNCH_H

#include "handle.h"

/* What a call comes to. */
struct launch {
    struct choice choice;
    int64_t tasks; /* the items, times the parts of each */
    struct scratch_size scratch;
    void *workspace; /* a routine may set this, in place of the handle's own */
    const struct kernel *kernel;
};

/* Selects a variant, and sets the argument that counts the parts, if the family has one. `arguments` follow
 * the family's declaration. */
hone_status launch_plan(hone_handle handle, const char *routine, const char *type, union argument *arguments,
                        struct launch *launch);

/* The same for a variant that is already chosen. */
hone_status launch_plan_choice(hone_handle handle, struct choice choice, union argument *arguments,
                               struct launch *launch);

/* Loads the planned variant, and sets the arguments that point to scratch memory. */
hone_status launch_prepare(hone_handle handle, struct launch *launch, union argument *arguments);

/* Launches a prepared variant on `tasks` items, at least one. A routine may do so any number of times. */
hone_status launch_run(hone_handle handle, const struct launch *launch, union argument *arguments,
                       int64_t tasks);

/* What every launch comes to: `geometry` on so many blocks in x, y and z, each at least 1. For a kernel that
 * `loops` they are clamped; for any other, too many are an error. */
hone_status launch_grid(hone_handle handle, const struct launch *launch, union argument *arguments,
                        struct geometry geometry, const int64_t *blocks, bool loops);

/* Prepares a launch and runs it on its own tasks, if it has any. */
hone_status launch_once(hone_handle handle, struct launch *launch, union argument *arguments);

/* Blocks for `items`, at most `limit` and fewer than 2^32 threads in all, which HIP refuses whatever limit
 * it reports. Kernels cover the rest with a grid-stride loop. */
uint32_t launch_blocks(const struct pack_variant *variant, int64_t items, uint32_t limit);

/* How many blocks share each of `items` items of `columns` columns, on a device of `units` compute units. It
 * does not depend on the grid's limit, so neither do the bits of a sum. */
int64_t launch_parts(const struct pack_variant *variant, int64_t items, int64_t columns, int units);

/* Loads a variant of one of the handle's packs, once. */
hone_status launch_load(hone_handle handle, const struct pack *pack, const struct pack_variant *variant,
                        const struct kernel **kernel);

#endif
