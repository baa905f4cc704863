/* The one way in which a kernel is launched. */
#ifndef HONE_LAUNCH_H
#define HONE_LAUNCH_H

#include "handle.h"

/* Selects a variant and launches it. `arguments` follow the family's declaration. */
hone_status launch_family(hone_handle handle, const char *routine, const char *type,
                          union argument *arguments);

/* Blocks for `items`, at most `limit` and fewer than 2^32 threads in all, which HIP refuses whatever limit
 * it reports. Kernels cover the rest with a grid-stride loop. */
uint32_t launch_blocks(const struct pack_variant *variant, int64_t items, uint32_t limit);

/* Loads a variant of the handle's pack, once. */
hone_status launch_load(hone_handle handle, const struct pack_variant *variant, const struct kernel **kernel);

#endif
