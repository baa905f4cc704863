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
    HONE_CHECK_NUMERICS_FAIL = 13, /* see hone_set_check_numerics */
    HONE_NO_CODE = 15,             /* the library has no kernel for this device, routine or shape */
    HONE_DEVICE_UNAVAILABLE = 100, /* the device is absent, or present but unusable */
    HONE_DEVICE_ERROR = 101,       /* the driver or a kernel failed */
    HONE_INVALID_PACK = 102        /* a pack of kernels is damaged, or cannot be read */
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

/* Waits for the device and unloads the handle's kernels, so graphs that captured them end here too.
   The handle is destroyed even if the status says that its trace could not be written. */
hone_status hone_destroy(hone_handle handle);

/* Why the last failed call on the handle failed; for NULL, the last one on this thread that had no
 * handle. Never NULL. The text lasts until the next such failure. */
const char *hone_last_error(hone_handle handle);

const char *hone_status_name(hone_status status);

/* The release and the build id of this library and its linked kernels, as in "0.1.0+0123456789abcdef". */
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

/* Where scalars and results that are passed by pointer live; a new handle has HONE_POINTER_HOST. No routine
 * changes it. A solver's `info` is always in device memory. */
hone_status hone_set_pointer_mode(hone_handle handle, hone_pointer_mode mode);
hone_status hone_get_pointer_mode(hone_handle handle, hone_pointer_mode *mode);

/* Sets a pointer mode until the scope ends, and then puts back the one before it:
 *
 *     HONE_POINTER_MODE_GUARD(guard, handle, HONE_POINTER_DEVICE);
 *
 * Guards nest, and hold on any return. C that an exception may pass through needs -fexceptions. If the mode
 * cannot be set, `guard.status` says so and the guard does nothing. In C++ it is a hone::pointer_mode_guard;
 * other languages call the two functions. */
typedef struct hone_pointer_mode_scope {
    hone_handle handle;
    hone_pointer_mode previous;
    hone_status status;
} hone_pointer_mode_scope;

hone_pointer_mode_scope hone_enter_pointer_mode(hone_handle handle, hone_pointer_mode mode);
void hone_leave_pointer_mode(const hone_pointer_mode_scope *scope);

#ifdef __cplusplus
#define HONE_POINTER_MODE_GUARD(name, handle, mode) const ::hone::pointer_mode_guard name(handle, mode)
#else
#define HONE_POINTER_MODE_GUARD(name, handle, mode)                                                          \
    const hone_pointer_mode_scope name __attribute__((cleanup(hone_leave_pointer_mode), unused)) =           \
        hone_enter_pointer_mode(handle, mode)
#endif

/* Checks of the numbers in every call on a handle. A new handle has those that HONE_CHECK_NUMERICS names.
 * With any of them on, calls allocate and wait for the stream, and are refused during a graph's capture. */
typedef enum hone_check_numerics {
    HONE_CHECK_NONE = 0,

    /* Scans inputs and outputs for NaN, Inf and denormals, and warns. */
    HONE_CHECK_WARN = 2,

    /* Likewise, but the call fails with HONE_CHECK_NUMERICS_FAIL and leaves its outputs as they were. */
    HONE_CHECK_FAIL = 4,

    /* Checks the result. If it is wrong and the baseline's is right, the call gives the baseline's and warns,
     * and no handle of this process uses the variant again. If neither passes, the first stands, with a
     * warning; together with HONE_CHECK_FAIL the call then fails. */
    HONE_CHECK_VERIFY = 8
} hone_check_numerics;

/* `checks` is any of the above, joined with |. */
hone_status hone_set_check_numerics(hone_handle handle, int checks);
hone_status hone_get_check_numerics(hone_handle handle, int *checks);

/* Warnings go to stderr. This is the last since the checks were set, or "". */
const char *hone_last_warning(hone_handle handle);

/* Device memory, for programs that use neither HIP nor CUDA themselves. The copies are ordered on the
 * handle's stream and return when they are complete. */
hone_status hone_malloc(hone_handle handle, void **pointer, size_t bytes);
hone_status hone_free(hone_handle handle, void *pointer);
hone_status hone_upload(hone_handle handle, void *device, const void *host, size_t bytes);
hone_status hone_download(hone_handle handle, void *host, const void *device, size_t bytes);

/* Level 1. x and y are vectors of n elements in device memory, the _batched forms' arrays of pointers too.
 * Increments and strides are in elements. Every other pointer is where the pointer mode says. A reduction
 * writes one result per item; in host pointer mode it waits for the stream. */

/* The sum of |re| + |im|. It is 0 if n <= 0 or incx <= 0. */
hone_status hone_sasum(hone_handle handle, int64_t n, const float *x, int64_t incx, float *result);
hone_status hone_dasum(hone_handle handle, int64_t n, const double *x, int64_t incx, double *result);
hone_status hone_scasum(hone_handle handle, int64_t n, const hone_float_complex *x, int64_t incx,
                        float *result);
hone_status hone_dzasum(hone_handle handle, int64_t n, const hone_double_complex *x, int64_t incx,
                        double *result);

hone_status hone_sasum_batched(hone_handle handle, int64_t n, const float *const x[], int64_t incx,
                               int64_t batch_count, float *result);
