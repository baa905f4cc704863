/* Compiles the kernels' own text for the CPU, in the type GIVENS_TYPE, so both pointer modes give the same
 * bits. */
#include "givens.h"

#include "types.h"

#include <float.h>

#define PASTE(a, b) a##b
#define IN_TYPE_OF(name, type) PASTE(name, type)
#define IN_TYPE(name) IN_TYPE_OF(name, GIVENS_TYPE)

typedef IN_TYPE(real_) real;
#define HONE_REAL_MAX _Generic((real)0, float : FLT_MAX, double : DBL_MAX)

#include "prelude/host.h"
#include "prelude/scalar.h"

#include "blas1/rotg.h"

void IN_TYPE(givens_rotg_)(void *const *scalars) {
    rotg(scalars[0], scalars[1], scalars[2], scalars[3]);
}

#if !HONE_COMPLEX
#include "blas1/rotmg.h"

void IN_TYPE(givens_rotmg_)(void *const *scalars) {
    rotmg(scalars[0], scalars[1], scalars[2], scalars[3], scalars[4]);
}
#endif
