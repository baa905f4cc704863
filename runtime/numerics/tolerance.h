/* Compares two results of a family whose variants may round differently. */
#ifndef HONE_NUMERICS_TOLERANCE_H
#define HONE_NUMERICS_TOLERANCE_H

#include "inspection.h"

/* Sets *item to the first whose `result` is further from `expected` than `tolerance` times the largest
 * magnitude in that output, or to -1. Integers must be equal. */
hone_status tolerance_compare(const struct inspection *inspection, double tolerance, int64_t *item);

#endif