hone_status hone_dasum_batched(hone_handle handle, int64_t n, const double *const x[], int64_t incx,
                               int64_t batch_count, double *result);
hone_status hone_scasum_batched(hone_handle handle, int64_t n, const hone_float_complex *const x[],
                                int64_t incx, int64_t batch_count, float *result);
hone_status hone_dzasum_batched(hone_handle handle, int64_t n, const hone_double_complex *const x[],
                                int64_t incx, int64_t batch_count, double *result);

hone_status hone_sasum_strided_batched(hone_handle handle, int64_t n, const float *x, int64_t incx,
                                       int64_t stride_x, int64_t batch_count, float *result);
hone_status hone_dasum_strided_batched(hone_handle handle, int64_t n, const double *x, int64_t incx,
                                       int64_t stride_x, int64_t batch_count, double *result);
hone_status hone_scasum_strided_batched(hone_handle handle, int64_t n, const hone_float_complex *x,
                                        int64_t incx, int64_t stride_x, int64_t batch_count, float *result);
hone_status hone_dzasum_strided_batched(hone_handle handle, int64_t n, const hone_double_complex *x,
                                        int64_t incx, int64_t stride_x, int64_t batch_count, double *result);

/* The Euclidean norm, which neither overflows nor underflows when the answer fits. It is NaN if any element
 * is, and 0 if n <= 0 or incx <= 0. */
hone_status hone_snrm2(hone_handle handle, int64_t n, const float *x, int64_t incx, float *result);
hone_status hone_dnrm2(hone_handle handle, int64_t n, const double *x, int64_t incx, double *result);
hone_status hone_scnrm2(hone_handle handle, int64_t n, const hone_float_complex *x, int64_t incx,
                        float *result);
hone_status hone_dznrm2(hone_handle handle, int64_t n, const hone_double_complex *x, int64_t incx,
                        double *result);

hone_status hone_snrm2_batched(hone_handle handle, int64_t n, const float *const x[], int64_t incx,
                               int64_t batch_count, float *result);
hone_status hone_dnrm2_batched(hone_handle handle, int64_t n, const double *const x[], int64_t incx,
                               int64_t batch_count, double *result);
hone_status hone_scnrm2_batched(hone_handle handle, int64_t n, const hone_float_complex *const x[],
                                int64_t incx, int64_t batch_count, float *result);
hone_status hone_dznrm2_batched(hone_handle handle, int64_t n, const hone_double_complex *const x[],
                                int64_t incx, int64_t batch_count, double *result);

hone_status hone_snrm2_strided_batched(hone_handle handle, int64_t n, const float *x, int64_t incx,
                                       int64_t stride_x, int64_t batch_count, float *result);
hone_status hone_dnrm2_strided_batched(hone_handle handle, int64_t n, const double *x, int64_t incx,
                                       int64_t stride_x, int64_t batch_count, double *result);
hone_status hone_scnrm2_strided_batched(hone_handle handle, int64_t n, const hone_float_complex *x,
                                        int64_t incx, int64_t stride_x, int64_t batch_count, float *result);
hone_status hone_dznrm2_strided_batched(hone_handle handle, int64_t n, const hone_double_complex *x,
                                        int64_t incx, int64_t stride_x, int64_t batch_count, double *result);

/* The position, from 1, of the largest |re| + |im|. Ties go to the lowest position, and the first NaN wins.
 * It is 0 if n <= 0 or incx <= 0. */
hone_status hone_isamax(hone_handle handle, int64_t n, const float *x, int64_t incx, int64_t *result);
hone_status hone_idamax(hone_handle handle, int64_t n, const double *x, int64_t incx, int64_t *result);
hone_status hone_icamax(hone_handle handle, int64_t n, const hone_float_complex *x, int64_t incx,
                        int64_t *result);
hone_status hone_izamax(hone_handle handle, int64_t n, const hone_double_complex *x, int64_t incx,
                        int64_t *result);

hone_status hone_isamax_batched(hone_handle handle, int64_t n, const float *const x[], int64_t incx,
                                int64_t batch_count, int64_t *result);
hone_status hone_idamax_batched(hone_handle handle, int64_t n, const double *const x[], int64_t incx,
                                int64_t batch_count, int64_t *result);
hone_status hone_icamax_batched(hone_handle handle, int64_t n, const hone_float_complex *const x[],
                                int64_t incx, int64_t batch_count, int64_t *result);
hone_status hone_izamax_batched(hone_handle handle, int64_t n, const hone_double_complex *const x[],
                                int64_t incx, int64_t batch_count, int64_t *result);

hone_status hone_isamax_strided_batched(hone_handle handle, int64_t n, const float *x, int64_t incx,
                                        int64_t stride_x, int64_t batch_count, int64_t *result);
hone_status hone_idamax_strided_batched(hone_handle handle, int64_t n, const double *x, int64_t incx,
                                        int64_t stride_x, int64_t batch_count, int64_t *result);
hone_status hone_icamax_strided_batched(hone_handle handle, int64_t n, const hone_float_complex *x,
                                        int64_t incx, int64_t stride_x, int64_t batch_count, int64_t *result);
hone_status hone_izamax_strided_batched(hone_handle handle, int64_t n, const hone_double_complex *x,
                                        int64_t incx, int64_t stride_x, int64_t batch_count, int64_t *result);

