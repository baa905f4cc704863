/* Saves and restores an array of single bytes, which the scan kernel does not move. */
#ifndef HONE_NUMERICS_BYTES_H
#define HONE_NUMERICS_BYTES_H

#include "view.h"

/* `copy` is packed, and on the device. Any other operation does nothing. */
hone_status bytes_visit(hone_handle handle, enum operation operation, const struct view *view, void *copy);

#endif
