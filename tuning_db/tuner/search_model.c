/* The covariance of two configurations is the product, over parameters, of exp(-sum of weight * gap).
 * A product lets parameters interact, and the exponential suits the cliffs in a kernel's timings.
 *
 * Other devices' opinions add a linear trend: each one's merit times a trust. The trusts are normally
 * distributed and integrated out, so the samples decide them, and may make them zero or negative. */
#include "tuner/search_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Vectors are zero-padded to whole groups of lanes, which compilers vectorise at -O2. */
enum { LANES = 16 };
_Static_assert(SEARCH_MAX_SAMPLES % LANES == 0, "the largest vector needs no padding");

static const float NOISE_VARIANCE = 0.03F;
static const float LEARNING_RATE = 0.2F;

/* Of the sum of the trusts in all opinions, before any measurement. */
static const float TRUST_MEAN = 0.2F;
static const float TRUST_VARIANCE = 0.2F;

/* Shared out among the parameters, so that two random configurations start out weakly correlated. */
static const float PRIOR_WEIGHTS[SEARCH_TRAITS] = {
    [SEARCH_TRAIT_IDENTITY] = 0.5F,
    [SEARCH_TRAIT_RANK] = 1.5F,
    [SEARCH_TRAIT_POWER_OF_TWO] = 0.5F,
    [SEARCH_TRAIT_ALIGNMENT] = 0.3F,
};

struct weight {
    float log_ratio;         /* To its share of PRIOR_WEIGHTS. */
    float assumed_log_ratio; /* Before any measurement on this device. */
    float mean_square_slope;
};

struct search_weights {
    size_t dimensions;
    struct weight traits[][SEARCH_TRAITS];
};

struct search_model {
    const struct search_space *space;
    const struct search_weights *weights;
    const struct search_samples *samples;
    const struct search_opinions *opinions;
    size_t width;      /* Samples, padded. */
    float *similarity; /* For each level of each parameter, its covariance factor with every sample. */
    float *cholesky;   /* Lower triangular factor of the samples' covariance. */
    float *inverse;    /* Of `cholesky`, transposed; only filled in for learning. */
    float base_merit;  /* Predicted far from every sample. */
    float signal_variance;
    float coefficients[SEARCH_MAX_SAMPLES];
    float opinions_of_samples[SEARCH_MAX_OPINIONS][SEARCH_MAX_SAMPLES];
    float storage[];
};

static size_t padded(size_t count) {
    return (count + LANES - 1) / LANES * LANES;
}

static float dot(const float *left, const float *right, size_t count) {
    float sums[LANES] = {0};
    for (size_t start = 0; start < count; start += LANES) {
#pragma GCC unroll 16
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += left[start + lane] * right[start + lane];
    }
    float quarters[4];
    for (size_t lane = 0; lane < 4; lane++)
        quarters[lane] = (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12]);
    return (quarters[0] + quarters[1]) + (quarters[2] + quarters[3]);
}

static void multiply(float *restrict product, const float *restrict factor, size_t count) {
    for (size_t i = 0; i < padded(count); i++)
        product[i] *= factor[i];
}

static void add_scaled(float *restrict sum, const float *restrict term, float scale, size_t count) {
    for (size_t i = 0; i < padded(count); i++)
        sum[i] += scale * term[i];
}

struct search_weights *search_weights_create(size_t dimensions) {
    struct search_weights *weights = calloc(1, sizeof *weights + dimensions * sizeof weights->traits[0]);
    if (weights)
        weights->dimensions = dimensions;
    return weights;
}

static void trait_weights(const struct search_model *model, size_t dimension, float weights[SEARCH_TRAITS]) {
    const struct weight *learnt = model->weights->traits[dimension];
    for (size_t trait = 0; trait < SEARCH_TRAITS; trait++)
        weights[trait] =
            PRIOR_WEIGHTS[trait] * expf(learnt[trait].log_ratio) / (float)model->weights->dimensions;
}

