/* The C++ half of the pointer mode's tests. */
#ifndef HONE_THROWING_H
#define HONE_THROWING_H

#include <hone.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Throws, from under a guard for `mode`, the mode that the handle then has. */
void throw_under_guard(hone_handle handle, hone_pointer_mode mode);

/* Returns what `body` throws, or -1. */
int catch_from(void (*body)(hone_handle handle, hone_pointer_mode mode), hone_handle handle,
               hone_pointer_mode mode);

#ifdef __cplusplus
}
#endif

#endif