/* Likewise for the smallest. Here too the first NaN wins. */
hone_status hone_isamin(hone_handle handle, int64_t n, const float *x, int64_t incx, int64_t *result);
hone_status hone_idamin(hone_handle handle, int64_t n, const double *x, int64_t incx, int64_t *result);
hone_status hone_icamin(hone_handle handle, int64_t n, const hone_float_complex *x, int64_t incx,
                        int64_t *result);
hone_status hone_izamin(hone_handle handle, int64_t n, const hone_double_complex *x, int64_t incx,
                        int64_t *result);

hone_status hone_isamin_batched(hone_handle handle, int64_t n, const float *const x[], int64_t incx,
                                int64_t batch_count, int64_t *result);
hone_status hone_idamin_batched(hone_handle handle, int64_t n, const double *const x[], int64_t incx,
                                int64_t batch_count, int64_t *result);
hone_status hone_icamin_batched(hone_handle handle, int64_t n, const hone_float_complex *const x[],
                                int64_t incx, int64_t batch_count, int64_t *result);
hone_status hone_izamin_batched(hone_handle handle, int64_t n, const hone_double_complex *const x[],
                                int64_t incx, int64_t batch_count, int64_t *result);

hone_status hone_isamin_strided_batched(hone_handle handle, int64_t n, const float *x, int64_t incx,
                                        int64_t stride_x, int64_t batch_count, int64_t *result);
hone_status hone_idamin_strided_batched(hone_handle handle, int64_t n, const double *x, int64_t incx,
                                        int64_t stride_x, int64_t batch_count, int64_t *result);
hone_status hone_icamin_strided_batched(hone_handle handle, int64_t n, const hone_float_complex *x,
                                        int64_t incx, int64_t stride_x, int64_t batch_count, int64_t *result);
hone_status hone_izamin_strided_batched(hone_handle handle, int64_t n, const hone_double_complex *x,
                                        int64_t incx, int64_t stride_x, int64_t batch_count, int64_t *result);

/* The sum of x[i] y[i]; dotc conjugates x. It is 0 if n <= 0. A negative increment walks its vector from
 * the far end, and an increment of 0 repeats one element. */
hone_status hone_sdot(hone_handle handle, int64_t n, const float *x, int64_t incx, const float *y,
                      int64_t incy, float *result);
hone_status hone_ddot(hone_handle handle, int64_t n, const double *x, int64_t incx, const double *y,
                      int64_t incy, double *result);
hone_status hone_cdotu(hone_handle handle, int64_t n, const hone_float_complex *x, int64_t incx,
                       const hone_float_complex *y, int64_t incy, hone_float_complex *result);
hone_status hone_zdotu(hone_handle handle, int64_t n, const hone_double_complex *x, int64_t incx,
                       const hone_double_complex *y, int64_t incy, hone_double_complex *result);
hone_status hone_cdotc(hone_handle handle, int64_t n, const hone_float_complex *x, int64_t incx,
                       const hone_float_complex *y, int64_t incy, hone_float_complex *result);
hone_status hone_zdotc(hone_handle handle, int64_t n, const hone_double_complex *x, int64_t incx,
                       const hone_double_complex *y, int64_t incy, hone_double_complex *result);

hone_status hone_sdot_batched(hone_handle handle, int64_t n, const float *const x[], int64_t incx,
                              const float *const y[], int64_t incy, int64_t batch_count, float *result);
hone_status hone_ddot_batched(hone_handle handle, int64_t n, const double *const x[], int64_t incx,
                              const double *const y[], int64_t incy, int64_t batch_count, double *result);
hone_status hone_cdotu_batched(hone_handle handle, int64_t n, const hone_float_complex *const x[],
                               int64_t incx, const hone_float_complex *const y[], int64_t incy,
                               int64_t batch_count, hone_float_complex *result);
hone_status hone_zdotu_batched(hone_handle handle, int64_t n, const hone_double_complex *const x[],
                               int64_t incx, const hone_double_complex *const y[], int64_t incy,
                               int64_t batch_count, hone_double_complex *result);
hone_status hone_cdotc_batched(hone_handle handle, int64_t n, const hone_float_complex *const x[],
                               int64_t incx, const hone_float_complex *const y[], int64_t incy,
                               int64_t batch_count, hone_float_complex *result);
hone_status hone_zdotc_batched(hone_handle handle, int64_t n, const hone_double_complex *const x[],
                               int64_t incx, const hone_double_complex *const y[], int64_t incy,
                               int64_t batch_count, hone_double_complex *result);

hone_status hone_sdot_strided_batched(hone_handle handle, int64_t n, const float *x, int64_t incx,
                                      int64_t stride_x, const float *y, int64_t incy, int64_t stride_y,
                                      int64_t batch_count, float *result);
hone_status hone_ddot_strided_batched(hone_handle handle, int64_t n, const double *x, int64_t incx,
                                      int64_t stride_x, const double *y, int64_t incy, int64_t stride_y,
                                      int64_t batch_count, double *result);
hone_status hone_cdotu_strided_batched(hone_handle handle, int64_t n, const hone_float_complex *x,
                                       int64_t incx, int64_t stride_x, const hone_float_complex *y,
                                       int64_t incy, int64_t stride_y, int64_t batch_count,
                                       hone_float_complex *result);
