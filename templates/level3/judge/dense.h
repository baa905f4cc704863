/* A plain copy of a matrix, for judges that pass many vectors through it. They calculate in long double. */
#ifndef HONE_DENSE_H
#define HONE_DENSE_H

#include "entries.h"

typedef long double complex wide;

struct dense {
    double complex *entries;
    int64_t rows;
    bool is_real;
};

/* `room` takes rows x columns entries. */
struct dense dense_copy(double complex *room, const struct matrix *matrix, int64_t rows, int64_t columns);

/* The same, with each entry's modulus in its place. */
struct dense dense_moduli(double complex *room, const struct dense *original, int64_t columns);

/* Both take the rows of a column from `top` to before `past`. With a real matrix, the vector must be real.
 * The first gives the sum of their products with x, and the second adds `factor` times them to x. */
wide dense_dot(const struct dense *a, int64_t column, int64_t top, int64_t past, bool conjugates,
               const wide *x);
void dense_add(const struct dense *a, int64_t column, int64_t top, int64_t past, wide factor, wide *x);

#endif
