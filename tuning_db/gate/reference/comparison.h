/* The judge of a family that has none of its own: random inputs or an example's, and a comparison with the
 * answer. */
#ifndef HONE_COMPARISON_H
#define HONE_COMPARISON_H

#include "answers.h"

/* For the trial that is created next, and until the one after it. */
void comparison_prepare(const struct reference_call *call);

/* What was wrong with the answers for that trial, or NULL. */
const char *comparison_fault(void);

/* Whether some output of that trial has no answer yet. */
bool comparison_lacks_answers(void);

/* While this is set, nothing is judged, and the outputs that lack an answer become one. */
void comparison_learn(bool learns);

/* Of a sampled call since it was prepared: the numbers that were found written, and those that had an answer.
 */
struct sample_counts {
    int64_t written, judged;
};

struct sample_counts comparison_counts(void);

#endif
