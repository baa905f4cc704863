#include "sparse_reference.h"

#include <math.h>
#include <string.h>

size_t reference_value_bytes(hone_value_type type) {
    return type == HONE_C64 ? 16 : type == HONE_F32 ? 4 : type >= HONE_F16 ? 2 : 8;
}

int64_t reference_get_index(const void *array, hone_index_type type, int64_t at) {
    return type == HONE_I64 ? ((const int64_t *)array)[at] : ((const int32_t *)array)[at];
}

void reference_set_index(void *array, hone_index_type type, int64_t at, int64_t index) {
    if (type == HONE_I64)
        ((int64_t *)array)[at] = index;
    else
        ((int32_t *)array)[at] = (int32_t)index;
}

void *reference_element(const hone_dense_matrix *dense, int64_t row, int64_t column) {
    const int64_t at = dense->order == HONE_ROW_MAJOR ? row * dense->ld + column : column * dense->ld + row;
    return (char *)dense->values + (size_t)at * reference_value_bytes(dense->type);
}

static double magnitude_of_16_bits(unsigned bits, int fraction_bits) {
    const int top = 0x7fff >> fraction_bits, exponent = (int)(bits & 0x7fff) >> fraction_bits;
    const double fraction = ldexp(bits & ((1U << fraction_bits) - 1), -fraction_bits);
    if (exponent == top)
        return fraction == 0 ? INFINITY : NAN;
    return exponent ? ldexp(1 + fraction, exponent - top / 2) : ldexp(fraction, 1 - top / 2);
}

bool reference_keeps(hone_value_type type, const void *value, const double *threshold) {
    double parts[2] = {0};
    if (type >= HONE_F16)
        parts[0] = magnitude_of_16_bits(*(const uint16_t *)value, type == HONE_F16 ? 10 : 7);
    for (int i = 0; type < HONE_F16 && i < (type >= HONE_C32 ? 2 : 1); i++)
        parts[i] =
            type == HONE_F32 || type == HONE_C32 ? ((const float *)value)[i] : ((const double *)value)[i];
    if (!threshold)
        return parts[0] != 0 || parts[1] != 0;
    return !isnan(parts[0]) && !isnan(parts[1]) && hypotl(parts[0], parts[1]) > *threshold;
}

/* Every format is a list for each line: of a row, of a column in CSC, or of a row of blocks. */
struct lines {
    int64_t count, length, block;
    bool are_columns, are_padded;
};

static struct lines lines_of(const hone_sparse_matrix *sparse) {
    const int64_t block = sparse->format == HONE_BLOCKED_ELL ? sparse->block_size : 1;
    const int64_t rows = (sparse->rows + block - 1) / block, columns = (sparse->columns + block - 1) / block;
    const bool are_columns = sparse->format == HONE_CSC;
    return (struct lines){are_columns ? columns : rows, are_columns ? rows : columns, block, are_columns,
                          sparse->format >= HONE_ELL};
}

static bool keeps_block(const hone_dense_matrix *dense, const double *threshold, struct lines lines,
                        int64_t line, int64_t index) {
    const int64_t top = (lines.are_columns ? index : line) * lines.block,
                  left = (lines.are_columns ? line : index) * lines.block;
    for (int64_t row = top; row < top + lines.block && row < dense->rows; row++)
        for (int64_t column = left; column < left + lines.block && column < dense->columns; column++)
            if (reference_keeps(dense->type, reference_element(dense, row, column), threshold))
                return true;
    return false;
}

void reference_analyze(const hone_dense_matrix *dense, const double *threshold, hone_sparse_matrix *sparse) {
    const struct lines lines = lines_of(sparse);
    int64_t total = 0;
    for (int64_t line = 0; line < lines.count; line++) {
        int64_t count = 0;
        for (int64_t index = 0; index < lines.length; index++)
            count += keeps_block(dense, threshold, lines, line, index);
        total += count;
        if (lines.are_padded && count * lines.block > sparse->ell_cols)
            sparse->ell_cols = count * lines.block;
    }
    const hone_format format = sparse->format;
    sparse->nnz = lines.are_padded ? 0 : total;
    sparse->offsets.length = format == HONE_CSR || format == HONE_CSC ? lines.count + 1 : 0;
    sparse->row_indices.length = format == HONE_COO ? total : 0;
    sparse->indices.length = lines.are_padded         ? lines.count * sparse->ell_cols / lines.block
                             : format == HONE_COO_AOS ? 2 * total
                                                      : total;
    sparse->values.length = lines.are_padded ? sparse->rows * sparse->ell_cols : total;
}

/* Entry k is counted along its line in the padded formats, and through the matrix in the others. */
static int64_t index_position(const hone_sparse_matrix *sparse, int64_t line, int64_t k) {
    return sparse->format == HONE_ELL           ? k * sparse->rows + line
           : sparse->format == HONE_BLOCKED_ELL ? line * (sparse->ell_cols / sparse->block_size) + k
           : sparse->format == HONE_COO_AOS     ? 2 * k + 1
                                                : k;
}

