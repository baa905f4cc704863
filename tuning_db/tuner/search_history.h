/* What other devices have measured, as an opinion of each about every configuration of a space. */
#ifndef HONE_SEARCH_HISTORY_H
#define HONE_SEARCH_HISTORY_H

#include "tuner/search_model.h"

struct search_history {
    struct search_opinions opinions;
    size_t *rankings[SEARCH_MAX_OPINIONS]; /* All configurations, the best first. */
};

/* Adds a device's `times`, as search_add_history() describes them, and teaches `weights` which parameters
 * mattered there. Returns false when memory runs out. */
bool search_history_add(struct search_history *history, const struct search_space *space, const double *times,
                        struct search_weights *weights, uint64_t *random_state);
void search_history_free(struct search_history *history);

#endif
