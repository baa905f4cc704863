/* Most calls are plainly right. Telling so takes a fifth of the time of the checks that name a mistake. */
#ifndef HONE_ORDINARY_H
#define HONE_ORDINARY_H

#include "base/declaration.h"

/* True only if the full checks would accept the call's sizes, layouts and alignments: no operand is empty,
 * and no columns or items overlap. Then the derived extents have been set. */
bool call_is_ordinary(const struct declaration *declared, union argument *arguments);

#endif
