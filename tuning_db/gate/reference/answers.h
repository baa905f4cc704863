/* What a user's reference makes of an input. The answers are kept, because every candidate needs the same. */
#ifndef HONE_REFERENCE_ANSWERS_H
#define HONE_REFERENCE_ANSWERS_H

#include "gate/judges/lookup.h"
#include "numerics/words.h"

/* One item of an operand. An element is one word, or two if it is complex. */
struct reference_operand {
    char name[24];
    size_t position;
    bool is_read, is_written, is_floating, is_unsigned, is_batched;
    int64_t word_bytes, element_words, exponent_bits;
    int64_t rows, columns, leading; /* in words */
    double low, high;
};

typedef void reference_function(const union argument *arguments);

/* The call that the next trial makes. */
struct reference_call {
    char routine[32];
    double tolerance;
    unsigned char poison;
    bool is_speculative; /* the reference may not have been written for such a call */
    int64_t most_tries;  /* of the reference, for each operand in which values are planted */
    reference_function *reference, *make_inputs; /* the second may be NULL */
    int32_t count;                               /* the argument that counts the items, or PACK_NONE */
    size_t operand_count;
    struct reference_operand operands[PACK_MAX_ARGUMENTS];
};

struct answer {
    struct answer *next;
    uint64_t key;
    size_t bytes;
    bool is_refused; /* a speculation has come to nothing */
    struct {
        unsigned char *mapping, *before, *after; /* `before` is NULL for a pure output */
        size_t mapped_bytes;
        double scale; /* of its errors; 0 until that has been worked out */
    } operands[PACK_MAX_ARGUMENTS];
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

bool reference_operand_is_poison(const struct reference_call *call, const struct reference_operand *operand,
                                 const void *words, int64_t index);

/* `arguments` point to poisoned operands. Gives NULL when memory runs out. */
struct answer *answers_find(const struct reference_call *call, const struct item *item,
                            const union argument *arguments);

/* Forgets the oldest if there are many. None may be in use. */
void answers_trim(void);

#endif
