#include "inputs.h"

#include "gate/judges/element.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COARSE_STEPS = 4, STRETCH_WORDS = 4 };

static uint64_t seed_of(const struct reference_operand *operand, const struct item *item) {
    return item->seed ^ operand->position << 32 ^ (operand->is_batched ? item->kind << 40 : 0);
}

/* At either end, and around 2^8, 2^16 and 2^24. */
static bool is_in_stretch(int64_t word, int64_t count) {
    bool is_near = word < STRETCH_WORDS || word >= count - STRETCH_WORDS;
    for (int bits = 8; bits <= 24; bits += 8)
        is_near = is_near || llabs(word - (INT64_C(1) << bits)) < STRETCH_WORDS;
    return is_near;
}

void inputs_draw(const struct reference_operand *operand, const struct item *item, void *words) {
    const bool is_coarse = strcmp(item->input, "coarse") == 0, is_sparse = strcmp(item->input, "sparse") == 0;
    const double width = operand->high - operand->low + (operand->is_floating || is_coarse ? 0 : 1);
    const double background = fmax(operand->low, fmin(operand->high, 0));
    const int64_t count = operand->rows * operand->columns;
    for (int64_t column = 0, word = 0; column < operand->columns; column++)
        for (int64_t row = 0; row < operand->rows; row++, word++) {
            double value = background;
            if (is_sparse && word >= count - 2) {
                value = word == count - 1 ? operand->high : operand->low;
            } else if (!is_sparse || is_in_stretch(word, count)) {
                const double unit = (element_random(seed_of(operand, item), (uint64_t)word) + 1) / 2;
                value = operand->low +
                        width * (is_coarse ? floor(unit * (COARSE_STEPS + 1)) / COARSE_STEPS : unit);
            }
            reference_operand_set(operand, words, column * operand->leading + row, value);
        }
}

bool inputs_are_planted(const struct item *item) {
    return strchr(item->input, '_') != NULL;
}

struct planting {
    const struct reference_operand *operand;
    void *words;
    const void *drawn;
    uint64_t seed;
    double value, share;
    int64_t tests_left;
    input_test *test;
    void *context;
};

/* Sets the chosen words of a stretch to the value, or back. Returns how many those are. */
static int64_t change(const struct planting *planting, int64_t first, int64_t end, bool plants) {
    const struct reference_operand *operand = planting->operand;
    int64_t count = 0;
    for (int64_t word = first; word < end; word++) {
        const int64_t index = word / operand->rows * operand->leading + word % operand->rows;
        if (planting->share == 1 || fabs(element_random(planting->seed, (uint64_t)word)) < planting->share) {
            reference_operand_set(operand, planting->words, index,
                                  plants ? planting->value
                                         : reference_operand_get(operand, planting->drawn, index));
            count++;
        }
    }
    return count;
}

/* A stretch that the reference does not bear as a whole is tried in halves. */
static bool plant_between(struct planting *planting, int64_t first, int64_t end) {
    const int64_t count = planting->tests_left > 0 ? change(planting, first, end, true) : 0;
    if (count == 0)
        return false;
    planting->tests_left--;
    if (planting->test(planting->context))
        return true;
    change(planting, first, end, false);
    const int64_t middle = first + (end - first) / 2;
    const bool in_first = count > 1 && plant_between(planting, first, middle);
    return (count > 1 && plant_between(planting, middle, end)) || in_first;
}

bool inputs_plant(const struct reference_operand *operand, const struct item *item, void *words,
                  int64_t most_tests, input_test *test, void *context) {
    const char *name = strchr(item->input, '_') + 1;
    const double value = strcmp(name, "nan") == 0        ? NAN
                         : strcmp(name, "zero") == 0     ? 0
                         : strcmp(name, "infinity") == 0 ? INFINITY
                                                         : -INFINITY;
    void *drawn = malloc(reference_operand_bytes(operand));
    if (!drawn)
        return false;
    struct planting planting = {operand,
                                words,
                                memcpy(drawn, words, reference_operand_bytes(operand)),
                                ~seed_of(operand, item),
                                value,
                                strncmp(item->input, "most", 4) == 0 ? 1 : 0.25,
                                most_tests,
                                test,
                                context};
    const bool has_planted = plant_between(&planting, 0, operand->rows * operand->columns);
    free(drawn);
    return has_planted;
}
