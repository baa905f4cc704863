/* Bayesian optimisation: hints, then a few random configurations, then whichever candidate the model
 * expects to improve most on the best time. Other devices' results, if there are any, bias the random ones
 * and inform the model. docs/search-strategy.md has the overview. */
#include "tuner/search.h"

#include "tuner/search_history.h"
#include "tuner/search_model.h"
#include "tuner/search_random.h"
#include "tuner/search_space.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RESULTS_BEFORE_MODEL = 12,
    RESULTS_BEFORE_MODEL_WITH_HISTORY = 8,
    MAX_OUTSTANDING = 32,
    MAX_RESULTS = SEARCH_MAX_SAMPLES - MAX_OUTSTANDING,
    SCATTERED_CANDIDATES = 600,
    CANDIDATES_PER_RING = 256,
    FAVOURITES_PER_DEVICE = 32,
    MAX_CLIMBS = 2,
    FITS_PER_LEARNING_STEP = 3,
};

enum state { UNTRIED, HINTED, TAKEN };

struct result {
    size_t index;
    double time;
};

struct search {
    struct search_space space;
    struct search_history history;
    struct search_weights *weights;
    uint64_t random_state;
    size_t fits;

    uint8_t *states;
    size_t remaining; /* Not yet TAKEN. */

    size_t *hints;
    size_t hint_count;
    size_t next_hint;

    struct result *results; /* Fastest first; MAX_RESULTS at most. */
    size_t result_count;

    size_t outstanding[MAX_OUTSTANDING]; /* The latest, oldest first. */
    size_t outstanding_count;
};

/* The best candidate seen so far for one proposal. */
struct choice {
    const struct search_model *model;
    float target;
    float gain;
    size_t index;
};

/* A uniform sample of the untried configurations at one distance from a centre. */
struct ring {
    size_t seen;
    size_t indices[CANDIDATES_PER_RING];
};

static size_t smaller(size_t first, size_t second) {
    return first < second ? first : second;
}

static size_t random_below(struct search *search, size_t bound) {
    return search_random_below(&search->random_state, bound);
}

struct search *search_create(size_t count, size_t dimensions, const double *points, uint64_t seed) {
    struct search *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    search->random_state = seed;
    search->remaining = count;
    if (count == 0)
        return search;
    bool has_space = search_space_init(&search->space, count, dimensions, points);
    search->weights = search_weights_create(search->space.dimensions);
    search->states = calloc(count, sizeof *search->states);
    search->hints = calloc(count, sizeof *search->hints);
    search->results = calloc(smaller(count, MAX_RESULTS), sizeof *search->results);
    if (has_space && search->weights && search->states && search->hints && search->results)
        return search;
    search_destroy(search);
    return NULL;
}

void search_destroy(struct search *search) {
    if (!search)
        return;
    search_space_free(&search->space);
    search_history_free(&search->history);
    free(search->weights);
    free(search->states);
    free(search->hints);
    free(search->results);
    free(search);
}

size_t search_count(const struct search *search) {
    return search->space.count;
}

void search_hint(struct search *search, size_t index) {
    assert(index < search->space.count);
    if (search->states[index] != UNTRIED)
        return;
    search->states[index] = HINTED;
    search->hints[search->hint_count++] = index;
}

bool search_add_history(struct search *search, const double *times) {
    struct search_history *history = &search->history;
    size_t device = history->opinions.count;
    bool has_memory =
        search_history_add(history, &search->space, times, search->weights, &search->random_state);
    if (history->opinions.count > device)
        search_hint(search, history->rankings[device][0]);
    return has_memory;
}

/* Merit follows rank, so outliers and rejections do no harm; the square root spreads out the fastest. */
static void assign_merits(const struct search *search, float *merits) {
    size_t count = search->result_count;
    size_t rank = 0;
    float mean = 0;
    for (size_t i = 0; i < count; i++) {
        if (search->results[i].time > search->results[rank].time)
            rank = i;
        merits[i] = -sqrtf((float)rank + 0.5F);
        mean += merits[i] / (float)count;
    }
    float variance = 1e-6F;
    for (size_t i = 0; i < count; i++) {
        merits[i] -= mean;
        variance += merits[i] * merits[i] / (float)count;
    }
    for (size_t i = 0; i < count; i++)
        merits[i] /= sqrtf(variance);
}

static void gather_samples(const struct search *search, struct search_samples *samples) {
    samples->count = 0;
    samples->measured = search->result_count;
    for (size_t i = 0; i < search->result_count; i++)
        samples->indices[samples->count++] = search->results[i].index;
    for (size_t i = 0; i < search->outstanding_count; i++)
        samples->indices[samples->count++] = search->outstanding[i];
    assign_merits(search, samples->merits);
}

static void consider(struct choice *choice, size_t index) {
    float gain = search_model_improvement(choice->model, index, choice->target, choice->gain);
    if (gain > choice->gain) {
        choice->gain = gain;
        choice->index = index;
    }
}

static void add_to_ring(struct search *search, struct ring *ring, size_t index) {
    size_t slot = ring->seen < CANDIDATES_PER_RING ? ring->seen : random_below(search, ring->seen + 1);
    if (slot < CANDIDATES_PER_RING)
        ring->indices[slot] = index;
    ring->seen++;
}

/* Two changes count as near because constraints often forbid changing one parameter alone. */
static void consider_neighbours(struct search *search, struct choice *choice, size_t centre) {
    struct ring rings[2] = {0};
    for (size_t index = 0; index < search->space.count; index++) {
        size_t changes = search_space_changes(&search->space, centre, index);
        if (changes <= 2 && search->states[index] == UNTRIED)
            add_to_ring(search, &rings[changes == 2], index);
    }
    for (size_t ring = 0; ring < 2; ring++)
        for (size_t i = 0; i < smaller(rings[ring].seen, CANDIDATES_PER_RING); i++)
            consider(choice, rings[ring].indices[i]);
}

