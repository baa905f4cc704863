#include "../bench.h"
#include "elements.h"
#include "gpu.h"
#include "peer.h"

#include <rocblas/rocblas.h>
#include <rocsolver/rocsolver.h>
#include <rocsparse/rocsparse.h>

#include <dlfcn.h>
#include <stdio.h>

static struct {
    rocblas_handle blas;
    rocsparse_handle sparse;
    /* Older releases have none. */
    rocblas_status (*dsytrs)(rocblas_handle, rocblas_fill, int, int, double *, int, int *, double *, int);
    rocsparse_dnmat_descr input, output;
    rocsparse_spmat_descr matrix;
    void *workspace;
    size_t workspace_bytes;
} peer;

/* As cuSOLVER's default. A tolerance of 0 stands for the machine's precision. */
enum { MOST_SWEEPS = 100, DEFAULT_TOLERANCE = 0 };

/* Results of rocSOLVER that nothing reads. */
static struct {
    void *residuals, *off_diagonals;
    int *sweeps;
} unread;

const char *peer_open(void) {
    static char version[128], names[192];
    REQUIRE(rocblas_create_handle(&peer.blas));
    REQUIRE(rocblas_set_pointer_mode(peer.blas, rocblas_pointer_mode_device));
    REQUIRE(rocsparse_create_handle(&peer.sparse));
    REQUIRE(rocblas_get_version_string(version, sizeof version));
    *(void **)&peer.dsytrs = dlsym(RTLD_DEFAULT, "rocsolver_dsytrs");
    snprintf(names, sizeof names, "rocBLAS %s, with its rocSOLVER and rocSPARSE", version);
    return names;
}

bool peer_has(enum routine routine) {
    return routine != SYTRS || peer.dsytrs;
}

int peer_multiply(const struct point *point, void *a, void *b, void *product) {
    const int n = point->n;
    return BY_PRECISION(point, rocblas_sgemm, rocblas_dgemm, peer.blas, rocblas_operation_none,
                        rocblas_operation_transpose, n, n, n, a, a, n, b, n, b, product, n);
}

int peer_solve(const struct point *point, const struct solver_operands *operands) {
    const rocblas_fill uplo = point->upper ? rocblas_fill_upper : rocblas_fill_lower;
    const int n = point->n, lda = point->lda;
    if (point->routine == POTRS && point->form == PLAIN)
        return BY_PRECISION(point, rocsolver_spotrs, rocsolver_dpotrs, peer.blas, uplo, n, point->nrhs,
                            operands->a, lda, operands->b, n);
    if (point->routine == POTRS)
        return BY_TYPE(point, rocsolver_spotrs_batched, rocsolver_dpotrs_batched, rocsolver_cpotrs_batched,
                       rocsolver_zpotrs_batched, peer.blas, uplo, n, point->nrhs, operands->a_pointers, lda,
                       operands->b_pointers, n, point->batch);
    if (point->form != PLAIN)
        return BY_TYPE(point, rocsolver_spotrf_batched, rocsolver_dpotrf_batched, rocsolver_cpotrf_batched,
                       rocsolver_zpotrf_batched, peer.blas, uplo, n, operands->a_pointers, lda,
                       operands->info, point->batch);
    if (point->routine == POTRF)
        return BY_PRECISION(point, rocsolver_spotrf, rocsolver_dpotrf, peer.blas, uplo, n, operands->a, lda,
                            operands->info);
    if (point->routine == SYTRF)
        return (int)rocsolver_dsytrf(peer.blas, uplo, n, operands->a, lda, operands->narrow_pivots,
                                     operands->info);
    return (int)peer.dsytrs(peer.blas, uplo, n, point->nrhs, operands->a, lda, operands->narrow_pivots,
                            operands->b, n);
}

/* rocSOLVER's handle has its own workspace. */
void peer_prepare_lu(const struct point *point, const struct solver_operands *on) {
    (void)point, (void)on;
}

