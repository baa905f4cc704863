#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

hone_handle bench_hone;

void bench_fail(const char *what) {
    fprintf(stderr, "%s failed. %s\n", what, hone_last_error(bench_hone));
    exit(1);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}
