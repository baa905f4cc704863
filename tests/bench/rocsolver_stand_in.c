/* rocSOLVER on the CPU, with OpenBLAS's LAPACK. Only the last item of a batch gets the fault. */
#include "rocm_stand_in.h"

#include "stand_in_fault.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, bugprone-macro-parentheses)

/* Elements of LAPACK's workspace. It refuses matrices that need more. */
enum { WORKSPACE = 1 << 14 };

static const char *triangle(rocblas_fill uplo) {
    return uplo == rocblas_fill_upper ? "U" : "L";
}

#define DEFINE_CHOLESKY(t, T)                                                                                \
    void t##potrf_(const char *, const int *, T *, const int *, int *, size_t);                              \
    void t##potrs_(const char *, const int *, const int *, T *, const int *, T *, const int *, int *,        \
                   size_t);                                                                                  \
    ONE_POTRF_OF(t, T) {                                                                                     \
        return rocsolver_##t##potrf_batched(handle, uplo, n, &a, lda, info, 1);                              \
    }                                                                                                        \
    ONE_POTRS_OF(t, T) {                                                                                     \
        return rocsolver_##t##potrs_batched(handle, uplo, n, nrhs, &a, lda, &b, ldb, 1);                     \
    }                                                                                                        \
    POTRF_OF(t, T) {                                                                                         \
        for (int item = 0; item < batch; item++)                                                             \
            t##potrf_(triangle(uplo), &n, a[item], &lda, info + item, 1);                                    \
        *a[batch - 1] *= fault();                                                                            \
        return 0;                                                                                            \
    }                                                                                                        \
    POTRS_OF(t, T) {                                                                                         \
        int info = 0;                                                                                        \
        for (int item = 0; item < batch; item++)                                                             \
            t##potrs_(triangle(uplo), &n, &nrhs, a[item], &lda, b[item], &ldb, &info, 1);                    \
        *b[batch - 1] *= fault();                                                                            \
        return info;                                                                                         \
    }

DEFINE_CHOLESKY(s, float)
DEFINE_CHOLESKY(d, double)
DEFINE_CHOLESKY(c, float _Complex)
DEFINE_CHOLESKY(z, double _Complex)

void dsytrf_(const char *, const int *, double *, const int *, int *, double *, const int *, int *, size_t);

int rocsolver_dsytrf(rocblas_handle handle, rocblas_fill uplo, int n, double *a, int lda, int *ipiv,
                     int *info) {
    double workspace;
    dsytrf_(triangle(uplo), &n, a, &lda, ipiv, &workspace, &(int){1}, info, 1);
    *a *= fault();
    return 0;
}

void dsytrs_(const char *, const int *, const int *, double *, const int *, int *, double *, const int *,
             int *, size_t);

int rocsolver_dsytrs(rocblas_handle handle, rocblas_fill uplo, int n, int nrhs, double *a, int lda, int *ipiv,
                     double *b, int ldb) {
    int info;
    dsytrs_(triangle(uplo), &n, &nrhs, a, &lda, ipiv, b, &ldb, &info, 1);
    *b *= fault();
    return info;
}

/* The fault of getrs is in the last unknown, since in the first it would undo that of getrf. */
#define DEFINE_LU(t, T)                                                                                      \
    void t##getrf_(const int *, const int *, T *, const int *, int *, int *);                                \
    void t##getrs_(const char *, const int *, const int *, T *, const int *, const int *, T *, const int *,  \
                   int *, size_t);                                                                           \
    ONE_GETRF_OF(t, T) {                                                                                     \
        return rocsolver_##t##getrf_batched(handle, m, n, &a, lda, ipiv, 0, info, 1);                        \
    }                                                                                                        \
    ONE_GETRS_OF(t, T) {                                                                                     \
        return rocsolver_##t##getrs_batched(handle, of_a, n, nrhs, &a, lda, ipiv, 0, &b, ldb, 1);            \
    }                                                                                                        \
    GETRF_OF(t, T) {                                                                                         \
        for (int item = 0; item < batch; item++)                                                             \
            t##getrf_(&m, &n, a[item], &lda, ipiv + item * stride_ipiv, info + item);                        \
        *a[batch - 1] *= fault();                                                                            \
        return 0;                                                                                            \
    }                                                                                                        \
    GETRS_OF(t, T) {                                                                                         \
        int info = 0;                                                                                        \
        for (int item = 0; item < batch; item++)                                                             \
            t##getrs_(of_a == rocblas_operation_none ? "N" : "T", &n, &nrhs, a[item], &lda,                  \
                      ipiv + item * stride_ipiv, b[item], &ldb, &info, 1);                                   \
        b[batch - 1][n - 1] *= fault();                                                                      \
        return info;                                                                                         \
    }                                                                                                        \
    GETRI_OF(t, T) {                                                                                         \
        for (int item = 0; item < batch; item++) {                                                           \
            info[item] = 0;                                                                                  \
            for (int j = n; j-- > 0;) {                                                                      \
                for (int i = 0; i < n; i++)                                                                  \
                    c[item][i + j * ldc] = i == j ? 1 : 0;                                                   \
                info[item] = a[item][j + j * lda] == 0 ? j + 1 : info[item];                                 \
            }                                                                                                \
        }                                                                                                    \
        return rocsolver_##t##getrs_batched(handle, rocblas_operation_none, n, n, a, lda, ipiv, stride_ipiv, \
                                            c, ldc, batch);                                                  \
    }

