/* Level 1: a shipped libhone beside cuBLAS and beside a plain copy, all checked and timed in one run, in
 * device pointer mode, with the inputs restored before each call. */
#include "gpu_bench.h"

#include <cublas_v2.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SAMPLES = 31, GIB = 1 << 30, PERIOD = 65521 };
enum routine { ASUM, NRM2, DOT, IAMAX, ROT, ROUTINES };
enum contender { CUBLAS, HONE_PLAIN, HONE_STRIDED, HONE_POINTERS };

static const struct {
    const char *names[2];
    int passes; /* vectors read and written */
} routines[] = {[ASUM] = {{"sasum", "dasum"}, 1},
                [NRM2] = {{"snrm2", "dnrm2"}, 1},
                [DOT] = {{"sdot", "ddot"}, 2},
                [IAMAX] = {{"isamax", "idamax"}, 1},
                [ROT] = {{"srot", "drot"}, 4}};

static const double cosine = 0.6, sine = 0.8;

/* x and y each repeat PERIOD random values. */
static struct {
    cublasHandle_t cublas;
    bool is_double;
    size_t element_bytes;
    double pattern[2][PERIOD];
    void *pristine[2], *vectors[2], *results, *c, *s;
    double copy_bytes_per_us;
} setup;

struct work {
    enum routine routine;
    int64_t n, batch;
    void *pointers[2];
};

static void upload_reals(void *device, size_t bytes, const double *values, size_t count) {
    static float singles[PERIOD];
    for (size_t i = 0; i < count; i++)
        singles[i] = (float)values[i];
    bench_upload_repeated(device, bytes, setup.is_double ? (const void *)values : singles,
                          count * setup.element_bytes);
}

static double download_real(const void *device, int64_t index) {
    union {
        float in_single;
        double in_double;
    } value;
    REQUIRE(cudaMemcpy(&value, (const char *)device + (size_t)index * setup.element_bytes,
                       setup.element_bytes, cudaMemcpyDeviceToHost));
    return setup.is_double ? value.in_double : value.in_single;
}

static void use_type(bool is_double) {
    setup.is_double = is_double;
    setup.element_bytes = is_double ? sizeof(double) : sizeof(float);
    for (int v = 0; v < 2; v++) {
        for (int i = 0; i < PERIOD; i++)
            setup.pattern[v][i] = (float)(2 * drand48() - 1);
        upload_reals(setup.pristine[v], GIB, setup.pattern[v], PERIOD);
    }
    upload_reals(setup.c, setup.element_bytes, &cosine, 1);
    upload_reals(setup.s, setup.element_bytes, &sine, 1);
}

#define BY_TYPE(in_single, in_double, ...)                                                                   \
    (int)(setup.is_double ? in_double(__VA_ARGS__) : in_single(__VA_ARGS__))

static int call_cublas(const struct work *work) {
    void *x = setup.vectors[0], *y = setup.vectors[1], *result = setup.results;
    const int n = (int)work->n;
    switch (work->routine) {
    case ASUM:
        return BY_TYPE(cublasSasum, cublasDasum, setup.cublas, n, x, 1, result);
    case NRM2:
        return BY_TYPE(cublasSnrm2, cublasDnrm2, setup.cublas, n, x, 1, result);
    case DOT:
        return BY_TYPE(cublasSdot, cublasDdot, setup.cublas, n, x, 1, y, 1, result);
    case IAMAX:
        return BY_TYPE(cublasIsamax, cublasIdamax, setup.cublas, n, x, 1, result);
    default:
        return BY_TYPE(cublasSrot, cublasDrot, setup.cublas, n, x, 1, y, 1, setup.c, setup.s);
    }
}

