#include "problem.h"

#include <string.h>

extern const struct problem potrf_problem;

const struct problem *problem_find(const char *routine) {
    static const struct problem *const problems[] = {&potrf_problem, NULL};
    const struct problem *const *problem = problems;
    while (*problem && strcmp((*problem)->routine, routine) != 0)
        problem++;
    return *problem;
}

void finding_bound(struct finding *finding, const char *measure, double error, double bound) {
    if (finding->rejection)
        return;
    if (finding->bound == 0 || !(error / bound <= finding->error / finding->bound)) {
        finding->error = error;
        finding->bound = bound;
    }
    if (!(error <= bound))
        REJECT(finding, "inaccurate", "the %s is %.3g; the bound is %.3g", measure, error, bound);
}
