/* Looks for NaN, Inf and denormals, and names the first of the worst kind in each operand. */
#ifndef HONE_NUMERICS_SCAN_H
#define HONE_NUMERICS_SCAN_H

#include "inspection.h"

/* `side` is PACK_IN before the call, and PACK_OUT after it. It does nothing unless the handle scans. */
hone_status scan_operands(struct inspection *inspection, enum pack_direction side);

/* For a view with one element for each item, of which this one is in host memory. */
hone_status scan_host_element(hone_handle handle, const char *function, const struct view *view, int64_t item,
                              const void *element);

#endif
