/* What became of the calls: for `hone run`, HONE_LOG and HONE_TRACE. */
#ifndef HONE_ACCOUNTS_H
#define HONE_ACCOUNTS_H

#include "trace.h"
#include "vendor.h"

/* tuning_db/cli/tallies.lua reads them in this order. All after the first two are forwarded. */
enum outcome { TAKEN, FAILED, NOT_TUNED, VENDOR_IS_FASTER, NOT_FOR_HONE, NO_DEVICE, OUTCOMES };

void account_call(const struct vendor_function *function, const struct trace_shape *shape,
                  enum outcome outcome);

/* A call that hone could be tuned for, whoever has done it. */
void account_work(const struct trace_shape *shape);

/* Why hone could not do what it would have. */
void account_trouble(const char *text);

#endif
