/* The formulas of a pack's recipes: whole numbers that follow from a call's arguments. */
#ifndef HONE_FORMULA_H
#define HONE_FORMULA_H

#include "pack.h"

/* An empty formula is sound, and gives 0. */
bool formula_is_sound(const struct pack *pack, struct pack_span formula);

/* False on overflow, or if a divisor is not positive. `arguments` are PACK_MAX_ARGUMENTS. */
bool formula_evaluate(const struct pack *pack, struct pack_span formula, const union argument *arguments,
                      int64_t *value);

#endif
