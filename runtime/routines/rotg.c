/* rotg and rotmg: the argument checks, in rocBLAS's order, and the public forms. */
#include "forms.h"
#include "givens.h"
#include "numerics_modes.h"

#include <string.h>

enum { MOST_ARRAYS = 5, MOST_REALS = 5 };

/* `roles` has a letter for each array: i is read, o written, b both, and p is a param, of which only some is
 * written. */
struct construction {
    const char *routine, *roles;
    givens_function *on_host;
    const struct array *arrays[MOST_ARRAYS];
};

/* It works on copies, so that a call that fails has written nothing. */
static hone_status scan_on_host(const struct call *call, const struct construction *work, int64_t item) {
    double copies[MOST_ARRAYS][MOST_REALS];
    void *scalars[MOST_ARRAYS];
    for (size_t i = 0; work->roles[i]; i++) {
        scalars[i] = copies[i];
        if (!strchr("ib", work->roles[i]))
            continue;
        memcpy(copies[i], array_item(work->arrays[i], item), (size_t)work->arrays[i]->element_bytes);
        TRY(array_scan_on_host(call, work->arrays[i], item, copies[i], PACK_IN));
    }
    work->on_host(scalars);
    for (size_t i = 0; work->roles[i]; i++)
        if (strchr("ob", work->roles[i]))
            TRY(array_scan_on_host(call, work->arrays[i], item, copies[i], PACK_OUT));
    return HONE_SUCCESS;
}

static hone_status construct_on_host(const struct call *call, const struct construction *work) {
    for (int64_t item = 0; call->handle->numerics & NUMERICS_SCAN && item < call->batch; item++)
        TRY(scan_on_host(call, work, item));
    for (int64_t item = 0; item < call->batch; item++) {
        void *scalars[MOST_ARRAYS];
        for (size_t i = 0; work->roles[i]; i++)
            scalars[i] = array_item(work->arrays[i], item);
        work->on_host(scalars);
    }
    return HONE_SUCCESS;
}

static hone_status construct(const struct call *call, const struct construction *work) {
    const struct array *const *arrays = work->arrays;
    TRY(check_handle(call->function, call->handle));
    if (call->batch <= 0)
        return HONE_SUCCESS;
    for (size_t i = 0; work->roles[i]; i++)
        TRY(array_check_scalars(call, arrays[i]));
    for (size_t i = 0; work->roles[i]; i++)
        TRY(work->roles[i] == 'i' ? array_check_extent(call, arrays[i], 1)
                                  : array_check_output_extent(call, arrays[i], 1));
    if (call_is_in_host_mode(call))
        return construct_on_host(call, work);

    union argument arguments[PACK_MAX_ARGUMENTS] = {{.scalar = call->batch}, {.scalar = arrays[0]->indirect}};
    for (size_t i = 0; work->roles[i]; i++) {
        arguments[2 + 2 * i].pointer = (void *)arrays[i]->pointer;
        arguments[3 + 2 * i].scalar = arrays[i]->stride;
    }
    const struct job job = call_job(call, work->routine, arguments);
    return dispatch_job(&job);
}

#define DEFINE_ROTG(F, t, roles)                                                                             \
    hone_status F##_NAME(t##rotg)(hone_handle handle, F##_SCALARS(element_##t, a),                           \
                                  F##_SCALARS(element_##t, b), F##_SCALARS(real_##t, c),                     \
                                  F##_SCALARS(element_##t, s) F##_COUNT) {                                   \
        const struct construction work = {                                                                   \
            "rotg",                                                                                          \
            roles,                                                                                           \
            givens_rotg_##t,                                                                                 \
            {F##_ARRAY(a, 1), F##_ARRAY(b, 1), F##_ARRAY(c, 1), F##_ARRAY(s, 1)}};                           \
        return construct(F##_CALL(t), &work);                                                                \
    }

FOR_EACH_FORM(DEFINE_ROTG, s, "bboo")
FOR_EACH_FORM(DEFINE_ROTG, d, "bboo")
FOR_EACH_FORM(DEFINE_ROTG, c, "bioo")
FOR_EACH_FORM(DEFINE_ROTG, z, "bioo")

#define DEFINE_ROTMG(F, t)                                                                                   \
    hone_status F##_NAME(t##rotmg)(hone_handle handle, F##_SCALARS(real_##t, d1), F##_SCALARS(real_##t, d2), \
                                   F##_SCALARS(real_##t, x1), F##_SCALARS(const real_##t, y1),               \
                                   F##_SCALARS(real_##t, param) F##_COUNT) {                                 \
        const struct construction work = {                                                                   \
            "rotmg",                                                                                         \
            "bbbip",                                                                                         \
            givens_rotmg_##t,                                                                                \
            {F##_ARRAY(d1, 1), F##_ARRAY(d2, 1), F##_ARRAY(x1, 1), F##_ARRAY(y1, 1), F##_ARRAY(param, 1)}};  \
        return construct(F##_CALL(t), &work);                                                                \
    }

FOR_EACH_FORM(DEFINE_ROTMG, s)
FOR_EACH_FORM(DEFINE_ROTMG, d)
