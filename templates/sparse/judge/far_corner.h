/* A conversion whose sample is the last corner of a matrix of zeros that no memory could hold. Only the
 * blocks that take that corner run, so a probe can judge positions past 2^32. */
#ifndef HONE_FAR_CORNER_H
#define HONE_FAR_CORNER_H

#include "sparse_samples.h"

/* The whole matrix's sizes and lengths. Its arrays are still the corner's. */
struct sample far_corner_whole(const struct sample *sample);

/* Gives dense2sparse's workspace the counts of the entries before the corner. */
void far_corner_count(const struct sample *sample, void *workspace);

/* An output gets the complement of what it should come to. */
void far_corner_fill(const struct sample *sample, const union argument *arguments, size_t position,
                     bool is_output);

/* The position in the operand of the first element that is wrong, or -1. */
int64_t far_corner_compare(const struct sample *sample, const union argument *arguments, size_t position);

#endif
