/* What HONE_LOG shows: each handle's device and packs, and each call's variant with the reason for it. */
#ifndef HONE_LOG_H
#define HONE_LOG_H

#include "job.h"

/* Leaves *file alone unless HONE_LOG asks for a log. */
hone_status log_open_file(FILE **file, struct failure *failure);
hone_status log_open(hone_handle handle);
void log_close(hone_handle handle);

/* These do nothing if the handle has no log. */
void log_device(hone_handle handle);
void log_choice(const struct job *job, const struct choice *choice);

/* Why a variant was chosen, and for which shapes. */
void describe_reason(const struct choice *choice, char *text, size_t size);

/* Writes to stderr, and to the log if that is elsewhere. */
void log_warning(hone_handle handle, const char *text);

#endif
