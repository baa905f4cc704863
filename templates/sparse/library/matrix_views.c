#include "matrix_views.h"

#include "matrices.h"

static struct view view_of_values(const char *name, void *values, enum pack_direction direction,
                                  hone_value_type type, int64_t length) {
    const struct value_type facts = value_type_of(type);
    struct view view = view_of_array(name, values, direction, (int64_t)facts.alignment, length);
    view.words = facts.bytes / view.word_bytes;
    view.exponent_bits = facts.exponent_bits;
    return view;
}

struct view view_of_dense(const hone_dense_matrix *dense, enum pack_direction direction) {
    const bool by_rows = dense->order == HONE_ROW_MAJOR;
    struct view view = view_of_values("dense->values", dense->values, direction, dense->type,
                                      by_rows ? dense->columns : dense->rows);
    view.columns = by_rows ? dense->rows : dense->columns;
    view.leading = dense->ld;
    view.is_matrix = true;
    view.is_row_major = by_rows;
    return view;
}

size_t views_of_sparse(const struct job *job, const hone_sparse_matrix *sparse, enum pack_direction direction,
                       struct view *views) {
    hone_analysis lengths = {0};
    const int64_t of_index = index_bytes(sparse->index_type);
    sparse_lengths(&(struct call){.handle = job->handle, .function = job->function}, sparse, &lengths);
    struct view *next = views;
    *next++ = view_of_array("sparse->offsets", sparse->offsets.data, direction,
                            index_bytes(sparse->offset_type), lengths.offsets);
    *next++ = view_of_array("sparse->row_indices", sparse->row_indices.data, direction, of_index,
                            lengths.row_indices);
    *next++ = view_of_array("sparse->indices", sparse->indices.data, direction, of_index, lengths.indices);
    *next++ = view_of_values("sparse->values", sparse->values.data, direction, sparse->type, lengths.values);
    return (size_t)(next - views);
}
