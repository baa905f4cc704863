/* A valid call of any function of dense_signatures.h, with a different value in each argument. */
#ifndef HONE_DENSE_CALL_H
#define HONE_DENSE_CALL_H

#include "stand_in.h"

enum { DENSE_ITEMS = 3, OPERANDS = 17, OPERAND_BYTES = 12 << 10, DENSE_UNTOUCHED = 0x5a };

struct dense_call {
    struct dense_signature signature;
    const struct parameter_list *list; /* the vendor's, or hone's */
    char type;
    int turn; /* each of the turns from 0 to 4 has other choices */
    int64_t words[MOST_PARAMETERS];
    void *pointers[OPERANDS][DENSE_ITEMS];
    _Alignas(16) unsigned char memory[OPERANDS][OPERAND_BYTES];
};

extern const char *const operand_names[OPERANDS];

/* `type` counts only where it is an argument. With `is_own` it is a call of hone's _strided_batched function,
 * on the same data. */
void dense_call_make(struct dense_call *call, const char *name, char type, int turn, bool is_own);

/* Of any size, leading dimension or stride, whether or not the function takes it. */
int64_t dense_call_value(const struct dense_call *call, const char *name);

unsigned char *dense_call_memory(struct dense_call *call, const char *operand);
int dense_call_element_bytes(const struct dense_call *call);

/* Of `ipiv` or `info`; 0 for any other operand. */
int dense_call_integer_bytes(const struct dense_call *call, const char *operand);

int dense_call_run(const struct dense_call *call, void *function, void *handle);

#endif
