/* A call of a twin at sizes that no reference could reach. Only chosen blocks run, on inputs that hold one
 * value. What shows is an access that strays or races, and how far into each operand they get. A result is
 * judged only if the judge can fill and judge the operands' far ends. */
#ifndef HONE_PROBE_H
#define HONE_PROBE_H

#include "observer/observer.h"
#include "trial.h"

/* In elements. */
struct reach {
    size_t furthest, extent;
};

struct probe {
    const char *routine, *type, *input;
    union argument arguments[PACK_MAX_ARGUMENTS];
    uint64_t fillings[PACK_MAX_ARGUMENTS]; /* the bits of each word of an operand */
    struct chosen_launches launches;
    bool may_read_unwritten_shared;

    bool gave_up; /* the blocks did not end soon */
    struct reach reaches[PACK_MAX_ARGUMENTS];
};

void probe_run(hone_handle handle, struct probe *probe, struct finding *finding);

#endif
