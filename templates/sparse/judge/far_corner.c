#include "far_corner.h"

#include <limits.h>
#include <string.h>

enum { LARGEST_VALUE_BYTES = 16 };

struct sample far_corner_whole(const struct sample *sample) {
    struct sample whole = *sample;
    hone_sparse_matrix *sparse = &whole.sparse;
    sparse->rows = whole.dense.rows += sample->rows_before;
    sparse->columns = whole.dense.columns += sample->columns_before;
    whole.dense.ld = whole.dense.order == HONE_ROW_MAJOR ? sparse->columns : sparse->rows;
    if (sparse->format == HONE_CSR)
        sparse->offsets.length += sample->rows_before;
    if (is_padded_format(sparse->format)) {
        sparse->indices.length += sample->rows_before * sparse->ell_cols;
        sparse->values.length += sample->rows_before * sparse->ell_cols;
    }
    *(is_padded_format(sparse->format) ? &sparse->ell_cols : &sparse->nnz) += sample->entries_before;
    sparse->row_indices.length += sparse->format == HONE_COO ? sample->entries_before : 0;
    sparse->indices.length += sample->entries_before * (sparse->format == HONE_COO_AOS ? 2 : 1);
    sparse->values.length += sample->entries_before;
    return whole;
}

/* Where an element of one of the corner's arrays lies in the operand. Blocks are of one element here. */
static int64_t place_of(const struct sample *sample, size_t position, int64_t at, int64_t ld) {
    const int64_t rows = sample->sparse.rows, before = sample->rows_before;
    if (position == DENSE) {
        const int64_t line = at / sample->dense.ld, within = at % sample->dense.ld;
        return sample->dense.order == HONE_ROW_MAJOR ? (line + before) * ld + within + sample->columns_before
                                                     : (line + sample->columns_before) * ld + within + before;
    }
    if (sample->entries_before > 0 && (position != OFFSETS || sample->sparse.format == HONE_COO))
        return at + sample->entries_before *
                        (position == INDICES && sample->sparse.format == HONE_COO_AOS ? 2 : 1);
    switch (sample->sparse.format) {
    case HONE_CSR:
        return position == OFFSETS ? at + before : at;
    case HONE_ELL:
        return at + (at / rows + 1) * before;
    case HONE_BLOCKED_ELL:
        return at + before * sample->sparse.ell_cols;
    default:
        return at;
    }
}

/* That element as the operand holds it. Indices have 64 bits here, and negative ones are padding. */
static void moved_element(const struct sample *sample, size_t position, int64_t at, void *element) {
    const struct sample_array array = sample_array(sample, position);
    const hone_format format = sample->sparse.format;
    memcpy(element, (char *)array.data + (size_t)at * array.element_bytes, array.element_bytes);
    if (position != INDICES && position != OFFSETS)
        return;
    const bool is_row = position == OFFSETS || (format == HONE_COO_AOS && at % 2 == 0);
    int64_t index = ((const int64_t *)array.data)[at];
    if (position == OFFSETS && format == HONE_CSR)
        index += sample->entries_before;
    else if (index >= 0)
        index += is_row ? sample->rows_before : sample->columns_before;
    memcpy(element, &index, sizeof index);
}

/* The row's first offset belongs to a block that is left out. */
static int64_t first_element(const struct sample *sample, size_t position) {
    return sample->entries_before > 0 && position == OFFSETS && sample->sparse.format == HONE_CSR;
}

void far_corner_count(const struct sample *sample, void *workspace) {
    const int64_t words = ceiling_of(sample->columns_before + sample->dense.columns, WORD_MARKS);
    uint32_t *marks = (uint32_t *)((struct marks_header *)workspace + 1);
    int64_t *totals = (int64_t *)(marks + (words / CHUNK_WORDS + 1) * CHUNK_WORDS);
    for (int64_t group = 0; group < sample->entries_before / GROUP_MARKS; group++)
        totals[group] = GROUP_MARKS;
}

void far_corner_fill(const struct sample *sample, const union argument *arguments, size_t position,
                     bool is_output) {
    const struct sample_array array = sample_array(sample, position);
    for (int64_t at = first_element(sample, position); !array.is_absent && at < (int64_t)array.elements;
         at++) {
        const size_t place = (size_t)place_of(sample, position, at, arguments[LD].scalar);
        unsigned char *element = (unsigned char *)arguments[position].pointer + place * array.element_bytes;
        moved_element(sample, position, at, element);
        for (size_t byte = 0; is_output && byte < array.element_bytes; byte++)
            element[byte] ^= UCHAR_MAX;
    }
}

int64_t far_corner_compare(const struct sample *sample, const union argument *arguments, size_t position) {
    const struct sample_array array = sample_array(sample, position);
    for (int64_t at = first_element(sample, position); !array.is_absent && at < (int64_t)array.elements;
         at++) {
        const int64_t place = place_of(sample, position, at, arguments[LD].scalar);
        char expected[LARGEST_VALUE_BYTES];
        moved_element(sample, position, at, expected);
        if (memcmp((char *)arguments[position].pointer + (size_t)place * array.element_bytes, expected,
                   array.element_bytes) != 0)
            return place;
    }
    return -1;
}
