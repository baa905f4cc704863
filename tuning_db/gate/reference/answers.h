/* What a user's family should make of an input: the results of its reference or its baseline, or those in an
 * example's files. The answers are kept, because every candidate needs the same. */
#ifndef HONE_REFERENCE_ANSWERS_H
#define HONE_REFERENCE_ANSWERS_H

#include "gate/judges/lookup.h"
#include "reference_operand.h"

typedef void reference_function(const union argument *arguments);

/* The call that the next trial makes. */
struct reference_call {
    char routine[32];
    double tolerance;
    unsigned char poison;
    bool is_speculative;         /* the reference may not have been written for such a call */
    int64_t speculation_seconds; /* of the CPU, after which it is then given up */
    bool is_sampled;             /* only some blocks run, so only what they have written is compared */
    bool is_example;             /* its results need not be finite */
    uint64_t source;             /* tells apart the answers of baselines, and those of examples */
    int64_t most_tries;          /* of the reference, for each operand in which values are planted */
    reference_function *reference, *make_inputs; /* either may be NULL */
    int32_t count;                               /* the argument that counts the items, or PACK_NONE */
    size_t operand_count;
    struct reference_operand operands[PACK_MAX_ARGUMENTS];
};

struct answer {
    struct answer *next;
    uint64_t key;
    size_t bytes;
    struct failure refusal; /* unless it is empty, why there is no answer */
    bool is_partial;        /* it has only what some of the baseline's blocks wrote */
    struct {
        unsigned char *mapping, *before, *after; /* `before` is NULL for a pure output */
        size_t mapped_bytes;
        bool is_known; /* of an output: `after` holds its answer */
        double scale;  /* of its errors; 0 until that has been worked out */
    } operands[PACK_MAX_ARGUMENTS];
};

bool reference_operand_is_poison(const struct reference_call *call, const struct reference_operand *operand,
                                 const void *words, int64_t index);

/* `arguments` point to poisoned operands. Gives NULL when memory runs out. */
struct answer *answers_find(const struct reference_call *call, const struct item *item,
                            const union argument *arguments);

/* Forgets the oldest if there are many. None may be in use. */
void answers_trim(void);

#endif
