/* Only the order of a device's times is used, so its speed, its unit and its problem's size do not matter. */
#include "tuner/search_history.h"

#include "tuner/search_random.h"

#include <math.h>
#include <stdlib.h>

enum { LEARNING_STEPS = 16, SAMPLES_PER_STEP = 128 };

static const struct search_opinions NO_OPINIONS = {0};

struct entry {
    size_t index;
    double cost;
};

/* One device's results on their way to an opinion. */
struct results {
    const struct search_space *space;
    const double *times;
    size_t measured;
    struct entry *entries; /* The measured configurations, fastest first, and room for all. */
    float *merits;
    struct search_weights *weights;
};

static int compare_entries(const void *left, const void *right) {
    const struct entry *first = left;
    const struct entry *second = right;
    if (first->cost != second->cost)
        return first->cost < second->cost ? -1 : 1;
    return (first->index > second->index) - (first->index < second->index);
}

/* Merits fall evenly with rank, with mean 0 and variance 1. Equal costs share their middle rank. */
static void rank_entries(struct entry *entries, size_t count, float *merits) {
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].cost == entries[first].cost)
            end++;
        for (size_t i = first; i < end; i++)
            merits[entries[i].index] = sqrtf(3) * (1 - (float)(first + end) / (float)count);
    }
}

/* Returns false if they put no configuration before another. */
static bool rank_measured(struct results *results) {
    for (size_t index = 0; index < results->space->count; index++)
        if (!isnan(results->times[index]))
            results->entries[results->measured++] = (struct entry){index, results->times[index]};
    rank_entries(results->entries, results->measured, results->merits);
    return results->measured > 0 && results->entries[0].cost < results->entries[results->measured - 1].cost;
}

/* Fits `most` results at most, one from each equal stretch of the ranks. */
static struct search_model *fit_sample(const struct results *results, size_t most,
                                       struct search_samples *samples, uint64_t *random_state) {
    size_t count = results->measured < most ? results->measured : most;
    samples->count = samples->measured = count;
    for (size_t i = 0; i < count; i++) {
        size_t first = i * results->measured / count;
        size_t end = (i + 1) * results->measured / count;
        samples->indices[i] = results->entries[first + search_random_below(random_state, end - first)].index;
        samples->merits[i] = results->merits[samples->indices[i]];
    }
    return search_model_fit(results->space, results->weights, samples, &NO_OPINIONS);
}

static bool learn_weights(const struct results *results, uint64_t *random_state) {
    for (int step = 0; step < LEARNING_STEPS; step++) {
        struct search_samples samples = {0};
        struct search_model *model = fit_sample(results, SAMPLES_PER_STEP, &samples, random_state);
        if (!model)
            return false;
        search_model_learn(model, results->weights);
        free(model);
    }
    return true;
}

/* What the device has not measured is ranked where a model of its results expects it. */
static void rank_all(const struct results *results, const struct search_model *model, size_t *ranking) {
    size_t count = results->space->count;
    for (size_t index = 0; index < count; index++) {
        float merit =
            isnan(results->times[index]) ? search_model_merit(model, index) : results->merits[index];
        results->entries[index] = (struct entry){index, -merit};
    }
    rank_entries(results->entries, count, results->merits);
    for (size_t rank = 0; rank < count; rank++)
        ranking[rank] = results->entries[rank].index;
}

/* Takes over the results' merits. */
static bool add_opinion(struct search_history *history, struct results *results,
                        struct search_weights *weights, uint64_t *random_state) {
    struct search_samples samples = {0};
    struct search_model *model = fit_sample(results, SEARCH_MAX_SAMPLES, &samples, random_state);
    size_t *ranking = model ? calloc(results->space->count, sizeof *ranking) : NULL;
    if (ranking) {
        size_t device = history->opinions.count++;
        rank_all(results, model, ranking);
        search_model_lend(model, weights, 1 / (float)history->opinions.count);
        history->rankings[device] = ranking;
        history->opinions.merits[device] = results->merits;
        results->merits = NULL;
    }
    free(model);
    return ranking != NULL;
}

bool search_history_add(struct search_history *history, const struct search_space *space, const double *times,
                        struct search_weights *weights, uint64_t *random_state) {
    if (history->opinions.count == SEARCH_MAX_OPINIONS || space->dimensions == 0)
        return true;
    struct results results = {.space = space,
                              .times = times,
                              .entries = calloc(space->count, sizeof *results.entries),
                              .merits = calloc(space->count, sizeof *results.merits),
                              .weights = search_weights_create(space->dimensions)};
    bool has_memory = results.entries && results.merits && results.weights;
    if (has_memory && rank_measured(&results))
        has_memory =
            learn_weights(&results, random_state) && add_opinion(history, &results, weights, random_state);
    free(results.entries);
    free(results.merits);
    free(results.weights);
    return has_memory;
}

void search_history_free(struct search_history *history) {
    for (size_t device = 0; device < history->opinions.count; device++) {
        free(history->opinions.merits[device]);
        free(history->rankings[device]);
    }
}
