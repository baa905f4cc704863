/* Decides which configuration of a finite space to measure next. */
#ifndef HONE_SEARCH_H
#define HONE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct search;

/* `points` holds `count` rows of `dimensions` parameter values and is copied. A parameter that is not a
 * number is passed as its position in the list of its values. Returns NULL when memory runs out. */
struct search *search_create(size_t count, size_t dimensions, const double *points, uint64_t seed);
void search_destroy(struct search *search);
size_t search_count(const struct search *search);

/* Asks for a configuration to be tried before any that the search picks itself, in the order given. */
void search_hint(struct search *search, size_t index);

/* Tells of another device's results, which guide the search as far as its own results bear them out. `times`
 * has one for each configuration, in any unit: NaN if it was not measured, and INFINITY if it was rejected.
 * Results that put no configuration before another are ignored, and so are all past the eighth device's.
 * The device's best configuration becomes a hint. Returns false when memory runs out. */
bool search_add_history(struct search *search, const double *times);

/* Returns a configuration that was neither proposed nor reported before, or -1 when none is left.
 * Several proposals may be outstanding, and they may be reported in any order. */
ptrdiff_t search_propose(struct search *search);

/* Records a time, or INFINITY for a rejected configuration. It need not have been proposed. */
void search_report(struct search *search, size_t index, double time);

#endif
