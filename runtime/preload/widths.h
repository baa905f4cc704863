/* Gives pivots, positions and statuses the width that the vendor's function has for them. */
#ifndef HONE_WIDTHS_H
#define HONE_WIDTHS_H

#include "service.h"

/* Whether kernels convert the pivots. Without them strided copies do, which are slow for a large batch. */
bool widths_have_kernels(hone_handle handle);

/* Calls hone's routine, with any conversion before or after it. */
hone_status widths_convert_and_run(const struct service *service);

#endif