static size_t sample_level(const struct search_model *model, size_t sample, size_t dimension) {
    return search_space_levels(model->space, model->samples->indices[sample])[dimension];
}

static void tabulate_level(const struct search_model *model, size_t dimension, size_t level, float *row) {
    const struct search_parameter *parameter = &model->space->parameters[dimension];
    float weights[SEARCH_TRAITS];
    trait_weights(model, dimension, weights);
    float factors[SEARCH_MAX_LEVELS];
    for (size_t other = 0; other < parameter->level_count; other++) {
        float gaps[SEARCH_TRAITS];
        search_parameter_gaps(parameter, level, other, gaps);
        float distance = 0;
        for (size_t trait = 0; trait < SEARCH_TRAITS; trait++)
            distance += weights[trait] * gaps[trait];
        factors[other] = expf(-distance);
    }
    for (size_t sample = 0; sample < model->samples->count; sample++)
        row[sample] = factors[sample_level(model, sample, dimension)];
}

static void tabulate_similarity(struct search_model *model) {
    float *row = model->similarity;
    for (size_t dimension = 0; dimension < model->space->dimensions; dimension++)
        for (size_t level = 0; level < model->space->parameters[dimension].level_count; level++) {
            tabulate_level(model, dimension, level, row);
            row += model->width;
        }
}

static void tabulate_opinions(struct search_model *model) {
    for (size_t device = 0; device < model->opinions->count; device++)
        for (size_t i = 0; i < model->samples->count; i++)
            model->opinions_of_samples[device][i] =
                model->opinions->merits[device][model->samples->indices[i]];
}

/* The part of the covariance that comes from the parameters. */
static void similarity_to_samples(const struct search_model *model, size_t index, float *covariance) {
    const uint8_t *levels = search_space_levels(model->space, index);
    const float *table = model->similarity;
    memcpy(covariance, table + levels[0] * model->width, model->width * sizeof *covariance);
    for (size_t dimension = 1; dimension < model->space->dimensions; dimension++) {
        table += model->space->parameters[dimension - 1].level_count * model->width;
        multiply(covariance, table + levels[dimension] * model->width, model->width);
    }
}

/* Returns the configuration's covariance with itself. */
static float covariance_with_samples(const struct search_model *model, size_t index, float *covariance) {
    similarity_to_samples(model, index, covariance);
    float variance = 1;
    for (size_t device = 0; device < model->opinions->count; device++) {
        float merit = model->opinions->merits[device][index];
        float scale = TRUST_VARIANCE / (float)model->opinions->count * merit;
        add_scaled(covariance, model->opinions_of_samples[device], scale, model->width);
        variance += scale * merit;
    }
    return variance;
}

/* What the opinions alone lead one to expect. */
static float assumed_merit(const struct search_model *model, size_t index) {
    float merit = 0;
    for (size_t device = 0; device < model->opinions->count; device++)
        merit += TRUST_MEAN / (float)model->opinions->count * model->opinions->merits[device][index];
    return merit;
}

/* Solves rows [first, end) of cholesky * solution = vector. The rest of `solution` must be zero. */
static void substitute_forward(const struct search_model *model, const float *vector, float *solution,
                               size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const float *row = model->cholesky + i * model->width;
        solution[i] = (vector[i] - dot(row, solution, i)) / row[i];
    }
}

static void factor_covariance(struct search_model *model) {
    for (size_t i = 0; i < model->samples->count; i++) {
        float covariance[SEARCH_MAX_SAMPLES];
        float *row = model->cholesky + i * model->width;
        float variance = covariance_with_samples(model, model->samples->indices[i], covariance);
        substitute_forward(model, covariance, row, 0, i);
        row[i] = sqrtf(fmaxf(variance - dot(row, row, i), 0) + NOISE_VARIANCE);
    }
}

static void substitute_backward(const struct search_model *model, float *vector, size_t count) {
    for (size_t i = count; i-- > 0;) {
        const float *row = model->cholesky + i * model->width;
        vector[i] /= row[i];
        for (size_t j = 0; j < i; j++)
            vector[j] -= row[j] * vector[i];
    }
}

