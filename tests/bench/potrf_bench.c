/* Batched potrf and potrs: a shipped libhone beside cuSOLVER, both checked and timed in one run, with the
 * inputs restored before each call. */
#include "gpu_bench.h"

#include <cusolverDn.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 21, DISTINCT = 61 };
enum contender { CUSOLVER, HONE_POINTERS, HONE_STRIDED, CONTENDERS };

struct shape {
    int n, lda, batch;
};

static const struct shape grid[] = {{8, 8, 100000},  {16, 16, 100000}, {32, 32, 100000},
                                    {50, 50, 10000}, {64, 64, 10000},  {70, 70, 10000}};
static const struct shape blocked[] = {{128, 128, 10000}, {256, 256, 2000}};
static const struct shape padded[] = {{13, 16, 100000}, {37, 41, 10000}, {61, 64, 10000}};

static struct {
    cusolverDnHandle_t cusolver;
    bool upper;
    bool solves; /* potrs is timed, with one right-hand side of ones */
} setup;

/* The batch repeats DISTINCT random matrices. */
struct batch {
    struct shape shape;
    bool is_double;
    size_t matrix_bytes, bytes;
    char *input, *output; /* on the host */
    void *pristine, *working, *pointers, *info;
    size_t side_bytes;
    void *ones, *sides, *side_pointers;
};

/* Of entry (i, j) of the lower triangle, or of its mirror image. */
static size_t position(const struct batch *batch, int item, int i, int j) {
    const size_t lda = (size_t)batch->shape.lda;
    return (size_t)item * lda * (size_t)batch->shape.n + (size_t)(setup.upper ? j : i) +
           (size_t)(setup.upper ? i : j) * lda;
}

static double entry(const struct batch *batch, const void *matrices, int item, int i, int j) {
    const size_t at = position(batch, item, i, j);
    return batch->is_double ? ((const double *)matrices)[at] : ((const float *)matrices)[at];
}

static void fill(struct batch *batch) {
    const int n = batch->shape.n;
    for (int item = 0; item < DISTINCT; item++)
        for (int j = 0; j < n; j++)
            for (int i = j; i < n; i++) {
                const double value = 2 * drand48() - 1 + (i == j ? n + 1 : 0);
                if (batch->is_double)
                    ((double *)batch->input)[position(batch, item, i, j)] = value;
                else
                    ((float *)batch->input)[position(batch, item, i, j)] = (float)value;
            }
}

static struct batch make_batch(struct shape shape, bool is_double) {
    const size_t count = (size_t)shape.batch;
    struct batch batch = {.shape = shape, .is_double = is_double};
    batch.matrix_bytes = (size_t)shape.lda * (size_t)shape.n * (is_double ? sizeof(double) : sizeof(float));
    batch.bytes = batch.matrix_bytes * count;
    const size_t pattern = batch.matrix_bytes * DISTINCT;
    batch.input = calloc(1, pattern);
    batch.output = malloc(batch.bytes);
    require(batch.input && batch.output, "allocating host memory");
    fill(&batch);
    REQUIRE(cudaMalloc(&batch.pristine, batch.bytes));
    REQUIRE(cudaMalloc(&batch.working, batch.bytes));
    REQUIRE(cudaMalloc(&batch.info, count * sizeof(int)));
    bench_upload_repeated(batch.pristine, batch.bytes, batch.input, pattern);
    batch.pointers = bench_pointers(batch.working, batch.matrix_bytes, count);

    const double one = 1;
    const float single_one = 1;
    const size_t element = is_double ? sizeof one : sizeof single_one;
    batch.side_bytes = (size_t)shape.n * element * count;
    REQUIRE(cudaMalloc(&batch.ones, batch.side_bytes));
    REQUIRE(cudaMalloc(&batch.sides, batch.side_bytes));
    bench_upload_repeated(batch.ones, batch.side_bytes, is_double ? (const void *)&one : &single_one,
                          element);
    batch.side_pointers = bench_pointers(batch.sides, (size_t)shape.n * element, count);
    return batch;
}

static void free_batch(struct batch *batch) {
    free(batch->input);
    free(batch->output);
    cudaFree(batch->pristine);
    cudaFree(batch->working);
    cudaFree(batch->pointers);
    cudaFree(batch->info);
    cudaFree(batch->ones);
    cudaFree(batch->sides);
    cudaFree(batch->side_pointers);
}

