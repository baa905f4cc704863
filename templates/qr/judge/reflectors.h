/* What the judges of the QR routines share: their inputs, and reflectors in long double, whose range holds
 * the square of any entry. */
#ifndef HONE_QR_REFLECTORS_H
#define HONE_QR_REFLECTORS_H

#include "level3/judge/dense.h"

/* False for an input that these judges do not have. */
bool qr_knows_input(const struct item *item);

/* Whether this item has a NaN, so that only its neighbours can be judged. */
bool qr_is_spoiled(const struct item *item);

/* Fills a matrix to factorise or to multiply. */
void qr_fill_matrix(const struct item *item, const struct matrix *matrix, int64_t rows, int64_t columns);

/* Q = H_0 ... H_(count - 1). The taus are a matrix of one column. */
struct product {
    struct matrix vectors, taus;
    int64_t order, count;
    struct dense copy; /* of the vectors, from qr_prepare */
};

struct product qr_product(const struct item *item, const union argument *vectors_and_leading,
                          union argument taus, int64_t order, int64_t count);

/* Fills in unitary reflectors, and around them in `columns` columns numbers that must not count. */
void qr_fill_product(const struct item *item, const struct product *q, int64_t columns);

/* Readies Q for qr_apply. It gives room for a vector as qr_allocate does, and freeing that ends both. */
wide *qr_prepare(struct product *q, struct finding *finding);

/* x becomes Q x or Q^H x. */
void qr_apply(const struct product *q, bool is_adjoint, wide *x);

/* Room for a vector, to be freed, or NULL and a finding that says so. */
wide *qr_allocate(int64_t length, struct finding *finding);

long double qr_norm(const wide *x, int64_t length);

/* How far x is from a column, over its own norm; subnormal numbers count as the smallest normal one. Rows
 * before `top` are left out. NaN gives infinity. */
double qr_distance(const wide *x, const struct matrix *matrix, int64_t column, int64_t top, int64_t rows);

/* How many of so many vectors can be taken through Q in a few hundredths of a second. */
int64_t qr_samples(const struct product *q, int64_t vectors);

/* N eps, in which the bounds are given. */
double qr_unit(struct element_type type, int64_t rows, int64_t columns);

#endif
