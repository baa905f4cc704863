/* For a family's on_host.c, which the build compiles once for each type. It gives the CPU the kernels' own
 * prelude, so that both pointer modes give the same bits. The file defines ON_HOST, an item_function. */
#ifndef HONE_ON_HOST_H
#define HONE_ON_HOST_H

#include <float.h>

typedef HONE_REAL real;
#define HONE_REAL_MAX _Generic((real)0, float : FLT_MAX, double : DBL_MAX)

#include "prelude/host.h"
#include "prelude/scalar.h"

void ON_HOST(void *const *operands);

#endif
