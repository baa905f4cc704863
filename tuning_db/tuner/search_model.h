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

/* What the model has learnt about how much each trait of each parameter matters. It is the only part
 * that is kept between proposals. Returns NULL when memory runs out; release with free(). */
struct search_weights *search_weights_create(size_t dimensions);

/* Needs a dimension and a measured sample, and borrows its arguments. Returns NULL when memory runs out;
 * release with free(). */
struct search_model *search_model_fit(const struct search_space *space, const struct search_weights *weights,
                                      const struct search_samples *samples);

/* Returns the expected gain in merit over `target`, or something less than `to_beat` as soon as it is
 * clear that the gain will not reach that. */
float search_model_improvement(const struct search_model *model, size_t index, float target, float to_beat);

/* Moves `weights` one step towards explaining the samples better. The model cannot predict afterwards. */
void search_model_learn(struct search_model *model, struct search_weights *weights);

#endif
