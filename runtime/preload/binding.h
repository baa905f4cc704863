/* Finds the function that a call would have reached without hone. */
#ifndef HONE_BINDING_H
#define HONE_BINDING_H

#include "vendor.h"

/* For one place in the program: two of its modules may each have brought their own version of a library. */
struct binding {
    struct binding *next;
    const void *caller;
    unsigned long long unloads; /* so far; after another, either address may belong to something else */
    any_function *function, *query;
    int (*get_stream)(void *handle, void **stream);
    int (*get_pointer_mode)(void *handle, int *mode);
    bool (*is_size_query)(void *handle);
};

/* `known` is the function's list of bindings. What cannot be found is NULL. */
struct binding binding_for(struct binding *_Atomic *known, const struct vendor_function *function,
                           const void *caller);

/* Neither loads a library nor keeps one loaded. */
any_function *binding_look_up(const char *name, const char *file, const void *caller);

#endif
