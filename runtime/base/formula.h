/* The formulas of a pack's recipes: whole numbers that follow from a call's arguments. */
#ifndef HONE_FORMULA_H
#define HONE_FORMULA_H

#include "pack.h"

/* An empty formula is sound, and gives 0. */
bool formula_is_sound(const struct pack *pack, struct pack_span formula);

/* The steps of a sound formula, of which there are several. */
bool formula_compute(const struct pack_step *step, uint32_t count, const union argument *arguments,
                     int64_t *value);

/* Of a sound formula among a pack's `steps`. False on overflow, or if a divisor is not positive. `arguments`
 * are PACK_MAX_ARGUMENTS. */
static inline bool formula_evaluate(const struct pack_step *steps, struct pack_span formula,
                                    const union argument *arguments, int64_t *value) {
    const struct pack_step *step = &steps[formula.first];
    if (formula.count > 1)
        return formula_compute(step, formula.count, arguments, value);
    *value = formula.count == 0                 ? 0
             : step->operation == PACK_CONSTANT ? step->value
                                                : arguments[step->value].scalar;
    return true;
}

#endif
