/* Stands in for rocBLAS, rocSOLVER, hipSOLVER, cuBLAS or cuSOLVER. It notes each call in the handle, but
 * computes nothing and needs no GPU. The functions of signatures.h check their arguments in the vendor's
 * order.
 *
 *   STAND_IN_MILLISECONDS   the CPU time that a valid call takes
 *   STAND_IN_STATUS         what a valid call returns
 *   STAND_IN_LAYERED        if set, hipsolverDnSpotrfBatched calls rocSOLVER */
#ifndef HONE_STAND_IN_H
#define HONE_STAND_IN_H

#include "dense_signatures.h"

enum { STAND_IN_WORKSPACE = 48, STAND_IN_FOREIGN_HANDLE = 77, ROCBLAS_SIZE_UNCHANGED = 10 };

struct stand_in_handle {
    int version; /* of the library that made it */
    void *stream;
    int pointer_mode, math_mode;
    bool is_size_query;

    _Atomic int calls; /* but for queries */
    const char *function;
    int64_t words[MOST_PARAMETERS];
};

int rocblas_create_handle(struct stand_in_handle **handle);
int hipsolverDnCreate(struct stand_in_handle **handle);
int cusolverDnCreate(struct stand_in_handle **handle);

/* A handle stands for the parameters of a Jacobi solver. */
int cusolverDnXsyevjSetSortEig(struct stand_in_handle *params, int sorts);
int hipsolverDnXgesvdjSetSortEig(struct stand_in_handle *params, int sorts);

/* Stands for any function of cuSOLVER's that does its work with cuBLAS: x becomes x / 2. */
int cusolverDnHalve(struct stand_in_handle *handle, float *x);

#endif