hone_status hone_zdotu_strided_batched(hone_handle handle, int64_t n, const hone_double_complex *x,
                                       int64_t incx, int64_t stride_x, const hone_double_complex *y,
                                       int64_t incy, int64_t stride_y, int64_t batch_count,
                                       hone_double_complex *result);
hone_status hone_cdotc_strided_batched(hone_handle handle, int64_t n, const hone_float_complex *x,
                                       int64_t incx, int64_t stride_x, const hone_float_complex *y,
                                       int64_t incy, int64_t stride_y, int64_t batch_count,
                                       hone_float_complex *result);
hone_status hone_zdotc_strided_batched(hone_handle handle, int64_t n, const hone_double_complex *x,
                                       int64_t incx, int64_t stride_x, const hone_double_complex *y,
                                       int64_t incy, int64_t stride_y, int64_t batch_count,
                                       hone_double_complex *result);

/* (x, y) becomes (c x + s y, c y - conj(s) x), with one c and s for the whole batch. Increments are as in
 * dot; with an increment of 0 the answer is that of a serial loop. */
hone_status hone_srot(hone_handle handle, int64_t n, float *x, int64_t incx, float *y, int64_t incy,
                      const float *c, const float *s);
hone_status hone_drot(hone_handle handle, int64_t n, double *x, int64_t incx, double *y, int64_t incy,
                      const double *c, const double *s);
hone_status hone_crot(hone_handle handle, int64_t n, hone_float_complex *x, int64_t incx,
                      hone_float_complex *y, int64_t incy, const float *c, const hone_float_complex *s);
hone_status hone_zrot(hone_handle handle, int64_t n, hone_double_complex *x, int64_t incx,
                      hone_double_complex *y, int64_t incy, const double *c, const hone_double_complex *s);
hone_status hone_csrot(hone_handle handle, int64_t n, hone_float_complex *x, int64_t incx,
                       hone_float_complex *y, int64_t incy, const float *c, const float *s);
hone_status hone_zdrot(hone_handle handle, int64_t n, hone_double_complex *x, int64_t incx,
                       hone_double_complex *y, int64_t incy, const double *c, const double *s);

hone_status hone_srot_batched(hone_handle handle, int64_t n, float *const x[], int64_t incx, float *const y[],
                              int64_t incy, const float *c, const float *s, int64_t batch_count);
hone_status hone_drot_batched(hone_handle handle, int64_t n, double *const x[], int64_t incx,
                              double *const y[], int64_t incy, const double *c, const double *s,
                              int64_t batch_count);
hone_status hone_crot_batched(hone_handle handle, int64_t n, hone_float_complex *const x[], int64_t incx,
                              hone_float_complex *const y[], int64_t incy, const float *c,
                              const hone_float_complex *s, int64_t batch_count);
hone_status hone_zrot_batched(hone_handle handle, int64_t n, hone_double_complex *const x[], int64_t incx,
                              hone_double_complex *const y[], int64_t incy, const double *c,
                              const hone_double_complex *s, int64_t batch_count);
hone_status hone_csrot_batched(hone_handle handle, int64_t n, hone_float_complex *const x[], int64_t incx,
                               hone_float_complex *const y[], int64_t incy, const float *c, const float *s,
                               int64_t batch_count);
hone_status hone_zdrot_batched(hone_handle handle, int64_t n, hone_double_complex *const x[], int64_t incx,
                               hone_double_complex *const y[], int64_t incy, const double *c, const double *s,
                               int64_t batch_count);

hone_status hone_srot_strided_batched(hone_handle handle, int64_t n, float *x, int64_t incx, int64_t stride_x,
                                      float *y, int64_t incy, int64_t stride_y, const float *c,
                                      const float *s, int64_t batch_count);
hone_status hone_drot_strided_batched(hone_handle handle, int64_t n, double *x, int64_t incx,
                                      int64_t stride_x, double *y, int64_t incy, int64_t stride_y,
                                      const double *c, const double *s, int64_t batch_count);
hone_status hone_crot_strided_batched(hone_handle handle, int64_t n, hone_float_complex *x, int64_t incx,
                                      int64_t stride_x, hone_float_complex *y, int64_t incy, int64_t stride_y,
                                      const float *c, const hone_float_complex *s, int64_t batch_count);
hone_status hone_zrot_strided_batched(hone_handle handle, int64_t n, hone_double_complex *x, int64_t incx,
                                      int64_t stride_x, hone_double_complex *y, int64_t incy,
                                      int64_t stride_y, const double *c, const hone_double_complex *s,
                                      int64_t batch_count);
hone_status hone_csrot_strided_batched(hone_handle handle, int64_t n, hone_float_complex *x, int64_t incx,
                                       int64_t stride_x, hone_float_complex *y, int64_t incy,
                                       int64_t stride_y, const float *c, const float *s, int64_t batch_count);
hone_status hone_zdrot_strided_batched(hone_handle handle, int64_t n, hone_double_complex *x, int64_t incx,
                                       int64_t stride_x, hone_double_complex *y, int64_t incy,
                                       int64_t stride_y, const double *c, const double *s,
                                       int64_t batch_count);

