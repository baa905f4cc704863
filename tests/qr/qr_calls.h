/* The QR routines in any type and form, on matrices that the host keeps in double complex. A call gets three
 * copies of each matrix, or one in the plain form, and all must come back with the same bits. */
#ifndef HONE_QR_CALLS_H
#define HONE_QR_CALLS_H

#include "on_device.h"

struct caller {
    hone_handle handle;
    enum type type;
    enum form form;
};

/* Column-major, without padding. */
struct dense {
    int64_t rows, columns;
    double complex *entries;
};

void call_geqrf(struct caller caller, struct dense a, struct dense tau);
void call_orgqr(struct caller caller, struct dense a, struct dense tau);
void call_ormqr(struct caller caller, hone_side side, hone_operation operation, struct dense a,
                struct dense tau, struct dense c);

/* Returns `info`. */
int call_gels(struct caller caller, hone_operation operation, struct dense a, struct dense b);

/* No entry may be further than `bound` from the one that is expected. */
void assert_close(struct dense actual, const double complex *expected, double bound);

#endif