/* Copies the element or block of entry k, as far as it lies within the matrix. */
static void move_entry(const hone_sparse_matrix *sparse, const hone_dense_matrix *dense, int64_t line,
                       int64_t k, int64_t index, bool to_sparse) {
    const struct lines lines = lines_of(sparse);
    const size_t bytes = reference_value_bytes(dense->type);
    const int64_t top = (lines.are_columns ? index : line) * lines.block,
                  left = (lines.are_columns ? line : index) * lines.block;
    for (int64_t row = top; row < top + lines.block && row < dense->rows; row++)
        for (int64_t column = left; column < left + lines.block && column < dense->columns; column++) {
            const int64_t at = sparse->format == HONE_BLOCKED_ELL
                                   ? row * sparse->ell_cols + k * lines.block + column - left
                               : sparse->format == HONE_ELL ? k * sparse->rows + row
                                                            : k;
            void *stored = (char *)sparse->values.data + (size_t)at * bytes,
                 *element = reference_element(dense, row, column);
            memcpy(to_sparse ? stored : element, to_sparse ? element : stored, bytes);
        }
}

void reference_dense2sparse(const hone_dense_matrix *dense, const double *threshold,
                            const hone_sparse_matrix *sparse) {
    const struct lines lines = lines_of(sparse);
    const hone_index_type type = sparse->index_type;
    const bool has_offsets = sparse->format == HONE_CSR || sparse->format == HONE_CSC;
    if (sparse->values.length > 0)
        memset(sparse->values.data, 0, (size_t)sparse->values.length * reference_value_bytes(dense->type));
    for (int64_t at = 0; lines.are_padded && at < sparse->indices.length; at++)
        reference_set_index(sparse->indices.data, type, at,
                            sparse->format == HONE_ELL ? -1 : sparse->base - 1);
    for (int64_t line = 0, k = 0; line <= lines.count; line++) {
        k = lines.are_padded ? 0 : k;
        if (has_offsets)
            reference_set_index(sparse->offsets.data, sparse->offset_type, line, k + sparse->base);
        for (int64_t index = 0; line < lines.count && index < lines.length; index++) {
            if (!keeps_block(dense, threshold, lines, line, index))
                continue;
            reference_set_index(sparse->indices.data, type, index_position(sparse, line, k),
                                index + sparse->base);
            if (sparse->format == HONE_COO)
                reference_set_index(sparse->row_indices.data, type, k, line + sparse->base);
            if (sparse->format == HONE_COO_AOS)
                reference_set_index(sparse->indices.data, type, 2 * k, line + sparse->base);
            move_entry(sparse, dense, line, k++, index, true);
        }
    }
}

/* Without the base, or -1 if it is not below `limit`. */
static int64_t index_below(const hone_sparse_matrix *sparse, const void *array, int64_t at, int64_t limit) {
    const int64_t index = reference_get_index(array, sparse->index_type, at);
    return index >= sparse->base && index - sparse->base < limit ? index - sparse->base : -1;
}

static int64_t clamped_offset(const hone_sparse_matrix *sparse, int64_t line) {
    const int64_t offset = reference_get_index(sparse->offsets.data, sparse->offset_type, line);
    return offset < sparse->base                 ? 0
           : offset - sparse->base > sparse->nnz ? sparse->nnz
                                                 : offset - sparse->base;
}

static void place_entry(const hone_sparse_matrix *sparse, const hone_dense_matrix *dense, int64_t line,
                        int64_t k) {
    const int64_t index =
        index_below(sparse, sparse->indices.data, index_position(sparse, line, k), lines_of(sparse).length);
    if (line >= 0 && index >= 0)
        move_entry(sparse, dense, line, k, index, false);
}

void reference_sparse2dense(const hone_sparse_matrix *sparse, const hone_dense_matrix *dense) {
    const struct lines lines = lines_of(sparse);
    const bool is_coo = sparse->format == HONE_COO, has_rows = is_coo || sparse->format == HONE_COO_AOS;
    for (int64_t row = 0; row < dense->rows; row++)
        for (int64_t column = 0; column < dense->columns; column++)
            memset(reference_element(dense, row, column), 0, reference_value_bytes(dense->type));
    for (int64_t k = 0; has_rows && k < sparse->nnz; k++)
        place_entry(sparse, dense,
                    index_below(sparse, is_coo ? sparse->row_indices.data : sparse->indices.data,
                                is_coo ? k : 2 * k, lines.count),
                    k);
    for (int64_t line = 0; !has_rows && line < lines.count; line++) {
        const int64_t end =
            lines.are_padded ? sparse->ell_cols / lines.block : clamped_offset(sparse, line + 1);
        for (int64_t k = lines.are_padded ? 0 : clamped_offset(sparse, line); k < end; k++)
            place_entry(sparse, dense, line, k);
    }
}
