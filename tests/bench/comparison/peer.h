/* The vendor's libraries: peer_nvidia.c or peer_rocm.c. Calls return the vendor's status. */
#ifndef HONE_PEER_H
#define HONE_PEER_H

#include "point.h"

/* All in device memory. A batch's items lie side by side, and the arrays of pointers lead to them. */
struct solver_operands {
    void *a, *a_pointers, *b, *b_pointers;
    int *info, *narrow_pivots;
    int64_t *pivots;
};

/* Likewise. alpha is 1 and beta 0; trsm has no c. */
struct matrix_operands {
    void *a, *a_pointers, *b, *b_pointers, *c, *alpha, *beta;
};

/* A batch by its strides, without padding. syev has no u and v, and leaves its vectors in a. */
struct spectral_operands {
    void *a, *values, *u, *v;
    int *info;
};

/* How the vendor does syev or gesvd at a point. */
struct spectral_peer {
    /* The first so many of the batch: only a few if it must take them one by one. */
    int items;
    /* It writes V's transpose, as hone does. */
    bool transposes_v;
};

struct vector_operands {
    void *x, *y, *x_pointers, *y_pointers, *c, *s, *results;
};

/* Sets device pointer mode. Returns the libraries' names and versions. */
const char *peer_open(void);

/* False if this release of the libraries lacks the function. */
bool peer_has(enum routine routine);

int peer_multiply(const struct point *point, void *a, void *b, void *product);

/* A batch goes by its pointers, whatever the point's form. sytrf writes the narrow pivots. */
int peer_solve(const struct point *point, const struct solver_operands *operands);

/* Allocates what peer_lu needs for this point. */
void peer_prepare_lu(const struct point *point, const struct solver_operands *operands);

/* One getrf or getrs, or a batch by its pointers, with the narrow pivots. gesv and inverse are getrf and a
 * second call, so they overwrite a. b is one right-hand side, or gets the inverse. No matrix is padded. */
int peer_lu(const struct point *point, const struct solver_operands *operands);

/* A batch by its pointers. b gets the taus. */
int peer_geqrf(const struct point *point, const struct solver_operands *operands);

/* Allocates what the next three need for this point. They compute the vectors too, and sort the values. */
struct spectral_peer peer_prepare_spectral(const struct point *point,
                                           const struct spectral_operands *operands);

/* cuSOLVER's XsyevBatched has taken 46,416 matrices. For 215,443 it asks for more memory than a GPU has. */
enum { MOST_ITEMS_BY_REDUCTION = 65535 };

/* From the lower triangle: by rotations, and by reduction to tridiagonal form. */
int peer_syev_by_jacobi(const struct point *point, const struct spectral_operands *operands);
int peer_syev_by_reduction(const struct point *point, const struct spectral_operands *operands);

/* The thin decomposition by rotations, with m >= n. */
int peer_gesvd(const struct point *point, const struct spectral_operands *operands);

/* gemm by strides, and trsm by pointers, on the left side and with a lower triangle. No matrix is padded. */
int peer_level3(const struct point *point, const struct matrix_operands *operands);

/* One vector. iamax writes 32 bits. */
int peer_level1(const struct point *point, const struct vector_operands *operands);

/* The matrices of the next conversions: f32, in CSR, CSC or COO with 32-bit indices. */
void peer_describe(const hone_dense_matrix *input, const hone_sparse_matrix *sparse,
                   const hone_dense_matrix *output);
int peer_to_sparse(void);
int peer_to_dense(void);
void peer_forget_matrices(void);

#endif
