/* Checks and times the contenders for one point, in turns. */
#ifndef HONE_RACE_H
#define HONE_RACE_H

#include "point.h"

/* A contender is a handle of hone, or NULL for the peer. Only `call` is required. */
struct race {
    /* Before each call. */
    void (*restore)(void);
    /* Before the call that is checked: spoils the outputs that `restore` does not. */
    void (*poison)(void);
    int (*call)(hone_handle contender);
    /* Where the vendor has two routines for the job. The faster one counts. */
    int (*call_second_peer)(void);
    bool (*is_right)(hone_handle contender);
    bool has_peer;
    /* Of the batch, if the peer may take only the first few. Its time is then scaled up. */
    int peer_items;
    /* A call may take so long that five of them cannot be afforded. */
    bool may_be_slow;
    /* What must be moved, where the shape alone does not say. */
    double bytes;
};

/* Opens the library as it is, with its baselines forced and, if there is one, with another pack. */
void race_open(const char *device, const char *other_pack);
void race_close(void);

/* The library as it is, for preparing and checking. */
hone_handle race_library(void);

/* Prints a line of "key=value" after "@", with tabs between. A wrong result ends the program. */
void race_run(const struct point *point, const struct race *race);

/* The `sample`th of `samples` positions that are spread from 0 to count - 1. */
static inline size_t spread(size_t sample, size_t samples, size_t count) {
    return samples > 1 ? sample * (count - 1) / (samples - 1) : 0;
}

#endif
