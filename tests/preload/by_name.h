/* The vendors' functions that test programs call by name. */
#ifndef HONE_BY_NAME_H
#define HONE_BY_NAME_H

#include "stand_in.h"

int rocblas_sasum(void *handle, int n, const float *x, int incx, float *result);
int rocsolver_spotrf(void *handle, int uplo, int n, float *a, int lda, int *info);
int rocsolver_ssytrf(void *handle, int uplo, int n, float *a, int lda, int *ipiv, int *info);
int hipsolverDnSpotrfBatched(void *handle, int uplo, int n, float *a[], int lda, int *info, int batch);
int cusolverDnSpotrs(void *handle, int uplo, int n, int nrhs, const float *a, int lda, float *b, int ldb,
                     int *info);

#endif