DEFINE_LU(s, float)
DEFINE_LU(d, double)

#define DEFINE_QR(t, T)                                                                                      \
    void t##geqrf_(const int *, const int *, T *, const int *, T *, T *, const int *, int *);                \
    GEQRF_OF(t, T) {                                                                                         \
        T workspace[WORKSPACE];                                                                              \
        int info = 0;                                                                                        \
        for (int item = 0; item < batch; item++)                                                             \
            t##geqrf_(&m, &n, a[item], &lda, tau + item * stride_tau, workspace, &(int){WORKSPACE}, &info);  \
        *a[batch - 1] *= fault();                                                                            \
        return info;                                                                                         \
    }

DEFINE_QR(s, float)
DEFINE_QR(d, double)

/* syevj has its fault only in f32 and syevd only in f64, so that a test can tell which was checked. */
#define DEFINE_SPECTRAL(t, T)                                                                                \
    void t##syev_(const char *, const char *, const int *, T *, const int *, T *, T *, const int *, int *,   \
                  size_t, size_t);                                                                           \
    void t##gesvd_(const char *, const char *, const int *, const int *, T *, const int *, T *, T *,         \
                   const int *, T *, const int *, T *, const int *, int *, size_t, size_t);                  \
    static void t##diagonalise(rocblas_fill uplo, int n, T *a, int lda, int64_t stride_a, T *w,              \
                               int64_t stride_w, int *info, int batch) {                                     \
        T workspace[WORKSPACE];                                                                              \
        for (int item = 0; item < batch; item++)                                                             \
            t##syev_("V", triangle(uplo), &n, a + item * stride_a, &lda, w + item * stride_w, workspace,     \
                     &(int){WORKSPACE}, info + item, 1, 1);                                                  \
    }                                                                                                        \
    SYEVJ_OF(t, T) {                                                                                         \
        t##diagonalise(uplo, n, a, lda, stride_a, w, stride_w, info, batch);                                 \
        w[(batch - 1) * stride_w] *= sizeof(T) == sizeof(float) ? fault() : 1;                               \
        return 0;                                                                                            \
    }                                                                                                        \
    SYEVD_OF(t, T) {                                                                                         \
        t##diagonalise(uplo, n, a, lda, stride_a, w, stride_w, info, batch);                                 \
        w[(batch - 1) * stride_w] *= sizeof(T) == sizeof(double) ? fault() : 1;                              \
        return 0;                                                                                            \
    }                                                                                                        \
    GESVDJ_OF(t, T) {                                                                                        \
        T workspace[WORKSPACE];                                                                              \
        for (int item = 0; item < batch; item++)                                                             \
            t##gesvd_("S", "S", &m, &n, a + item * stride_a, &lda, s + item * stride_s, u + item * stride_u, \
                      &ldu, vt + item * stride_vt, &ldvt, workspace, &(int){WORKSPACE}, info + item, 1, 1);  \
        s[(batch - 1) * stride_s] *= fault();                                                                \
        return 0;                                                                                            \
    }

DEFINE_SPECTRAL(s, float)
DEFINE_SPECTRAL(d, double)
// NOLINTEND(misc-unused-parameters, bugprone-macro-parentheses)
