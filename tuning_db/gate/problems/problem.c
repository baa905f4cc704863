#include "problem.h"

#include <string.h>

extern const struct problem potrf_problem, sytrf_problem, solve_problem, reduction_problem, rotation_problem,
    rotg_problem, rotmg_problem, conversion_problem;

static const char *adopted_routine;
static const struct problem *adopted;

void problem_adopt(const char *routine, const struct problem *problem) {
    adopted_routine = routine;
    adopted = problem;
}

const struct problem *problem_find(const char *routine) {
    static const struct {
        const char *routine;
        const struct problem *problem;
    } known[] = {{"potrf", &potrf_problem},
                 {"potrs", &solve_problem},
                 {"sytrf", &sytrf_problem},
                 {"sytrs", &solve_problem},
                 {"asum", &reduction_problem},
                 {"nrm2", &reduction_problem},
                 {"dot", &reduction_problem},
                 {"dotu", &reduction_problem},
                 {"dotc", &reduction_problem},
                 {"iamax", &reduction_problem},
                 {"iamin", &reduction_problem},
                 {"rot", &rotation_problem},
                 {"rotm", &rotation_problem},
                 {"rotg", &rotg_problem},
                 {"rotmg", &rotmg_problem},
                 {"dense2sparse", &conversion_problem},
                 {"sparse2dense", &conversion_problem}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(known[i].routine, routine) == 0)
            return known[i].problem;
    return adopted && strcmp(adopted_routine, routine) == 0 ? adopted : NULL;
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

bool bytes_are_all(unsigned char value, const unsigned char *bytes, size_t count) {
    return count == 0 || (*bytes == value && memcmp(bytes, bytes + 1, count - 1) == 0);
}
