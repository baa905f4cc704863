/* The numbers in an array whose elements may be structs: makes them up, and compares two results. */
#ifndef HONE_CHECK_NUMBERS_H
#define HONE_CHECK_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One number of each element. */
struct number_field {
    size_t offset, bytes;
    int exponent_bits; /* 0 for a whole number */
    bool is_signed, is_boolean;
};

struct element_layout {
    size_t bytes;
    const struct number_field *fields;
    size_t field_count;
};

/* A long double holds every 64-bit whole number. */
struct number_source {
    enum { NUMBERS_USUAL, NUMBERS_IN_RANGE, NUMBERS_COUNTING, NUMBERS_LISTED, NUMBERS_STORED } kind;
    const long double *values; /* the two ends of a range, or a list that is repeated */
    size_t value_count;
    uint64_t seed;
    const unsigned char *stored; /* one after another, each as `format` says */
    struct number_field format;
};

/* False if a whole number that was stored does not fit its field. */
bool numbers_fill(unsigned char *elements, size_t count, const struct element_layout *layout,
                  const struct number_source *source);

struct difference {
    size_t element, offset; /* the latter in bytes, of the number */
    long double one, other;
};

/* Finds the first number in which two arrays differ by more than sums in another order would. */
bool numbers_differ(const unsigned char *one, const unsigned char *other, size_t count,
                    const struct element_layout *layout, struct difference *difference);

#endif
