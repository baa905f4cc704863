/* potrf, sytrf and sytrs on one matrix of doubles: a shipped libhone beside cuSOLVER, timed in turns with the
 * inputs restored. Every factor is checked by solving with it, and cuSOLVER's sytrs gets hone's factor. */
#include "gpu_bench.h"

#include <cusolverDn.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 7, LARGEST = 4096, MOST_SIDES = 64, WORKSPACE_BYTES = 256 << 20 };
enum routine { POTRF, SYTRF, SYTRS };
enum contender { CUSOLVER, HONE, CONTENDERS };

static struct {
    cusolverDnHandle_t cusolver;
    hone_fill uplo;
    cublasFillMode_t fill_mode;
    int n;
    double *a, *b, *x; /* on the host */
    void *pristine, *factor, *sides, *ipiv, *narrow_ipiv, *info, *workspace;
} setup;

static size_t bytes_of(int columns) {
    return (size_t)setup.n * (size_t)columns * sizeof(double);
}

/* Random, and diagonally dominant for Cholesky. */
static void make_matrix(int n, bool is_definite) {
    setup.n = n;
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            setup.a[i + j * n] = setup.a[j + i * n] = 2 * drand48() - 1 + (i == j && is_definite ? n + 1 : 0);
    for (int i = 0; i < n * MOST_SIDES; i++)
        setup.b[i] = 2 * drand48() - 1;
    REQUIRE(cudaMemcpy(setup.pristine, setup.a, bytes_of(n), cudaMemcpyHostToDevice));
}

static void restore_sides(int nrhs) {
    REQUIRE(cudaMemcpy(setup.sides, setup.b, bytes_of(nrhs), cudaMemcpyHostToDevice));
}

static int call(enum routine routine, enum contender contender, int nrhs) {
    const int n = setup.n, room = WORKSPACE_BYTES / sizeof(double);
    if (contender == HONE)
        return (int)(routine == POTRF ? hone_dpotrf(bench_hone, setup.uplo, n, setup.factor, n, setup.info)
                     : routine == SYTRF
                         ? hone_dsytrf(bench_hone, setup.uplo, n, setup.factor, n, setup.ipiv, setup.info)
                         : hone_dsytrs(bench_hone, setup.uplo, n, nrhs, setup.factor, n, setup.ipiv,
                                       setup.sides, n));
    if (routine == POTRF)
        return (int)cusolverDnDpotrf(setup.cusolver, setup.fill_mode, n, setup.factor, n, setup.workspace,
                                     room, setup.info);
    if (routine == SYTRF)
        return (int)cusolverDnDsytrf(setup.cusolver, setup.fill_mode, n, setup.factor, n, setup.narrow_ipiv,
                                     setup.workspace, room, setup.info);
    return (int)cusolverDnXsytrs(setup.cusolver, setup.fill_mode, n, nrhs, CUDA_R_64F, setup.factor, n,
                                 setup.ipiv, CUDA_R_64F, setup.sides, n, setup.workspace, WORKSPACE_BYTES,
                                 setup.x, bytes_of(MOST_SIDES), setup.info);
}

static double time_once(enum routine routine, enum contender contender, int nrhs) {
    if (routine == SYTRS)
        restore_sides(nrhs);
    else
        REQUIRE(
            cudaMemcpyAsync(setup.factor, setup.pristine, bytes_of(setup.n), cudaMemcpyDeviceToDevice, NULL));
    bench_flush_and_start_timer();
    REQUIRE(call(routine, contender, nrhs));
    return bench_stop_timer();
}

/* The backward error of each column, in the infinity norm. */
static void check_solutions(int nrhs) {
    const int n = setup.n;
    REQUIRE(cudaMemcpy(setup.x, setup.sides, bytes_of(nrhs), cudaMemcpyDeviceToHost));
    for (int side = 0; side < nrhs; side++)
        for (int i = 0; i < n; i++) {
            double rest = setup.b[i + side * n], scale = fabs(rest);
            for (int j = 0; j < n; j++) {
                const double term = setup.a[j + i * n] * setup.x[j + side * n];
                rest -= term;
                scale += fabs(term);
            }
            require(fabs(rest) <= 4 * n * DBL_EPSILON * scale, "the check of a solution");
        }
}