static int factorise(const struct batch *batch, enum contender contender) {
    const int n = batch->shape.n, lda = batch->shape.lda, count = batch->shape.batch;
    const int64_t stride = (int64_t)lda * n;
    const cublasFillMode_t fill_mode = setup.upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const hone_fill uplo = setup.upper ? HONE_UPPER : HONE_LOWER;
    void *pointers = batch->pointers, *a = batch->working;
    int *info = batch->info;
    if (contender == CUSOLVER)
        return (int)(batch->is_double
                         ? cusolverDnDpotrfBatched(setup.cusolver, fill_mode, n, pointers, lda, info, count)
                         : cusolverDnSpotrfBatched(setup.cusolver, fill_mode, n, pointers, lda, info, count));
    if (contender == HONE_POINTERS)
        return (int)(batch->is_double ? hone_dpotrf_batched(bench_hone, uplo, n, pointers, lda, info, count)
                                      : hone_spotrf_batched(bench_hone, uplo, n, pointers, lda, info, count));
    return (int)(batch->is_double
                     ? hone_dpotrf_strided_batched(bench_hone, uplo, n, a, lda, stride, info, count)
                     : hone_spotrf_strided_batched(bench_hone, uplo, n, a, lda, stride, info, count));
}

static int solve(const struct batch *batch, enum contender contender) {
    const int n = batch->shape.n, lda = batch->shape.lda, count = batch->shape.batch;
    const int64_t stride = (int64_t)lda * n;
    const cublasFillMode_t fill_mode = setup.upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    const hone_fill uplo = setup.upper ? HONE_UPPER : HONE_LOWER;
    void *as = batch->pointers, *a = batch->working, *bs = batch->side_pointers, *b = batch->sides;
    int *info = batch->info;
    if (contender == CUSOLVER)
        return (
            int)(batch->is_double
                     ? cusolverDnDpotrsBatched(setup.cusolver, fill_mode, n, 1, as, lda, bs, n, info, count)
                     : cusolverDnSpotrsBatched(setup.cusolver, fill_mode, n, 1, as, lda, bs, n, info, count));
    if (contender == HONE_POINTERS)
        return (int)(batch->is_double ? hone_dpotrs_batched(bench_hone, uplo, n, 1, as, lda, bs, n, count)
                                      : hone_spotrs_batched(bench_hone, uplo, n, 1, as, lda, bs, n, count));
    return (int)(batch->is_double
                     ? hone_dpotrs_strided_batched(bench_hone, uplo, n, 1, a, lda, stride, b, n, n, count)
                     : hone_spotrs_strided_batched(bench_hone, uplo, n, 1, a, lda, stride, b, n, n, count));
}

static double time_factorisation(const struct batch *batch, enum contender contender) {
    REQUIRE(cudaMemcpyAsync(batch->working, batch->pristine, batch->bytes, cudaMemcpyDeviceToDevice, NULL));
    REQUIRE(cudaMemsetAsync(batch->info, 0xff, (size_t)batch->shape.batch * sizeof(int), NULL));
    bench_flush_and_start_timer();
    REQUIRE(factorise(batch, contender));
    return bench_stop_timer();
}

static double time_solve(const struct batch *batch, enum contender contender) {
    REQUIRE(cudaMemcpyAsync(batch->sides, batch->ones, batch->side_bytes, cudaMemcpyDeviceToDevice, NULL));
    bench_flush_and_start_timer();
    REQUIRE(solve(batch, contender));
    return bench_stop_timer();
}

/* Every row of every system; the norm of A x is at least that of b, which is 1. */
static void check_solutions(const struct batch *batch) {
    const int n = batch->shape.n;
    REQUIRE(cudaMemcpy(batch->output, batch->sides, batch->side_bytes, cudaMemcpyDeviceToHost));
    for (int item = 0; item < batch->shape.batch; item++)
        for (int i = 0; i < n; i++) {
            double rest = 1;
            for (int j = 0, at = item * n; j < n; j++, at++)
                rest -= entry(batch, batch->input, item % DISTINCT, i > j ? i : j, i > j ? j : i) *
                        (batch->is_double ? ((double *)batch->output)[at] : ((float *)batch->output)[at]);
            require(fabs(rest) <= 4 * n * (batch->is_double ? DBL_EPSILON : FLT_EPSILON),
                    "the check of a solution");
        }
}

