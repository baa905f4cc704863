/* Gives a wrapper to a program that asks the vendor's library for a function with dlsym. audit.c sees the
 * question, and passes it on. */
#ifndef HONE_REDIRECTION_H
#define HONE_REDIRECTION_H

#include "intercept.h"

struct redirection {
    struct wrapper *wrapper;
    any_function *entry;
};

/* dlsym has found `name` at `address`, in the file at `path`. Returns what the program is to get. The list
 * ends with an empty entry. */
uintptr_t redirect(const struct redirection *list, const char *name, const char *path, uintptr_t address);

/* Looks up the exported function that calls `redirect`, which is how the auditor learns of it. */
void redirection_announce(const char *name);

#endif
