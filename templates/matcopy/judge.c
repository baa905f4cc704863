/* Judges a copy bit for bit. A's entries are any bits, NaNs among them, and the part that is left out is not
 * set. */
#include "level3/judge/entries.h"

#include <math.h>
#include <string.h>

enum { PART, TRANS, M, N, A, LDA, B, LDB };
enum { ALL, LOWER, UPPER };
enum { MOST_BYTES = 16 };

static bool is_copied(int64_t part, int64_t i, int64_t j) {
    return part == ALL || (part == LOWER ? i >= j : i <= j);
}

static unsigned char *place_of(const struct matrix *matrix, int64_t i, int64_t j) {
    const int64_t offset = matrix->is_transposed ? j + i * matrix->leading : i + j * matrix->leading;
    return (unsigned char *)matrix->start + offset * matrix->type.bytes;
}

/* One word in four has all the bits of the exponent, which makes a NaN. */
static uint32_t random_word(const struct item *item, int word, int64_t i, int64_t j) {
    const uint32_t bits = (uint32_t)ldexp(creal(random_entry(item, word, i, j)) + 1, 31);
    const uint32_t exponent = element_type(item->type).is_single ? 0x7f800000 : 0x7ff00000;
    return bits % 4 ? bits : bits | exponent;
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix a = matrix_of(item, arguments[A], arguments[LDA], arguments[TRANS].scalar);
    for (int64_t j = 0; j < arguments[N].scalar; j++)
        for (int64_t i = 0; i < arguments[M].scalar; i++) {
            uint32_t words[MOST_BYTES / 4];
            for (int word = 0; word < a.type.bytes / 4; word++)
                words[word] = random_word(item, word, i, j);
            if (is_copied(arguments[PART].scalar, i, j))
                memcpy(place_of(&a, i, j), words, (size_t)a.type.bytes);
        }
    return input_is(item, "bits");
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct matrix a = matrix_of(item, before[A], before[LDA], before[TRANS].scalar);
    const struct matrix b = matrix_of(item, after[B], after[LDB], 0);
    const size_t bytes = (size_t)a.type.bytes;
    for (int64_t j = 0; j < before[N].scalar; j++)
        for (int64_t i = 0; i < before[M].scalar; i++) {
            unsigned char expected[MOST_BYTES] = {0};
            if (is_copied(before[PART].scalar, i, j)) {
                memcpy(expected, place_of(&a, i, j), bytes);
                expected[bytes - 1] ^= a.is_conjugated && a.type.is_complex ? 0x80 : 0;
            }
            if (memcmp(expected, place_of(&b, i, j), bytes) != 0) {
                REJECT(finding, "inaccurate", "B(%lld, %lld) has the wrong bits", (long long)i, (long long)j);
                return;
            }
        }
}

const struct judge JUDGE = {"part trans m n a lda b ldb", .fill = fill, .judge = judge};