static bool residual_is_within_bound(const struct batch *batch, int item) {
    const int n = batch->shape.n;
    double difference = 0, norm = 0;
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++) {
            double rest = entry(batch, batch->input, item % DISTINCT, i, j);
            norm += rest * rest;
            for (int k = 0; k <= j; k++)
                rest -= entry(batch, batch->output, item, i, k) * entry(batch, batch->output, item, j, k);
            difference += rest * rest;
        }
    return sqrt(difference / norm) <= 4 * n * (batch->is_double ? DBL_EPSILON : FLT_EPSILON);
}

/* Every matrix: by its residual, unless it has the bits of an earlier one with the same input. */
static void check_factors(const struct batch *batch) {
    const size_t size = batch->matrix_bytes;
    REQUIRE(cudaMemcpy(batch->output, batch->info, (size_t)batch->shape.batch * sizeof(int),
                       cudaMemcpyDeviceToHost));
    for (int item = 0; item < batch->shape.batch; item++)
        require(((int *)batch->output)[item] == 0, "the check of info");
    REQUIRE(cudaMemcpy(batch->output, batch->working, batch->bytes, cudaMemcpyDeviceToHost));
    for (int item = 0; item < batch->shape.batch; item++) {
        const bool is_copy =
            item >= DISTINCT && memcmp(batch->output + (size_t)item * size,
                                       batch->output + (size_t)(item % DISTINCT) * size, size) == 0;
        require(is_copy || residual_is_within_bound(batch, item), "the check of the residual");
    }
}

/* Prints a row, and returns the speed-up of the form that cuSOLVER has too. */
static double compare(struct shape shape, bool is_double) {
    struct batch batch = make_batch(shape, is_double);
    double times[CONTENDERS][SAMPLES], median[CONTENDERS];
    double (*const time_once)(const struct batch *, enum contender) =
        setup.solves ? time_solve : time_factorisation;
    if (setup.solves)
        time_factorisation(&batch, CUSOLVER);
    for (int contender = 0; contender < CONTENDERS; contender++) {
        time_once(&batch, (enum contender)contender);
        (setup.solves ? check_solutions : check_factors)(&batch);
    }
    for (int sample = 0; sample < SAMPLES; sample++)
        for (int contender = 0; contender < CONTENDERS; contender++)
            times[contender][sample] = time_once(&batch, (enum contender)contender);
    for (int contender = 0; contender < CONTENDERS; contender++)
        median[contender] = bench_median(times[contender], SAMPLES);
    const double speed_up = median[CUSOLVER] / median[HONE_POINTERS];
    printf("%-4s %3d %4d %7d %9.1f %8.1f %8.1f %7.2fx  %s (%s)\n", is_double ? "f64" : "f32", shape.n,
           shape.lda, shape.batch, median[CUSOLVER], median[HONE_POINTERS], median[HONE_STRIDED], speed_up,
           hone_last_variant(bench_hone), hone_last_provenance(bench_hone));
    free_batch(&batch);
    return speed_up;
}

static void compare_all(const char *name, const struct shape *shapes, size_t count) {
    double log_sum = 0, lowest = INFINITY;
    printf("type   n  lda   batch  cuSOLVER     hone  strided speed-up  variant\n");
    for (size_t i = 0; i < 2 * count; i++) {
        const double speed_up = compare(shapes[i % count], i >= count);
        log_sum += log(speed_up);
        lowest = fmin(lowest, speed_up);
    }
    printf("%s: geometric mean %.2fx, lowest %.2fx\n\n", name, exp(log_sum / (double)(2 * count)), lowest);
}

int main(int argc, char **argv) {
    setup.upper = argc == 2 && strcmp(argv[1], "upper") == 0;
    if (argc > 2 || (argc == 2 && !setup.upper && strcmp(argv[1], "lower") != 0)) {
        fputs("usage: potrf_bench [lower|upper]\n", stderr);
        return 2;
    }
    printf("%s, %s triangle, microseconds\n", bench_start(), setup.upper ? "upper" : "lower");
    REQUIRE(cusolverDnCreate(&setup.cusolver));
    compare_all("potrf", grid, COUNT(grid));
    compare_all("potrf, padded", padded, COUNT(padded));
    compare_all("potrf, large", blocked, COUNT(blocked));
    setup.solves = true;
    compare_all("potrs", grid, COUNT(grid));
    cusolverDnDestroy(setup.cusolver);
    hone_destroy(bench_hone);
    return 0;
}
