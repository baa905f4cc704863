/* gesvd in any type and form, on a batch that the host keeps in double complex. */
#ifndef HONE_SVD_BATCH_H
#define HONE_SVD_BATCH_H

#include "on_device.h"

enum { MOST_ITEMS = 5 };

/* Matrices are column-major, and lie one after the other without padding. */
struct svd_batch {
    hone_handle handle;
    enum type type;
    enum form form; /* the plain one is called for each item */
    int64_t m, n, order, items;
    double complex *a, *s, *u, *vh;
    int info[MOST_ITEMS];
};

/* A batch of random matrices, whose entries the type holds exactly. */
struct svd_batch svd_batch_new(hone_handle handle, enum type type, enum form form, int64_t m, int64_t n,
                               int64_t items);
void svd_batch_free(struct svd_batch *batch);

double complex *svd_entry(const struct svd_batch *batch, int64_t item, int64_t i, int64_t j);
double svd_value(const struct svd_batch *batch, int64_t item, int64_t j);

/* N eps, in which the bounds are given. */
double svd_unit(const struct svd_batch *batch);

/* Without vectors, it passes NULL for U and VH. */
void svd_decompose(struct svd_batch *batch, int vectors);

/* The item's info is 0, its values descend, and its factors are orthonormal and multiply out to A. */
void svd_assert_decomposed(const struct svd_batch *batch, int64_t item);

#endif
