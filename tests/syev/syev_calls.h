/* syev and heev in any type and form, on matrices that the host keeps in double complex. */
#ifndef HONE_SYEV_CALLS_H
#define HONE_SYEV_CALLS_H

#include "on_device.h"

enum { LARGEST_ORDER = 70 };

struct caller {
    hone_handle handle;
    enum type type;
    enum form form; /* the plain one is called once for each problem */
    hone_fill uplo;
};

/* Its matrices are column-major, without padding. */
struct problem {
    double complex a[LARGEST_ORDER * LARGEST_ORDER]; /* both triangles; only one reaches the call */
    double complex z[LARGEST_ORDER * LARGEST_ORDER]; /* what the call leaves in A */
    double w[LARGEST_ORDER];
    int info;
};

void call_syev(struct caller caller, int vectors, int64_t n, struct problem *problems, int64_t count);

/* A random Hermitian matrix that the type holds exactly. */
void fill_randomly(enum type type, int64_t n, struct problem *problem);

/* N eps, in which the bounds are given. */
double bound_unit(enum type type, int64_t n);

/* `info` is 0, the values ascend, and the vectors have small residuals and are orthonormal. */
void assert_solved(enum type type, int64_t n, const struct problem *problem);

#endif
