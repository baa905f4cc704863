/* Which numerics checks a handle has, and where their findings go. */
#ifndef HONE_NUMERICS_MODES_H
#define HONE_NUMERICS_MODES_H

#include "handle.h"

enum { NUMERICS_SCAN = HONE_CHECK_WARN | HONE_CHECK_FAIL, NUMERICS_ALL = NUMERICS_SCAN | HONE_CHECK_VERIFY };

hone_status numerics_read_environment(hone_handle handle);

void numerics_warn(hone_handle handle, const struct failure *finding);

/* Warns, fails or both, as the handle's checks say. */
hone_status numerics_object(hone_handle handle, const struct failure *finding);

#endif
