/* The vendors' functions for level 3, LU, QR, eigenvalues and the SVD, written down apart from hone's own
 * table. They have too many parameters for a letter each. */
#ifndef HONE_DENSE_SIGNATURES_H
#define HONE_DENSE_SIGNATURES_H

#include "signatures.h"

#define ONE(X, name) X(name)
#define BOTH_WIDTHS(X, name) X(name) X(name##_64)
#define WITH_QUERY(X, name) X(name) X(name##_bufferSize)
#define REAL_CAPITALS(F, X, before, after) F(X, before##S##after) F(X, before##D##after)
#define COMPLEX_CAPITALS(F, X, before, after) F(X, before##C##after) F(X, before##Z##after)
#define ALL_CAPITALS(F, X, before, after)                                                                    \
    REAL_CAPITALS(F, X, before, after) COMPLEX_CAPITALS(F, X, before, after)

// clang-format off
#define ROCBLAS_DENSE(X) \
    ALL(WIDTHS, X, rocblas_, gemm) ALL(WIDTHS, X, rocblas_, trsm) BOTH_WIDTHS(X, rocblas_gemm_ex) \
    BOTH_WIDTHS(X, rocblas_gemm_batched_ex) BOTH_WIDTHS(X, rocblas_gemm_strided_batched_ex)
#define ROCSOLVER_DENSE(X) \
    ALL(WIDTHS, X, rocsolver_, getrf) ALL(INFO32, X, rocsolver_, getrf) ALL(WIDTHS, X, rocsolver_, getrs) \
    ALL(NARROW_ONLY, X, rocsolver_, gesv) ALL(NARROW_ONLY, X, rocsolver_, getri) \
    ALL(NARROW_ONLY, X, rocsolver_, getri_outofplace) ALL(WIDTHS, X, rocsolver_, geqrf) \
    ALL(ONE, X, rocsolver_, geqrf_ptr_batched) ALL(NARROW_ONLY, X, rocsolver_, gels) \
    REAL(ONE, X, rocsolver_, orgqr) COMPLEX(ONE, X, rocsolver_, ungqr) \
    REAL(ONE, X, rocsolver_, ormqr) COMPLEX(ONE, X, rocsolver_, unmqr) \
    REAL(NARROW_ONLY, X, rocsolver_, syev) COMPLEX(NARROW_ONLY, X, rocsolver_, heev) \
    REAL(NARROW_ONLY, X, rocsolver_, syevd) COMPLEX(NARROW_ONLY, X, rocsolver_, heevd) \
    ALL(NARROW_ONLY, X, rocsolver_, gesvd)
#define HIPSOLVER_DENSE(X) \
    REAL_CAPITALS(ONE, X, hipsolverDn, syevjBatched) COMPLEX_CAPITALS(ONE, X, hipsolverDn, heevjBatched) \
    ALL_CAPITALS(ONE, X, hipsolverDn, gesvdjBatched)
#define CUBLAS_DENSE(X) \
    ALL_CAPITALS(BOTH_WIDTHS, X, cublas, gemm_v2) ALL_CAPITALS(BOTH_WIDTHS, X, cublas, gemmBatched) \
    ALL_CAPITALS(BOTH_WIDTHS, X, cublas, gemmStridedBatched) BOTH_WIDTHS(X, cublasGemmEx) \
    BOTH_WIDTHS(X, cublasGemmBatchedEx) BOTH_WIDTHS(X, cublasGemmStridedBatchedEx) \
    ALL_CAPITALS(BOTH_WIDTHS, X, cublas, trsm_v2) ALL_CAPITALS(BOTH_WIDTHS, X, cublas, trsmBatched) \
    CAPITALS(X, cublas, getrfBatched) CAPITALS(X, cublas, getrsBatched) CAPITALS(X, cublas, getriBatched) \
    CAPITALS(X, cublas, matinvBatched) CAPITALS(X, cublas, geqrfBatched) CAPITALS(X, cublas, gelsBatched)
/* F is WITH_QUERY, or ONE. */
#define CUSOLVER_DENSE(F, X) \
    ALL_CAPITALS(F, X, cusolverDn, getrf) F(X, cusolverDnXgetrf) CAPITALS(X, cusolverDn, getrs) X(cusolverDnXgetrs) \
    ALL_CAPITALS(F, X, cusolverDn, geqrf) F(X, cusolverDnXgeqrf) \
    REAL_CAPITALS(F, X, cusolverDn, orgqr) COMPLEX_CAPITALS(F, X, cusolverDn, ungqr) \
    REAL_CAPITALS(F, X, cusolverDn, ormqr) COMPLEX_CAPITALS(F, X, cusolverDn, unmqr) \
    REAL_CAPITALS(F, X, cusolverDn, syevd) COMPLEX_CAPITALS(F, X, cusolverDn, heevd) F(X, cusolverDnXsyevd) \
    REAL_CAPITALS(F, X, cusolverDn, syevjBatched) COMPLEX_CAPITALS(F, X, cusolverDn, heevjBatched) \
    F(X, cusolverDnXsyevBatched) ALL_CAPITALS(F, X, cusolverDn, gesvd) F(X, cusolverDnXgesvd) \
    ALL_CAPITALS(F, X, cusolverDn, gesvdjBatched)
// clang-format on

enum { MOST_PARAMETERS = 32, WORD_BYTES = 16 };

/* The names of the parameters after the handle. Those of matrices are capitals. A query leaves out its
 * operands' names, and writes to `elements_out` and `bytes_out`. */
struct parameter_list {
    int count;
    struct parameter {
        char name[WORD_BYTES];
        bool is_pointer_array, is_int;
    } at[MOST_PARAMETERS];
};

struct dense_signature {
    const char *name, *routine;
    bool is_cuda, is_wide, is_batch;
    struct parameter_list theirs;
    struct parameter_list own; /* of hone's _strided_batched function */
};

struct dense_signature dense_signature_of(const char *name);

/* -1 if there is none. */
int parameter_position(const struct parameter_list *list, const char *name);

#endif