/* (x, y) becomes (h11 x + h12 y, h21 x + h22 y), for each item's param = (flag, h11, h21, h12, h22). Flag 0
 * implies h11 = h22 = 1, flag 1 implies h12 = 1 and h21 = -1, and flag -2 is the identity. Increments are as
 * in rot. In host pointer mode a batch with several params waits for the stream. */
hone_status hone_srotm(hone_handle handle, int64_t n, float *x, int64_t incx, float *y, int64_t incy,
                       const float *param);
hone_status hone_drotm(hone_handle handle, int64_t n, double *x, int64_t incx, double *y, int64_t incy,
                       const double *param);

hone_status hone_srotm_batched(hone_handle handle, int64_t n, float *const x[], int64_t incx,
                               float *const y[], int64_t incy, const float *const param[],
                               int64_t batch_count);
hone_status hone_drotm_batched(hone_handle handle, int64_t n, double *const x[], int64_t incx,
                               double *const y[], int64_t incy, const double *const param[],
                               int64_t batch_count);

hone_status hone_srotm_strided_batched(hone_handle handle, int64_t n, float *x, int64_t incx,
                                       int64_t stride_x, float *y, int64_t incy, int64_t stride_y,
                                       const float *param, int64_t stride_param, int64_t batch_count);
hone_status hone_drotm_strided_batched(hone_handle handle, int64_t n, double *x, int64_t incx,
                                       int64_t stride_x, double *y, int64_t incy, int64_t stride_y,
                                       const double *param, int64_t stride_param, int64_t batch_count);

/* The c and s with which rot takes (a, b) to (r, 0). Nothing overflows or underflows when the answer fits.
 * a becomes r.
 *
 * Real: r has the sign of a if |a| > |b|, else of b. b becomes z: s if |a| > |b|, else 1 / c, or 1 if c = 0.
 * (0, 0) gives c = 1 and s = r = z = 0. Complex: b is kept, and a = 0 gives c = 0, s = 1 and r = b.
 *
 * In host pointer mode this runs on the CPU and does not wait for the stream; the _batched forms' arrays of
 * pointers are then on the host too. */
hone_status hone_srotg(hone_handle handle, float *a, float *b, float *c, float *s);
hone_status hone_drotg(hone_handle handle, double *a, double *b, double *c, double *s);
hone_status hone_crotg(hone_handle handle, hone_float_complex *a, hone_float_complex *b, float *c,
                       hone_float_complex *s);
hone_status hone_zrotg(hone_handle handle, hone_double_complex *a, hone_double_complex *b, double *c,
                       hone_double_complex *s);

hone_status hone_srotg_batched(hone_handle handle, float *const a[], float *const b[], float *const c[],
                               float *const s[], int64_t batch_count);
hone_status hone_drotg_batched(hone_handle handle, double *const a[], double *const b[], double *const c[],
                               double *const s[], int64_t batch_count);
hone_status hone_crotg_batched(hone_handle handle, hone_float_complex *const a[],
                               hone_float_complex *const b[], float *const c[], hone_float_complex *const s[],
                               int64_t batch_count);
hone_status hone_zrotg_batched(hone_handle handle, hone_double_complex *const a[],
                               hone_double_complex *const b[], double *const c[],
                               hone_double_complex *const s[], int64_t batch_count);

hone_status hone_srotg_strided_batched(hone_handle handle, float *a, int64_t stride_a, float *b,
                                       int64_t stride_b, float *c, int64_t stride_c, float *s,
                                       int64_t stride_s, int64_t batch_count);
hone_status hone_drotg_strided_batched(hone_handle handle, double *a, int64_t stride_a, double *b,
                                       int64_t stride_b, double *c, int64_t stride_c, double *s,
                                       int64_t stride_s, int64_t batch_count);
hone_status hone_crotg_strided_batched(hone_handle handle, hone_float_complex *a, int64_t stride_a,
                                       hone_float_complex *b, int64_t stride_b, float *c, int64_t stride_c,
                                       hone_float_complex *s, int64_t stride_s, int64_t batch_count);
hone_status hone_zrotg_strided_batched(hone_handle handle, hone_double_complex *a, int64_t stride_a,
                                       hone_double_complex *b, int64_t stride_b, double *c, int64_t stride_c,
                                       hone_double_complex *s, int64_t stride_s, int64_t batch_count);

/* The param with which rotm takes (x1, y1), weighted by the roots of d1 and d2, to (x1, 0); d1, d2 and x1
 * are updated. Entries of param that the flag implies are not written. d1 < 0 gives flag -1 and zeros. Host
 * pointer mode is as in rotg. */
hone_status hone_srotmg(hone_handle handle, float *d1, float *d2, float *x1, const float *y1, float *param);
hone_status hone_drotmg(hone_handle handle, double *d1, double *d2, double *x1, const double *y1,
                        double *param);

hone_status hone_srotmg_batched(hone_handle handle, float *const d1[], float *const d2[], float *const x1[],
                                const float *const y1[], float *const param[], int64_t batch_count);
hone_status hone_drotmg_batched(hone_handle handle, double *const d1[], double *const d2[],
                                double *const x1[], const double *const y1[], double *const param[],
                                int64_t batch_count);

hone_status hone_srotmg_strided_batched(hone_handle handle, float *d1, int64_t stride_d1, float *d2,
                                        int64_t stride_d2, float *x1, int64_t stride_x1, const float *y1,
                                        int64_t stride_y1, float *param, int64_t stride_param,
                                        int64_t batch_count);
