#include "square.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double square_random(const struct square *matrix, int64_t i, int64_t j, int part) {
    return element_random(matrix->item->seed * 64 + matrix->item->kind, (uint64_t)((i << 32) + j * 4 + part));
}

double complex square_random_entry(const struct square *matrix, int64_t i, int64_t j) {
    return square_random(matrix, i, j, 0) +
           (matrix->type.is_complex ? square_random(matrix, i, j, 1) * I : 0);
}

int64_t square_chosen_row(const struct square *matrix) {
    return (int64_t)(fabs(square_random(matrix, 0, 0, 2)) * (double)matrix->n) % matrix->n;
}

double square_huge(const struct square *matrix) {
    return matrix->type.is_single ? 0x1p110 : 0x1p1000;
}

double square_tiny(const struct square *matrix) {
    return matrix->type.is_single ? 0x1p-110 : 0x1p-930;
}

double complex *square_allocate(int64_t elements, struct finding *finding) {
    /* OpenBLAS kernels may read up to a column past a matrix. */
    double complex *memory =
        calloc((size_t)elements + 4 * (size_t)sqrt((double)elements) + 4, sizeof *memory);
    if (!memory)
        REJECT(finding, "skipped", "no host memory for the reference");
    return memory;
}

void square_expand(const struct square *matrix, const struct square_input *input, bool is_hermitian,
                   double complex *dense) {
    const int64_t n = matrix->n;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++) {
            const double complex exact = input->entry(matrix, i, j);
            const double complex entry = matrix->type.is_single ? (float complex)exact : exact;
            dense[j + i * n] = is_hermitian ? conj(entry) : entry;
            dense[i + j * n] = entry;
        }
}

#define FOR_EACH_ENTRY(i, j, n, upper)                                                                       \
    for (int64_t j = 0; (j) < (n); (j)++)                                                                    \
        for (int64_t i = (upper) ? 0 : (j); (i) < ((upper) ? (j) + 1 : (n)); (i)++)

void triangle_write(const struct square *matrix, struct triangle triangle, const double complex *dense) {
    FOR_EACH_ENTRY (i, j, matrix->n, triangle.upper)
        element_set(matrix->type, triangle.a, i + j * triangle.lda, dense[i + j * matrix->n]);
}

void triangle_read(const struct square *matrix, struct triangle triangle, double complex *dense) {
    FOR_EACH_ENTRY (i, j, matrix->n, triangle.upper)
        dense[i + j * matrix->n] = element_get(matrix->type, triangle.a, i + j * triangle.lda);
}

void triangle_check_other(const struct square *matrix, struct triangle before, const void *after,
                          struct finding *finding) {
    const int64_t bytes = matrix->type.bytes;
    for (int64_t j = 0; j < matrix->n; j++) {
        const int64_t first = before.upper ? j + 1 : 0, count = before.upper ? matrix->n - first : j;
        const int64_t at = (first + j * before.lda) * bytes;
        if (memcmp((const char *)before.a + at, (const char *)after + at, (size_t)(count * bytes)) != 0)
            REJECT(finding, "input_changed", "the other triangle was written");
    }
}
