/* Batches of matrices in any type and layout, and calls of potrf on them through the public interface. */
#ifndef HONE_POTRF_BATCH_H
#define HONE_POTRF_BATCH_H

#include "on_device.h"

/* Names one of the twelve functions and gives its arguments. A form ignores those that it lacks. */
struct call {
    enum type type;
    enum form form;
    hone_fill uplo;
    int64_t n, lda, stride, count;
    void *a;
    int *info;
};

/* The host's copy of a call's operands. Matrices lie `stride` apart in every form, with nothing before the
 * first entry or after the last. */
struct batch {
    struct call call;
    size_t bytes;
    unsigned char *elements;
    int *info;
};

/* The text lasts until the next call. */
const char *call_function_name(struct call call);
hone_status call_potrf(hone_handle handle, struct call call);

/* Every element starts as random, padding included. */
struct batch batch_create(struct call call);
void batch_destroy(struct batch *batch);

/* Entry (i, j), from 0, of the lower triangle; for HONE_UPPER the conjugate of (j, i) is stored. */
double complex batch_get(const struct batch *batch, int64_t item, int64_t i, int64_t j);
void batch_set(struct batch *batch, int64_t item, int64_t i, int64_t j, double complex value);

/* Factorises on the device. Fails the test if the call fails, or writes outside the triangles and `info`. */
void batch_factorise(hone_handle handle, struct batch *batch);

/* Fails the test, saying which call went wrong and how. */
void batch_fail(hone_handle handle, const struct batch *batch, int64_t item, const char *what, double actual,
                double expected);
void batch_expect_info(hone_handle handle, const struct batch *batch, int64_t item, int expected);

#endif