hone_status hone_drotmg_strided_batched(hone_handle handle, double *d1, int64_t stride_d1, double *d2,
                                        int64_t stride_d2, double *x1, int64_t stride_x1, const double *y1,
                                        int64_t stride_y1, double *param, int64_t stride_param,
                                        int64_t batch_count);

/* Conversions between dense and sparse matrices. The structs are on the host, and the arrays in device
 * memory. */

typedef enum hone_value_type { HONE_F32, HONE_F64, HONE_C32, HONE_C64, HONE_F16, HONE_BF16 } hone_value_type;
typedef enum hone_index_type { HONE_I32, HONE_I64 } hone_index_type;
typedef enum hone_order { HONE_ROW_MAJOR, HONE_COLUMN_MAJOR } hone_order;
typedef enum hone_direction { HONE_PER_ROW, HONE_PER_COLUMN } hone_direction;

/* With b the block size, and the base added to every offset and index:
 *
 *   format        offsets       row_indices   indices                           values
 *   CSR           rows + 1                    nnz columns                       nnz
 *   CSC           columns + 1                 nnz rows                          nnz
 *   COO                         nnz           nnz columns                       nnz
 *   COO_AOS                                   nnz pairs of row and column       nnz
 *   ELL                                       ell_cols x rows; padding is -1    ell_cols x rows
 *   BLOCKED_ELL                               ceil(rows / b) x (ell_cols / b)   rows x ell_cols
 *                                             block columns; padding is base - 1
 *
 * Where there are two factors, the second runs fastest. Padding has the value +0. */
typedef enum hone_format {
    HONE_COO,
    HONE_COO_AOS,
    HONE_CSR,
    HONE_CSC,
    HONE_ELL,
    HONE_BLOCKED_ELL
} hone_format;

typedef struct hone_dense_matrix {
    hone_value_type type;
    hone_order order;
    int64_t rows, columns, ld;
    void *values;
} hone_dense_matrix;

/* `length` is the number of elements that there is room for. */
typedef struct hone_array {
    void *data;
    int64_t length;
} hone_array;

/* Fields that the format does not use are ignored. Offsets are at least as wide as indices. */
typedef struct hone_sparse_matrix {
    hone_format format;
    hone_value_type type;
    hone_index_type offset_type, index_type;
    int base; /* 0 or 1 */
    int64_t rows, columns, block_size;
    int64_t nnz, ell_cols;
    hone_array offsets, row_indices, indices, values;
} hone_sparse_matrix;

/* What an analysis found, for the conversion that follows it. It owns nothing. */
typedef struct hone_analysis {
    /* The lengths that the sparse matrix's arrays need. */
    int64_t offsets, row_indices, indices, values;

    /* The rest is the library's. */
    hone_dense_matrix dense;
    hone_sparse_matrix sparse;
    int64_t keep[2];
    void *workspace;
} hone_analysis;

/* Dense to sparse takes three calls:
 *
 * 1. Ask for the size of the workspace. This reads no array. The workspace must be aligned to 16 bytes.
 * 2. Analyse. This waits for the stream, and sets sparse->nnz, or sparse->ell_cols in the ELL formats.
 * 3. Attach arrays of the lengths in `analysis`, and convert.
 *
 * Between the last two, the dense matrix and the workspace must not change. ell_cols may be raised.
 *
 * An element is kept if it is not 0: -0 is dropped, and NaN kept. With a `threshold`, which is on the host,
 * it is kept if its absolute value is greater than that, so NaN is dropped. Blocked-ELL keeps the whole of
 * each block in which an element is kept. The entries come out sorted. */
hone_status hone_dense2sparse_workspace(hone_handle handle, const hone_dense_matrix *dense,
                                        const hone_sparse_matrix *sparse, size_t *bytes);
hone_status hone_dense2sparse_analyze(hone_handle handle, const hone_dense_matrix *dense,
                                      const double *threshold, hone_sparse_matrix *sparse, void *workspace,
                                      size_t workspace_bytes, hone_analysis *analysis);
hone_status hone_dense2sparse(hone_handle handle, const hone_analysis *analysis,
                              const hone_sparse_matrix *sparse);

/* How many elements each row or column would keep. `total` may be NULL, and follows the pointer mode. */
hone_status hone_dense_nnz(hone_handle handle, const hone_dense_matrix *dense, const double *threshold,
                           hone_direction direction, hone_index_type count_type, hone_array counts,
                           int64_t *total);

/* Writes every element of `dense`, and none of its padding. The entries may be in any order, though sorted
 * ones are faster. Duplicates are not summed: the element, or each part of a complex one, comes from one of
 * them, not always the same one. An entry with an index out of range is left out, and offsets are clamped to
 * the arrays. */
hone_status hone_sparse2dense(hone_handle handle, const hone_sparse_matrix *sparse,
                              const hone_dense_matrix *dense);

typedef struct hone_sparse_fault {
    const char *array; /* "offsets", "row_indices" or "indices"; NULL if there is no fault */
    int64_t position, value;
} hone_sparse_fault;

/* Looks for an index out of range, and for offsets that do not rise from base to base + nnz. The first is
 * HONE_INVALID_VALUE, with a message; `fault`, unless it is NULL, says where. This waits for the stream. */