static void widen_pivots(void) {
    static int narrow[LARGEST];
    static int64_t wide[LARGEST];
    REQUIRE(cudaMemcpy(narrow, setup.narrow_ipiv, sizeof narrow, cudaMemcpyDeviceToHost));
    for (int i = 0; i < setup.n; i++)
        wide[i] = narrow[i];
    REQUIRE(cudaMemcpy(setup.ipiv, wide, sizeof wide, cudaMemcpyHostToDevice));
}

static void check_factor(enum routine routine, enum contender contender) {
    const int n = setup.n;
    restore_sides(1);
    if (routine == SYTRF && contender == CUSOLVER)
        widen_pivots();
    REQUIRE(routine == SYTRF
                ? call(SYTRS, HONE, 1)
                : (int)hone_dpotrs(bench_hone, setup.uplo, n, 1, setup.factor, n, setup.sides, n));
    check_solutions(1);
}

static void compare(enum routine routine, int nrhs) {
    static const char *const names[] = {"potrf", "sytrf", "sytrs"};
    double times[CONTENDERS][SAMPLES];
    for (enum contender contender = 0; contender < CONTENDERS; contender++) {
        time_once(routine, contender, nrhs);
        if (routine == SYTRS)
            check_solutions(nrhs);
        else
            check_factor(routine, contender);
    }
    for (int sample = 0; sample < SAMPLES; sample++)
        for (enum contender contender = 0; contender < CONTENDERS; contender++)
            times[contender][sample] = time_once(routine, contender, nrhs);
    const double theirs = bench_median(times[CUSOLVER], SAMPLES), ours = bench_median(times[HONE], SAMPLES);
    printf("%s %5d %4d %10.1f %9.1f %7.2fx  %s (%s)\n", names[routine], setup.n, nrhs, theirs, ours,
           theirs / ours, hone_last_variant(bench_hone), hone_last_provenance(bench_hone));
}

static void allocate(void) {
    setup.n = LARGEST;
    setup.a = malloc(bytes_of(LARGEST));
    setup.b = malloc(bytes_of(MOST_SIDES));
    setup.x = malloc(bytes_of(MOST_SIDES));
    require(setup.a && setup.b && setup.x, "allocating host memory");
    REQUIRE(cudaMalloc(&setup.pristine, bytes_of(LARGEST)));
    REQUIRE(cudaMalloc(&setup.factor, bytes_of(LARGEST)));
    REQUIRE(cudaMalloc(&setup.sides, bytes_of(MOST_SIDES)));
    REQUIRE(cudaMalloc(&setup.ipiv, LARGEST * sizeof(int64_t)));
    REQUIRE(cudaMalloc(&setup.narrow_ipiv, LARGEST * sizeof(int)));
    REQUIRE(cudaMalloc(&setup.info, sizeof(int)));
    REQUIRE(cudaMalloc(&setup.workspace, WORKSPACE_BYTES));
}

int main(int argc, char **argv) {
    const bool upper = argc == 2 && strcmp(argv[1], "upper") == 0;
    if (argc > 2 || (argc == 2 && !upper && strcmp(argv[1], "lower") != 0)) {
        fputs("usage: solvers_bench [lower|upper]\n", stderr);
        return 2;
    }
    setup.uplo = upper ? HONE_UPPER : HONE_LOWER;
    setup.fill_mode = upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    printf("%s, %s triangle, microseconds\n", bench_start(), upper ? "upper" : "lower");
    REQUIRE(cusolverDnCreate(&setup.cusolver));
    allocate();
    printf("          n nrhs   cuSOLVER      hone speed-up  variant\n");
    for (int n = 64; n <= LARGEST; n *= 4) {
        make_matrix(n, true);
        compare(POTRF, 0);
        make_matrix(n, false);
        compare(SYTRF, 0);
        compare(SYTRS, 1);
        compare(SYTRS, MOST_SIDES);
    }
    cusolverDnDestroy(setup.cusolver);
    hone_destroy(bench_hone);
    return 0;
}
