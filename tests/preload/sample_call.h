/* A valid call of any of the vendors' functions, with a different value in each argument. */
#ifndef HONE_SAMPLE_CALL_H
#define HONE_SAMPLE_CALL_H

#include "stand_in.h"

enum { ITEMS = 3, ORDER = 5, ITEM_BYTES = 2048, UNTOUCHED = 0x5a };

struct sample {
    struct signature signature;
    char type;
    int64_t words[MOST_WORDS];
    void *pointers[MOST_WORDS][ITEMS];
    _Alignas(16) unsigned char memory[MOST_WORDS][ITEMS * ITEM_BYTES]; /* of each parameter */
};

/* `type` counts only where it is an argument. With `is_own` it is a call of hone's function, on the same
 * data. */
void sample_make(struct sample *sample, const char *name, char type, bool upper, bool is_own);

/* Where the first parameter with that letter is, or -1. */
int sample_position(const struct sample *sample, char letter);

/* The bytes of each integer behind R, P or I; 0 for any other parameter. */
int sample_integer_bytes(const struct sample *sample, char letter, bool is_own);

int sample_call(const struct sample *sample, void *function, void *handle);

/* Calls whatever the loader gives for its name. */
int sample_call_vendor(const struct sample *sample, void *handle);

#endif
