/* Checks a result, and gives the baseline's in place of a wrong one. */
#ifndef HONE_NUMERICS_VERIFY_H
#define HONE_NUMERICS_VERIFY_H

#include "inspection.h"

/* `choice` has just run, and `inspection->before` holds what its outputs were. */
hone_status verify_result(struct inspection *inspection, struct choice choice);

#endif
