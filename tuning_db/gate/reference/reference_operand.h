/* An array of a user's family in host memory, and its numbers. */
#ifndef HONE_REFERENCE_OPERAND_H
#define HONE_REFERENCE_OPERAND_H

#include "numerics/words.h"

#include <stdbool.h>

enum { MOST_DIMENSIONS = 32 };

/* A .npy file whose header has been read. ExampleFile in generator/families/examples.lua explains it. */
struct npy_array {
    const char *path; /* NULL for no file */
    uint64_t hash;
    char kind;
    bool is_big_endian;
    size_t element_bytes, offset, rank;
    int64_t extents[MOST_DIMENSIONS], steps[MOST_DIMENSIONS];
};

/* One item of an operand. An element is one word, or two if it is complex. */
struct reference_operand {
    char name[24];
    size_t position;
    bool is_read, is_written, is_floating, is_unsigned, is_batched;
    int64_t word_bytes, element_words, exponent_bits;
    int64_t rows, columns, leading; /* in words */
    double low, high;
    size_t rank; /* 0 unless it is declared in C's order */
    int64_t dimensions[MOST_DIMENSIONS];
    struct npy_array input, output; /* of an example */
};

/* From an item's first word to its last. */
size_t reference_operand_bytes(const struct reference_operand *operand);

static inline double reference_operand_get(const struct reference_operand *operand, const void *words,
                                           int64_t index) {
    if (operand->is_floating)
        return floating_at(words, index, operand->word_bytes, operand->exponent_bits);
    if (operand->is_unsigned)
        return operand->word_bytes == 1   ? ((const uint8_t *)words)[index]
               : operand->word_bytes == 2 ? ((const uint16_t *)words)[index]
                                          : ((const uint32_t *)words)[index];
    return operand->word_bytes == 1   ? ((const int8_t *)words)[index]
           : operand->word_bytes == 2 ? ((const int16_t *)words)[index]
           : operand->word_bytes == 4 ? ((const int32_t *)words)[index]
                                      : (double)((const int64_t *)words)[index];
}

/* A whole number is rounded down. */
void reference_operand_set(const struct reference_operand *operand, void *words, int64_t index, double value);

#define FOR_EACH_WORD(operand, word)                                                                         \
    for (int64_t column = 0; column < (operand)->columns; column++)                                          \
        for (int64_t word = column * (operand)->leading, end = (word) + (operand)->rows; (word) < end;       \
             (word)++)

/* As in "row 3, column 0", or in C's order "[0][3]". */
void reference_operand_locate(const struct reference_operand *operand, int64_t index, char *text,
                              size_t size);

#endif
