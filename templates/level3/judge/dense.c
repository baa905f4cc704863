#include "dense.h"

#include <math.h>

struct dense dense_copy(double complex *room, const struct matrix *matrix, int64_t rows, int64_t columns) {
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            room[i + j * rows] = matrix_get(matrix, i, j);
    return (struct dense){room, rows, !matrix->type.is_complex};
}

struct dense dense_moduli(double complex *room, const struct dense *original, int64_t columns) {
    for (int64_t at = 0; at < original->rows * columns; at++)
        room[at] = original->is_real ? fabs(creal(original->entries[at])) : cabs(original->entries[at]);
    return (struct dense){room, original->rows, true};
}

/* The products are written out, since C's own call a function that looks for infinities. */
wide dense_dot(const struct dense *a, int64_t column, int64_t top, int64_t past, bool conjugates,
               const wide *x) {
    const double complex *entries = a->entries + column * a->rows;
    long double re = 0, im = 0;
    for (int64_t i = top; a->is_real && i < past; i++)
        re += creal(entries[i]) * creall(x[i]);
    for (int64_t i = top; !a->is_real && i < past; i++) {
        const double entry_re = creal(entries[i]), entry_im = (conjugates ? -1 : 1) * cimag(entries[i]);
        re += entry_re * creall(x[i]) - entry_im * cimagl(x[i]);
        im += entry_re * cimagl(x[i]) + entry_im * creall(x[i]);
    }
    return re + im * I;
}

void dense_add(const struct dense *a, int64_t column, int64_t top, int64_t past, wide factor, wide *x) {
    const double complex *entries = a->entries + column * a->rows;
    const long double re = creall(factor), im = cimagl(factor);
    long double(*parts)[2] = (long double(*)[2])x;
    for (int64_t i = top; a->is_real && i < past; i++)
        parts[i][0] += creal(entries[i]) * re;
    for (int64_t i = top; !a->is_real && i < past; i++) {
        parts[i][0] += creal(entries[i]) * re - cimag(entries[i]) * im;
        parts[i][1] += creal(entries[i]) * im + cimag(entries[i]) * re;
    }
}
