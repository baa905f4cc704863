/* What the GPU benchmarks share. */
#ifndef HONE_BENCH_H
#define HONE_BENCH_H

#include <hone.h>

#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The handle whose last error explains a failure. */
extern hone_handle bench_hone;

/* Ends the program unless the call returns 0. */
#define REQUIRE(call) require((call) == 0, #call)
#define require(condition, what) ((condition) ? (void)0 : bench_fail(what))
__attribute__((noreturn)) void bench_fail(const char *what);

/* Sorts the values. */
double bench_median(double *values, size_t count);

#endif
