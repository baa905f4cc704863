/* Bridges an operand that the vendor lays out otherwise than hone, in one more launch. */
#ifndef HONE_STAGING_H
#define HONE_STAGING_H

#include "service.h"

bool staging_has_kernels(hone_handle handle, enum staging staging, enum element type);

/* Calls hone's routine, with any copy before or after it. */
hone_status staging_run(const struct service *service);

#endif
