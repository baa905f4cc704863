/* A Gaussian process that predicts the merit of a configuration from those measured. */
#ifndef HONE_SEARCH_MODEL_H
#define HONE_SEARCH_MODEL_H

#include "tuner/search_space.h"

/* Fitting is cubic in the number of samples, so this bounds the cost of a proposal. */
enum { SEARCH_MAX_SAMPLES = 224 };

struct search_samples {
    size_t count;
    size_t measured; /* The samples past these are outstanding and have no merit yet. */
    size_t indices[SEARCH_MAX_SAMPLES];
    float merits[SEARCH_MAX_SAMPLES]; /* Higher is better; mean 0, variance 1. */
};

enum { SEARCH_MAX_OPINIONS = 8 };

/* The merit of every configuration on each of some other devices, likewise with mean 0 and variance 1. */
struct search_opinions {
    size_t count;
    float *merits[SEARCH_MAX_OPINIONS];
};

/* What the model has learnt about how much each trait of each parameter matters. It is the only part
 * that is kept between proposals. Returns NULL when memory runs out; release with free(). */
struct search_weights *search_weights_create(size_t dimensions);

/* Needs a dimension and a measured sample, and borrows its arguments. Returns NULL when memory runs out;
 * release with free(). */
struct search_model *search_model_fit(const struct search_space *space, const struct search_weights *weights,
                                      const struct search_samples *samples,
                                      const struct search_opinions *opinions);

/* Returns the expected merit. */
float search_model_merit(const struct search_model *model, size_t index);

/* Returns the expected gain in merit over `target`, or something less than `to_beat` as soon as it is
 * clear that the gain will not reach that. */
float search_model_improvement(const struct search_model *model, size_t index, float target, float to_beat);

/* Moves what another search's `weights` assume `share` of the way to the model's, and restarts them from
 * there. The model's count only as far as they explain its samples, so those of pure noise count for nothing.
 */
void search_model_lend(const struct search_model *model, struct search_weights *weights, float share);

/* Moves `weights` one step towards explaining the samples better. The model cannot predict afterwards. */
void search_model_learn(struct search_model *model, struct search_weights *weights);

#endif
