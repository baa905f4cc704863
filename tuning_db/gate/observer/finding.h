/* What the observer and the judges report. */
#ifndef HONE_FINDING_H
#define HONE_FINDING_H

#include "base/failure.h"

/* The outcome of checks: the first rejection, and the error that came closest to its bound. */
struct finding {
    const char *rejection; /* NULL while everything has passed */
    struct failure detail;
    double error, bound;
};

#define REJECT(finding, reason, ...)                                                                         \
    ((finding)->rejection                                                                                    \
         ? (void)0                                                                                           \
         : ((finding)->rejection = (reason), failure_describe(&(finding)->detail, __VA_ARGS__)))

#endif
