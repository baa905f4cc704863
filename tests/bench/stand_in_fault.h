/* With STAND_IN_FAULT set, every result of the stand-in for ROCm is 0.2% off, or a position one off. */
#ifndef HONE_STAND_IN_FAULT_H
#define HONE_STAND_IN_FAULT_H

#include <stdlib.h>

#define FAULT 1.002F

static inline float fault(void) {
    return getenv("STAND_IN_FAULT") ? FAULT : 1;
}

#endif
