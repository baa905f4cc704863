#include "reference_operand.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

size_t reference_operand_bytes(const struct reference_operand *operand) {
    return (size_t)(((operand->columns - 1) * operand->leading + operand->rows) * operand->word_bytes);
}

void reference_operand_set(const struct reference_operand *operand, void *words, int64_t index,
                           double value) {
    if (!operand->is_floating)
        memcpy((char *)words + index * operand->word_bytes, &(int64_t){(int64_t)floor(value)},
               (size_t)operand->word_bytes);
    else if (operand->word_bytes == sizeof(float))
        ((float *)words)[index] = (float)value;
    else if (operand->word_bytes == sizeof(double))
        ((double *)words)[index] = value;
    else if (operand->exponent_bits == HALF_EXPONENT_BITS)
        ((hone_half *)words)[index] = hone_float_to_half((float)value);
    else
        ((hone_bfloat16 *)words)[index] = hone_float_to_bfloat16((float)value);
}

void reference_operand_locate(const struct reference_operand *operand, int64_t index, char *text,
                              size_t size) {
    const int64_t row = index % operand->leading / operand->element_words, column = index / operand->leading;
    if (operand->rank == 0) {
        snprintf(text, size, "row %" PRId64 ", column %" PRId64, row, column);
        return;
    }
    int64_t indices[MOST_DIMENSIONS], rest = column;
    indices[operand->rank - 1] = row;
    for (size_t axis = operand->rank - 1; axis-- > 0; rest /= operand->dimensions[axis])
        indices[axis] = rest % operand->dimensions[axis];
    for (size_t axis = 0, length = 0; axis < operand->rank && length < size; axis++)
        length += (size_t)snprintf(text + length, size - length, "[%" PRId64 "]", indices[axis]);
}
