#include "bands.h"

#include "sparse_reference.h"

#include <string.h>

/* No cache line then holds a row twice. */
enum { LEAST_ROWS = 32, LEAST_ELEMENTS = 1 << 16 };

int64_t band_rows(const struct sample *whole) {
    const hone_format format = whole->sparse.format;
    const bool can_repeat = !whole->only_counts && format != HONE_BLOCKED_ELL && format != HONE_COO_AOS;
    int64_t rows = whole->dense.rows;
    while (can_repeat && rows % 2 == 0 && rows / 2 >= LEAST_ROWS &&
           rows / 2 * whole->dense.columns >= LEAST_ELEMENTS)
        rows /= 2;
    return rows;
}

void band_scale_lengths(const struct sample *band, struct sample *whole) {
    const int64_t copies = whole->dense.rows / band->dense.rows;
    hone_sparse_matrix *sparse = &whole->sparse;
    sparse->ell_cols = band->sparse.ell_cols;
    sparse->nnz = copies * band->sparse.nnz;
    sparse->offsets.length = sparse->format == HONE_CSR ? sparse->rows + 1 : 0;
    sparse->row_indices.length = copies * band->sparse.row_indices.length;
    sparse->indices.length = copies * band->sparse.indices.length;
    sparse->values.length = copies * band->sparse.values.length;
}

/* Each of an array's `lines` is repeated before the next one starts. */
static void repeat_lines(const struct sample *band, const struct sample *whole, size_t position,
                         int64_t lines) {
    const struct sample_array from = sample_array(band, position), to = sample_array(whole, position);
    if (from.is_absent)
        return;
    const size_t copies = to.elements / from.elements;
    const size_t bytes = from.elements / (size_t)lines * from.element_bytes;
    for (size_t piece = 0; piece < (size_t)lines * copies; piece++)
        memcpy((char *)to.data + piece * bytes, (char *)from.data + piece / copies * bytes, bytes);
}

/* Each copy of the first `length` numbers is greater by `step`. */
static void repeat_rising(hone_array from, hone_array to, hone_index_type type, int64_t length,
                          int64_t step) {
    for (int64_t first = 0, rise = 0; first < to.length; first += length, rise += step)
        for (int64_t at = 0; at < length && first + at < to.length; at++)
            reference_set_index(to.data, type, first + at, reference_get_index(from.data, type, at) + rise);
}

void band_repeat(const struct sample *band, const struct sample *whole) {
    const hone_sparse_matrix *from = &band->sparse, *to = &whole->sparse;
    const int64_t lines = from->format == HONE_ELL ? from->ell_cols : 1;
    repeat_lines(band, whole, DENSE, band->dense.order == HONE_ROW_MAJOR ? 1 : band->dense.columns);
    repeat_lines(band, whole, INDICES, lines);
    repeat_lines(band, whole, VALUES, lines);
    repeat_rising(from->offsets, to->offsets, from->offset_type, from->rows, from->nnz);
    repeat_rising(from->row_indices, to->row_indices, from->index_type, from->nnz, from->rows);
}
