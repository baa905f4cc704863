/* Conversions of f32 with 32-bit indices: a shipped libhone beside cuSPARSE, and beside one pass over the
 * bytes at copy speed, all in one run. hone's CSR, CSC and COO must equal cuSPARSE's, and every format must
 * come back as the dense matrix that it was. A time to sparse is of the analysis and the conversion together.
 */
#include "gpu_bench.h"

#include <cusparse.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 11, GIB = 1 << 30, PERIOD = 4194301, BLOCK_SIZE = 16, LONGEST_LINE = 1 << 22 };
enum { OFFSETS, INDICES, VALUES, ARRAYS };
enum { TO_SPARSE, TO_DENSE };

static const char *const format_names[] = {"COO", "COO pairs", "CSR", "CSC", "ELL", "Blocked-ELL"};

static struct {
    cusparseHandle_t cusparse;
    cusparseDnMatDescr_t their_dense[2];
    cusparseSpMatDescr_t their_sparse;
    hone_dense_matrix dense[2]; /* the input, and the output */
    hone_sparse_matrix sparse;
    hone_analysis analysis;
    void *ours[ARRAYS], *theirs[ARRAYS], *workspace;
    size_t workspace_bytes;
    double copy_bytes_per_us;
} setup;

static void hone_to_sparse(void) {
    REQUIRE(hone_dense2sparse_analyze(bench_hone, &setup.dense[0], NULL, &setup.sparse, setup.workspace,
                                      setup.workspace_bytes, &setup.analysis));
    REQUIRE(hone_dense2sparse(bench_hone, &setup.analysis, &setup.sparse));
}

static void hone_to_dense(void) {
    REQUIRE(hone_sparse2dense(bench_hone, &setup.sparse, &setup.dense[1]));
}

static void cusparse_to_sparse(void) {
    const cusparseDenseToSparseAlg_t algorithm = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
    REQUIRE(cusparseDenseToSparse_analysis(setup.cusparse, setup.their_dense[0], setup.their_sparse,
                                           algorithm, setup.workspace));
    REQUIRE(cusparseDenseToSparse_convert(setup.cusparse, setup.their_dense[0], setup.their_sparse, algorithm,
                                          setup.workspace));
}

static void cusparse_to_dense(void) {
    REQUIRE(cusparseSparseToDense(setup.cusparse, setup.their_sparse, setup.their_dense[1],
                                  CUSPARSE_SPARSETODENSE_ALG_DEFAULT, setup.workspace));
}

static double time_of(void (*convert)(void)) {
    double times[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        bench_flush_and_start_timer();
        convert();
        times[sample] = bench_stop_timer();
    }
    return bench_median(times, SAMPLES);
}

/* Slots 0 to 5 keep their copies side by side. */
static const uint32_t *on_host(int slot, const void *device, int64_t words) {
    static void *copies[2 * ARRAYS];
    if (!copies[slot])
        REQUIRE(cudaMallocHost(&copies[slot], slot % ARRAYS == OFFSETS ? GIB : GIB / 2));
    require(words <= (slot % ARRAYS == OFFSETS ? GIB : GIB / 2) / 4, "finding room on the host");
    REQUIRE(cudaMemcpy(copies[slot], device, (size_t)words * 4, cudaMemcpyDeviceToHost));
    return copies[slot];
}

static size_t dense_bytes(void) {
    return (size_t)(setup.sparse.rows * setup.sparse.columns) * sizeof(float);
}

static void round_trip(hone_format format) {
    const hone_dense_matrix *dense = setup.dense;
    setup.sparse = (hone_sparse_matrix){format, HONE_F32,    HONE_I32,       HONE_I32,
                                        0,      dense->rows, dense->columns, .block_size = BLOCK_SIZE};
    setup.sparse.offsets = setup.sparse.row_indices = (hone_array){setup.ours[OFFSETS], GIB / 4};
    setup.sparse.indices = (hone_array){setup.ours[INDICES], GIB / 4};
    setup.sparse.values = (hone_array){setup.ours[VALUES], GIB / 4};
    REQUIRE(hone_dense2sparse_workspace(bench_hone, dense, &setup.sparse, &setup.workspace_bytes));
    for (int i = 0; i < ARRAYS; i++)
        REQUIRE(cudaMemset(setup.ours[i], 0x55, GIB));
    REQUIRE(cudaMemset(setup.dense[1].values, 0x55, GIB));
    hone_to_sparse();
    hone_to_dense();
    const int64_t words = dense->rows * dense->columns;
    require(memcmp(on_host(0, dense[0].values, words), on_host(ARRAYS, dense[1].values, words),
                   dense_bytes()) == 0,
            "the round trip");
}

