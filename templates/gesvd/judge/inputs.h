/* The matrices that gesvd faces. */
#ifndef HONE_GESVD_INPUTS_H
#define HONE_GESVD_INPUTS_H

#include "level3/judge/entries.h"

/* False for an input that there is not. */
bool svd_fill(const struct item *item, const struct matrix *a, int64_t m, int64_t n);

/* Whether the item is well conditioned but for the scales of its columns, so that every value must be right
 * to its own size. */
bool svd_has_scaled_columns(const struct item *item, int64_t m, int64_t n);

#endif