hone_status hone_sparse_validate(hone_handle handle, const hone_sparse_matrix *sparse,
                                 hone_sparse_fault *fault);

/* Solvers. All arrays are in device memory, the _batched forms' arrays of pointers too, and strides are in
 * elements. A is n x n and column-major; its other triangle and its padding are neither read nor written. */

/* Cholesky factorisation in place: A = L L^H (HONE_LOWER) or A = U^H U (HONE_UPPER).
 *
 * The imaginary part of the diagonal is ignored. `info` has one int per matrix: 0, or the position k (from 1)
 * of the first pivot that is not positive and finite. The leading k - 1 rows and columns then hold their
 * factor, and the rest of the triangle is unspecified. */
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

/* Solves A X = B with the factor that potrf left in A. X overwrites B, which is n x nrhs. A is only read, so
 * a stride_A of 0 gives every item the same factor. */
hone_status hone_spotrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs, const float *A,
                        int64_t lda, float *B, int64_t ldb);
hone_status hone_dpotrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs, const double *A,
                        int64_t lda, double *B, int64_t ldb);
hone_status hone_cpotrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                        const hone_float_complex *A, int64_t lda, hone_float_complex *B, int64_t ldb);
hone_status hone_zpotrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                        const hone_double_complex *A, int64_t lda, hone_double_complex *B, int64_t ldb);

hone_status hone_spotrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs, float *const A[],
                                int64_t lda, float *const B[], int64_t ldb, int64_t batch_count);
hone_status hone_dpotrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                double *const A[], int64_t lda, double *const B[], int64_t ldb,
                                int64_t batch_count);
hone_status hone_cpotrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                hone_float_complex *const A[], int64_t lda, hone_float_complex *const B[],
                                int64_t ldb, int64_t batch_count);
hone_status hone_zpotrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                hone_double_complex *const A[], int64_t lda, hone_double_complex *const B[],
                                int64_t ldb, int64_t batch_count);

hone_status hone_spotrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                        const float *A, int64_t lda, int64_t stride_A, float *B, int64_t ldb,
                                        int64_t stride_B, int64_t batch_count);
hone_status hone_dpotrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                        const double *A, int64_t lda, int64_t stride_A, double *B,
                                        int64_t ldb, int64_t stride_B, int64_t batch_count);
hone_status hone_cpotrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                        const hone_float_complex *A, int64_t lda, int64_t stride_A,
                                        hone_float_complex *B, int64_t ldb, int64_t stride_B,
                                        int64_t batch_count);
hone_status hone_zpotrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                        const hone_double_complex *A, int64_t lda, int64_t stride_A,
                                        hone_double_complex *B, int64_t ldb, int64_t stride_B,
                                        int64_t batch_count);

/* Bunch-Kaufman factorisation in place: A = L D L^T (HONE_LOWER) or A = U D U^T (HONE_UPPER), where D has
 * 1 x 1 and 2 x 2 blocks. A complex A is symmetric, not Hermitian.
 *
 * The factor and the n pivots of each matrix are stored as LAPACK's sytrf stores them, counting from 1.
 * `info` has one int per matrix: 0, or the position of the first 1 x 1 pivot met that is zero or NaN.
 * After a zero the factorisation is still complete, but sytrs would divide by it. */
hone_status hone_ssytrf(hone_handle handle, hone_fill uplo, int64_t n, float *A, int64_t lda, int64_t *ipiv,
                        int *info);
hone_status hone_dsytrf(hone_handle handle, hone_fill uplo, int64_t n, double *A, int64_t lda, int64_t *ipiv,
                        int *info);
hone_status hone_csytrf(hone_handle handle, hone_fill uplo, int64_t n, hone_float_complex *A, int64_t lda,
                        int64_t *ipiv, int *info);
hone_status hone_zsytrf(hone_handle handle, hone_fill uplo, int64_t n, hone_double_complex *A, int64_t lda,
                        int64_t *ipiv, int *info);

hone_status hone_ssytrf_batched(hone_handle handle, hone_fill uplo, int64_t n, float *const A[], int64_t lda,
                                int64_t *ipiv, int64_t stride_ipiv, int *info, int64_t batch_count);
hone_status hone_dsytrf_batched(hone_handle handle, hone_fill uplo, int64_t n, double *const A[], int64_t lda,
                                int64_t *ipiv, int64_t stride_ipiv, int *info, int64_t batch_count);
hone_status hone_csytrf_batched(hone_handle handle, hone_fill uplo, int64_t n, hone_float_complex *const A[],
                                int64_t lda, int64_t *ipiv, int64_t stride_ipiv, int *info,
                                int64_t batch_count);
hone_status hone_zsytrf_batched(hone_handle handle, hone_fill uplo, int64_t n, hone_double_complex *const A[],
                                int64_t lda, int64_t *ipiv, int64_t stride_ipiv, int *info,
                                int64_t batch_count);

hone_status hone_ssytrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, float *A, int64_t lda,
                                        int64_t stride_A, int64_t *ipiv, int64_t stride_ipiv, int *info,
                                        int64_t batch_count);
hone_status hone_dsytrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, double *A, int64_t lda,
                                        int64_t stride_A, int64_t *ipiv, int64_t stride_ipiv, int *info,
                                        int64_t batch_count);
