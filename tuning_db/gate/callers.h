/* Calls a family as a program does: through the public function of the form that its arguments have. */
#ifndef HONE_CALLERS_H
#define HONE_CALLERS_H

#include "gate/judges/lookup.h"

#include <string.h>

/* The build lists those of the built-in families. They end with an empty one. */
extern const struct public_function {
    const char *name;
    size_t family; /* in built_in_pack */
    enum pack_form form;
    int32_t sets; /* the hidden argument that it sets, or PACK_NONE */

    /* It passes its parameters from among the family's arguments, with choices as a caller gives them. */
    hone_status (*call)(hone_handle handle, const union argument *given);
} public_functions[];

static inline float argument_as_float(union argument argument) {
    float value;
    memcpy(&value, &argument, sizeof value);
    return value;
}

static inline double argument_as_double(union argument argument) {
    double value;
    memcpy(&value, &argument, sizeof value);
    return value;
}

/* `arguments` are as a kernel gets them, and their operands are in device memory. If some input is to come by
 * value, the call is made in host pointer mode, on copies. */
hone_status call_publicly(hone_handle handle, const struct subject *subject, const union argument *arguments);

#endif
