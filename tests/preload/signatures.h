/* The vendors' functions as their headers declare them, written down apart from hone's own table. */
#ifndef HONE_SIGNATURES_H
#define HONE_SIGNATURES_H

#include <stdbool.h>
#include <stdint.h>

#define FORMS(X, name, width) X(name##width) X(name##_batched##width) X(name##_strided_batched##width)
#define WIDTHS(X, name) FORMS(X, name, ) FORMS(X, name, _64)
#define NARROW_ONLY(X, name) FORMS(X, name, )
#define INFO32(X, name) X(name##_info32)
#define REAL(F, X, before, after) F(X, before##s##after) F(X, before##d##after)
#define COMPLEX(F, X, before, after) F(X, before##c##after) F(X, before##z##after)
#define ALL(F, X, before, after) REAL(F, X, before, after) COMPLEX(F, X, before, after)
#define CAPITALS(X, before, after)                                                                           \
    X(before##S##after) X(before##D##after) X(before##C##after) X(before##Z##after)

// clang-format off
#define ROCBLAS_FUNCTIONS(X) \
    REAL(WIDTHS, X, rocblas_, asum) WIDTHS(X, rocblas_scasum) WIDTHS(X, rocblas_dzasum) \
    REAL(WIDTHS, X, rocblas_, nrm2) WIDTHS(X, rocblas_scnrm2) WIDTHS(X, rocblas_dznrm2) \
    ALL(WIDTHS, X, rocblas_i, amax) ALL(WIDTHS, X, rocblas_i, amin) \
    REAL(WIDTHS, X, rocblas_, dot) COMPLEX(WIDTHS, X, rocblas_, dotu) COMPLEX(WIDTHS, X, rocblas_, dotc) \
    ALL(WIDTHS, X, rocblas_, rot) WIDTHS(X, rocblas_csrot) WIDTHS(X, rocblas_zdrot) \
    REAL(WIDTHS, X, rocblas_, rotm) ALL(WIDTHS, X, rocblas_, rotg) REAL(WIDTHS, X, rocblas_, rotmg)
#define ROCSOLVER_FUNCTIONS(X) \
    ALL(WIDTHS, X, rocsolver_, potrf) ALL(INFO32, X, rocsolver_, potrf) ALL(WIDTHS, X, rocsolver_, potrs) \
    ALL(NARROW_ONLY, X, rocsolver_, sytrf) ALL(WIDTHS, X, rocsolver_, sytrs)
#define HIPSOLVER_FUNCTIONS(X) \
    CAPITALS(X, hipsolverDn, potrfBatched) CAPITALS(X, hipsolverDn, potrsBatched) X(hipsolverDnXsytrs)
#define HIPSOLVER_QUERIES(X) X(hipsolverDnXsytrs_bufferSize)
#define CUSOLVER_FUNCTIONS(X) \
    CAPITALS(X, cusolverDn, potrfBatched) CAPITALS(X, cusolverDn, potrsBatched) \
    CAPITALS(X, cusolverDn, potrf) CAPITALS(X, cusolverDn, potrs) CAPITALS(X, cusolverDn, sytrf) \
    X(cusolverDnXpotrf) X(cusolverDnXpotrs) X(cusolverDnXsytrs)
#define CUSOLVER_QUERIES(X) \
    CAPITALS(X, cusolverDn, potrf_bufferSize) CAPITALS(X, cusolverDn, sytrf_bufferSize) \
    X(cusolverDnXpotrf_bufferSize) X(cusolverDnXsytrs_bufferSize)
// clang-format on

enum library { ROCBLAS, ROCSOLVER, HIPSOLVER, CUSOLVER };
enum { MOST_WORDS = 16 };

/* A letter for each parameter after the handle:
 *
 *   u triangle   n order   r right-hand sides   l leading dimension   i increment   b batch count
 *   t stride     T stride of pivots             y data type           o options, which may be null
 *   x operand    c scalar for all items         R result              P pivots      I info
 *   w workspace  e its elements                 z its bytes           E, Z where a query puts those */
struct signature {
    const char *name, *routine;
    enum library library;
    bool is_wide, is_indirect;
    char letters[MOST_WORDS];
    char own_letters[MOST_WORDS]; /* of hone's function */
};

struct signature signature_of(const char *name);

/* Whether the parameter is an int, and not a word of 64 bits. */
bool is_int(const struct signature *signature, char letter);

#endif
