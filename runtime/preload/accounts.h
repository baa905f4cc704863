/* The books of a preloadable library, which are opened by its first call. */
#ifndef HONE_ACCOUNTS_H
#define HONE_ACCOUNTS_H

#include "books.h"
#include "vendor.h"

void account_call(const struct vendor_function *function, const struct trace_shape *shape,
                  enum outcome outcome);

/* A call that hone could be tuned for, whoever has done it. */
void account_work(const struct trace_shape *shape);

/* Why hone could not do what it would have. */
void account_trouble(const char *text);

#endif
