/* Reads the results of the solvers and factorisations back from the device. */
#ifndef HONE_RESULTS_H
#define HONE_RESULTS_H

#include "peer.h"

#include <stddef.h>

bool infos_are_zero(const int *info, size_t batch);

/* Writes each width of the pivots from the other. */
void convert_pivots(const struct solver_operands *operands, size_t count, bool from_narrow);

/* One of the items of `count` real elements that lie side by side, as doubles. The caller frees it. */
double *download_item(enum type type, const void *items, size_t item, size_t count);

/* Whether a few items pass, which are spread from the first of the batch to the last. */
bool sampled_items_pass(size_t batch, size_t most_samples, bool (*passes)(size_t item));

/* N eps, with N the largest of m, n and 4. The bounds on errors are multiples of it. */
double error_unit(const struct point *point);

#endif
