#include "entries.h"

#include <math.h>
#include <string.h>

struct matrix matrix_of(const struct item *item, union argument start, union argument leading,
                        int64_t operation) {
    return (struct matrix){element_type(item->type), start.pointer, leading.scalar, operation != 0,
                           operation == 2};
}

static int64_t offset_of(const struct matrix *matrix, int64_t row, int64_t column) {
    return matrix->is_transposed ? column + row * matrix->leading : row + column * matrix->leading;
}

double complex matrix_get(const struct matrix *matrix, int64_t row, int64_t column) {
    const double complex value = element_get(matrix->type, matrix->start, offset_of(matrix, row, column));
    return matrix->is_conjugated ? conj(value) : value;
}

void matrix_set(const struct matrix *matrix, int64_t row, int64_t column, double complex value) {
    element_set(matrix->type, matrix->start, offset_of(matrix, row, column),
                matrix->is_conjugated ? conj(value) : value);
}

bool matrix_is_finite(const struct matrix *matrix, int64_t rows, int64_t columns) {
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++) {
            const double complex value = matrix_get(matrix, i, j);
            if (!isfinite(creal(value)) || !isfinite(cimag(value)))
                return false;
        }
    return true;
}

double complex random_entry(const struct item *item, int operand, int64_t row, int64_t column) {
    const uint64_t seed = (item->seed * MAX_KINDS + item->kind) * 4 + (uint64_t)operand;
    const uint64_t index = ((uint64_t)column << 32) + 2 * (uint64_t)row;
    const bool is_complex = *item->type == 'c' || *item->type == 'z';
    return element_from_parts(element_random(seed, index), is_complex ? element_random(seed, index + 1) : 0);
}

double grade(int64_t line, int range) {
    return ldexp(1, (int)(line * 7 % (2 * range + 1)) - range);
}

bool input_is(const struct item *item, const char *name) {
    return strcmp(item->input, name) == 0;
}

int64_t sampled_position(int64_t sample, int64_t samples, int64_t count) {
    return samples > 1 ? sample * (count - 1) / (samples - 1) : count - 1;
}
