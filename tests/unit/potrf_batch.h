/* Batches of matrices in any type and layout, and calls of potrf on them through the public interface. */
#ifndef HONE_POTRF_BATCH_H
#define HONE_POTRF_BATCH_H

#include "testing.h"

#include <complex.h>
#include <hone.h>

enum type { TYPE_S, TYPE_D, TYPE_C, TYPE_Z, TYPES };
enum form { PLAIN, BATCHED, STRIDED, FORMS };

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

/* cmocka's set-up and teardown for a handle on the default device, which becomes the tests' state. */
int create_handle(void **state);
int destroy_handle(void **state);
#define test_with_handle(test) cmocka_unit_test_setup_teardown(test, create_handle, destroy_handle)

bool is_on_host(hone_handle handle);

/* The same sequence in every run. */
int64_t random_below(int64_t bound);
double complex random_entry(void);

bool type_is_complex(enum type type);
size_t type_bytes(enum type type);
double type_epsilon(enum type type);

/* The text lasts until the next call. */
const char *call_function_name(struct call call);
hone_status call_potrf(hone_handle handle, struct call call);

void *copy_to_device(hone_handle handle, const void *host, size_t bytes);
void move_to_host(hone_handle handle, void *host, void *device, size_t bytes);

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
