/* The problem of every user's family: random inputs, and a comparison with its reference. */
#ifndef HONE_OWN_PROBLEM_H
#define HONE_OWN_PROBLEM_H

#include "answers.h"

/* For the trial that is created next, and until the one after it. */
void own_problem_prepare(const struct own_call *call);

/* What was wrong with the reference's own results for that trial, or NULL. */
const char *own_problem_fault(void);

#endif
