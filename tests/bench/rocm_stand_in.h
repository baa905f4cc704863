/* What the comparison uses of HIP, rocBLAS, rocSOLVER and rocSPARSE. The test puts it in the place of each of
 * their headers; rocm_stand_in.c and rocsolver_stand_in.c do the work on the CPU. */
#ifndef HONE_ROCM_STAND_IN_H
#define HONE_ROCM_STAND_IN_H

#include <stddef.h>
#include <stdint.h>

typedef double *hipEvent_t;
typedef struct {
    char name[256];
} hipDeviceProp_t;
typedef enum { hipMemcpyHostToDevice = 1, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice } hipMemcpyKind;

int hipSetDevice(int ordinal);
int hipGetDeviceProperties(hipDeviceProp_t *properties, int ordinal);
int hipMalloc(void **pointer, size_t bytes);
int hipFree(void *pointer);
int hipMemsetAsync(void *to, int byte, size_t bytes, void *stream);
int hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind);
int hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, void *stream);
int hipEventCreate(hipEvent_t *event);
int hipEventRecord(hipEvent_t event, void *stream);
int hipEventSynchronize(hipEvent_t event);
int hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop);

typedef struct rocblas *rocblas_handle;
typedef int rocblas_status;
typedef enum { rocblas_pointer_mode_device = 1 } rocblas_pointer_mode;
typedef enum { rocblas_operation_none = 111, rocblas_operation_transpose } rocblas_operation;
typedef enum { rocblas_fill_upper = 121, rocblas_fill_lower } rocblas_fill;
typedef enum { rocblas_side_left = 141 } rocblas_side;
typedef enum { rocblas_diagonal_non_unit = 131 } rocblas_diagonal;
typedef enum {
    rocblas_datatype_f16_r = 150,
    rocblas_datatype_f32_r,
    rocblas_datatype_f64_r
} rocblas_datatype;
typedef enum { rocblas_gemm_algo_standard } rocblas_gemm_algo;
typedef enum { rocblas_svect_singular = 192 } rocblas_svect;
typedef enum { rocblas_evect_original = 211 } rocblas_evect;
typedef enum { rocblas_esort_ascending = 252 } rocblas_esort;

int rocblas_create_handle(rocblas_handle *handle);
int rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode mode);
int rocblas_get_version_string(char *text, size_t bytes);

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define GEMM_OF(t, T)                                                                                        \
    int rocblas_##t##gemm(rocblas_handle handle, rocblas_operation of_a, rocblas_operation of_b, int m,      \
                          int n, int k, const T *alpha, const T *a, int lda, const T *b, int ldb,            \
                          const T *beta, T *c, int ldc)
#define TRSM_OF(t, T)                                                                                        \
    int rocblas_##t##trsm_batched(rocblas_handle handle, rocblas_side side, rocblas_fill uplo,               \
                                  rocblas_operation of_a, rocblas_diagonal diag, int m, int n,               \
                                  const T *alpha, const T *const a[], int lda, T *const b[], int ldb,        \
                                  int batch)
#define ONE_POTRF_OF(t, T)                                                                                   \
    int rocsolver_##t##potrf(rocblas_handle handle, rocblas_fill uplo, int n, T *a, int lda, int *info)
#define ONE_POTRS_OF(t, T)                                                                                   \
    int rocsolver_##t##potrs(rocblas_handle handle, rocblas_fill uplo, int n, int nrhs, T *a, int lda, T *b, \
                             int ldb)
#define SUM_OF(name, T) int rocblas_##name(rocblas_handle handle, int n, const T *x, int incx, T *result)
#define IAMAX_OF(t, T) int rocblas_i##t##amax(rocblas_handle handle, int n, const T *x, int incx, int *result)
#define DOT_OF(t, T)                                                                                         \
    int rocblas_##t##dot(rocblas_handle handle, int n, const T *x, int incx, const T *y, int incy, T *result)
#define ROT_OF(t, T)                                                                                         \
    int rocblas_##t##rot(rocblas_handle handle, int n, T *x, int incx, T *y, int incy, const T *c, const T *s)
#define POTRF_OF(t, T)                                                                                       \
    int rocsolver_##t##potrf_batched(rocblas_handle handle, rocblas_fill uplo, int n, T *const a[], int lda, \
                                     int *info, int batch)
