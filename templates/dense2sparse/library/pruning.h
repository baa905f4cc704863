#ifndef HONE_PRUNING_H
#define HONE_PRUNING_H

#include <hone.h>

/* Turns a threshold, which may be NULL but not NaN, into the two arguments of the kernels' is_kept. */
void pruning_arguments(hone_value_type type, const double *threshold, int64_t keep[2]);

#endif
