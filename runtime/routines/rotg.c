/* rotg and rotmg: the argument checks, in rocBLAS's order, and the public forms. */
#include "forms.h"
#include "givens.h"
#include "launch.h"

#include <string.h>

enum { MOST_ARRAYS = 5 };

/* `arrays` ends with NULL. */
static hone_status construct(const struct call *call, const char *routine, givens_function *on_host,
                             const struct array *const *arrays, const char *read_only) {
    TRY(check_handle(call->function, call->handle));
    if (call->batch <= 0)
        return HONE_SUCCESS;
    size_t count = 0;
    for (; arrays[count]; count++)
        TRY(array_check_scalars(call, arrays[count]));
    for (size_t i = 0; i < count; i++)
        TRY(strcmp(arrays[i]->name, read_only) == 0 ? array_check_extent(call, arrays[i], 1)
                                                    : array_check_output_extent(call, arrays[i], 1));

    if (call_is_in_host_mode(call)) {
        for (int64_t item = 0; item < call->batch; item++) {
            void *scalars[MOST_ARRAYS];
            for (size_t i = 0; i < count; i++)
                scalars[i] = array_item(arrays[i], item);
            on_host(scalars);
        }
        return HONE_SUCCESS;
    }
    union argument arguments[2 + 2 * MOST_ARRAYS] = {{.scalar = call->batch},
                                                     {.scalar = arrays[0]->indirect}};
    for (size_t i = 0; i < count; i++) {
        arguments[2 + 2 * i].pointer = (void *)arrays[i]->pointer;
        arguments[3 + 2 * i].scalar = arrays[i]->stride;
    }
    return launch_family(call->handle, routine, call->type, arguments);
}

#define DEFINE_ROTG(F, t, read_only)                                                                         \
    hone_status F##_NAME(t##rotg)(hone_handle handle, F##_SCALARS(element_##t, a),                           \
                                  F##_SCALARS(element_##t, b), F##_SCALARS(real_##t, c),                     \
                                  F##_SCALARS(element_##t, s) F##_COUNT) {                                   \
        const struct array *const arrays[] = {F##_ARRAY(a, 1), F##_ARRAY(b, 1), F##_ARRAY(c, 1),             \
                                              F##_ARRAY(s, 1), NULL};                                        \
        return construct(F##_CALL(t), "rotg", givens_rotg_##t, arrays, read_only);                           \
    }

FOR_EACH_FORM(DEFINE_ROTG, s, "")
FOR_EACH_FORM(DEFINE_ROTG, d, "")
FOR_EACH_FORM(DEFINE_ROTG, c, "b")
FOR_EACH_FORM(DEFINE_ROTG, z, "b")

#define DEFINE_ROTMG(F, t)                                                                                   \
    hone_status F##_NAME(t##rotmg)(hone_handle handle, F##_SCALARS(real_##t, d1), F##_SCALARS(real_##t, d2), \
                                   F##_SCALARS(real_##t, x1), F##_SCALARS(const real_##t, y1),               \
                                   F##_SCALARS(real_##t, param) F##_COUNT) {                                 \
        const struct array *const arrays[] = {F##_ARRAY(d1, 1), F##_ARRAY(d2, 1),    F##_ARRAY(x1, 1),       \
                                              F##_ARRAY(y1, 1), F##_ARRAY(param, 1), NULL};                  \
        return construct(F##_CALL(t), "rotmg", givens_rotmg_##t, arrays, "y1");                              \
    }

FOR_EACH_FORM(DEFINE_ROTMG, s)
FOR_EACH_FORM(DEFINE_ROTMG, d)