/* The gaps are random because a fixed one would fall in step with the grid of parameter values. */
static void consider_scattered(struct search *search, struct choice *choice) {
    size_t gap_bound = 2 * (search->remaining / SCATTERED_CANDIDATES) + 1;
    size_t gap = random_below(search, gap_bound);
    for (size_t index = 0; index < search->space.count; index++)
        if (search->states[index] == UNTRIED && gap-- == 0) {
            consider(choice, index);
            gap = random_below(search, gap_bound);
        }
}

static void consider_favourites(struct search *search, struct choice *choice) {
    for (size_t device = 0; device < search->history.opinions.count; device++) {
        const size_t *ranking = search->history.rankings[device];
        for (size_t rank = 0, left = FAVOURITES_PER_DEVICE; rank < search->space.count && left > 0; rank++)
            if (search->states[ranking[rank]] == UNTRIED) {
                consider(choice, ranking[rank]);
                left--;
            }
    }
}

static void find_best_candidate(struct search *search, struct choice *choice) {
    size_t centre = search->results[0].index;
    consider_neighbours(search, choice, centre);
    consider_scattered(search, choice);
    consider_favourites(search, choice);
    for (int climb = 0; climb < MAX_CLIMBS && choice->index != centre; climb++) {
        centre = choice->index;
        consider_neighbours(search, choice, centre);
    }
}

static size_t pick_at_random(struct search *search) {
    size_t to_skip = random_below(search, search->remaining);
    size_t index = 0;
    while (search->states[index] != UNTRIED || to_skip-- > 0)
        index++;
    return index;
}

/* The place in one device's ranking is log-uniform: its first ten are as likely as its next ninety. So the
 * favourites come up, and enough of the others to show whether the device is to be trusted. */
static size_t pick_from_history(struct search *search) {
    enum { FRACTIONS = 1 << 20 };
    const size_t *ranking = search->history.rankings[random_below(search, search->history.opinions.count)];
    double fraction = (double)random_below(search, FRACTIONS) / FRACTIONS;
    size_t to_skip = (size_t)pow((double)search->remaining, fraction) - 1;
    while (search->states[*ranking] != UNTRIED || to_skip-- > 0)
        ranking++;
    return *ranking;
}

/* Returns `fallback` when memory runs out. */
static size_t pick_by_model(struct search *search, size_t fallback) {
    struct search_samples samples = {0};
    gather_samples(search, &samples);
    struct search_model *model =
        search_model_fit(&search->space, search->weights, &samples, &search->history.opinions);
    if (!model)
        return fallback;
    struct choice choice = {.model = model, .target = samples.merits[0], .gain = -1, .index = fallback};
    find_best_candidate(search, &choice);
    if (search->fits++ % FITS_PER_LEARNING_STEP == 0)
        search_model_learn(model, search->weights);
    free(model);
    return choice.index;
}

static size_t pick(struct search *search) {
    while (search->next_hint < search->hint_count) {
        size_t index = search->hints[search->next_hint++];
        if (search->states[index] == HINTED)
            return index;
    }
    bool has_history = search->history.opinions.count > 0;
    size_t random_index = has_history ? pick_from_history(search) : pick_at_random(search);
    size_t needed = has_history ? RESULTS_BEFORE_MODEL_WITH_HISTORY : RESULTS_BEFORE_MODEL;
    bool can_model =
        search->space.dimensions > 0 && search->result_count >= needed && isfinite(search->results[0].time);
    return can_model ? pick_by_model(search, random_index) : random_index;
}

static void take(struct search *search, size_t index) {
    if (search->states[index] != TAKEN)
        search->remaining--;
    search->states[index] = TAKEN;
}

static void drop_outstanding(struct search *search, size_t position) {
    size_t *slot = &search->outstanding[position];
    memmove(slot, slot + 1, (--search->outstanding_count - position) * sizeof *slot);
}

ptrdiff_t search_propose(struct search *search) {
    if (search->remaining == 0)
        return -1;
    size_t index = pick(search);
    take(search, index);
    if (search->outstanding_count == MAX_OUTSTANDING)
        drop_outstanding(search, 0);
    search->outstanding[search->outstanding_count++] = index;
    return (ptrdiff_t)index;
}

static void drop_result(struct search *search, size_t position) {
    struct result *slot = &search->results[position];
    memmove(slot, slot + 1, (--search->result_count - position) * sizeof *slot);
}

static void forget(struct search *search, size_t index) {
    for (size_t i = search->outstanding_count; i-- > 0;)
        if (search->outstanding[i] == index)
            drop_outstanding(search, i);
    for (size_t i = search->result_count; i-- > 0;)
        if (search->results[i].index == index)
            drop_result(search, i);
}

/* When full, one of the slower half makes room: the fastest guide the search and the rest give contrast. */
static void keep_result(struct search *search, struct result result) {
    if (search->result_count == MAX_RESULTS)
        drop_result(search, MAX_RESULTS / 2 + random_below(search, MAX_RESULTS / 2));
    size_t position = search->result_count++;
    for (; position > 0 && search->results[position - 1].time > result.time; position--)
        search->results[position] = search->results[position - 1];
    search->results[position] = result;
}

/* NaN counts as a rejection. A second report of a configuration replaces the first. */
void search_report(struct search *search, size_t index, double time) {
    assert(index < search->space.count);
    take(search, index);
    forget(search, index);
    keep_result(search, (struct result){index, isfinite(time) ? time : INFINITY});
}
