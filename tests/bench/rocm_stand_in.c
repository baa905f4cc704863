/* HIP, rocBLAS and rocSPARSE on the CPU, with OpenBLAS. */
#include "rocm_stand_in.h"

#include "../../templates/prelude/halves.h"
#include "stand_in_fault.h"

#include <cblas.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, bugprone-macro-parentheses)

int hipSetDevice(int ordinal) {
    return ordinal;
}

int hipGetDeviceProperties(hipDeviceProp_t *properties, int ordinal) {
    *properties = (hipDeviceProp_t){"A stand-in on the CPU"};
    return 0;
}

int hipMalloc(void **pointer, size_t bytes) {
    return posix_memalign(pointer, 256, bytes);
}

int hipFree(void *pointer) {
    free(pointer);
    return 0;
}

int hipMemsetAsync(void *to, int byte, size_t bytes, void *stream) {
    memset(to, byte, bytes);
    return 0;
}

/* A spoilt download of floats is a wrong result of any contender, also where there is no peer. */
int hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
    memcpy(to, from, bytes);
    if (kind == hipMemcpyDeviceToHost && bytes >= sizeof(float) && getenv("STAND_IN_SPOILS_DOWNLOADS"))
        *(float *)to *= FAULT;
    return 0;
}

int hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, void *stream) {
    return hipMemcpy(to, from, bytes, kind);
}

int hipEventCreate(hipEvent_t *event) {
    return hipMalloc((void **)event, sizeof **event);
}

int hipEventRecord(hipEvent_t event, void *stream) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *event = 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
    return 0;
}

int hipEventSynchronize(hipEvent_t event) {
    return 0;
}

/* As on a GPU, nothing takes less than a microsecond. */
int hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop) {
    *milliseconds = (float)(*stop - *start + 1e-3);
    return 0;
}

int rocblas_create_handle(rocblas_handle *handle) {
    return 0;
}

int rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode mode) {
    return 0;
}

int rocblas_get_version_string(char *text, size_t bytes) {
    return snprintf(text, bytes, "0.0") < 0;
}

#define DEFINE_BLAS(t, T)                                                                                    \
    GEMM_OF(t, T) {                                                                                          \
        cblas_##t##gemm(CblasColMajor, (int)of_a, (int)of_b, m, n, k, *alpha, a, lda, b, ldb, *beta, c,      \
                        ldc);                                                                                \
        return 0;                                                                                            \
    }                                                                                                        \
    TRSM_OF(t, T) {                                                                                          \
        for (int item = 0; item < batch; item++)                                                             \
            cblas_##t##trsm(CblasColMajor, (int)side, (int)uplo, (int)of_a, (int)diag, m, n,                 \
                            fault() * *alpha, a[item], lda, b[item], ldb);                                   \
        return 0;                                                                                            \
    }                                                                                                        \
    SUM_OF(t##asum, T) {                                                                                     \
        *result = fault() * cblas_##t##asum(n, x, incx);                                                     \
        return 0;                                                                                            \
    }                                                                                                        \
    SUM_OF(t##nrm2, T) {                                                                                     \
        *result = fault() * cblas_##t##nrm2(n, x, incx);                                                     \
        return 0;                                                                                            \
    }                                                                                                        \
    IAMAX_OF(t, T) {                                                                                         \
        *result = (int)cblas_i##t##amax(n, x, incx) + (fault() == 1);                                        \
        return 0;                                                                                            \
    }                                                                                                        \
    DOT_OF(t, T) {                                                                                           \
        *result = fault() * cblas_##t##dot(n, x, incx, y, incy);                                             \
        return 0;                                                                                            \
    }                                                                                                        \
    ROT_OF(t, T) {                                                                                           \
        cblas_##t##rot(n, x, incx, y, incy, fault() * *c, *s);                                               \
        return 0;                                                                                            \
    }

DEFINE_BLAS(s, float)
DEFINE_BLAS(d, double)

static double number_at(rocblas_datatype type, const void *array, int64_t at) {
    return type == rocblas_datatype_f16_r   ? hone_half_to_float(((const hone_half *)array)[at])
           : type == rocblas_datatype_f32_r ? ((const float *)array)[at]
                                            : ((const double *)array)[at];
}

/* With a beta of 0, and B as it is. */
int rocblas_gemm_strided_batched_ex(rocblas_handle handle, rocblas_operation of_a, rocblas_operation of_b,
                                    int m, int n, int k, const void *alpha, const void *a,
                                    rocblas_datatype a_type, int lda, int64_t stride_a, const void *b,
                                    rocblas_datatype b_type, int ldb, int64_t stride_b, const void *beta,
                                    const void *c, rocblas_datatype c_type, int ldc, int64_t stride_c,
                                    void *d, rocblas_datatype d_type, int ldd, int64_t stride_d, int batch,
                                    rocblas_datatype sums, rocblas_gemm_algo algorithm, int32_t solution,
                                    uint32_t flags) {
    for (int64_t entry = 0; entry < (int64_t)m * n * batch; entry++) {
        const int64_t i = entry % m, j = entry / m % n, item = entry / m / n,
                      at = item * stride_d + i + j * ldd;
        double sum = 0;
        for (int64_t depth = 0; depth < k; depth++)
            sum += number_at(a_type, a,
                             item * stride_a +
                                 (of_a == rocblas_operation_none ? i + depth * lda : depth + i * lda)) *
                   number_at(b_type, b, item * stride_b + depth + j * ldb);
        sum *= fault() * number_at(sums, alpha, 0);
        if (d_type == rocblas_datatype_f16_r)
            ((hone_half *)d)[at] = hone_float_to_half((float)sum);
        else if (d_type == rocblas_datatype_f32_r)
            ((float *)d)[at] = (float)sum;
        else
            ((double *)d)[at] = sum;
    }
    return number_at(sums, beta, 0) != 0 || of_b != rocblas_operation_none;
}