int peer_lu(const struct point *point, const struct solver_operands *on) {
    const int n = point->n;
    if (point->routine == GETRS)
        return BY_PRECISION(point, rocsolver_sgetrs, rocsolver_dgetrs, peer.blas, rocblas_operation_none, n,
                            1, on->a, n, on->narrow_pivots, on->b, n);
    if (point->form == PLAIN)
        return BY_PRECISION(point, rocsolver_sgetrf, rocsolver_dgetrf, peer.blas, n, n, on->a, n,
                            on->narrow_pivots, on->info);
    const int status = BY_PRECISION(point, rocsolver_sgetrf_batched, rocsolver_dgetrf_batched, peer.blas, n,
                                    n, on->a_pointers, n, on->narrow_pivots, n, on->info, point->batch);
    if (status != 0 || point->routine == GETRF)
        return status;
    if (point->routine == INVERSE)
        return BY_PRECISION(point, rocsolver_sgetri_outofplace_batched, rocsolver_dgetri_outofplace_batched,
                            peer.blas, n, on->a_pointers, n, on->narrow_pivots, n, on->b_pointers, n,
                            on->info, point->batch);
    return BY_PRECISION(point, rocsolver_sgetrs_batched, rocsolver_dgetrs_batched, peer.blas,
                        rocblas_operation_none, n, 1, on->a_pointers, n, on->narrow_pivots, n, on->b_pointers,
                        n, point->batch);
}

int peer_geqrf(const struct point *point, const struct solver_operands *on) {
    return BY_PRECISION(point, rocsolver_sgeqrf_batched, rocsolver_dgeqrf_batched, peer.blas, point->m,
                        point->n, on->a_pointers, point->m, on->b, point->n, point->batch);
}

struct spectral_peer peer_prepare_spectral(const struct point *point, const struct spectral_operands *on) {
    (void)on;
    const size_t batch = (size_t)point->batch;
    unread.residuals = gpu_allocate(batch * element_bytes(point->type));
    unread.off_diagonals = gpu_allocate(batch * (size_t)point->n * element_bytes(point->type));
    unread.sweeps = gpu_allocate(batch * sizeof *unread.sweeps);
    return (struct spectral_peer){.items = point->batch, .transposes_v = true};
}

int peer_syev_by_jacobi(const struct point *point, const struct spectral_operands *on) {
    const int n = point->n;
    return BY_PRECISION(point, rocsolver_ssyevj_strided_batched, rocsolver_dsyevj_strided_batched, peer.blas,
                        rocblas_esort_ascending, rocblas_evect_original, rocblas_fill_lower, n, on->a, n,
                        (int64_t)n * n, DEFAULT_TOLERANCE, unread.residuals, MOST_SWEEPS, unread.sweeps,
                        on->values, n, on->info, point->batch);
}

int peer_syev_by_reduction(const struct point *point, const struct spectral_operands *on) {
    const int n = point->n;
    return BY_PRECISION(point, rocsolver_ssyevd_strided_batched, rocsolver_dsyevd_strided_batched, peer.blas,
                        rocblas_evect_original, rocblas_fill_lower, n, on->a, n, (int64_t)n * n, on->values,
                        n, unread.off_diagonals, n, on->info, point->batch);
}

int peer_gesvd(const struct point *point, const struct spectral_operands *on) {
    const int m = point->m, n = point->n;
    const int64_t entries = (int64_t)m * n;
    return BY_PRECISION(point, rocsolver_sgesvdj_strided_batched, rocsolver_dgesvdj_strided_batched,
                        peer.blas, rocblas_svect_singular, rocblas_svect_singular, m, n, on->a, m, entries,
                        DEFAULT_TOLERANCE, unread.residuals, MOST_SWEEPS, unread.sweeps, on->values, n, on->u,
                        m, entries, on->v, n, (int64_t)n * n, on->info, point->batch);
}

int peer_level3(const struct point *point, const struct matrix_operands *on) {
    const int m = point->m, n = point->n, k = point->k;
    if (point->routine == TRSM)
        return BY_PRECISION(point, rocblas_strsm_batched, rocblas_dtrsm_batched, peer.blas, rocblas_side_left,
                            rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_non_unit, m, n,
                            on->alpha, on->a_pointers, m, on->b_pointers, m, point->batch);
    const rocblas_datatype sums = point->type == D ? rocblas_datatype_f64_r : rocblas_datatype_f32_r;
    const rocblas_datatype type = point->type == H ? rocblas_datatype_f16_r : sums;
    const int64_t stride_c = (int64_t)m * n;
    return (int)rocblas_gemm_strided_batched_ex(
        peer.blas, point->trans_a ? rocblas_operation_transpose : rocblas_operation_none,
        rocblas_operation_none, m, n, k, on->alpha, on->a, type, point->trans_a ? k : m, (int64_t)m * k,
        on->b, type, k, (int64_t)k * n, on->beta, on->c, type, m, stride_c, on->c, type, m, stride_c,
        point->batch, sums, rocblas_gemm_algo_standard, 0, 0);
}

