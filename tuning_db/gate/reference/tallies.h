/* Whether a family's tolerance can tell its answers from plainly wrong ones: zeros, or an input left as it
 * was. One result says little, since any may be small by cancellation, so they are counted over the whole
 * gate. */
#ifndef HONE_REFERENCE_TALLIES_H
#define HONE_REFERENCE_TALLIES_H

#include "answers.h"

struct tally {
    char name[24];
    bool is_unchanged; /* the wrong answer is the input, not zeros */
    int64_t results;   /* that differ from the wrong answer */
    int64_t blind;     /* those in which it would pass for most of the numbers that differ */
    int64_t wrong;     /* those in which the kernel has given it for most of these */
};

enum { TALLIES = 2 * PACK_MAX_ARGUMENTS };

/* Those of no output have no results. */
extern struct tally tallies[TALLIES];

void tallies_count(const struct reference_call *call, const struct answer *answer, size_t output,
                   const void *actual);

#endif
