#include "dense_call.h"

#include <ctype.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* The matrices come first, in the order of their leading dimensions' names. */
const char *const operand_names[OPERANDS] = {"A",    "B",    "C",         "F",    "U",        "VH",
                                             "V",    "W",    "S",         "tau",  "alpha",    "beta",
                                             "ipiv", "info", "host_info", "work", "host_work"};
static const char *const leading_names[] = {"lda", "ldb", "ldc", "ldf", "ldu", "ldvh", "ldv"};
enum { MATRICES = sizeof leading_names / sizeof *leading_names, WITH_NUMBERS = 12 };

static int index_among(const char *name, const char *const *names, int count) {
    while (--count >= 0 && strcmp(names[count], name) != 0) {
    }
    return count;
}

static bool takes(const struct dense_call *call, const char *name) {
    return parameter_position(&call->signature.theirs, name) >= 0;
}

static bool is_own_call(const struct dense_call *call) {
    return call->list == &call->signature.own;
}

static char type_of(const char *name, char otherwise) {
    const char *letter = strstr(name, "Dn") ? strstr(name, "Dn") + 2
                         : *name == 'c'     ? name + 6
                                            : strchr(name, '_') + 1;
    return (char)(strchr("sdcz", tolower(*letter)) ? tolower(*letter) : otherwise);
}

int dense_call_element_bytes(const struct dense_call *call) {
    return (const int[]){4, 8, 8, 16, 2, 2}[strcspn("sdczhb", (char[]){call->type, 0})];
}

int dense_call_integer_bytes(const struct dense_call *call, const char *operand) {
    const char *name = call->signature.name;
    if (strcmp(operand, "info") == 0)
        return !is_own_call(call) && *name == 'r' && strstr(name, "_64") ? 8 : 4;
    return strcmp(operand, "ipiv") != 0 ? 0 : is_own_call(call) || call->signature.is_wide ? 8 : 4;
}

unsigned char *dense_call_memory(struct dense_call *call, const char *operand) {
    return call->memory[index_among(operand, operand_names, OPERANDS)];
}

/* Where the vendor takes neither a stride nor pointers, the items lie side by side. */
static int64_t stride_of(const struct dense_call *call, const char *name) {
    const char *operand = name + strlen("stride_");
    const int index = index_among(operand, operand_names, OPERANDS);
    const int position = parameter_position(&call->signature.theirs, operand);
    if (takes(call, name) || position < 0 || call->signature.theirs.at[position].is_pointer_array)
        return 100 + index;
    return dense_call_value(call, "n") *
           (index < MATRICES ? dense_call_value(call, leading_names[index]) : 1);
}

int64_t dense_call_value(const struct dense_call *call, const char *name) {
    static const char *const sizes[] = {"m", "n", "k", "nrhs", "batch", "elements", "bytes"};
    const int size = index_among(name, sizes, sizeof sizes / sizeof *sizes);
    const int64_t rows = takes(call, "m") && !takes(call, "V") ? 6 : 5;
    const int64_t items = call->signature.is_batch ? DENSE_ITEMS : 1;
    if (size >= 0)
        return (const int64_t[]){rows, 5, 4, 2, items, STAND_IN_WORKSPACE, STAND_IN_WORKSPACE}[size];
    return strncmp(name, "ld", 2) == 0        ? 7 + index_among(name, leading_names, MATRICES)
           : strncmp(name, "stride_", 7) == 0 ? stride_of(call, name)
                                              : 0;
}

/* Each choice leaves its first option in one of the turns. Returns false if it is no choice. */
static bool find_choice(const struct dense_call *call, const char *name, int64_t *value) {
    const bool counts = call->signature.is_cuda && !is_own_call(call), is_complex = strchr("cz", call->type);
    const int turn = call->turn, transpose = 1 + is_complex, vectors = turn != 0;
    const int trans = turn == 1 && !strstr(call->signature.name, "gelsBatched") ? transpose : 0;
    const int type = (int)strcspn("sdczhb", (char[]){call->type, 0}), is_double = type == 1 || type == 3;
    const int rocblas_type = (const int[]){151, 152, 154, 155, 150, 168}[type];
    const struct {
        const char *name;
        int in_cuda, in_rocm;
    } choices[] = {
        {"trans", trans, 111 + trans},
        {"trans_a", trans, 111 + trans},
        {"trans_b", turn == 2, 111 + (turn == 2)},
        {"side", turn == 2, 141 + (turn == 2)},
        {"uplo", turn == 3, 122 - (turn == 3)},
        {"diag", turn == 4, 131 + (turn == 4)},
        {"vectors", vectors, vectors},
        {"jobz", vectors, 201 + vectors},
        {"job", vectors ? 'S' : 'N', 0},
        {"evect", 0, vectors ? 211 : 213},
        {"svect", 0, vectors ? 192 : 194},
        {"workmode", 0, 201 + turn % 2},
        {"type", (const int[]){0, 1, 4, 5, 2, 14}[type], rocblas_type},
        {"real_type", is_double, 0},
        {"compute", is_double ? 70 : 68, type >= 4 ? 151 : rocblas_type},
        {"algo", type >= 4 && turn % 2 ? 99 : -1, 0},
    };
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (strcmp(choices[i].name, name) == 0) {
            *value = counts ? choices[i].in_cuda : choices[i].in_rocm;
            return true;
        }
    return false;
}

