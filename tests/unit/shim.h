/* For libraries that are preloaded into a Fortran program, and send its calls to hone. Each call prints
 * "hone NAME" on the error stream, so that a test can count them. HONE_SHIM_SPOILS names a function whose
 * answer is to be spoiled. */
#ifndef HONE_SHIM_H
#define HONE_SHIM_H

#include <hone.h>

#include <complex.h>

#pragma GCC visibility push(hidden)

extern hone_handle handle;

/* Ends the program if a call has failed. */
void require(hone_status status);

/* Returns 1 if the answer is to be spoiled, else 0. */
int begin(const char *name);

struct on_device {
    void *device;
    size_t bytes;
};

struct on_device upload_bytes(const void *host, size_t bytes);

/* `host` is NULL for an input. */
void finish(struct on_device array, void *host);

#pragma GCC visibility pop

typedef float real_s, element_s;
typedef double real_d, element_d;
typedef float complex element_c;
typedef double complex element_z;

#endif
