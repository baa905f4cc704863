/* rot and rotm: the argument checks, in rocBLAS's order, and the public forms. In host pointer mode the
 * rotation travels by value, a real in each argument, so the caller's scalars need not outlive the call. */
#include "forms.h"
#include "numerics/view.h"

#include <stdlib.h>
#include <string.h>

enum { N, BATCH, INDIRECT, PARTS, X, INCX, STRIDE_X, Y, INCY, STRIDE_Y, BY_VALUE, OWN_ARGUMENTS };
enum { COSINE = OWN_ARGUMENTS, SINE, REAL_SINE, COSINE_BITS, SINE_BITS };

enum { PARAM_LENGTH = 5, FLAG_IDENTITY = -2 };
enum { PARAM = OWN_ARGUMENTS, STRIDE_PARAM, INDIRECT_PARAM, PARAM_BITS };

static hone_status take_vectors(const struct call *call, int64_t n, const struct array *x,
                                const struct array *y, union argument *arguments) {
    TRY(array_check_vector(call, x));
    TRY(array_check_vector(call, y));
    TRY(array_check_output_extent(call, x, n));
    TRY(array_check_output_extent(call, y, n));
    arguments[N].scalar = n;
    arguments[BATCH].scalar = call->batch;
    arguments[INDIRECT].scalar = x->indirect;
    arguments[X].pointer = (void *)x->pointer;
    arguments[INCX].scalar = x->increment;
    arguments[STRIDE_X].scalar = x->stride;
    arguments[Y].pointer = (void *)y->pointer;
    arguments[INCY].scalar = y->increment;
    arguments[STRIDE_Y].scalar = y->stride;
    return HONE_SUCCESS;
}

static void pass_by_value(union argument *arguments, const void *reals, int64_t real_bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        memcpy(&arguments[i], (const char *)reals + i * real_bytes, (size_t)real_bytes);
}

/* The sine is the last operand, and may be real in a complex type. */
static size_t amend_sine(const struct job *job, struct view *views, size_t count) {
    if (job->arguments[REAL_SINE].scalar)
        views[count - 1].words = 1;
    return count;
}

static hone_status rot(const struct call *call, int64_t n, const struct array *x, const struct array *y,
                       const struct array *c, const struct array *s) {
    TRY(check_handle(call->function, call->handle));
    if (n <= 0 || call->batch <= 0)
        return HONE_SUCCESS;
    union argument arguments[PACK_MAX_ARGUMENTS] = {0};
    TRY(take_vectors(call, n, x, y, arguments));
    TRY(array_check_scalars(call, c));
    TRY(array_check_scalars(call, s));
    arguments[REAL_SINE].scalar = s->element_bytes == c->element_bytes;
    if (call_is_in_host_mode(call)) {
        TRY(array_scan_on_host(call, c, 0, c->pointer, PACK_IN));
        TRY(array_scan_on_host(call, s, 0, s->pointer, PACK_IN));
        arguments[BY_VALUE].scalar = true;
        pass_by_value(&arguments[COSINE_BITS], c->pointer, c->element_bytes, 1);
        pass_by_value(&arguments[SINE_BITS], s->pointer, c->element_bytes,
                      s->element_bytes / c->element_bytes);
    } else {
        arguments[COSINE].pointer = (void *)c->pointer;
        arguments[SINE].pointer = (void *)s->pointer;
    }
    struct job job = call_job(call, "rot", arguments);
    job.amend_views = amend_sine;
    return dispatch_job(&job);
}

static bool is_identity(const struct array *param) {
    if (param->element_bytes == sizeof(float))
        return *(const float *)param->pointer == FLAG_IDENTITY;
    return *(const double *)param->pointer == FLAG_IDENTITY;
}

/* Puts the host's params side by side on the device. */
static hone_status stage_params(const struct call *call, const struct array *param, void **staging) {
    const size_t bytes = PARAM_LENGTH * (size_t)param->element_bytes;
    TRY(call_stage(call, bytes, staging));
    char *gathered = calloc((size_t)call->batch, bytes);
    if (!gathered)
        return FAIL(&call->handle->device.failure, HONE_MEMORY_ERROR, "%s: no host memory to gather param",
                    call->function);
    for (int64_t item = 0; item < call->batch; item++)
        memcpy(gathered + (size_t)item * bytes, array_item(param, item), bytes);
    const hone_status status = hone_upload(call->handle, *staging, gathered, bytes * (size_t)call->batch);
    free(gathered);
    return status;
}

static hone_status rotm(const struct call *call, int64_t n, const struct array *x, const struct array *y,
                        const struct array *param) {
    TRY(check_handle(call->function, call->handle));
    if (n <= 0 || call->batch <= 0)
        return HONE_SUCCESS;
    TRY(array_check_scalars(call, param));
    const bool on_host = call_is_in_host_mode(call), is_shared = !param->indirect && param->stride == 0;
    if (on_host && is_shared && is_identity(param))
        return HONE_SUCCESS;
    union argument arguments[PACK_MAX_ARGUMENTS] = {0};
    TRY(take_vectors(call, n, x, y, arguments));
    TRY(array_check_extent(call, param, PARAM_LENGTH));
    const struct job job = call_job(call, "rotm", arguments);
    if (!on_host) {
        arguments[PARAM].pointer = (void *)param->pointer;
        arguments[STRIDE_PARAM].scalar = param->stride;
        arguments[INDIRECT_PARAM].scalar = param->indirect;
    } else if (is_shared || call->batch == 1) {
        arguments[BY_VALUE].scalar = true;
        pass_by_value(&arguments[PARAM_BITS], array_item(param, 0), param->element_bytes, PARAM_LENGTH);
    } else {
        TRY(stage_params(call, param, &arguments[PARAM].pointer));
        arguments[STRIDE_PARAM].scalar = PARAM_LENGTH;
        TRY(dispatch_job(&job));
        return hone_synchronize(call->handle);
    }
    return dispatch_job(&job);
}

#define DEFINE_ROT(F, name, t, sine)                                                                         \
    hone_status F##_NAME(name)(hone_handle handle, int64_t n, F##_VECTOR(element_##t, x),                    \
                               F##_VECTOR(element_##t, y), const real_##t *c,                                \
                               const sine##_##t *s F##_COUNT) {                                              \
        return rot(F##_CALL(t), n, F##_ARRAY(x, incx), F##_ARRAY(y, incy), PLAIN_ARRAY(c, 1),                \
                   PLAIN_ARRAY(s, 1));                                                                       \
    }

FOR_EACH_FORM(DEFINE_ROT, srot, s, element)
FOR_EACH_FORM(DEFINE_ROT, drot, d, element)
FOR_EACH_FORM(DEFINE_ROT, crot, c, element)
FOR_EACH_FORM(DEFINE_ROT, zrot, z, element)
FOR_EACH_FORM(DEFINE_ROT, csrot, c, real)
FOR_EACH_FORM(DEFINE_ROT, zdrot, z, real)

#define DEFINE_ROTM(F, t)                                                                                    \
    hone_status F##_NAME(t##rotm)(hone_handle handle, int64_t n, F##_VECTOR(element_##t, x),                 \
                                  F##_VECTOR(element_##t, y),                                                \
                                  F##_SCALARS(const element_##t, param) F##_COUNT) {                         \
        return rotm(F##_CALL(t), n, F##_ARRAY(x, incx), F##_ARRAY(y, incy), F##_ARRAY(param, 1));            \
    }

FOR_EACH_FORM(DEFINE_ROTM, s)
FOR_EACH_FORM(DEFINE_ROTM, d)