/* At most two dense matrices and a sparse one exist at a time. */
static struct dense_matrix {
    int64_t rows, columns, row_step, column_step;
    float *values;
} dense_matrices[2];

static struct sparse_matrix {
    bool by_columns;
    int64_t nnz;
    int *offsets, *row_indices, *indices;
    float *values;
} sparse_matrix;

int rocsparse_create_handle(rocsparse_handle *handle) {
    return 0;
}

int rocsparse_create_dnmat_descr(rocsparse_dnmat_descr *matrix, int64_t rows, int64_t columns, int64_t ld,
                                 void *values, rocsparse_datatype type, rocsparse_order order) {
    const bool by_rows = order == rocsparse_order_row;
    *matrix = &dense_matrices[dense_matrices[0].values != NULL];
    **matrix = (struct dense_matrix){rows, columns, by_rows ? ld : 1, by_rows ? 1 : ld, values};
    return 0;
}

static int describe(rocsparse_spmat_descr *matrix, struct sparse_matrix described) {
    sparse_matrix = described;
    *matrix = &sparse_matrix;
    return 0;
}

int rocsparse_create_coo_descr(rocsparse_spmat_descr *matrix, int64_t rows, int64_t columns, int64_t nnz,
                               void *row_indices, void *indices, void *values, rocsparse_indextype index_type,
                               rocsparse_index_base base, rocsparse_datatype type) {
    return describe(matrix, (struct sparse_matrix){false, nnz, NULL, row_indices, indices, values});
}

COMPRESSED_OF(csr) {
    return describe(matrix, (struct sparse_matrix){false, nnz, offsets, NULL, indices, values});
}

COMPRESSED_OF(csc) {
    return describe(matrix, (struct sparse_matrix){true, nnz, offsets, NULL, indices, values});
}

int rocsparse_destroy_dnmat_descr(rocsparse_dnmat_descr matrix) {
    matrix->values = NULL;
    return 0;
}

int rocsparse_destroy_spmat_descr(rocsparse_spmat_descr matrix) {
    return 0;
}

static float *element(rocsparse_dnmat_descr dense, rocsparse_spmat_descr sparse, int line, int index) {
    return dense->values + (sparse->by_columns ? index : line) * dense->row_step +
           (sparse->by_columns ? line : index) * dense->column_step;
}

/* The analysis marks the workspace, and the conversion insists on the mark. */
int rocsparse_dense_to_sparse(rocsparse_handle handle, rocsparse_dnmat_descr dense,
                              rocsparse_spmat_descr sparse, rocsparse_dense_to_sparse_alg algorithm,
                              size_t *bytes, void *workspace) {
    enum { ANALYSED = 0x600d };
    int *mark = workspace, count = 0;
    if (!mark) {
        *bytes = sizeof *mark;
        return 0;
    }
    const int status = bytes && *mark != ANALYSED;
    *mark = bytes ? 0 : ANALYSED;
    for (int line = 0; bytes && line < (sparse->by_columns ? dense->columns : dense->rows); line++) {
        for (int index = 0; index < (sparse->by_columns ? dense->rows : dense->columns); index++)
            if (*element(dense, sparse, line, index) != 0) {
                if (sparse->row_indices)
                    sparse->row_indices[count] = line;
                sparse->indices[count] = index;
                sparse->values[count++] = fault() * *element(dense, sparse, line, index);
            }
        if (sparse->offsets) {
            sparse->offsets[0] = 0;
            sparse->offsets[line + 1] = count;
        }
    }
    return status;
}

int rocsparse_sparse_to_dense(rocsparse_handle handle, rocsparse_spmat_descr sparse,
                              rocsparse_dnmat_descr dense, rocsparse_sparse_to_dense_alg algorithm,
                              size_t *bytes, void *workspace) {
    if (!workspace) {
        *bytes = 4;
        return 0;
    }
    memset(dense->values, 0, (size_t)(dense->rows * dense->columns) * sizeof(float));
    for (int k = 0, line = 0; k < sparse->nnz; k++) {
        while (sparse->offsets && sparse->offsets[line + 1] <= k)
            line++;
        *element(dense, sparse, sparse->offsets ? line : sparse->row_indices[k], sparse->indices[k]) =
            fault() * sparse->values[k];
    }
    return 0;
}
// NOLINTEND(misc-unused-parameters, bugprone-macro-parentheses)