/* cuSPARSE does not sort a row or column, so each of hone's entries, which must be sorted, is looked up in
 * it. */
static void compare_entries(void) {
    static int64_t where[LONGEST_LINE];
    const int64_t nnz = setup.sparse.nnz, offsets = setup.analysis.offsets + setup.analysis.row_indices;
    const uint32_t *ours[ARRAYS], *theirs[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        ours[i] = on_host(i, setup.ours[i], i == OFFSETS ? offsets : nnz);
        theirs[i] = on_host(ARRAYS + i, setup.theirs[i], i == OFFSETS ? offsets : nnz);
    }
    require(memcmp(ours[OFFSETS], theirs[OFFSETS], (size_t)offsets * 4) == 0,
            "the comparison with cuSPARSE's offsets or rows");
    for (int64_t line = 0, begin = 0, end = 0; begin < nnz; line++, begin = end) {
        if (setup.sparse.format != HONE_COO)
            end = ours[OFFSETS][line + 1];
        while (setup.sparse.format == HONE_COO && end < nnz && ours[OFFSETS][end] == ours[OFFSETS][begin])
            end++;
        for (int64_t k = begin; k < end; k++)
            where[theirs[INDICES][k] % LONGEST_LINE] = k;
        for (int64_t k = begin; k < end; k++) {
            const int64_t at = where[ours[INDICES][k] % LONGEST_LINE];
            require(k == begin || ours[INDICES][k - 1] < ours[INDICES][k], "the check of the order");
            require(at >= begin && at < end && theirs[INDICES][at] == ours[INDICES][k] &&
                        theirs[VALUES][at] == ours[VALUES][k],
                    "the comparison with cuSPARSE's entries");
        }
    }
}

