#include "sample_call.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { PIVOT_STRIDE = 9 };

static char type_of(const char *name, char otherwise) {
    const char *dense = strstr(name, "Dn");
    if (dense)
        return (char)(dense[2] == 'X' ? otherwise : tolower(dense[2]));
    const char *stem = strchr(name, '_') + 1;
    return stem[*stem == 'i' || strncmp(stem, "sc", 2) == 0 || strncmp(stem, "dz", 2) == 0];
}

int sample_position(const struct sample *sample, char letter) {
    const char *found = strchr(sample->signature.letters, letter);
    return found ? (int)(found - sample->signature.letters) : -1;
}

int sample_integer_bytes(const struct sample *sample, char letter, bool is_own) {
    const struct signature *signature = &sample->signature;
    if (letter == 'I')
        return !is_own && signature->library == ROCSOLVER && strstr(signature->name, "_64") ? 8 : 4;
    if (letter == 'P' || (letter == 'R' && strstr(signature->routine, "am") == signature->routine))
        return is_own || signature->is_wide ? 8 : 4;
    return 0;
}

/* Small and random, which gives sytrf pivots of both kinds. For Cholesky, only the last item is indefinite.
 */
static void fill_numbers(const struct sample *sample, unsigned char *memory, int ordinal, int64_t stride) {
    const bool is_double = strchr("dz", sample->type);
    const int64_t parts = strchr("cz", sample->type) ? 2 : 1,
                  count = ITEMS * ITEM_BYTES / (is_double ? 8 : 4);
    const bool is_definite = strncmp(sample->signature.routine, "po", 2) == 0 && ordinal == 0;
    unsigned short seed[3] = {7, (unsigned short)ordinal, 11};
    for (int64_t i = 0; i < count; i++) {
        const int64_t item = i / parts / stride, within = i / parts % stride;
        const bool is_diagonal = i % parts == 0 && within % (ORDER + 2) == 0;
        const bool is_lifted =
            is_definite && is_diagonal && !(item == ITEMS - 1 && within / (ORDER + 2) == 2);
        const double value = is_lifted ? 20 : is_diagonal ? -erand48(seed) / 16 : erand48(seed) - 0.5;
        if (is_double)
            ((double *)memory)[i] = value;
        else
            ((float *)memory)[i] = (float)value;
    }
}

static void fill_pivots(unsigned char *memory, int bytes, bool upper) {
    static const int64_t pivots[2][ORDER] = {{-4, -4, 5, 4, 5}, {1, 1, 2, -2, -2}};
    for (int item = 0; item < ITEMS; item++)
        for (int k = 0; k < ORDER; k++) {
            const int64_t pivot = item == 1 ? k + 1 : pivots[upper][k];
            memcpy(memory + (ptrdiff_t)(item * PIVOT_STRIDE + k) * bytes, &pivot, (size_t)bytes);
        }
}

static int64_t make_operand(struct sample *sample, int position, int ordinal) {
    const struct signature *signature = &sample->signature;
    const int64_t bytes = (strchr("dz", sample->type) ? 8 : 4) << !!strchr("cz", sample->type);
    const int64_t stride = 64 + ordinal;
    fill_numbers(sample, sample->memory[position], ordinal, stride);
    for (int item = 0; item < ITEMS; item++)
        sample->pointers[position][item] = sample->memory[position] + item * stride * bytes;
    const bool is_indirect = signature->is_indirect && signature->letters[position] == 'x';
    return is_indirect ? (intptr_t)sample->pointers[position] : (intptr_t)sample->memory[position];
}

static int64_t scalar_for(const struct sample *sample, char letter, int operands, bool upper, bool is_own) {
    const bool is_cuda = sample->signature.library == CUSOLVER;
    const int64_t triangle = is_cuda && !is_own ? upper : 122 - upper;
    const int64_t type = (const int64_t[]){0, 1, 4, 5}[strcspn("sdcz", (char[]){sample->type, 0})];
    const int64_t sides = is_cuda && sample->signature.is_indirect ? 1 : 2;
    const int64_t values[] = {
        triangle,      ORDER,        sides, ORDER + operands,   1 + operands,       ITEMS,
        63 + operands, PIVOT_STRIDE, type,  STAND_IN_WORKSPACE, STAND_IN_WORKSPACE, 0};
    return values[strcspn("unrlibtTyezo", (char[]){letter, 0})];
}

void sample_make(struct sample *sample, const char *name, char type, bool upper, bool is_own) {
    memset(sample, 0, sizeof *sample);
    memset(sample->memory, UNTOUCHED, sizeof sample->memory);
    sample->signature = signature_of(name);
    sample->type = type_of(name, type);
    if (is_own)
        memcpy(sample->signature.letters, sample->signature.own_letters, MOST_WORDS);
    for (int i = 0, operands = 0; sample->signature.letters[i]; i++) {
        const char letter = sample->signature.letters[i];
        if (strchr("xc", letter))
            sample->words[i] = make_operand(sample, i, operands++);
        else if (strchr("RPIwEZ", letter))
            sample->words[i] = (intptr_t)sample->memory[i];
        else
            sample->words[i] = scalar_for(sample, letter, operands, upper, is_own);
        if (letter == 'P' && strstr(name, "sytrs"))
            fill_pivots(sample->memory[i], sample_integer_bytes(sample, letter, is_own), upper);
    }
}

static int call_with(void *address, void *handle, const int64_t *w) {
    int (*function)(void *handle, ...);
    memcpy(&function, &address, sizeof function);
    return function(handle, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
                    w[13], w[14]);
}

int sample_call(const struct sample *sample, void *function, void *handle) {
    return call_with(function, handle, sample->words);
}

/* The upper half of an int's word may hold anything, so a wrapper that takes it for 64 bits goes wrong. */
int sample_call_vendor(const struct sample *sample, void *handle) {
    int64_t words[MOST_WORDS] = {0};
    for (int i = 0; sample->signature.letters[i]; i++)
        words[i] = sample->words[i] ^
                   (is_int(&sample->signature, sample->signature.letters[i]) ? INT64_C(1) << 40 : 0);
    return call_with(dlsym(RTLD_DEFAULT, sample->signature.name), handle, words);
}
