#include "tuner/search_space.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Rows are padded to whole blocks so that the compiler compares a block at a time. */
enum { ROW_BLOCK = 16 };

/* A total order: NaN is one value, above all others. */
static int compare_values(const void *left, const void *right) {
    double first = *(const double *)left;
    double second = *(const double *)right;
    if (isnan(first) || isnan(second))
        return (isnan(first) != 0) - (isnan(second) != 0);
    return (first > second) - (first < second);
}

/* Sorts `values`, drops repeats and returns how many remain. */
static size_t sort_distinct(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (distinct == 0 || compare_values(&values[i], &values[distinct - 1]) != 0)
            values[distinct++] = values[i];
    return distinct;
}

static void describe_level(struct search_parameter *parameter, size_t level, double value) {
    if (!(value >= 1 && value <= UINT32_MAX) || value != floor(value))
        return;
    uint32_t odd_part = (uint32_t)value;
    for (; odd_part % 2 == 0; odd_part /= 2)
        parameter->alignment[level]++;
    parameter->is_power_of_two[level] = odd_part == 1;
}

/* Adds the parameter whose values lie `step` apart in `column`, unless it is constant. */
static void add_parameter(struct search_space *space, const double *column, size_t step, double *values) {
    for (size_t i = 0; i < space->count; i++)
        values[i] = column[i * step];
    size_t distinct = sort_distinct(values, space->count);
    if (distinct < 2)
        return;

    struct search_parameter *parameter = &space->parameters[space->dimensions];
    parameter->level_count = distinct < SEARCH_MAX_LEVELS ? distinct : SEARCH_MAX_LEVELS;
    if (distinct <= SEARCH_MAX_LEVELS)
        for (size_t level = 0; level < distinct; level++)
            describe_level(parameter, level, values[level]);
    for (size_t i = 0; i < space->count; i++) {
        const double *found = bsearch(&column[i * step], values, distinct, sizeof *values, compare_values);
        size_t level = (size_t)(found - values) * parameter->level_count / distinct;
        space->levels[i * space->stride + space->dimensions] = (uint8_t)level;
    }
    space->dimensions++;
}

bool search_space_init(struct search_space *space, size_t count, size_t dimensions, const double *points) {
    *space = (struct search_space){.count = count};
    if (count == 0 || dimensions == 0)
        return true;
    space->stride = (dimensions + ROW_BLOCK - 1) / ROW_BLOCK * ROW_BLOCK;
    space->parameters = calloc(dimensions, sizeof *space->parameters);
    space->levels = calloc(count, space->stride);
    double *values = calloc(count, sizeof *values);
    bool allocated = space->parameters && space->levels && values;
    for (size_t column = 0; allocated && column < dimensions; column++)
        add_parameter(space, points + column, dimensions, values);
    free(values);
    return allocated;
}

void search_space_free(struct search_space *space) {
    free(space->parameters);
    free(space->levels);
}

size_t search_space_changes(const struct search_space *space, size_t first, size_t second) {
    size_t changes = 0;
    for (size_t start = 0; start < space->dimensions; start += ROW_BLOCK) {
        const uint8_t *left = search_space_levels(space, first) + start;
        const uint8_t *right = search_space_levels(space, second) + start;
        unsigned in_block = 0; /* GCC 12.2 at -O3 gets the sign of a uint8_t sum wrong here. */
        for (size_t i = 0; i < ROW_BLOCK; i++)
            in_block += left[i] != right[i];
        changes += in_block;
    }
    return changes;
}

void search_parameter_gaps(const struct search_parameter *parameter, size_t first, size_t second,
                           float gaps[SEARCH_TRAITS]) {
    if (parameter->level_count == 2) {
        /* Every trait of a switch would say the same thing, so one stands for them all. */
        memset(gaps, 0, SEARCH_TRAITS * sizeof *gaps);
        gaps[SEARCH_TRAIT_IDENTITY] = first == second ? 0 : 2;
        return;
    }
    gaps[SEARCH_TRAIT_IDENTITY] = (float)(first != second);
    gaps[SEARCH_TRAIT_RANK] = fabsf((float)first - (float)second) / (float)(parameter->level_count - 1);
    gaps[SEARCH_TRAIT_POWER_OF_TWO] =
        (float)(parameter->is_power_of_two[first] != parameter->is_power_of_two[second]);
    gaps[SEARCH_TRAIT_ALIGNMENT] = (float)abs(parameter->alignment[first] - parameter->alignment[second]) / 4;
}
