/* Whether a call's leading dimensions, increments and strides are possible, by its family's convention. */
#ifndef HONE_LAYOUTS_H
#define HONE_LAYOUTS_H

#include "sizes.h"

/* Refuses a leading dimension that is less than its matrix's rows. */
hone_status layouts_check_leading(const struct sized_call *call);

/* Refuses operands that are beyond the address space, and outputs whose items overlap. */
hone_status layouts_check(const struct sized_call *call);

#endif