int peer_level1(const struct point *point, const struct vector_operands *operands) {
    void *x = operands->x, *y = operands->y, *result = operands->results;
    const int n = point->n;
    switch (point->routine) {
    case ASUM:
        return BY_PRECISION(point, rocblas_sasum, rocblas_dasum, peer.blas, n, x, 1, result);
    case NRM2:
        return BY_PRECISION(point, rocblas_snrm2, rocblas_dnrm2, peer.blas, n, x, 1, result);
    case DOT:
        return BY_PRECISION(point, rocblas_sdot, rocblas_ddot, peer.blas, n, x, 1, y, 1, result);
    case IAMAX:
        return BY_PRECISION(point, rocblas_isamax, rocblas_idamax, peer.blas, n, x, 1, result);
    default:
        return BY_PRECISION(point, rocblas_srot, rocblas_drot, peer.blas, n, x, 1, y, 1, operands->c,
                            operands->s);
    }
}

static rocsparse_dnmat_descr describe_dense(const hone_dense_matrix *dense) {
    rocsparse_dnmat_descr described;
    REQUIRE(rocsparse_create_dnmat_descr(
        &described, dense->rows, dense->columns, dense->ld, dense->values, rocsparse_datatype_f32_r,
        dense->order == HONE_ROW_MAJOR ? rocsparse_order_row : rocsparse_order_column));
    return described;
}

void peer_describe(const hone_dense_matrix *input, const hone_sparse_matrix *sparse,
                   const hone_dense_matrix *output) {
    const rocsparse_indextype index = rocsparse_indextype_i32;
    size_t to_sparse, to_dense;
    peer.input = describe_dense(input);
    peer.output = describe_dense(output);
    if (sparse->format == HONE_COO)
        REQUIRE(rocsparse_create_coo_descr(&peer.matrix, sparse->rows, sparse->columns, sparse->nnz,
                                           sparse->row_indices.data, sparse->indices.data,
                                           sparse->values.data, index, rocsparse_index_base_zero,
                                           rocsparse_datatype_f32_r));
    else
        REQUIRE((sparse->format == HONE_CSR ? rocsparse_create_csr_descr : rocsparse_create_csc_descr)(
            &peer.matrix, sparse->rows, sparse->columns, sparse->nnz, sparse->offsets.data,
            sparse->indices.data, sparse->values.data, index, index, rocsparse_index_base_zero,
            rocsparse_datatype_f32_r));
    REQUIRE(rocsparse_dense_to_sparse(peer.sparse, peer.input, peer.matrix,
                                      rocsparse_dense_to_sparse_alg_default, &to_sparse, NULL));
    REQUIRE(rocsparse_sparse_to_dense(peer.sparse, peer.matrix, peer.output,
                                      rocsparse_sparse_to_dense_alg_default, &to_dense, NULL));
    peer.workspace_bytes = to_sparse > to_dense ? to_sparse : to_dense;
    peer.workspace = gpu_allocate(peer.workspace_bytes);
}

/* With no size it analyses, and with one it converts. */
int peer_to_sparse(void) {
    const rocsparse_dense_to_sparse_alg algorithm = rocsparse_dense_to_sparse_alg_default;
    REQUIRE(rocsparse_dense_to_sparse(peer.sparse, peer.input, peer.matrix, algorithm, NULL, peer.workspace));
    return (int)rocsparse_dense_to_sparse(peer.sparse, peer.input, peer.matrix, algorithm,
                                          &peer.workspace_bytes, peer.workspace);
}

int peer_to_dense(void) {
    return (int)rocsparse_sparse_to_dense(peer.sparse, peer.matrix, peer.output,
                                          rocsparse_sparse_to_dense_alg_default, &peer.workspace_bytes,
                                          peer.workspace);
}

void peer_forget_matrices(void) {
    REQUIRE(rocsparse_destroy_dnmat_descr(peer.input));
    REQUIRE(rocsparse_destroy_dnmat_descr(peer.output));
    REQUIRE(rocsparse_destroy_spmat_descr(peer.matrix));
}
