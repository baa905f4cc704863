/* One call to be measured, and the suites that measure it. */
#ifndef HONE_POINT_H
#define HONE_POINT_H

#include <hone.h>

#include <stdbool.h>
#include <stdint.h>

/* The first three are no routines of hone: they show what the device can do at best. */
enum routine {
    LAUNCH,
    COPY,
    PRODUCT,
    POTRF,
    POTRS,
    SYTRF,
    SYTRS,
    GETRF,
    GETRS,
    GESV,
    INVERSE,
    GEQRF,
    ORGQR,
    SYEV,
    GESVD,
    GEMM,
    TRSM,
    ASUM,
    NRM2,
    DOT,
    IAMAX,
    ROT,
    DENSE2SPARSE,
    SPARSE2DENSE,
    ROUTINES
};
enum form { PLAIN, STRIDED, POINTERS, FORMS };
enum type { S, D, C, Z, H, TYPES };

struct point {
    enum routine routine;
    enum type type;
    enum form form;
    hone_format format;
    int m, n, k, lda, nrhs, batch;
    bool upper, row_major, trans_a;
    double density;
};

void measure_limit(const struct point *point);
void measure_solver(const struct point *point);
void measure_lu(const struct point *point);
void measure_qr(const struct point *point);
void measure_spectral(const struct point *point);
void measure_level3(const struct point *point);
void measure_level1(const struct point *point);
void measure_conversion(const struct point *point);

#endif