#define POTRS_OF(t, T)                                                                                       \
    int rocsolver_##t##potrs_batched(rocblas_handle handle, rocblas_fill uplo, int n, int nrhs,              \
                                     T *const a[], int lda, T *const b[], int ldb, int batch)
#define ONE_GETRF_OF(t, T)                                                                                   \
    int rocsolver_##t##getrf(rocblas_handle handle, int m, int n, T *a, int lda, int *ipiv, int *info)
#define ONE_GETRS_OF(t, T)                                                                                   \
    int rocsolver_##t##getrs(rocblas_handle handle, rocblas_operation of_a, int n, int nrhs, T *a, int lda,  \
                             const int *ipiv, T *b, int ldb)
#define GETRF_OF(t, T)                                                                                       \
    int rocsolver_##t##getrf_batched(rocblas_handle handle, int m, int n, T *const a[], int lda, int *ipiv,  \
                                     int64_t stride_ipiv, int *info, int batch)
#define GETRS_OF(t, T)                                                                                       \
    int rocsolver_##t##getrs_batched(rocblas_handle handle, rocblas_operation of_a, int n, int nrhs,         \
                                     T *const a[], int lda, const int *ipiv, int64_t stride_ipiv,            \
                                     T *const b[], int ldb, int batch)
#define GETRI_OF(t, T)                                                                                       \
    int rocsolver_##t##getri_outofplace_batched(rocblas_handle handle, int n, T *const a[], int lda,         \
                                                int *ipiv, int64_t stride_ipiv, T *const c[], int ldc,       \
                                                int *info, int batch)
#define GEQRF_OF(t, T)                                                                                       \
    int rocsolver_##t##geqrf_batched(rocblas_handle handle, int m, int n, T *const a[], int lda, T *tau,     \
                                     int64_t stride_tau, int batch)
#define SYEVJ_OF(t, T)                                                                                       \
    int rocsolver_##t##syevj_strided_batched(rocblas_handle handle, rocblas_esort order,                     \
                                             rocblas_evect vectors, rocblas_fill uplo, int n, T *a, int lda, \
                                             int64_t stride_a, T tolerance, T *residuals, int most_sweeps,   \
                                             int *sweeps, T *w, int64_t stride_w, int *info, int batch)
#define SYEVD_OF(t, T)                                                                                       \
    int rocsolver_##t##syevd_strided_batched(                                                                \
        rocblas_handle handle, rocblas_evect vectors, rocblas_fill uplo, int n, T *a, int lda,               \
        int64_t stride_a, T *w, int64_t stride_w, T *e, int64_t stride_e, int *info, int batch)
#define GESVDJ_OF(t, T)                                                                                      \
    int rocsolver_##t##gesvdj_strided_batched(                                                               \
        rocblas_handle handle, rocblas_svect left, rocblas_svect right, int m, int n, T *a, int lda,         \
        int64_t stride_a, T tolerance, T *residuals, int most_sweeps, int *sweeps, T *s, int64_t stride_s,   \
        T *u, int ldu, int64_t stride_u, T *vt, int ldvt, int64_t stride_vt, int *info, int batch)
// NOLINTEND(bugprone-macro-parentheses)

