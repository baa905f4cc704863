/* Calls of any level-1 function, in any form and pointer mode, with their arrays kept on the host. */
#ifndef HONE_LEVEL1_JOB_H
#define HONE_LEVEL1_JOB_H

#include "on_device.h"

enum routine { ASUM, NRM2, IAMAX, IAMIN, DOT, DOTC, ROT, ROT_REAL_SINE, ROTM, ROTG, ROTMG };
enum { MOST_ARRAYS = 5 };

/* Vectors are always on the device. The others follow the pointer mode: scalars take the call's form, results
 * lie side by side, and what is shared serves the whole batch. */
enum role { VECTOR, SCALARS, RESULTS, SHARED };

struct array {
    const char *name;
    enum role role;
    enum type type;
    bool is_index;
    int64_t length, increment, stride;
    size_t bytes;
    unsigned char *elements; /* the host's copy */
    void *placed, *pointers; /* where the call finds the elements, and the pointers to its items */
    void *argument;
};

struct job {
    const struct function *function;
    enum form form;
    int64_t n, count;
    size_t array_count;
    struct array arrays[MOST_ARRAYS]; /* in the order of the arguments */
};

struct function {
    const char *name; /* as in "isamax" */
    enum routine routine;
    enum type type;
    hone_status (*call)(hone_handle handle, const struct job *job);
};

/* Ends with a NULL name. */
extern const struct function level1_functions[];
const struct function *function_named(const char *name);

/* Unit increments and no gaps, which may be changed until job_allocate. */
struct job job_describe(const struct function *function, enum form form, int64_t n, int64_t count);

/* Every element starts as random, gaps included. */
void job_allocate(struct job *job);
void job_destroy(struct job *job);

/* Element i, from 0, as BLAS counts them. */
double complex job_get(const struct job *job, size_t array, int64_t item, int64_t i);
void job_set(struct job *job, size_t array, int64_t item, int64_t i, double complex value);

/* Puts each array where the handle's pointer mode wants it; the second brings them back. */
void job_place(hone_handle handle, struct job *job);
void job_collect(hone_handle handle, struct job *job);

/* Both around the call, which must succeed. */
void job_run(hone_handle handle, struct job *job);

/* The text lasts until the next call. */
const char *job_function_name(const struct job *job);

/* Fails the test unless the element is within `tolerance` of `expected`, or both are NaN. */
void job_expect(hone_handle handle, const struct job *job, size_t array, int64_t item, int64_t i,
                double complex expected, double tolerance);

hone_pointer_mode pointer_mode_of(hone_handle handle);

/* Runs `check` on every function, in each form and pointer mode. */
void for_every_function(hone_handle handle,
                        void (*check)(hone_handle handle, const struct function *function, enum form form));

#endif
