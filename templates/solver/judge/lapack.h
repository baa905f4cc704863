/* The LAPACK routines that serve as references; OpenBLAS installs no header for them. The last argument is
 * the length of `uplo`. */
#ifndef HONE_LAPACK_H
#define HONE_LAPACK_H

#include <cblas.h>
#include <complex.h>

void zpotrf_(const char *uplo, const blasint *n, double complex *a, const blasint *lda, blasint *info,
             size_t);
void zpotrs_(const char *uplo, const blasint *n, const blasint *nrhs, const double complex *a,
             const blasint *lda, double complex *b, const blasint *ldb, blasint *info, size_t);
void zsytrf_(const char *uplo, const blasint *n, double complex *a, const blasint *lda, blasint *ipiv,
             double complex *work, const blasint *lwork, blasint *info, size_t);
void zsytrs_(const char *uplo, const blasint *n, const blasint *nrhs, const double complex *a,
             const blasint *lda, const blasint *ipiv, double complex *b, const blasint *ldb, blasint *info,
             size_t);

#endif
