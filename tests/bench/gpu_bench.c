#include "gpu_bench.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { FLUSH_BYTES = 256 << 20 };

hone_handle bench_hone;

static cudaEvent_t start, stop;
static void *flush;

void bench_fail(const char *what) {
    fprintf(stderr, "%s: %s failed. %s\n", program_invocation_short_name, what, hone_last_error(bench_hone));
    exit(1);
}

const char *bench_start(void) {
    static struct cudaDeviceProp device;
    REQUIRE(hone_create_on(&bench_hone, "cuda:0"));
    REQUIRE(cudaGetDeviceProperties(&device, 0));
    REQUIRE(cudaEventCreate(&start));
    REQUIRE(cudaEventCreate(&stop));
    REQUIRE(cudaMalloc(&flush, FLUSH_BYTES));
    return device.name;
}

void bench_flush_and_start_timer(void) {
    REQUIRE(cudaMemsetAsync(flush, 0, FLUSH_BYTES, NULL));
    REQUIRE(cudaEventRecord(start, NULL));
}

double bench_stop_timer(void) {
    float milliseconds;
    REQUIRE(cudaEventRecord(stop, NULL));
    REQUIRE(cudaEventSynchronize(stop));
    REQUIRE(cudaEventElapsedTime(&milliseconds, start, stop));
    return 1e3 * milliseconds;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

double bench_copy_speed(void *to, const void *from, size_t bytes) {
    double times[31];
    for (size_t sample = 0; sample < COUNT(times); sample++) {
        bench_flush_and_start_timer();
        REQUIRE(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, NULL));
        times[sample] = bench_stop_timer();
    }
    const double speed = 2 * (double)bytes / bench_median(times, COUNT(times));
    printf("A copy of %zu MiB moves %.0f GB/s, read and written.\n\n", bytes >> 20, speed / 1000);
    return speed;
}

void bench_upload_repeated(void *device, size_t bytes, const void *pattern, size_t pattern_bytes) {
    REQUIRE(
        cudaMemcpy(device, pattern, bytes < pattern_bytes ? bytes : pattern_bytes, cudaMemcpyHostToDevice));
    for (size_t done = pattern_bytes; done < bytes; done *= 2)
        REQUIRE(cudaMemcpy((char *)device + done, device, bytes - done < done ? bytes - done : done,
                           cudaMemcpyDeviceToDevice));
}

void *bench_pointers(void *items, size_t item_bytes, size_t count) {
    void *on_device;
    char **pointers = calloc(count, sizeof *pointers);
    require(pointers, "allocating host memory");
    for (size_t item = 0; item < count; item++)
        pointers[item] = (char *)items + item * item_bytes;
    REQUIRE(cudaMalloc(&on_device, count * sizeof *pointers));
    REQUIRE(cudaMemcpy(on_device, pointers, count * sizeof *pointers, cudaMemcpyHostToDevice));
    free(pointers);
    return on_device;
}
