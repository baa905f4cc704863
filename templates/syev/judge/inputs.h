/* The Hermitian matrices on which the eigensolver is checked. */
#ifndef HONE_SYEV_INPUTS_H
#define HONE_SYEV_INPUTS_H

#include "level3/judge/entries.h"

/* Writes the lower triangle of an item into `dense`, which has n (n + 2) zeros: the matrix, without padding,
 * and room to work in. False for an unknown input. */
bool syev_make_input(const struct item *item, int64_t n, double complex *dense);

#endif
