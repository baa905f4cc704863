/* The judge of a family with a reference: random inputs, and a comparison with its results. */
#ifndef HONE_COMPARISON_H
#define HONE_COMPARISON_H

#include "answers.h"

/* For the trial that is created next, and until the one after it. */
void comparison_prepare(const struct reference_call *call);

/* What was wrong with the reference's own results for that trial, or NULL. */
const char *comparison_fault(void);

#endif
