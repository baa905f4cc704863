#include "../bench.h"
#include "elements.h"
#include "gpu.h"
#include "peer.h"

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <stdio.h>

/* cuSOLVER refuses a call for which this is too little. */
enum { WORKSPACE_BYTES = 1 << 30, WORKSPACE_DOUBLES = WORKSPACE_BYTES / 8, HOST_BYTES = 4 << 20 };

static struct {
    cublasHandle_t blas;
    /* In host pointer mode, for the batched LU and QR: they take no scalars, and some an info on the host. */
    cublasHandle_t factoriser;
    cusolverDnHandle_t solver;
    cusparseHandle_t sparse;
    void *workspace, *lu_workspace, *conversion_workspace;
    cusparseDnMatDescr_t input, output;
    cusparseSpMatDescr_t matrix;
} peer;

/* gesvdjBatched takes no larger matrix. gesvdj then needs up to milliseconds for each, so only a few are
 * timed. */
enum { LARGEST_BATCHED_SVD = 32, LOOPED_ITEMS = 32 };

/* gesvdj's `econ`. */
enum { THIN = 1 };

static struct {
    /* With the default tolerances and limits on sweeps. */
    syevjInfo_t syevj;
    gesvdjInfo_t gesvdj;
    cusolverDnParams_t syev;
    void *workspace, *host_workspace;
    int jacobi_elements, items;
    size_t reduction_bytes, host_bytes;
} spectral;

