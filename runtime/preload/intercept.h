/* Decides whether hone or the vendor gets a call. */
#ifndef HONE_INTERCEPT_H
#define HONE_INTERCEPT_H

#include "binding.h"

/* Each preloadable library has one. */
extern const struct vendor *const preloaded_vendor;

/* Returns the vendor's status. */
int intercept(struct wrapper *wrapper, struct vendor_call *call, const void *caller);

#endif
