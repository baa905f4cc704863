/* What a user's reference makes of an input. The answers are kept, because every candidate needs the same. */
#ifndef HONE_OWN_ANSWERS_H
#define HONE_OWN_ANSWERS_H

#include "problems/problem.h"

/* One item of an operand. An element is one word, or two if it is complex. */
struct own_operand {
    char name[24];
    size_t position;
    bool is_read, is_written, is_floating, is_batched;
    int64_t word_bytes, element_words;
    int64_t rows, columns, leading; /* in words */
    double low, high;
};

typedef void own_function(const union argument *arguments);

/* The call that the next trial makes. */
struct own_call {
    char routine[32];
    uint64_t signature;
    double tolerance;
    unsigned char poison;
    own_function *reference, *make_inputs; /* the second may be NULL */
    int32_t count;                         /* the argument that counts the items, or PACK_NONE */
    size_t operand_count;
    struct own_operand operands[PACK_MAX_ARGUMENTS];
};

struct answer {
    struct answer *next;
    uint64_t key;
    size_t bytes;
    struct {
        unsigned char *mapping, *before, *after; /* `before` is NULL for a pure output */
        size_t mapped_bytes;
    } operands[PACK_MAX_ARGUMENTS];
};

/* From an item's first word to its last. */
size_t own_operand_bytes(const struct own_operand *operand);
double own_operand_get(const struct own_operand *operand, const void *words, int64_t index);

/* `arguments` point to poisoned operands. Gives NULL when memory runs out. */
const struct answer *answers_find(const struct own_call *call, const struct item *item,
                                  const union argument *arguments);

/* Forgets the oldest if there are many. None may be in use. */
void answers_trim(void);

#endif
