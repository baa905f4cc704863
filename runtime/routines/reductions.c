/* asum, nrm2, iamax, iamin and the dot products: the argument checks, in rocBLAS's order, and the public
 * forms. */
#include "checks/protocol.h"
#include "forms.h"

#include <string.h>

static hone_status check_results(const struct call *call, const struct array *result) {
    TRY(array_check_scalars(call, result));
    return array_check_extent(call, result, 1);
}

static size_t result_bytes(const struct call *call, const struct array *result) {
    return (size_t)(call->batch * result->element_bytes);
}

static hone_status write_zeros(const struct call *call, const struct array *result) {
    struct device *device = &call->handle->device;
    TRY(check_results(call, result));
    if (!call_is_in_host_mode(call))
        return device->backend->fill(device, (void *)result->pointer, 0, result_bytes(call, result));
    memset((void *)result->pointer, 0, result_bytes(call, result));
    return HONE_SUCCESS;
}

/* `y` is NULL unless the routine has two vectors. */
static hone_status reduce(const struct call *call, const char *routine, int64_t n, const struct array *x,
                          const struct array *y, const struct array *result) {
    TRY(array_check_vector(call, x));
    if (y)
        TRY(array_check_vector(call, y));
    TRY(check_results(call, result));
    TRY(array_check_extent(call, x, n));
    if (y)
        TRY(array_check_extent(call, y, n));

    void *on_device = (void *)result->pointer;
    if (call_is_in_host_mode(call))
        TRY(call_stage(call, (size_t)result->element_bytes, &on_device));
    union argument arguments[PACK_MAX_ARGUMENTS] = {
        {.scalar = n},
        {.scalar = call->batch},
        {.scalar = x->indirect},
        {.pointer = on_device},
        {0}, /* parts */
        {0}, /* workspace */
        {0}, /* counters */
        {.pointer = (void *)x->pointer},
        {.scalar = x->increment},
        {.scalar = x->stride},
        {.pointer = y ? (void *)y->pointer : NULL},
        {.scalar = y ? y->increment : 0},
        {.scalar = y ? y->stride : 0},
    };
    const int64_t check_parts = CHECK_PARTS(n);
    struct job job = call_job(call, routine, arguments);
    job.check_bytes = (double)call->batch * (double)check_parts * 3 * sizeof(double);
    TRY(dispatch_job(&job));
    if (!call_is_in_host_mode(call))
        return HONE_SUCCESS;
    return hone_download(call->handle, (void *)result->pointer, on_device, result_bytes(call, result));
}

static hone_status reduce_one(const struct call *call, const char *routine, int64_t n, const struct array *x,
                              const struct array *result) {
    TRY(check_handle(call->function, call->handle));
    TRY(check_pointer(call->function, result->name, result->pointer, 1, &call->handle->device.failure));
    if (call->batch <= 0)
        return HONE_SUCCESS;
    return n <= 0 || x->increment <= 0 ? write_zeros(call, result)
                                       : reduce(call, routine, n, x, NULL, result);
}

static hone_status reduce_two(const struct call *call, const char *routine, int64_t n, const struct array *x,
                              const struct array *y, const struct array *result) {
    TRY(check_handle(call->function, call->handle));
    if (call->batch <= 0)
        return HONE_SUCCESS;
    return n <= 0 ? write_zeros(call, result) : reduce(call, routine, n, x, y, result);
}

typedef int64_t position_s, position_d, position_c, position_z;

#define DEFINE_ONE(F, name, routine, t, answer)                                                              \
    hone_status F##_NAME(name)(hone_handle handle, int64_t n, F##_VECTOR(const element_##t, x) F##_COUNT,    \
                               answer##_##t * result) {                                                      \
        return reduce_one(F##_CALL(t), #routine, n, F##_ARRAY(x, incx), RESULTS(result));                    \
    }

#define DEFINE_ONE_IN_TYPE(t, prefix)                                                                        \
    FOR_EACH_FORM(DEFINE_ONE, prefix##asum, asum, t, real)                                                   \
    FOR_EACH_FORM(DEFINE_ONE, prefix##nrm2, nrm2, t, real)                                                   \
    FOR_EACH_FORM(DEFINE_ONE, i##t##amax, iamax, t, position)                                                \
    FOR_EACH_FORM(DEFINE_ONE, i##t##amin, iamin, t, position)

DEFINE_ONE_IN_TYPE(s, s)
DEFINE_ONE_IN_TYPE(d, d)
DEFINE_ONE_IN_TYPE(c, sc)
DEFINE_ONE_IN_TYPE(z, dz)

#define DEFINE_DOT(F, t, routine)                                                                            \
    hone_status F##_NAME(t##routine)(hone_handle handle, int64_t n, F##_VECTOR(const element_##t, x),        \
                                     F##_VECTOR(const element_##t, y) F##_COUNT, element_##t * result) {     \
        return reduce_two(F##_CALL(t), #routine, n, F##_ARRAY(x, incx), F##_ARRAY(y, incy),                  \
                          RESULTS(result));                                                                  \
    }

FOR_EACH_FORM(DEFINE_DOT, s, dot)
FOR_EACH_FORM(DEFINE_DOT, d, dot)
FOR_EACH_FORM(DEFINE_DOT, c, dotu)
FOR_EACH_FORM(DEFINE_DOT, z, dotu)
FOR_EACH_FORM(DEFINE_DOT, c, dotc)
FOR_EACH_FORM(DEFINE_DOT, z, dotc)
