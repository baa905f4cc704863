/* Systems of equations in any type and layout, and calls of the solvers on them through the public interface.
 */
#ifndef HONE_SOLVER_JOB_H
#define HONE_SOLVER_JOB_H

#include "on_device.h"

enum solver { POTRF, POTRS, SYTRF, SYTRS, SOLVERS };

/* Names a function and gives its arguments. A function ignores those that it lacks. */
struct solver_call {
    enum solver solver;
    enum type type;
    enum form form;
    hone_fill uplo;
    int64_t n, nrhs, count, lda, ldb, stride_a, stride_b, stride_ipiv;
    void *a, *b;
    int64_t *ipiv;
    int *info;
};

/* The text lasts until the next call. */
const char *solver_function_name(struct solver_call call);
hone_status call_solver(hone_handle handle, struct solver_call call);

enum { MATRIX, SIDES, PIVOTS, INFOS, SYSTEM_ARRAYS };

/* The host's copy of a call's operands. Items lie a stride apart in every form; with a negative one the first
 * lies last. */
struct system {
    struct solver_call call;
    struct system_array {
        unsigned char *bytes;
        int64_t size, element, step, first; /* in bytes */
    } arrays[SYSTEM_ARRAYS];
};

/* Sizes must be positive. Every element of A and B starts as random, padding included. */
struct system system_create(struct solver_call call);
void system_destroy(struct system *system);

/* Entry (i, j), from 0, of an item of one of the arrays. */
void *system_entry(const struct system *system, int array, int64_t item, int64_t i, int64_t j);
double complex system_get(const struct system *system, int array, int64_t item, int64_t i, int64_t j);
void system_set(struct system *system, int array, int64_t item, int64_t i, int64_t j, double complex value);

/* Runs a solver on the device. Fails the test if the call fails, or writes anything but its outputs. */
void system_run(hone_handle handle, struct system *system, enum solver solver);

/* Likewise, but the call may fail if it writes nothing at all. */
hone_status system_try(hone_handle handle, struct system *system, enum solver solver);

/* Fails the test unless error <= bound, saying which call went wrong. */
void system_expect_within(hone_handle handle, const struct system *system, const char *what, double error,
                          double bound);

#endif
