/* Has hone do a vendor's call, with the vendor's layouts, widths of integers and info. */
#ifndef HONE_SERVING_H
#define HONE_SERVING_H

#include "service.h"

/* Whether the library has the kernels that the function needs around hone's routine. */
bool can_serve(hone_handle handle, const struct vendor_function *function, enum element type);

/* A failure before the handle's `last` is set has left the vendor all that it needs to do the call. */
hone_status serve(const struct service *service);

#endif
