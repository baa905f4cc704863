/* The one way in which a kernel is loaded and launched. */
#ifndef HONE_LAUNCH_H
#define HONE_LAUNCH_H

#include "handle.h"

/* Loads a variant of one of the handle's packs, once, and gives its `count` kernels. */
hone_status launch_load(hone_handle handle, const struct choice *choice, const struct pack_kernel *declared,
                        uint32_t count, const struct kernel **kernels);

/* Does nothing for NULL. */
void launch_unload(hone_handle handle, struct kernel *kernels);

/* Sets the grid of `geometry` for so many blocks in x, y and z, each at least 1. For a kernel that `loops`
 * they are clamped; for any other, too many are an error. A launch has fewer than 2^32 threads along each,
 * since HIP refuses more whatever limit it reports. */
hone_status launch_clamp(hone_handle handle, const struct pack_variant *variant, const int64_t *blocks,
                         bool loops, struct geometry *geometry);

/* How an item's columns are shared among blocks. */
struct split {
    int64_t items, columns;
    int64_t span;            /* the columns that a block takes in a turn */
    int64_t blocks_per_unit; /* items are split until there are this many; 0 for a block per span */
};

/* How many blocks share each item on a device of `units` compute units; as near to `forced` as may be, unless
 * that is 0. It does not depend on the grid's limit, so neither do the bits of a sum. */
int64_t launch_parts(struct split split, int units, int64_t forced);

#endif
