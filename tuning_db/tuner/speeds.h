/* The limits of a device, as it shows them. */
#ifndef HONE_SPEEDS_H
#define HONE_SPEEDS_H

#include "handle.h"

/* Counts bytes read and written, in the best of a few copies of `bytes`. */
hone_status measure_copy_speed(hone_handle handle, size_t bytes, double *bytes_per_microsecond);

/* Times one launch of the attached `peak` kernel. */
hone_status measure_arithmetic(hone_handle handle, const char *type, int64_t blocks, int64_t rounds,
                               double *microseconds);

#endif
