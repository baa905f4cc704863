/* hone: tuned and checked GPU kernels. Link with -lhone.
 *
 * Calls are asynchronous on the handle's stream unless they say otherwise. Handles are independent: use
 * one per thread. A call that is refused changes neither the handle's settings nor the caller's data. */
#ifndef HONE_H
#define HONE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Values below 100 are those of rocBLAS. */
typedef enum hone_status {
    HONE_SUCCESS = 0,
    HONE_INVALID_HANDLE = 1,
    HONE_INVALID_POINTER = 3,
    HONE_INVALID_SIZE = 4,
    HONE_MEMORY_ERROR = 5,
    HONE_INVALID_VALUE = 11,
    HONE_NO_CODE = 15,             /* the library has no kernel for this device, routine or shape */
    HONE_DEVICE_UNAVAILABLE = 100, /* the device is absent, or present but unusable */
    HONE_DEVICE_ERROR = 101,       /* the driver or a kernel failed */
    HONE_INVALID_PACK = 102        /* the library's kernels are damaged */
} hone_status;

typedef enum hone_fill { HONE_UPPER = 121, HONE_LOWER = 122 } hone_fill;
typedef enum hone_pointer_mode { HONE_POINTER_HOST = 0, HONE_POINTER_DEVICE = 1 } hone_pointer_mode;

/* Laid out like C's and C++'s complex types, and like those of HIP and CUDA. */
typedef struct hone_float_complex {
    float re, im;
} hone_float_complex;

typedef struct hone_double_complex {
    double re, im;
} hone_double_complex;

typedef struct hone_context *hone_handle;

/* Opens the calling thread's current GPU, or the host executor if there is no GPU. HONE_DEVICE overrides
 * the choice. On failure *handle is NULL and hone_last_error(NULL) says why. */
hone_status hone_create(hone_handle *handle);

/* Opens "host", "hip:N" or "cuda:N". NULL chooses as hone_create does. */
hone_status hone_create_on(hone_handle *handle, const char *device);

/* Waits for the device and unloads the handle's kernels, so graphs that captured them end here too. */
hone_status hone_destroy(hone_handle handle);

/* Why the last failed call on the handle failed; for NULL, the last one on this thread that had no
 * handle. Never NULL. The text lasts until the next such failure. */
const char *hone_last_error(hone_handle handle);

const char *hone_status_name(hone_status status);
const char *hone_version(void);

/* "host", "hip:N" or "cuda:N". */
const char *hone_device_name(hone_handle handle);

/* The kernel that the last routine launched, and why: "measured", "carried", "baseline" or "forced".
 * Both are "" before the first launch. */
const char *hone_last_variant(hone_handle handle);
const char *hone_last_provenance(hone_handle handle);

/* `stream` is a hipStream_t or cudaStream_t; NULL is the default stream. The host executor ignores it. */
hone_status hone_set_stream(hone_handle handle, void *stream);
hone_status hone_get_stream(hone_handle handle, void **stream);

/* Waits for the handle's stream. */
hone_status hone_synchronize(hone_handle handle);

/* Where scalars passed by pointer live. A solver's `info` is always in device memory. */
hone_status hone_set_pointer_mode(hone_handle handle, hone_pointer_mode mode);
hone_status hone_get_pointer_mode(hone_handle handle, hone_pointer_mode *mode);

/* Device memory, for programs that use neither HIP nor CUDA themselves. The copies are ordered on the
 * handle's stream and return when they are complete. */
hone_status hone_malloc(hone_handle handle, void **pointer, size_t bytes);
hone_status hone_free(hone_handle handle, void *pointer);
hone_status hone_upload(hone_handle handle, void *device, const void *host, size_t bytes);
hone_status hone_download(hone_handle handle, void *host, const void *device, size_t bytes);

/* Cholesky factorisation in place: A = L L^H (HONE_LOWER) or A = U^H U (HONE_UPPER).
 *
 * A is n x n and column-major. The other triangle and the padding are neither read nor written, and the
 * imaginary part of the diagonal is ignored. `info` has one int per matrix: 0, or the position k (from 1)
 * of the first pivot that is not positive and finite. The leading k - 1 rows and columns then hold their
 * factor, and the rest of the triangle is unspecified.
 *
 * All arrays are in device memory, the _batched forms' array of pointers too. `stride` is in elements. */
hone_status hone_spotrf(hone_handle handle, hone_fill uplo, int64_t n, float *A, int64_t lda, int *info);
hone_status hone_dpotrf(hone_handle handle, hone_fill uplo, int64_t n, double *A, int64_t lda, int *info);
hone_status hone_cpotrf(hone_handle handle, hone_fill uplo, int64_t n, hone_float_complex *A, int64_t lda,
                        int *info);
hone_status hone_zpotrf(hone_handle handle, hone_fill uplo, int64_t n, hone_double_complex *A, int64_t lda,
                        int *info);

hone_status hone_spotrf_batched(hone_handle handle, hone_fill uplo, int64_t n, float *const A[], int64_t lda,
                                int *info, int64_t batch_count);
hone_status hone_dpotrf_batched(hone_handle handle, hone_fill uplo, int64_t n, double *const A[], int64_t lda,
                                int *info, int64_t batch_count);
hone_status hone_cpotrf_batched(hone_handle handle, hone_fill uplo, int64_t n, hone_float_complex *const A[],
                                int64_t lda, int *info, int64_t batch_count);
hone_status hone_zpotrf_batched(hone_handle handle, hone_fill uplo, int64_t n, hone_double_complex *const A[],
                                int64_t lda, int *info, int64_t batch_count);

hone_status hone_spotrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, float *A, int64_t lda,
                                        int64_t stride, int *info, int64_t batch_count);
hone_status hone_dpotrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, double *A, int64_t lda,
                                        int64_t stride, int *info, int64_t batch_count);
hone_status hone_cpotrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, hone_float_complex *A,
                                        int64_t lda, int64_t stride, int *info, int64_t batch_count);
hone_status hone_zpotrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, hone_double_complex *A,
                                        int64_t lda, int64_t stride, int *info, int64_t batch_count);

#ifdef __cplusplus
}
#endif

#endif
