/* The configurations of a search, reduced to what the strategy compares them by. */
#ifndef HONE_SEARCH_SPACE_H
#define HONE_SEARCH_SPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SEARCH_MAX_LEVELS = 64 };

/* The ways in which two values of a parameter can differ. */
enum search_trait {
    SEARCH_TRAIT_IDENTITY,
    SEARCH_TRAIT_RANK,
    SEARCH_TRAIT_POWER_OF_TWO,
    SEARCH_TRAIT_ALIGNMENT,
    SEARCH_TRAITS
};

/* A level is the rank of a value. Past SEARCH_MAX_LEVELS values, adjacent ones share a level. */
struct search_parameter {
    size_t level_count;
    bool is_power_of_two[SEARCH_MAX_LEVELS];
    uint8_t alignment[SEARCH_MAX_LEVELS]; /* Trailing zero bits. */
};

struct search_space {
    size_t count;
    size_t dimensions; /* Parameters that never vary are left out. */
    struct search_parameter *parameters;
    size_t stride;
    uint8_t *levels; /* `count` rows, `stride` apart. */
};

/* Returns false when memory runs out. The space must be freed either way. */
bool search_space_init(struct search_space *space, size_t count, size_t dimensions, const double *points);
void search_space_free(struct search_space *space);

static inline const uint8_t *search_space_levels(const struct search_space *space, size_t index) {
    return space->levels + index * space->stride;
}

/* Counts the parameters in which two configurations differ. */
size_t search_space_changes(const struct search_space *space, size_t first, size_t second);

/* Fills in how far apart two levels are in each trait: 0 is alike, 1 or more is far. */
void search_parameter_gaps(const struct search_parameter *parameter, size_t first, size_t second,
                           float gaps[SEARCH_TRAITS]);

#endif