const char *peer_open(void) {
    static char names[80];
    int version;
    REQUIRE(cublasCreate(&peer.blas));
    REQUIRE(cublasSetPointerMode(peer.blas, CUBLAS_POINTER_MODE_DEVICE));
    /* Like hone's, its sums are then never rounded to 16 bits on the way. */
    REQUIRE(cublasSetMathMode(peer.blas, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    REQUIRE(cublasCreate(&peer.factoriser));
    REQUIRE(cusolverDnCreate(&peer.solver));
    REQUIRE(cusolverDnCreateSyevjInfo(&spectral.syevj));
    REQUIRE(cusolverDnCreateGesvdjInfo(&spectral.gesvdj));
    REQUIRE(cusolverDnCreateParams(&spectral.syev));
    REQUIRE(cusparseCreate(&peer.sparse));
    REQUIRE(cudaMalloc(&peer.workspace, WORKSPACE_BYTES));
    REQUIRE(cudaRuntimeGetVersion(&version));
    snprintf(names, sizeof names, "cuBLAS, cuSOLVER and cuSPARSE of CUDA %d.%d", version / 1000,
             version % 1000 / 10);
    return names;
}

bool peer_has(enum routine routine) {
    (void)routine;
    return true;
}

int peer_multiply(const struct point *point, void *a, void *b, void *product) {
    const int n = point->n;
    return BY_PRECISION(point, cublasSgemm, cublasDgemm, peer.blas, CUBLAS_OP_N, CUBLAS_OP_T, n, n, n, a, a,
                        n, b, n, b, product, n);
}

int peer_solve(const struct point *point, const struct solver_operands *operands) {
    static char host_workspace[HOST_BYTES];
    const cublasFillMode_t uplo = point->upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const int n = point->n, lda = point->lda;
    if (point->routine == POTRS && point->form == PLAIN)
        return BY_PRECISION(point, cusolverDnSpotrs, cusolverDnDpotrs, peer.solver, uplo, n, point->nrhs,
                            operands->a, lda, operands->b, n, operands->info);
    if (point->routine == POTRS)
        return BY_TYPE(point, cusolverDnSpotrsBatched, cusolverDnDpotrsBatched, cusolverDnCpotrsBatched,
                       cusolverDnZpotrsBatched, peer.solver, uplo, n, point->nrhs, operands->a_pointers, lda,
                       operands->b_pointers, n, operands->info, point->batch);
    if (point->form != PLAIN)
        return BY_TYPE(point, cusolverDnSpotrfBatched, cusolverDnDpotrfBatched, cusolverDnCpotrfBatched,
                       cusolverDnZpotrfBatched, peer.solver, uplo, n, operands->a_pointers, lda,
                       operands->info, point->batch);
    if (point->routine == POTRF)
        return BY_PRECISION(point, cusolverDnSpotrf, cusolverDnDpotrf, peer.solver, uplo, n, operands->a, lda,
                            peer.workspace, WORKSPACE_DOUBLES, operands->info);
    if (point->routine == SYTRF)
        return (int)cusolverDnDsytrf(peer.solver, uplo, n, operands->a, lda, operands->narrow_pivots,
                                     peer.workspace, WORKSPACE_DOUBLES, operands->info);
    return (int)cusolverDnXsytrs(peer.solver, uplo, n, point->nrhs, CUDA_R_64F, operands->a, lda,
                                 operands->pivots, CUDA_R_64F, operands->b, n, peer.workspace,
                                 WORKSPACE_BYTES, host_workspace, HOST_BYTES, operands->info);
}

/* cuSOLVER's getrf is not told the size of its workspace, and so could not refuse one that is too small. */
void peer_prepare_lu(const struct point *point, const struct solver_operands *on) {
    if (point->routine != GETRF || point->form != PLAIN)
        return;
    const int n = point->n;
    int elements;
    REQUIRE(BY_PRECISION(point, cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize, peer.solver, n, n,
                         on->a, n, &elements));
    peer.lu_workspace = gpu_allocate((size_t)elements * element_bytes(point->type));
}

int peer_lu(const struct point *point, const struct solver_operands *on) {
    const int n = point->n;
    if (point->routine == GETRS)
        return BY_PRECISION(point, cusolverDnSgetrs, cusolverDnDgetrs, peer.solver, CUBLAS_OP_N, n, 1, on->a,
                            n, on->narrow_pivots, on->b, n, on->info);
    if (point->form == PLAIN)
        return BY_PRECISION(point, cusolverDnSgetrf, cusolverDnDgetrf, peer.solver, n, n, on->a, n,
                            peer.lu_workspace, on->narrow_pivots, on->info);
    const int status = BY_PRECISION(point, cublasSgetrfBatched, cublasDgetrfBatched, peer.factoriser, n,
                                    on->a_pointers, n, on->narrow_pivots, on->info, point->batch);
    if (status != 0 || point->routine == GETRF)
        return status;
    if (point->routine == INVERSE)
        return BY_PRECISION(point, cublasSgetriBatched, cublasDgetriBatched, peer.factoriser, n,
                            on->a_pointers, n, on->narrow_pivots, on->b_pointers, n, on->info, point->batch);
    int bad_argument = 0;
    return BY_PRECISION(point, cublasSgetrsBatched, cublasDgetrsBatched, peer.factoriser, CUBLAS_OP_N, n, 1,
                        on->a_pointers, n, on->narrow_pivots, on->b_pointers, n, &bad_argument,
                        point->batch) ||
           bad_argument;
}

int peer_geqrf(const struct point *point, const struct solver_operands *on) {
    int bad_argument = 0;
    return BY_PRECISION(point, cublasSgeqrfBatched, cublasDgeqrfBatched, peer.factoriser, point->m, point->n,
                        on->a_pointers, point->m, on->b_pointers, &bad_argument, point->batch) ||
           bad_argument;
}

static cudaDataType real_type(const struct point *point) {
    return point->type == S ? CUDA_R_32F : CUDA_R_64F;
}

static void query_syev(const struct point *point, const struct spectral_operands *on) {
    const cudaDataType type = real_type(point);
    const int n = point->n;
    REQUIRE(BY_PRECISION(point, cusolverDnSsyevjBatched_bufferSize, cusolverDnDsyevjBatched_bufferSize,
                         peer.solver, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n, on->a, n,
                         on->values, &spectral.jacobi_elements, spectral.syevj, point->batch));
    if (point->batch > MOST_ITEMS_BY_REDUCTION)
        return;
    REQUIRE(cusolverDnXsyevBatched_bufferSize(
        peer.solver, spectral.syev, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n, type, on->a, n, type,
        on->values, type, &spectral.reduction_bytes, &spectral.host_bytes, point->batch));
    free(spectral.host_workspace);
    spectral.host_workspace = malloc(spectral.host_bytes + 1);
    require(spectral.host_workspace, "allocating host memory");
}

static void query_gesvd(const struct point *point, const struct spectral_operands *on) {
    const int m = point->m, n = point->n;
    if (m <= LARGEST_BATCHED_SVD) {
        require(m == n, "making room for the square U of gesvdjBatched");
        REQUIRE(BY_PRECISION(point, cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize,
                             peer.solver, CUSOLVER_EIG_MODE_VECTOR, m, n, on->a, m, on->values, on->u, m,
                             on->v, n, &spectral.jacobi_elements, spectral.gesvdj, point->batch));
        return;
    }
    REQUIRE(BY_PRECISION(point, cusolverDnSgesvdj_bufferSize, cusolverDnDgesvdj_bufferSize, peer.solver,
                         CUSOLVER_EIG_MODE_VECTOR, THIN, m, n, on->a, m, on->values, on->u, m, on->v, n,
                         &spectral.jacobi_elements, spectral.gesvdj));
    spectral.items = point->batch < LOOPED_ITEMS ? point->batch : LOOPED_ITEMS;
}

struct spectral_peer peer_prepare_spectral(const struct point *point, const struct spectral_operands *on) {
    spectral.items = point->batch;
    spectral.reduction_bytes = 0;
    (point->routine == SYEV ? query_syev : query_gesvd)(point, on);
    const size_t jacobi_bytes = (size_t)spectral.jacobi_elements * element_bytes(point->type);
    spectral.workspace =
        gpu_allocate(jacobi_bytes > spectral.reduction_bytes ? jacobi_bytes : spectral.reduction_bytes);
    return (struct spectral_peer){.items = spectral.items, .transposes_v = false};
}

int peer_syev_by_jacobi(const struct point *point, const struct spectral_operands *on) {
    return BY_PRECISION(point, cusolverDnSsyevjBatched, cusolverDnDsyevjBatched, peer.solver,
                        CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, point->n, on->a, point->n,
                        on->values, spectral.workspace, spectral.jacobi_elements, on->info, spectral.syevj,
                        point->batch);
}

int peer_syev_by_reduction(const struct point *point, const struct spectral_operands *on) {
    const cudaDataType type = real_type(point);
    return (int)cusolverDnXsyevBatched(peer.solver, spectral.syev, CUSOLVER_EIG_MODE_VECTOR,
                                       CUBLAS_FILL_MODE_LOWER, point->n, type, on->a, point->n, type,
                                       on->values, type, spectral.workspace, spectral.reduction_bytes,
                                       spectral.host_workspace, spectral.host_bytes, on->info, point->batch);
}

static void *item_of(const struct point *point, void *items, int item, int elements) {
    return (char *)items + (size_t)item * (size_t)elements * element_bytes(point->type);
}

int peer_gesvd(const struct point *point, const struct spectral_operands *on) {
    const int m = point->m, n = point->n;
    if (m <= LARGEST_BATCHED_SVD)
        return BY_PRECISION(point, cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched, peer.solver,
                            CUSOLVER_EIG_MODE_VECTOR, m, n, on->a, m, on->values, on->u, m, on->v, n,
                            spectral.workspace, spectral.jacobi_elements, on->info, spectral.gesvdj,
                            point->batch);
    int status = 0;
    for (int item = 0; item < spectral.items && status == 0; item++)
        status = BY_PRECISION(point, cusolverDnSgesvdj, cusolverDnDgesvdj, peer.solver,
                              CUSOLVER_EIG_MODE_VECTOR, THIN, m, n, item_of(point, on->a, item, m * n), m,
                              item_of(point, on->values, item, n), item_of(point, on->u, item, m * n), m,
                              item_of(point, on->v, item, n * n), n, spectral.workspace,
                              spectral.jacobi_elements, on->info + item, spectral.gesvdj);
    return status;
}

int peer_level3(const struct point *point, const struct matrix_operands *on) {
    const int m = point->m, n = point->n, k = point->k, lda = point->trans_a ? k : m;
    if (point->routine == TRSM)
        return BY_PRECISION(point, cublasStrsmBatched, cublasDtrsmBatched, peer.blas, CUBLAS_SIDE_LEFT,
                            CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, m, n, on->alpha,
                            on->a_pointers, m, on->b_pointers, m, point->batch);
    const cublasOperation_t of_a = point->trans_a ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cudaDataType type = point->type == H ? CUDA_R_16F : point->type == S ? CUDA_R_32F : CUDA_R_64F;
    const cublasComputeType_t sums = point->type == D ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    if (point->form == PLAIN)
        return (int)cublasGemmEx(peer.blas, of_a, CUBLAS_OP_N, m, n, k, on->alpha, on->a, type, lda, on->b,
                                 type, k, on->beta, on->c, type, m, sums, CUBLAS_GEMM_DEFAULT);
    return (int)cublasGemmStridedBatchedEx(peer.blas, of_a, CUBLAS_OP_N, m, n, k, on->alpha, on->a, type, lda,
                                           (long long)m * k, on->b, type, k, (long long)k * n, on->beta,
                                           on->c, type, m, (long long)m * n, point->batch, sums,
                                           CUBLAS_GEMM_DEFAULT);
}

int peer_level1(const struct point *point, const struct vector_operands *operands) {
    void *x = operands->x, *y = operands->y, *result = operands->results;
    const int n = point->n;
    switch (point->routine) {
    case ASUM:
        return BY_PRECISION(point, cublasSasum, cublasDasum, peer.blas, n, x, 1, result);
    case NRM2:
        return BY_PRECISION(point, cublasSnrm2, cublasDnrm2, peer.blas, n, x, 1, result);
    case DOT:
        return BY_PRECISION(point, cublasSdot, cublasDdot, peer.blas, n, x, 1, y, 1, result);
    case IAMAX:
        return BY_PRECISION(point, cublasIsamax, cublasIdamax, peer.blas, n, x, 1, result);
    default:
        return BY_PRECISION(point, cublasSrot, cublasDrot, peer.blas, n, x, 1, y, 1, operands->c,
                            operands->s);
    }
}

static cusparseDnMatDescr_t describe_dense(const hone_dense_matrix *dense) {
    cusparseDnMatDescr_t described;
    REQUIRE(cusparseCreateDnMat(&described, dense->rows, dense->columns, dense->ld, dense->values, CUDA_R_32F,
                                dense->order == HONE_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    return described;
}

void peer_describe(const hone_dense_matrix *input, const hone_sparse_matrix *sparse,
                   const hone_dense_matrix *output) {
    size_t to_sparse, to_dense;
    peer.input = describe_dense(input);
    peer.output = describe_dense(output);
    if (sparse->format == HONE_COO)
        REQUIRE(cusparseCreateCoo(&peer.matrix, sparse->rows, sparse->columns, sparse->nnz,
                                  sparse->row_indices.data, sparse->indices.data, sparse->values.data,
                                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    else
        REQUIRE((sparse->format == HONE_CSR ? cusparseCreateCsr : cusparseCreateCsc)(
            &peer.matrix, sparse->rows, sparse->columns, sparse->nnz, sparse->offsets.data,
            sparse->indices.data, sparse->values.data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
            CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    REQUIRE(cusparseDenseToSparse_bufferSize(peer.sparse, peer.input, peer.matrix,
                                             CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &to_sparse));
    REQUIRE(cusparseSparseToDense_bufferSize(peer.sparse, peer.matrix, peer.output,
                                             CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &to_dense));
    peer.conversion_workspace = gpu_allocate(to_sparse > to_dense ? to_sparse : to_dense);
}

int peer_to_sparse(void) {
    const cusparseDenseToSparseAlg_t algorithm = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
    REQUIRE(cusparseDenseToSparse_analysis(peer.sparse, peer.input, peer.matrix, algorithm,
                                           peer.conversion_workspace));
    return (int)cusparseDenseToSparse_convert(peer.sparse, peer.input, peer.matrix, algorithm,
                                              peer.conversion_workspace);
}

int peer_to_dense(void) {
    return (int)cusparseSparseToDense(peer.sparse, peer.matrix, peer.output,
                                      CUSPARSE_SPARSETODENSE_ALG_DEFAULT, peer.conversion_workspace);
}

void peer_forget_matrices(void) {
    REQUIRE(cusparseDestroyDnMat(peer.input));
    REQUIRE(cusparseDestroyDnMat(peer.output));
    REQUIRE(cusparseDestroySpMat(peer.matrix));
}
