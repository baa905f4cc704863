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
    int (*get_math_mode)(void *handle, int *mode);
    bool (*is_size_query)(void *handle);
    bool is_internal; /* the caller is another of the vendor's libraries, at its own work */
};

struct wrapper {
    const struct vendor_function *function;
    struct binding *_Atomic bindings;
    _Atomic uintptr_t pinned; /* the function in whose place dlsym has given it out, if it has */
};

/* What cannot be found is NULL. A pinned wrapper has the same binding for every caller. */
struct binding binding_for(struct wrapper *wrapper, const void *caller);

/* Whether this thread is in one of hone's own calls of dlsym. */
bool binding_is_looking(void);

/* Whether the function is still at that address. */
bool binding_is_loaded(const char *name, uintptr_t address);

/* Whether a path is that of a library. `file` ends before its .so. */
bool is_file_of(const char *path, const char *file);

/* Neither loads a library nor keeps one loaded. */
any_function *binding_look_up(const char *name, const char *file, const void *caller);

#endif