hone_status hone_csytrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, hone_float_complex *A,
                                        int64_t lda, int64_t stride_A, int64_t *ipiv, int64_t stride_ipiv,
                                        int *info, int64_t batch_count);
hone_status hone_zsytrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, hone_double_complex *A,
                                        int64_t lda, int64_t stride_A, int64_t *ipiv, int64_t stride_ipiv,
                                        int *info, int64_t batch_count);

/* The workspace that such a call needs on this handle, in any form. No other solver needs one. */
hone_status hone_ssytrf_workspace(hone_handle handle, hone_fill uplo, int64_t n, int64_t batch_count,
                                  size_t *bytes);
hone_status hone_dsytrf_workspace(hone_handle handle, hone_fill uplo, int64_t n, int64_t batch_count,
                                  size_t *bytes);
hone_status hone_csytrf_workspace(hone_handle handle, hone_fill uplo, int64_t n, int64_t batch_count,
                                  size_t *bytes);
hone_status hone_zsytrf_workspace(hone_handle handle, hone_fill uplo, int64_t n, int64_t batch_count,
                                  size_t *bytes);

/* Has the handle's solvers work in this device memory, aligned to 16 bytes, instead of allocating their own;
 * NULL ends that. A call that needs more is refused with HONE_MEMORY_ERROR. The memory must last, and serve
 * no other stream, until those calls have finished. */
hone_status hone_set_workspace(hone_handle handle, void *workspace, size_t bytes);

/* Solves A X = B with the factor and pivots of hone's sytrf or of LAPACK's. X overwrites B, which is n x
 * nrhs. A and ipiv are only read. Pivots that sytrf cannot have written give a meaningless X, but never an
 * access outside the matrices. */
hone_status hone_ssytrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs, const float *A,
                        int64_t lda, const int64_t *ipiv, float *B, int64_t ldb);
hone_status hone_dsytrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs, const double *A,
                        int64_t lda, const int64_t *ipiv, double *B, int64_t ldb);
hone_status hone_csytrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                        const hone_float_complex *A, int64_t lda, const int64_t *ipiv, hone_float_complex *B,
                        int64_t ldb);
hone_status hone_zsytrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                        const hone_double_complex *A, int64_t lda, const int64_t *ipiv,
                        hone_double_complex *B, int64_t ldb);

hone_status hone_ssytrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs, float *const A[],
                                int64_t lda, const int64_t *ipiv, int64_t stride_ipiv, float *const B[],
                                int64_t ldb, int64_t batch_count);
hone_status hone_dsytrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                double *const A[], int64_t lda, const int64_t *ipiv, int64_t stride_ipiv,
                                double *const B[], int64_t ldb, int64_t batch_count);
hone_status hone_csytrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                hone_float_complex *const A[], int64_t lda, const int64_t *ipiv,
                                int64_t stride_ipiv, hone_float_complex *const B[], int64_t ldb,
                                int64_t batch_count);
hone_status hone_zsytrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                hone_double_complex *const A[], int64_t lda, const int64_t *ipiv,
                                int64_t stride_ipiv, hone_double_complex *const B[], int64_t ldb,
                                int64_t batch_count);

hone_status hone_ssytrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                        const float *A, int64_t lda, int64_t stride_A, const int64_t *ipiv,
                                        int64_t stride_ipiv, float *B, int64_t ldb, int64_t stride_B,
                                        int64_t batch_count);
hone_status hone_dsytrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                        const double *A, int64_t lda, int64_t stride_A, const int64_t *ipiv,
                                        int64_t stride_ipiv, double *B, int64_t ldb, int64_t stride_B,
                                        int64_t batch_count);
hone_status hone_csytrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                        const hone_float_complex *A, int64_t lda, int64_t stride_A,
                                        const int64_t *ipiv, int64_t stride_ipiv, hone_float_complex *B,
                                        int64_t ldb, int64_t stride_B, int64_t batch_count);
hone_status hone_zsytrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,
                                        const hone_double_complex *A, int64_t lda, int64_t stride_A,
                                        const int64_t *ipiv, int64_t stride_ipiv, hone_double_complex *B,
                                        int64_t ldb, int64_t stride_B, int64_t batch_count);

/* These two are only for the code that `hone ship` writes for a family of your own. The first gives all
 * handles a pack, which is 8-aligned and stays in memory. */
void hone_add_pack(const void *bytes, size_t size);

/* Each of the family's arguments is in the first bytes of one of `arguments`. */
hone_status hone_call_family(hone_handle handle, const char *function, const char *routine, const char *type,
                             uint64_t signature, const int64_t *arguments);

#ifdef __cplusplus
}

namespace hone {
class pointer_mode_guard : public hone_pointer_mode_scope {
  public:
    pointer_mode_guard(hone_handle guarded, hone_pointer_mode mode)
        : hone_pointer_mode_scope(hone_enter_pointer_mode(guarded, mode)) {
    }
    ~pointer_mode_guard() {
        hone_leave_pointer_mode(this);
    }

  private:
    /* A copy would restore the mode twice. */
    pointer_mode_guard(const pointer_mode_guard &);
    pointer_mode_guard &operator=(const pointer_mode_guard &);
};
} /* namespace hone */
#endif

#endif