/* Outstanding samples get no coefficient: they lower the uncertainty nearby and leave the mean alone. */
static void solve_coefficients(struct search_model *model) {
    size_t measured = model->samples->measured;
    float ones[SEARCH_MAX_SAMPLES] = {0};
    float whitened_ones[SEARCH_MAX_SAMPLES] = {0};
    float surprises[SEARCH_MAX_SAMPLES] = {0};
    float *residuals = model->coefficients;
    for (size_t i = 0; i < measured; i++) {
        ones[i] = 1;
        surprises[i] = model->samples->merits[i] - assumed_merit(model, model->samples->indices[i]);
    }
    substitute_forward(model, ones, whitened_ones, 0, measured);
    substitute_forward(model, surprises, residuals, 0, measured);
    model->base_merit = dot(whitened_ones, residuals, measured) / dot(whitened_ones, whitened_ones, measured);
    for (size_t i = 0; i < measured; i++)
        residuals[i] -= model->base_merit * whitened_ones[i];
    model->signal_variance = fmaxf(dot(residuals, residuals, measured) / (float)measured, 1e-3F);
    substitute_backward(model, residuals, measured);
}

struct search_model *search_model_fit(const struct search_space *space, const struct search_weights *weights,
                                      const struct search_samples *samples,
                                      const struct search_opinions *opinions) {
    size_t width = padded(samples->count);
    size_t levels = 0;
    for (size_t dimension = 0; dimension < space->dimensions; dimension++)
        levels += space->parameters[dimension].level_count;
    struct search_model *model = calloc(1, sizeof *model + (levels + 2 * width) * width * sizeof(float));
    if (!model)
        return NULL;
    model->space = space;
    model->weights = weights;
    model->samples = samples;
    model->opinions = opinions;
    model->width = width;
    model->similarity = model->storage;
    model->cholesky = model->similarity + levels * width;
    model->inverse = model->cholesky + width * width;
    tabulate_similarity(model);
    tabulate_opinions(model);
    factor_covariance(model);
    solve_coefficients(model);
    return model;
}

static float predict(const struct search_model *model, size_t index, const float *covariance) {
    return model->base_merit + dot(covariance, model->coefficients, model->samples->count) +
           assumed_merit(model, index);
}

float search_model_merit(const struct search_model *model, size_t index) {
    float covariance[SEARCH_MAX_SAMPLES];
    covariance_with_samples(model, index, covariance);
    return predict(model, index, covariance);
}

/* The mean of max(x, 0) for a normally distributed x. */
static float expected_gain(float mean, float variance) {
    float deviation = sqrtf(fmaxf(variance, 1e-6F));
    float score = mean / deviation;
    float probability = erfcf(-score / (float)M_SQRT2) / 2;
    float density = expf(-score * score / 2) / sqrtf(2 * (float)M_PI);
    return mean * probability + deviation * density;
}

float search_model_improvement(const struct search_model *model, size_t index, float target, float to_beat) {
    size_t count = model->samples->count;
    float covariance[SEARCH_MAX_SAMPLES];
    float variance = model->signal_variance * covariance_with_samples(model, index, covariance);
    float lead = predict(model, index, covariance) - target;

    /* Each sample can only lower the variance, so a partial solution gives an upper bound. */
    float whitened[SEARCH_MAX_SAMPLES] = {0};
    float gain = expected_gain(lead, variance);
    for (size_t first = 0; first < count && gain >= to_beat; first += LANES) {
        substitute_forward(model, covariance, whitened, first, first + LANES < count ? first + LANES : count);
        variance -= model->signal_variance * dot(whitened + first, whitened + first, LANES);
        gain = expected_gain(lead, variance);
    }
    return gain;
}

/* How well the samples' merits follow from their parameters, from 0 to 1. It compares the variance of a merit
 * given the samples before it, on geometric average, with its variance given nothing. */