#define DECLARE_BLAS(t, T)                                                                                   \
    GEMM_OF(t, T);                                                                                           \
    TRSM_OF(t, T);                                                                                           \
    SUM_OF(t##asum, T);                                                                                      \
    SUM_OF(t##nrm2, T);                                                                                      \
    IAMAX_OF(t, T);                                                                                          \
    DOT_OF(t, T);                                                                                            \
    ROT_OF(t, T)
#define DECLARE_CHOLESKY(t, T)                                                                               \
    ONE_POTRF_OF(t, T);                                                                                      \
    ONE_POTRS_OF(t, T);                                                                                      \
    POTRF_OF(t, T);                                                                                          \
    POTRS_OF(t, T)
#define DECLARE_LU_AND_QR(t, T)                                                                              \
    ONE_GETRF_OF(t, T);                                                                                      \
    ONE_GETRS_OF(t, T);                                                                                      \
    GETRF_OF(t, T);                                                                                          \
    GETRS_OF(t, T);                                                                                          \
    GETRI_OF(t, T);                                                                                          \
    GEQRF_OF(t, T)
#define DECLARE_SPECTRAL(t, T)                                                                               \
    SYEVJ_OF(t, T);                                                                                          \
    SYEVD_OF(t, T);                                                                                          \
    GESVDJ_OF(t, T)

DECLARE_BLAS(s, float);
DECLARE_BLAS(d, double);
DECLARE_CHOLESKY(s, float);
DECLARE_CHOLESKY(d, double);
DECLARE_CHOLESKY(c, float _Complex);
DECLARE_CHOLESKY(z, double _Complex);
DECLARE_LU_AND_QR(s, float);
DECLARE_LU_AND_QR(d, double);
DECLARE_SPECTRAL(s, float);
DECLARE_SPECTRAL(d, double);
int rocblas_gemm_strided_batched_ex(rocblas_handle handle, rocblas_operation of_a, rocblas_operation of_b,
                                    int m, int n, int k, const void *alpha, const void *a,
                                    rocblas_datatype a_type, int lda, int64_t stride_a, const void *b,
                                    rocblas_datatype b_type, int ldb, int64_t stride_b, const void *beta,
                                    const void *c, rocblas_datatype c_type, int ldc, int64_t stride_c,
                                    void *d, rocblas_datatype d_type, int ldd, int64_t stride_d, int batch,
                                    rocblas_datatype sums, rocblas_gemm_algo algorithm, int32_t solution,
                                    uint32_t flags);
int rocsolver_dsytrf(rocblas_handle handle, rocblas_fill uplo, int n, double *a, int lda, int *ipiv,
                     int *info);

typedef struct rocsparse *rocsparse_handle;
typedef struct dense_matrix *rocsparse_dnmat_descr;
typedef struct sparse_matrix *rocsparse_spmat_descr;
typedef enum { rocsparse_order_row, rocsparse_order_column } rocsparse_order;
typedef enum { rocsparse_indextype_i32 = 2 } rocsparse_indextype;
typedef enum { rocsparse_index_base_zero } rocsparse_index_base;
typedef enum { rocsparse_datatype_f32_r = 151 } rocsparse_datatype;
typedef enum { rocsparse_dense_to_sparse_alg_default } rocsparse_dense_to_sparse_alg;
typedef enum { rocsparse_sparse_to_dense_alg_default } rocsparse_sparse_to_dense_alg;

#define COMPRESSED_OF(format)                                                                                \
    int rocsparse_create_##format##_descr(rocsparse_spmat_descr *matrix, int64_t rows, int64_t columns,      \
                                          int64_t nnz, void *offsets, void *indices, void *values,           \
                                          rocsparse_indextype offset_type, rocsparse_indextype index_type,   \
                                          rocsparse_index_base base, rocsparse_datatype type)

int rocsparse_create_handle(rocsparse_handle *handle);
int rocsparse_create_dnmat_descr(rocsparse_dnmat_descr *matrix, int64_t rows, int64_t columns, int64_t ld,
                                 void *values, rocsparse_datatype type, rocsparse_order order);
int rocsparse_create_coo_descr(rocsparse_spmat_descr *matrix, int64_t rows, int64_t columns, int64_t nnz,
                               void *row_indices, void *indices, void *values, rocsparse_indextype index_type,
                               rocsparse_index_base base, rocsparse_datatype type);
COMPRESSED_OF(csr);
COMPRESSED_OF(csc);
int rocsparse_destroy_dnmat_descr(rocsparse_dnmat_descr matrix);
int rocsparse_destroy_spmat_descr(rocsparse_spmat_descr matrix);
int rocsparse_dense_to_sparse(rocsparse_handle handle, rocsparse_dnmat_descr dense,
                              rocsparse_spmat_descr sparse, rocsparse_dense_to_sparse_alg algorithm,
                              size_t *bytes, void *workspace);
int rocsparse_sparse_to_dense(rocsparse_handle handle, rocsparse_spmat_descr sparse,
                              rocsparse_dnmat_descr dense, rocsparse_sparse_to_dense_alg algorithm,
                              size_t *bytes, void *workspace);

#endif