/* Those of 16 bits are ordinary numbers in either format. */
static void fill_numbers(struct dense_call *call, int index) {
    const bool is_short = strchr("hb", call->type) && index < MATRICES, is_double = strchr("dz", call->type);
    unsigned short seed[3] = {7, (unsigned short)index, 11};
    for (size_t at = 0, bytes = is_short ? 2 : is_double ? 8 : 4; at < OPERAND_BYTES; at += bytes) {
        const double value = erand48(seed) - 0.5;
        const float single = (float)value;
        const uint16_t half = (uint16_t)(0x3c00 + 512 * value);
        memcpy(call->memory[index] + at,
               is_short    ? (const void *)&half
               : is_double ? (const void *)&value
                           : &single,
               bytes);
    }
}

static void fill_pivots(struct dense_call *call) {
    static const int64_t pivots[DENSE_ITEMS][5] = {{3, 5, 3, 5, 5}, {1, 2, 3, 4, 5}, {5, 4, 4, 4, 5}};
    const int bytes = dense_call_integer_bytes(call, "ipiv");
    for (int item = 0; item < DENSE_ITEMS; item++)
        for (int k = 0; k < 5; k++)
            memcpy(dense_call_memory(call, "ipiv") +
                       (item * dense_call_value(call, "stride_ipiv") + k) * bytes,
                   &pivots[item][k], (size_t)bytes);
}

static int64_t word_for(struct dense_call *call, const struct parameter *parameter) {
    const int index = index_among(parameter->name, operand_names, OPERANDS);
    int64_t value;
    if (strcmp(parameter->name, "params") == 0)
        return (intptr_t)call;
    if (index < 0)
        return find_choice(call, parameter->name, &value) ? value : dense_call_value(call, parameter->name);
    for (ptrdiff_t item = 0; item < DENSE_ITEMS; item++)
        call->pointers[index][item] =
            call->memory[index] + item * (100 + index) * dense_call_element_bytes(call);
    return parameter->is_pointer_array ? (intptr_t)call->pointers[index] : (intptr_t)call->memory[index];
}

void dense_call_make(struct dense_call *call, const char *name, char type, int turn, bool is_own) {
    call->signature = dense_signature_of(name);
    call->list = is_own ? &call->signature.own : &call->signature.theirs;
    call->type = type_of(name, type);
    call->turn = turn;
    memset(call->words, 0, sizeof call->words);
    memset(call->memory, DENSE_UNTOUCHED, sizeof call->memory);
    for (int index = 0; index < WITH_NUMBERS; index++)
        fill_numbers(call, index);
    if (strstr(name, "getrs") || strstr(name, "getri"))
        fill_pivots(call);
    for (int i = 0; i < call->list->count; i++)
        call->words[i] = word_for(call, &call->list->at[i]);
}

#define FOUR(w, i) (w)[i], (w)[(i) + 1], (w)[(i) + 2], (w)[(i) + 3]

/* The upper half of an int's word may hold anything, so a wrapper that takes it for 64 bits goes wrong. */
int dense_call_run(const struct dense_call *call, void *function, void *handle) {
    int64_t w[MOST_PARAMETERS] = {0};
    int (*callable)(void *handle, ...);
    for (int i = 0; i < call->list->count; i++)
        w[i] = call->words[i] ^ (call->list->at[i].is_int ? INT64_C(1) << 40 : 0);
    memcpy(&callable, &function, sizeof callable);
    return callable(handle, FOUR(w, 0), FOUR(w, 4), FOUR(w, 8), FOUR(w, 12), FOUR(w, 16), FOUR(w, 20),
                    FOUR(w, 24), FOUR(w, 28));
}
