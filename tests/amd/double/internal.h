/* What the double's files share. It is used under the lock that BEGIN_CALL takes. */
#ifndef HONE_DOUBLE_INTERNAL_H
#define HONE_DOUBLE_INTERNAL_H

#include "code_object.h"
#include "hip.h"

#include <stdio.h>

#pragma GCC visibility push(hidden)

int begin_call(const char *function);
void end_call(const int *injected);

/* Holds the double's one lock until the function returns, and fails the call if it is the one to fail. */
#define BEGIN_CALL()                                                                                         \
    const int injected __attribute__((cleanup(end_call))) = begin_call(__func__);                            \
    if (injected != hipSuccess)                                                                              \
    return injected

/* Returns the code. */
__attribute__((format(printf, 2, 3))) int refuse(int code, const char *format, ...);

/* Returns the code from the calling function, with a reason, unless the condition holds. */
#define REQUIRE(condition, code, ...)                                                                        \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            return refuse(code, __VA_ARGS__);                                                                \
    } while (0)

/* Passes on a refusal. */
#define CHECK(call)                                                                                          \
    do {                                                                                                     \
        const int checked = (call);                                                                          \
        if (checked != hipSuccess)                                                                           \
            return checked;                                                                                  \
    } while (0)

/* The number at a position, from 0, in a variable's list; 0 if there is none. */
int setting(const char *variable, int position);

/* NULL unless a record is being kept. */
FILE *open_record(const char *name, const char *extension, const char *mode);

void device_architecture(int device, char name[ARCHITECTURE_BYTES]);
int device_shared_bytes(void);
int device_properties(char *properties, size_t bytes, size_t architecture_at, int device);

struct allocation {
    struct allocation *next;
    char *memory;
    size_t bytes;
    int device;
    bool is_pinned;
};

/* NULL for an address that the double did not give out. */
const struct allocation *allocation_at(const void *address);

/* Device memory that belongs to a module: the program neither allocates nor frees it. */
struct variable {
    struct variable *next;
    char name[128];
    struct allocation allocation;
};

void add_allocation(struct allocation *allocation);
void remove_allocation(const struct allocation *allocation);

struct module {
    struct module *next;
    int device;
    struct code_object object;
    struct variable *variables; /* that have been asked for */
};

/* NULL unless the function is a kernel of a module that is loaded. */
const struct module *module_of(const void *function);

#pragma GCC visibility pop

#endif
