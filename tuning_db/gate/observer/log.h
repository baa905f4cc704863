/* With a log, the observer notes each fault once and goes on, where the gate stops at the first. A thread
 * goes on past a race or a read of what nothing has written. One that strays or crashes is ended, and the
 * others go on without it. */
#ifndef HONE_OBSERVER_LOG_H
#define HONE_OBSERVER_LOG_H

#include "base/failure.h"

#include <stdbool.h>

enum { MOST_LOGGED = 64 };

struct source_line {
    char file[256]; /* empty if it is not known */
    int number;
};

/* Beside the gate's reasons, `status` may be:
 *   same_value  two threads write one value to one place, which the gate allows a source;
 *   misaligned  which the gate calls a crash;
 *   waiting     a thread waits for another, which cannot run meanwhile;
 *   unfinished  the time ran out, but no block took most of it. */
struct logged_finding {
    const char *status;
    struct failure detail;
    char memory[64]; /* as its region is named, or empty */
    struct source_line lines[2];
};

struct finding_log {
    double seconds; /* of CPU time, that a launch may take */
    struct logged_finding findings[MOST_LOGGED];
    size_t count;
    bool has_overflowed;
    bool has_ended_threads;
};

/* After a launch, and while its kernel is loaded. */
struct source_line observer_last_writer(const void *address);

#endif
