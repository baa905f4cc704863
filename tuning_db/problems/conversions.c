/* Judges dense2sparse and sparse2dense: every output must equal the reference's, bit for bit. */
#include "sparse_reference.h"
#include "sparse_samples.h"

#include <string.h>

enum { WORKSPACE = SHARED_ARGUMENTS + 6 };

static const size_t positions[] = {DENSE, OFFSETS, INDICES, VALUES};
static const char *const names[] = {"dense", "offsets", "indices", "values"};

static bool makes_dense(const char *routine) {
    return strcmp(routine, "sparse2dense") == 0;
}

/* The query uses a handle only for its message. */
static size_t workspace_bytes(const struct sample *sample) {
    size_t bytes = 0;
    hone_dense2sparse_workspace(&(struct hone_context){0}, &sample->dense, &sample->sparse, &bytes);
    return bytes;
}

static bool measure(const struct item *item, const union argument *scalars, size_t position,
                    struct pack_argument *operand) {
    const struct sample *sample = sample_for(item, scalars);
    if (!sample)
        return false;
    const struct sample_array array =
        position == WORKSPACE ? (struct sample_array){NULL, workspace_bytes(sample) / WORKSPACE_ALIGNMENT,
                                                      WORKSPACE_ALIGNMENT, WORKSPACE_ALIGNMENT}
                              : sample_array(sample, position);
    operand->fixed_rows = (uint32_t)array.elements;
    operand->element_bytes = (uint32_t)array.element_bytes;
    operand->alignment = (uint32_t)array.alignment;
    return true;
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct sample *sample = sample_for(item, arguments);
    for (size_t i = 0; sample && i < sizeof positions / sizeof *positions; i++) {
        const struct sample_array array = sample_array(sample, positions[i]);
        if ((positions[i] == DENSE) != makes_dense(item->routine))
            memcpy(arguments[positions[i]].pointer, array.data, array.elements * array.element_bytes);
    }
    return sample != NULL;
}

/* The dense matrix's padding, and the one element of an array that the format lacks, are no output. */
static bool is_output(const struct sample *sample, size_t position, size_t at) {
    const hone_sparse_matrix *sparse = &sample->sparse;
    const hone_dense_matrix *dense = &sample->dense;
    if (position == DENSE)
        return (int64_t)at % dense->ld < (dense->order == HONE_ROW_MAJOR ? dense->columns : dense->rows);
    return (position == OFFSETS   ? sparse->offsets.length + sparse->row_indices.length
            : position == INDICES ? sparse->indices.length
                                  : sparse->values.length) > 0;
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct sample *sample = sample_for(item, before);
    for (size_t i = 0; i < sizeof positions / sizeof *positions; i++) {
        const struct sample_array expected = sample_array(sample, positions[i]);
        const size_t size = expected.element_bytes;
        const char *was = before[positions[i]].pointer, *is = after[positions[i]].pointer;
        if ((positions[i] == DENSE) != makes_dense(item->routine) ||
            memcmp(is, expected.data, expected.elements * size) == 0)
            continue;
        for (size_t at = 0; at < expected.elements && !finding->rejection; at++) {
            const bool is_unchanged = memcmp(is + at * size, was + at * size, size) == 0;
            if (!is_output(sample, positions[i], at) && !is_unchanged)
                REJECT(finding, "out_of_bounds", "the padding of `%s` was written", names[i]);
            if (is_output(sample, positions[i], at) &&
                memcmp(is + at * size, (char *)expected.data + at * size, size) != 0)
                REJECT(finding, is_unchanged ? "unwritten" : "inaccurate", "%s[%zu] is not the reference's",
                       names[i], at);
        }
    }
}

static hone_status call(hone_handle handle, const char *routine, const char *type,
                        const union argument *arguments) {
    (void)type;
    const struct sample *sample = sample_in_use();
    hone_dense_matrix dense = sample->dense;
    hone_sparse_matrix sparse = sample->sparse;
    dense.values = arguments[DENSE].pointer;
    sparse.offsets.data = sparse.row_indices.data = arguments[OFFSETS].pointer;
    sparse.indices.data = arguments[INDICES].pointer;
    sparse.values.data = arguments[VALUES].pointer;
    if (makes_dense(routine))
        return hone_sparse2dense(handle, &sparse, &dense);
    if (sample->only_counts)
        return hone_dense_nnz(handle, &dense, sample->threshold, HONE_PER_ROW, sparse.offset_type,
                              sparse.offsets, NULL);
    /* A wrong count is refused by the conversion, which is given the right one. */
    hone_sparse_matrix analysed = sparse;
    hone_analysis analysis;
    TRY(hone_dense2sparse_analyze(handle, &dense, sample->threshold, &analysed, arguments[WORKSPACE].pointer,
                                  workspace_bytes(sample), &analysis));
    return hone_dense2sparse(handle, &analysis, &sparse);
}

const struct problem conversion_problem = {fill, judge, call, measure};
