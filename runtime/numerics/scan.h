/* Looks for NaN, Inf and denormals, and names the first of the worst kind in each operand. */
#ifndef HONE_NUMERICS_SCAN_H
#define HONE_NUMERICS_SCAN_H

#include "inspection.h"
#include "routines/array.h"

/* `side` is PACK_IN before the call, and PACK_OUT after it. Both do nothing unless the handle scans. */
hone_status scan_operands(struct inspection *inspection, enum pack_direction side);

/* For one item's `element` of an array that the pointer mode keeps on the host. */
hone_status scan_host_element(const struct call *call, const struct array *array, int64_t item,
                              const void *element, enum pack_direction side);

#endif