static void compare_arrays_with_cusparse(void) {
    const hone_sparse_matrix *sparse = &setup.sparse;
    void **arrays = setup.theirs;
    size_t bytes;
    if (sparse->format == HONE_COO)
        REQUIRE(cusparseCreateCoo(&setup.their_sparse, sparse->rows, sparse->columns, sparse->nnz,
                                  arrays[OFFSETS], arrays[INDICES], arrays[VALUES], CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    else
        REQUIRE((sparse->format == HONE_CSR ? cusparseCreateCsr : cusparseCreateCsc)(
            &setup.their_sparse, sparse->rows, sparse->columns, sparse->nnz, arrays[OFFSETS], arrays[INDICES],
            arrays[VALUES], CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    REQUIRE(cusparseDenseToSparse_bufferSize(setup.cusparse, setup.their_dense[0], setup.their_sparse,
                                             CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes));
    require(bytes <= GIB, "finding room for cuSPARSE's workspace");
    cusparse_to_sparse();
    compare_entries();
}

static struct {
    double log_sum[2], lowest[2], most_passes[2], most_workspace;
    int points;
} summary = {.lowest = {INFINITY, INFINITY}};

static void measure(hone_format format, double density) {
    const hone_analysis *lengths = &setup.analysis;
    round_trip(format);
    const double ours[] = {time_of(hone_to_sparse), time_of(hone_to_dense)};
    const int64_t words = lengths->offsets + lengths->row_indices + lengths->indices + lengths->values;
    const double pass = ((double)dense_bytes() + 4 * (double)words) / setup.copy_bytes_per_us;
    printf("%-11s %7lld %5lld %3.0f%% %-6s %7.1f", format_names[format], (long long)setup.sparse.rows,
           (long long)setup.sparse.columns, 100 * density,
           setup.dense->order == HONE_ROW_MAJOR ? "row" : "column", pass);
    const bool has_peer = format == HONE_CSR || format == HONE_CSC || format == HONE_COO;
    if (has_peer)
        compare_arrays_with_cusparse();
    for (int way = TO_SPARSE; way <= TO_DENSE; way++) {
        printf(" | %7.1f %6.2f", ours[way], ours[way] / pass);
        if (format != HONE_CSR) {
            summary.most_passes[way] =
                fmax(summary.most_passes[way], dense_bytes() == GIB ? ours[way] / pass : 0);
            printf("%16s", "");
            continue;
        }
        const double theirs = time_of(way == TO_SPARSE ? cusparse_to_sparse : cusparse_to_dense);
        printf(" %8.1f %5.2fx", theirs, theirs / ours[way]);
        summary.log_sum[way] += log(theirs / ours[way]);
        summary.lowest[way] = fmin(summary.lowest[way], theirs / ours[way]);
    }
    printf("\n");
    summary.points += format == HONE_CSR;
    summary.most_workspace =
        fmax(summary.most_workspace, (double)setup.workspace_bytes / (double)dense_bytes());
    if (has_peer)
        cusparseDestroySpMat(setup.their_sparse);
}

static void measure_shape(int64_t rows, int64_t columns, double density, hone_order order) {
    for (int i = 0; i < 2; i++) {
        hone_dense_matrix *dense = &setup.dense[i];
        *dense = (hone_dense_matrix){
            HONE_F32, order, rows, columns, order == HONE_ROW_MAJOR ? columns : rows, dense->values};
        REQUIRE(cusparseCreateDnMat(&setup.their_dense[i], rows, columns, dense->ld, dense->values,
                                    CUDA_R_32F,
                                    order == HONE_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    }
    for (hone_format format = HONE_COO; format <= HONE_BLOCKED_ELL; format++)
        measure(format, density);
    for (int i = 0; i < 2; i++)
        cusparseDestroyDnMat(setup.their_dense[i]);
}

int main(void) {
    static const int64_t shapes[][2] = {{1024, 1024}, {16384, 16384}, {LONGEST_LINE, 64}};
    static const double densities[] = {0.01, 0.3};
    static float pattern[PERIOD];
    void **const buffers[] = {&setup.dense[0].values, &setup.dense[1].values, &setup.workspace,
                              &setup.ours[0],         &setup.ours[1],         &setup.ours[2],
                              &setup.theirs[0],       &setup.theirs[1],       &setup.theirs[2]};
    printf("%s, microseconds\n", bench_start());
    REQUIRE(cusparseCreate(&setup.cusparse));
    for (size_t i = 0; i < COUNT(buffers); i++)
        REQUIRE(cudaMalloc(buffers[i], GIB));
    for (size_t d = 0; d < COUNT(densities); d++) {
        for (int i = 0; i < PERIOD; i++)
            pattern[i] = drand48() < densities[d] ? (float)(0.5 + drand48()) : 0;
        bench_upload_repeated(setup.dense[0].values, GIB, pattern, sizeof pattern);
        if (d == 0) {
            setup.copy_bytes_per_us = bench_copy_speed(setup.dense[1].values, setup.dense[0].values, GIB);
            printf("format         rows  cols full order     pass | to sparse passes cuSPARSE gain | to "
                   "dense passes cuSPARSE gain\n");
        }
        for (size_t s = 0; s < COUNT(shapes); s++)
            for (hone_order order = HONE_ROW_MAJOR; order <= HONE_COLUMN_MAJOR; order++)
                measure_shape(shapes[s][0], shapes[s][1], densities[d], order);
    }
    for (int way = TO_SPARSE; way <= TO_DENSE; way++)
        printf("%s: CSR has a geometric mean of %.2fx, lowest %.2fx; the other formats take at most %.2f "
               "passes at 1 GiB.\n",
               way == TO_SPARSE ? "To sparse" : "To dense", exp(summary.log_sum[way] / summary.points),
               summary.lowest[way], summary.most_passes[way]);
    printf("The workspace is at most %.1f%% of the dense matrix.\n", 100 * summary.most_workspace);
    return 0;
}
