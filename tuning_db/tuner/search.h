/* Decides which configuration of a finite space to measure next. */
#ifndef HONE_SEARCH_H
#define HONE_SEARCH_H

#include <stddef.h>
#include <stdint.h>

struct search;

/* `points` holds `count` rows of `dimensions` parameter values and is copied. A parameter that is not a
 * number is passed as its position in the list of its values. Returns NULL when memory runs out. */
struct search *search_create(size_t count, size_t dimensions, const double *points, uint64_t seed);
void search_destroy(struct search *search);

/* Asks for a configuration to be tried before any that the search picks itself, in the order given. */
void search_hint(struct search *search, size_t index);

/* Returns a configuration that was neither proposed nor reported before, or -1 when none is left.
 * Several proposals may be outstanding, and they may be reported in any order. */
ptrdiff_t search_propose(struct search *search);

/* Records a time, or INFINITY for a rejected configuration. It need not have been proposed. */
void search_report(struct search *search, size_t index, double time);

#endif
