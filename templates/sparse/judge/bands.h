/* A large sample that repeats a band of rows. */
#ifndef HONE_SPARSE_BANDS_H
#define HONE_SPARSE_BANDS_H

#include "sparse_samples.h"

/* The height of its band, which divides its own. That is all of it for a sample that cannot be repeated. */
int64_t band_rows(const struct sample *whole);

/* Gives the whole sample the lengths of its arrays. */
void band_scale_lengths(const struct sample *band, struct sample *whole);

/* Fills those arrays. */
void band_repeat(const struct sample *band, const struct sample *whole);

#endif