static float correlation(const struct search_model *model) {
    float log_deviation = 0;
    for (size_t i = 0; i < model->samples->measured; i++)
        log_deviation += logf(model->cholesky[i * model->width + i]) / (float)model->samples->measured;
    return sqrtf(fmaxf(1 - model->signal_variance * expf(2 * log_deviation), 0));
}

void search_model_lend(const struct search_model *model, struct search_weights *weights, float share) {
    float credit = correlation(model);
    for (size_t dimension = 0; dimension < weights->dimensions; dimension++)
        for (size_t trait = 0; trait < SEARCH_TRAITS; trait++) {
            struct weight *weight = &weights->traits[dimension][trait];
            float lent = credit * model->weights->traits[dimension][trait].log_ratio;
            weight->assumed_log_ratio += share * (lent - weight->assumed_log_ratio);
            weight->log_ratio = weight->assumed_log_ratio;
        }
}

static void invert_cholesky(struct search_model *model) {
    for (size_t column = 0; column < model->samples->measured; column++) {
        float *solution = model->inverse + column * model->width;
        size_t skipped = column / LANES * LANES;
        for (size_t i = column; i < model->samples->measured; i++) {
            const float *row = model->cholesky + i * model->width;
            solution[i] =
                ((float)(i == column) - dot(row + skipped, solution + skipped, i - skipped)) / row[i];
        }
    }
}

/* Overwrites `cholesky` with the slope of the log likelihood in the distance between each pair. */
static void pair_slopes(struct search_model *model) {
    size_t measured = model->samples->measured;
    invert_cholesky(model);
    for (size_t i = 0; i < measured; i++) {
        float *slopes = model->cholesky + i * model->width;
        size_t skipped = i / LANES * LANES;
        similarity_to_samples(model, model->samples->indices[i], slopes);
        for (size_t j = 0; j < i; j++) {
            float precision = dot(model->inverse + i * model->width + skipped,
                                  model->inverse + j * model->width + skipped, measured - skipped);
            slopes[j] *= precision - model->coefficients[i] * model->coefficients[j] / model->signal_variance;
        }
    }
}

static void trait_slopes(const struct search_model *model, size_t dimension, float slopes[SEARCH_TRAITS]) {
    const struct search_parameter *parameter = &model->space->parameters[dimension];
    uint8_t levels[SEARCH_MAX_SAMPLES];
    for (size_t i = 0; i < model->samples->measured; i++) {
        levels[i] = (uint8_t)sample_level(model, i, dimension);
        float by_level[SEARCH_MAX_LEVELS] = {0};
        for (size_t j = 0; j < i; j++)
            by_level[levels[j]] += model->cholesky[i * model->width + j];
        for (size_t level = 0; level < parameter->level_count; level++) {
            float gaps[SEARCH_TRAITS];
            search_parameter_gaps(parameter, levels[i], level, gaps);
            for (size_t trait = 0; trait < SEARCH_TRAITS; trait++)
                slopes[trait] += by_level[level] * gaps[trait];
        }
    }
}

/* RMSprop, under a log-normal prior that keeps a few samples from ruling a parameter out. */
static void climb(struct weight *weight, float likelihood_slope) {
    float slope = likelihood_slope - (weight->log_ratio - weight->assumed_log_ratio);
    weight->mean_square_slope = 0.8F * weight->mean_square_slope + 0.2F * slope * slope;
    weight->log_ratio += LEARNING_RATE * slope / sqrtf(weight->mean_square_slope + 0.1F);
}

void search_model_learn(struct search_model *model, struct search_weights *weights) {
    pair_slopes(model);
    for (size_t dimension = 0; dimension < model->space->dimensions; dimension++) {
        float slopes[SEARCH_TRAITS] = {0};
        float current[SEARCH_TRAITS];
        trait_slopes(model, dimension, slopes);
        trait_weights(model, dimension, current);
        for (size_t trait = 0; trait < SEARCH_TRAITS; trait++)
            climb(&weights->traits[dimension][trait], slopes[trait] * current[trait]);
    }
}