/* X and Y are a vector's arguments in the form, and BATCH its count with a comma, if it has one. */
#define CALL_HONE(form, X, Y, BATCH)                                                                         \
    (work->routine == ASUM   ? BY_TYPE(hone_sasum##form, hone_dasum##form, handle, n, X BATCH, result)       \
     : work->routine == NRM2 ? BY_TYPE(hone_snrm2##form, hone_dnrm2##form, handle, n, X BATCH, result)       \
     : work->routine == DOT  ? BY_TYPE(hone_sdot##form, hone_ddot##form, handle, n, X, Y BATCH, result)      \
     : work->routine == IAMAX                                                                                \
         ? BY_TYPE(hone_isamax##form, hone_idamax##form, handle, n, X BATCH, result)                         \
         : BY_TYPE(hone_srot##form, hone_drot##form, handle, n, X, Y, setup.c, setup.s BATCH))
#define LIST(...) __VA_ARGS__

static int call(hone_handle handle, const struct work *work, enum contender contender) {
    void *x = setup.vectors[0], *y = setup.vectors[1], *result = setup.results;
    const int64_t n = work->n;
    if (contender == CUBLAS)
        return call_cublas(work);
    if (contender == HONE_PLAIN)
        return CALL_HONE(, LIST(x, 1), LIST(y, 1), );
    if (contender == HONE_STRIDED)
        return CALL_HONE(_strided_batched, LIST(x, 1, n), LIST(y, 1, n), LIST(, work->batch));
    return CALL_HONE(_batched, LIST(work->pointers[0], 1), LIST(work->pointers[1], 1), LIST(, work->batch));
}

static size_t vector_bytes(const struct work *work) {
    return (size_t)(work->n * work->batch) * setup.element_bytes;
}

static double time_once(const struct work *work, enum contender contender) {
    for (int v = 0; v < 2; v++)
        REQUIRE(cudaMemcpyAsync(setup.vectors[v], setup.pristine[v], vector_bytes(work),
                                cudaMemcpyDeviceToDevice, NULL));
    REQUIRE(cudaMemsetAsync(setup.results, 0, (size_t)work->batch * sizeof(int64_t), NULL));
    bench_flush_and_start_timer();
    REQUIRE(call(bench_hone, work, contender));
    return bench_stop_timer();
}

static void check_rotated(int64_t index, double epsilon) {
    const double x = setup.pattern[0][index % PERIOD], y = setup.pattern[1][index % PERIOD];
    require(fabs(download_real(setup.vectors[0], index) - (cosine * x + sine * y)) <= 4 * epsilon &&
                fabs(download_real(setup.vectors[1], index) - (cosine * y - sine * x)) <= 4 * epsilon,
            "the check of a rotation");
}

static void check_item(const struct work *work, int64_t item) {
    const double epsilon = setup.is_double ? DBL_EPSILON : FLT_EPSILON;
    const int64_t first = item * work->n;
    if (work->routine == ROT) {
        for (int64_t step = 0; step <= 16; step++)
            check_rotated(first + step * (work->n - 1) / 16, epsilon);
        return;
    }
    long double sum = 0, magnitudes = 0;
    int64_t largest = 0, position;
    for (int64_t i = 0; i < work->n && i < PERIOD; i++) {
        const int64_t copies = (work->n - 1 - i) / PERIOD + 1;
        const long double x = setup.pattern[0][(first + i) % PERIOD],
                          y = setup.pattern[1][(first + i) % PERIOD];
        const long double term = work->routine == DOT ? x * y : work->routine == NRM2 ? x * x : fabsl(x);
        sum += (long double)copies * term;
        magnitudes += (long double)copies * fabsl(term);
        largest = fabsl(x) > fabs(setup.pattern[0][(first + largest) % PERIOD]) ? i : largest;
    }
    if (work->routine == IAMAX) {
        REQUIRE(
            cudaMemcpy(&position, (int64_t *)setup.results + item, sizeof position, cudaMemcpyDeviceToHost));
        require(position == largest + 1, "the check of a position");
        return;
    }
    const long double actual = download_real(setup.results, item);
    const long double error = fabsl((work->routine == NRM2 ? actual * actual : actual) - sum);
    require(error <= 4 * (log2((double)work->n) + 4) * epsilon * magnitudes, "the check of a sum");
}

/* Two contenders in turns. */
static void time_pair(const struct work *work, enum contender first, double *medians) {
    double times[2][SAMPLES];
    for (unsigned i = 0; i < 2; i++) {
        time_once(work, first + i);
        for (int64_t step = 0; step <= (work->batch > 1 ? 8 : 0); step++)
            check_item(work, step * (work->batch - 1) / 8);
    }
    for (int sample = 0; sample < SAMPLES; sample++)
        for (unsigned i = 0; i < 2; i++)
            times[i][sample] = time_once(work, first + i);
    for (int i = 0; i < 2; i++)
        medians[i] = bench_median(times[i], SAMPLES);
}

static double share_of_copy(const struct work *work, double microseconds) {
    return 100 * routines[work->routine].passes * (double)vector_bytes(work) / microseconds /
           setup.copy_bytes_per_us;
}

static void compare_with_cublas(void) {
    double log_sum = 0, lowest = INFINITY, lowest_share = INFINITY;
    int points = 0, slower = 0;
    printf("routine          n    cuBLAS      hone speed-up  of copy  variant\n");
    for (int is_double = 0; is_double < 2; is_double++) {
        use_type(is_double);
        const int64_t lengths[] = {1 << 10, 1 << 16, 1 << 20, 1 << 24, GIB / (int64_t)setup.element_bytes};
        /* The grid has no drot. */
        for (enum routine routine = 0; routine < (is_double ? ROT : ROUTINES); routine++)
            for (size_t i = 0; i < COUNT(lengths); i++, points++) {
                const struct work work = {.routine = routine, .n = lengths[i], .batch = 1};
                double us[2];
                time_pair(&work, CUBLAS, us);
                printf("%-7s %10lld %9.1f %9.1f %7.2fx %7.1f%%  %s (%s)\n",
                       routines[routine].names[is_double], (long long)work.n, us[0], us[1], us[0] / us[1],
                       share_of_copy(&work, us[1]), hone_last_variant(bench_hone),
                       hone_last_provenance(bench_hone));
                log_sum += log(us[0] / us[1]);
                lowest = fmin(lowest, us[0] / us[1]);
                slower += us[1] > 1.03 * us[0] && us[1] > us[0] + 0.5;
                if (vector_bytes(&work) == GIB)
                    lowest_share = fmin(lowest_share, share_of_copy(&work, us[1]));
            }
    }
    printf(
        "Geometric mean %.2fx, lowest %.2fx; %d points are slower by over 3%% and 0.5 us; at 1 GiB at least "
        "%.1f%% of copy.\n\n",
        exp(log_sum / points), lowest, slower, lowest_share);
}

static void compare_batches_with_copy(void) {
    static const int64_t lengths[] = {64, 1024, 65536};
    double lowest = INFINITY;
    printf("routine      n   strided  of copy  pointers  of copy  variant\n");
    for (int is_double = 0; is_double < 2; is_double++) {
        use_type(is_double);
        for (size_t i = 0; i < COUNT(lengths); i++) {
            const size_t item_bytes = (size_t)lengths[i] * setup.element_bytes;
            struct work work = {.n = lengths[i], .batch = (int64_t)(GIB / item_bytes)};
            for (int v = 0; v < 2; v++)
                work.pointers[v] = bench_pointers(setup.vectors[v], item_bytes, (size_t)work.batch);
            for (work.routine = 0; work.routine < ROUTINES; work.routine++) {
                double us[2];
                time_pair(&work, HONE_STRIDED, us);
                printf("%-7s %6lld %9.1f %7.1f%% %9.1f %7.1f%%  %s (%s)\n",
                       routines[work.routine].names[is_double], (long long)work.n, us[0],
                       share_of_copy(&work, us[0]), us[1], share_of_copy(&work, us[1]),
                       hone_last_variant(bench_hone), hone_last_provenance(bench_hone));
                lowest = fmin(lowest, share_of_copy(&work, fmax(us[0], us[1])));
            }
            for (int v = 0; v < 2; v++)
                cudaFree(work.pointers[v]);
        }
    }
    printf("Batches of 1 GiB: at least %.1f%% of copy.\n\n", lowest);
}

/* The CPU's time to queue a call, in a burst too short to fill the queue. NULL stands for rotmg, which has
 * the most pointers. */
static double time_queuing(hone_handle handle, const struct work *work) {
    enum { BURST = 32 };
    double *scalars = setup.vectors[0];
    struct timespec from, to;
    REQUIRE(cudaDeviceSynchronize());
    clock_gettime(CLOCK_MONOTONIC, &from);
    for (int i = 0; i < BURST; i++)
        REQUIRE(work ? call(handle, work, HONE_PLAIN)
                     : (int)hone_drotmg(handle, scalars, scalars + 1, scalars + 2, scalars + 3, scalars + 4));
    clock_gettime(CLOCK_MONOTONIC, &to);
    return (1e6 * (double)(to.tv_sec - from.tv_sec) + 1e-3 * (double)(to.tv_nsec - from.tv_nsec)) / BURST;
}

static void measure_pointer_check(void) {
    enum { BURSTS = 501 };
    const struct work works[] = {{ASUM, 1024, 1, {0}}, {DOT, 1024, 1, {0}}, {ROT, 1024, 1, {0}}};
    hone_handle handles[2] = {bench_hone};
    setenv("HONE_CHECK_POINTERS", "0", 1);
    REQUIRE(hone_create_on(&handles[1], "cuda:0"));
    REQUIRE(hone_set_pointer_mode(handles[1], HONE_POINTER_DEVICE));
    printf("CPU time a call  checked unchecked  the check\n");
    for (size_t i = 0; i <= COUNT(works); i++) {
        const struct work *work = i < COUNT(works) ? &works[i] : NULL;
        double times[2][BURSTS];
        for (int burst = 0; burst < BURSTS; burst++)
            for (int h = 0; h < 2; h++)
                times[h][burst] = time_queuing(handles[h], work);
        const double checked = bench_median(times[0], BURSTS), unchecked = bench_median(times[1], BURSTS);
        printf("%-15s %8.2f %9.2f %10.2f\n", work ? routines[work->routine].names[setup.is_double] : "drotmg",
               checked, unchecked, checked - unchecked);
    }
    hone_destroy(handles[1]);
}

int main(void) {
    printf("%s, microseconds\n", bench_start());
    REQUIRE(cublasCreate(&setup.cublas));
    REQUIRE(cublasSetPointerMode(setup.cublas, CUBLAS_POINTER_MODE_DEVICE));
    REQUIRE(hone_set_pointer_mode(bench_hone, HONE_POINTER_DEVICE));
    for (int v = 0; v < 2; v++) {
        REQUIRE(cudaMalloc(&setup.pristine[v], GIB));
        REQUIRE(cudaMalloc(&setup.vectors[v], GIB));
    }
    REQUIRE(cudaMalloc(&setup.results, GIB / 16));
    REQUIRE(cudaMalloc(&setup.c, 2 * sizeof(double)));
    setup.s = (double *)setup.c + 1;
    use_type(false);
    setup.copy_bytes_per_us = bench_copy_speed(setup.vectors[0], setup.pristine[0], GIB);
    compare_with_cublas();
    compare_batches_with_copy();
    measure_pointer_check();
    cublasDestroy(setup.cublas);
    hone_destroy(bench_hone);
    return 0;
}
