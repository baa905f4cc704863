/* What the benchmarks against NVIDIA's libraries share. A time is the median between device events, with the
 * L2 cache flushed before each call. */
#ifndef HONE_GPU_BENCH_H
#define HONE_GPU_BENCH_H

#include <cuda_runtime_api.h>
#include <hone.h>

#include <stdbool.h>
#include <stddef.h>

extern hone_handle bench_hone;

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Ends the program unless the call returns 0. */
#define REQUIRE(call) require((call) == 0, #call)
#define require(condition, what) ((condition) ? (void)0 : bench_fail(what))
__attribute__((noreturn)) void bench_fail(const char *what);

/* Opens the first GPU, and returns its name. */
const char *bench_start(void);

/* Around one call; the second returns microseconds. */
void bench_flush_and_start_timer(void);
double bench_stop_timer(void);

/* Sorts the values. */
double bench_median(double *values, size_t count);

/* Prints and returns the bytes that a copy reads and writes in a microsecond. */
double bench_copy_speed(void *to, const void *from, size_t bytes);

/* Fills device memory with copies of a pattern on the host. */
void bench_upload_repeated(void *device, size_t bytes, const void *pattern, size_t pattern_bytes);

/* An array on the device of pointers to items that lie side by side. */
void *bench_pointers(void *items, size_t item_bytes, size_t count);

#endif
